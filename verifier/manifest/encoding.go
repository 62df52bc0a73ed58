package manifest

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// encodingMarkSize is how many bytes it takes to tell the encodings of Unicode apart.
const encodingMarkSize = 4

// textEncoding is how a file's first bytes say that its text is stored.
type textEncoding struct {
	// decoder gives UTF-8 with no byte order mark.
	decoder transform.Transformer
	// wide is set for UTF-16 and UTF-32, in which a search for ASCII finds nothing.
	wide bool
	// forbidden names an encoding that a manifest may not have.
	forbidden string
}

// encodingOf goes by the byte order mark or, as RFC 4627 does, by the zeros around the first letters.
func encodingOf(start []byte) textEncoding {
	if len(start) < encodingMarkSize {
		return textEncoding{decoder: transform.Nop}
	}
	const unmarked = "UTF-16 without a byte order mark"
	switch {
	case start[0] == 0 && start[1] == 0:
		return textEncoding{utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder(), true, "UTF-32"}
	case start[2] == 0 && start[3] == 0:
		return textEncoding{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder(), true, "UTF-32"}
	case bytes.HasPrefix(start, []byte("\xfe\xff")), bytes.HasPrefix(start, []byte("\xff\xfe")):
		return textEncoding{decoder: unicode.BOMOverride(transform.Nop), wide: true}
	case start[0] == 0 && start[2] == 0:
		return textEncoding{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder(), true, unmarked}
	case start[1] == 0 && start[3] == 0:
		return textEncoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder(), true, unmarked}
	}
	return textEncoding{decoder: unicode.BOMOverride(transform.Nop)}
}

// anyEncoding decodes a stream as its first bytes ask.
type anyEncoding struct{ textEncoding }

func (e *anyEncoding) Reset() { *e = anyEncoding{} }

func (e *anyEncoding) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if e.decoder == nil {
		if len(src) < encodingMarkSize && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		e.textEncoding = encodingOf(src)
	}
	return e.decoder.Transform(dst, src, atEOF)
}
