package manifest

// MaxSniffed is how much of a possible manifest is kept on its first download: about 6,000
// shards. A longer one is downloaded again, so that plain JSON files never take more than this.
const MaxSniffed = 1 << 20

// Sniffer rules out nearly every plain file, while it is hashed. It never rules
// out a manifest, which has to spell the format's name somewhere. Reader judges the rest.
type Sniffer struct {
	start fileStart
	// rest is what follows start, for as long as the stream may be a manifest that is short enough to keep.
	rest     []byte
	size     int64
	ruledOut bool
	mentions bool
	seam     []byte // the end of the last write, since the name may span two
}

// Reset forgets what was written, for a download that starts over.
func (s *Sniffer) Reset() { *s = Sniffer{} }

func (s *Sniffer) Write(p []byte) (int, error) {
	if s.ruledOut {
		return len(p), nil
	}
	before := s.size
	s.size += int64(len(p))
	s.search(p)
	if before > MaxSniffed {
		return len(p), nil
	}
	s.rest = append(s.rest, s.start.add(p)...)
	// Prose, tables and JSON Lines show by one of these two points that they declare nothing.
	passedStart := before <= startSize && s.size > startSize
	if passedStart || s.size > MaxSniffed {
		s.ruledOut = s.cannotDeclare()
	}
	if s.ruledOut || s.size > MaxSniffed {
		s.rest = nil
	}
	return len(p), nil
}

func (s *Sniffer) search(p []byte) {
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

func (s *Sniffer) cannotDeclare() bool {
	reader := NewOutlineReader()
	s.replay(reader)
	return reader.outline.done() && !reader.outline.declared()
}

// suspect reports whether the stream may declare the format. If not, its start says what it is.
func (s *Sniffer) suspect() bool {
	return !s.ruledOut && (s.mentions || encodingOf(s.start.bytes).wide)
}

// Finish says what the stream was. It is undecided for a possible manifest of over MaxSniffed bytes, which a Reader must read again.
func (s *Sniffer) Finish() (found Contents, decided bool) {
	if !s.suspect() {
		return s.start.read(), true
	}
	if s.size > MaxSniffed {
		return Contents{}, false
	}
	reader := NewReader()
	s.replay(reader)
	return reader.Finish(), true
}

// replay writes what was kept to a reader.
func (s *Sniffer) replay(reader *Reader) {
	_, _ = reader.Write(s.start.bytes) // It cannot fail.
	_, _ = reader.Write(s.rest)
}
