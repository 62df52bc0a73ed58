package verifier

import "strings"

// sniffedHead is how much of a possible manifest is kept on its first download: about 6,000
// shards. A longer one is downloaded again, so that plain JSON files never take more than this.
const sniffedHead = 1 << 20

// manifestSniffer rules out nearly every plain file, far faster than it is hashed. It never rules
// out a manifest, which has to spell the format's name somewhere. manifestReader judges the rest.
type manifestSniffer struct {
	head     []byte
	size     int64
	plain    bool
	mentions bool
	seam     []byte // the end of the last write, since the name may span two
}

func (s *manifestSniffer) Reset() { *s = manifestSniffer{} }

func (s *manifestSniffer) Write(p []byte) (int, error) {
	// An object starts with a brace, white space or a byte order mark.
	if s.size == 0 && len(p) > 0 && strings.IndexByte("{ \t\r\n\xef\xfe\xff", p[0]) < 0 {
		s.plain = true
	}
	if s.plain || len(p) == 0 {
		return len(p), nil
	}
	if s.size == 0 && p[0] >= 0xfe {
		s.mentions = true // It may be UTF-16, which the search cannot read.
	}
	if !s.mentions {
		s.seam = append(s.seam, p[:min(len(p), maxSpelling)]...)
		s.mentions = mentionsFormat(s.seam) || mentionsFormat(p)
		if len(p) > maxSpelling {
			s.seam = append(s.seam[:0], p[len(p)-maxSpelling:]...)
		} else {
			s.seam = append(s.seam[:0], s.seam[max(0, len(s.seam)-maxSpelling):]...)
		}
	}
	if s.size <= sniffedHead {
		s.head = append(s.head, p...)
	}
	if s.size += int64(len(p)); s.size > sniffedHead && s.head != nil {
		// JSON Lines, and most else, show by now that they are not a single object.
		reader := newOutlineReader()
		_, _ = reader.Write(s.head) // It cannot fail.
		s.plain, s.head = reader.outline.other && !reader.outline.declared, nil
	}
	return len(p), nil
}

// suspect reports whether the stream may be a manifest.
func (s *manifestSniffer) suspect() bool { return s.mentions && !s.plain }

// text returns the stream, if it was short enough to keep.
func (s *manifestSniffer) text() (text []byte, whole bool) { return s.head, s.size <= sniffedHead }
