package manifest

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Next is what it still takes to judge a stream that has ended.
type Next uint8

// The answers of Sniffer.Finish.
const (
	// Decided takes nothing more.
	Decided Next = iota + 1
	// NeedsText is for a possible manifest of up to MaxSize bytes. Read must be given all of it.
	NeedsText
	// NeedsSecondPass is for a longer stream that names a format somewhere. It must be written to the same Sniffer again.
	NeedsSecondPass
)

// Sniffer judges a stream while it is hashed, and holds no more than its first 64 KiB.
//
// That start decides nearly every file. One long JSON object may still declare a format after it. Following its structure
// is slower than hashing, so it is only searched for the formats' names, and read again if it holds one.
type Sniffer struct {
	mapping lineage.Mapping
	names   formatNames
	state   snifferState
}

type snifferState struct {
	// Mapping is the ID of the one that the stream is judged under.
	Mapping string
	// Thorough follows the structure in place of the search, as a second pass does.
	Thorough bool
	Size     int64
	// Start is kept until the stream outgrows it. ByStart then says what the stream is, unless the rest declares a format.
	Start   []byte
	ByStart verdict

	// While the rest may declare a format, either Outline follows it or Search is under way.
	Outline *outline
	Search  *nameSearch
}

// nameSearch looks for the formats' names in a stream.
type nameSearch struct {
	Found bool
	// Seam is the end of the last write, since a name may span two.
	Seam []byte
}

// NewSniffer returns a sniffer that knows the built-in formats and the mapped ones.
func NewSniffer(mapping lineage.Mapping) *Sniffer {
	return &Sniffer{mapping: mapping, names: namesOf(mapping), state: snifferState{Mapping: mapping.ID()}}
}

// Reset forgets what was written, for a download that starts over. A second pass stays one.
func (s *Sniffer) Reset() {
	s.state = snifferState{Mapping: s.state.Mapping, Thorough: s.state.Thorough}
}

func (s *Sniffer) Write(p []byte) (int, error) {
	rest := p
	if s.state.Size <= startSize {
		// One byte more shows that the stream goes on.
		fits := min(len(p), startSize+1-len(s.state.Start))
		s.state.Start, rest = append(s.state.Start, p[:fits]...), p[fits:]
		if len(s.state.Start) > startSize {
			s.judgeStart()
		}
	}
	s.state.Size += int64(len(p))
	if outline := s.state.Outline; outline != nil && !outline.done() {
		outline.scan(rest)
	}
	if search := s.state.Search; search != nil {
		search.scan(rest, s.names)
	}
	return len(p), nil
}

func (s *Sniffer) judgeStart() {
	start := s.state.Start
	outline, _ := outlineOf(start, s.mapping)
	s.state.Start, s.state.ByStart = nil, startOf(start).read(outline).verdict
	_, declared := outline.declared()
	switch {
	case outline.done() && !declared:
	case outline.done(), s.state.Thorough:
		s.state.Outline = outline
	default:
		s.state.Search = &nameSearch{Found: outline.Encoding.isWide()}
		s.state.Search.scan(start, s.names)
	}
}

func (n *nameSearch) scan(p []byte, names formatNames) {
	if n.Found {
		return
	}
	overlap := names.longestSearch()
	n.Seam = append(n.Seam, p[:min(len(p), overlap)]...)
	n.Found = names.occurIn(n.Seam) || names.occurIn(p)
	end := n.Seam
	if len(p) > overlap {
		end = p
	}
	n.Seam = append(n.Seam[:0], end[max(0, len(end)-overlap):]...)
}

// mayNeedText reports whether Finish could yet answer NeedsText. Once it is false, a copy of the stream is of no use.
func (s *Sniffer) mayNeedText() bool {
	outlining := s.state.Outline != nil && !s.state.Outline.done()
	undecided := s.state.Size <= startSize || s.state.Search != nil || outlining
	return undecided && s.state.Size <= MaxSize
}

// Finish ends the stream. The contents mean nothing unless they are Decided.
func (s *Sniffer) Finish() (Contents, Next) {
	state := &s.state
	switch named := state.Search != nil && state.Search.Found; {
	case state.Size <= startSize:
		return Read(state.Start, s.mapping), Decided
	case state.Outline != nil:
		return s.finishOutline()
	case named && state.Size <= MaxSize:
		return Contents{}, NeedsText
	case named:
		state.Thorough = true
		s.Reset()
		return Contents{}, NeedsSecondPass
	}
	return Contents{verdict: state.ByStart}, Decided
}

func (s *Sniffer) finishOutline() (Contents, Next) {
	outline := s.state.Outline
	outline.flush()
	format, declared := outline.declared()
	if !declared {
		return Contents{verdict: s.state.ByStart}, Decided
	}
	if refusal, refused := outline.refusal(format, s.state.Size); refused {
		return format.stamp(refusal), Decided
	}
	return Contents{}, NeedsText
}

// MarshalBinary saves the state. It holds the stream while that is within 64 KiB, and a few kilobytes at most after that.
func (s *Sniffer) MarshalBinary() ([]byte, error) { return json.Marshal(s.state) }

// ErrOtherMapping is for a state that cannot be used, since it was saved under another mapping.
var ErrOtherMapping = errors.New("the manifest formats have changed")

// UnmarshalBinary goes on from a saved state. After an error the sniffer is as it was.
func (s *Sniffer) UnmarshalBinary(saved []byte) error {
	var state snifferState
	if err := json.Unmarshal(saved, &state); err != nil {
		return fmt.Errorf("read the saved state of a download: %w", err)
	}
	if state.Mapping != s.state.Mapping {
		return ErrOtherMapping
	}
	if state.Outline != nil {
		state.Outline.setMapping(s.mapping)
	}
	s.state = state
	return nil
}
