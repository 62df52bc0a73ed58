package manifest

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// textEncoding is how a file's first bytes say that its text is stored.
type textEncoding struct {
	// Unit is 1 for UTF-8, 2 for UTF-16 and 4 for UTF-32.
	Unit      int
	BigEndian bool
	// MarkSize is that of the byte order mark, or 0.
	MarkSize int
}

// encodingOf goes by the byte order mark or, as RFC 4627 does, by the zeros around the first letters.
func encodingOf(start []byte) textEncoding {
	for _, marked := range []struct {
		mark     string
		encoding textEncoding
	}{
		{"\xef\xbb\xbf", textEncoding{Unit: 1}},
		{"\x00\x00\xfe\xff", textEncoding{Unit: 4, BigEndian: true}},
		{"\xff\xfe\x00\x00", textEncoding{Unit: 4}},
		{"\xfe\xff", textEncoding{Unit: 2, BigEndian: true}},
		{"\xff\xfe", textEncoding{Unit: 2}},
	} {
		if bytes.HasPrefix(start, []byte(marked.mark)) {
			marked.encoding.MarkSize = len(marked.mark)
			return marked.encoding
		}
	}
	switch {
	case len(start) < 4:
		return textEncoding{Unit: 1}
	case start[0] == 0 && start[1] == 0:
		return textEncoding{Unit: 4, BigEndian: true}
	case start[2] == 0 && start[3] == 0:
		return textEncoding{Unit: 4}
	case start[0] == 0 && start[2] == 0:
		return textEncoding{Unit: 2, BigEndian: true}
	case start[1] == 0 && start[3] == 0:
		return textEncoding{Unit: 2}
	}
	return textEncoding{Unit: 1}
}

// isWide is true of UTF-16 and UTF-32, in which a search for ASCII finds nothing.
func (e textEncoding) isWide() bool { return e.Unit > 1 }

// forbidden names an encoding that a manifest may not have, or is empty.
func (e textEncoding) forbidden() string {
	switch {
	case e.Unit == 4:
		return "UTF-32"
	case e.Unit == 2 && e.MarkSize == 0:
		return "UTF-16 without a byte order mark"
	}
	return ""
}

// decode turns bytes from after the mark into UTF-8. It does not copy those that already are.
func (e textEncoding) decode(p []byte) []byte {
	var wide encoding.Encoding
	switch e.Unit {
	case 2:
		wide = unicode.UTF16(unicode.Endianness(!e.BigEndian), unicode.IgnoreBOM)
	case 4:
		wide = utf32.UTF32(utf32.Endianness(!e.BigEndian), utf32.IgnoreBOM)
	default:
		return p
	}
	text, _ := wide.NewDecoder().Bytes(p) // Decoding replaces what is malformed.
	return text
}
