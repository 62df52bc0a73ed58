package verifier

// sniffedHead is how much of a possible manifest is kept on its first download: about 6,000
// shards. A longer one is downloaded again, so that plain JSON files never take more than this.
const sniffedHead = 1 << 20

// manifestSniffer rules out nearly every plain file, faster than it is hashed. It never rules
// out a manifest, which has to spell the format's name somewhere. manifestReader judges the rest.
type manifestSniffer struct {
	start fileStart
	// rest is what follows start, for as long as the stream may be a manifest that is short enough to keep.
	rest     []byte
	size     int64
	ruledOut bool
	mentions bool
	seam     []byte // the end of the last write, since the name may span two
}

func (s *manifestSniffer) Reset() { *s = manifestSniffer{} }

func (s *manifestSniffer) Write(p []byte) (int, error) {
	if s.ruledOut {
		return len(p), nil
	}
	before := s.size
	s.size += int64(len(p))
	s.search(p)
	if before > sniffedHead {
		return len(p), nil
	}
	s.rest = append(s.rest, s.start.add(p)...)
	// Prose, tables and JSON Lines show by one of these two points that they declare nothing.
	if s.size > sniffedHead || (s.size > startSize && before <= startSize) {
		s.ruledOut = s.cannotDeclare()
	}
	if s.ruledOut || s.size > sniffedHead {
		s.rest = nil
	}
	return len(p), nil
}

func (s *manifestSniffer) search(p []byte) {
	if s.mentions {
		return
	}
	s.seam = append(s.seam, p[:min(len(p), maxSpelling)]...)
	s.mentions = mentionsFormat(s.seam) || mentionsFormat(p)
	end := s.seam
	if len(p) > maxSpelling {
		end = p
	}
	s.seam = append(s.seam[:0], end[max(0, len(end)-maxSpelling):]...)
}

func (s *manifestSniffer) cannotDeclare() bool {
	reader := newOutlineReader()
	s.replay(reader)
	return reader.outline.done() && !reader.outline.declared()
}

// suspect reports whether the stream may declare the format. If not, its start says what it is.
func (s *manifestSniffer) suspect() bool {
	return !s.ruledOut && (s.mentions || encodingOf(s.start.bytes).wide)
}

// keptWhole reports whether the stream was short enough to keep.
func (s *manifestSniffer) keptWhole() bool { return s.size <= sniffedHead }

// replay writes what was kept to a reader.
func (s *manifestSniffer) replay(reader *manifestReader) {
	_, _ = reader.Write(s.start.bytes) // It cannot fail.
	_, _ = reader.Write(s.rest)
}
