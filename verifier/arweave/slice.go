package arweave

import (
	"errors"
	"sync/atomic"
	"time"
)

// ErrSliceOver ends a slice between two ranges. The Attempt goes on in the next one.
var ErrSliceOver = errors.New("the slice is over")

// Bounds say when a slice asks for no further range. Zero values set none.
type Bounds struct {
	// It has done enough once it has fetched Bytes and the time Earliest has come, or at any time with MostBytes.
	Bytes     int64
	Earliest  time.Time
	MostBytes int64
}

// Slice bounds and counts the work between two savings of progress. Several downloads may share one.
// Its time limit is the deadline of their context. The zero value has no bound.
type Slice struct {
	Bounds

	// lost is the part of fetched that must come again, since the deadline cut a body that was sent whole.
	fetched, lost atomic.Int64
	advanced      atomic.Bool
}

// Fetched counts all the bytes of bodies that arrived, right or wrong.
func (s *Slice) Fetched() int64 { return s.fetched.Load() }

// Advanced reports whether the slice did anything that the next need not do again, and kept at least half of its bytes.
// Otherwise a little from one gateway would hide that another, which ignores ranges, needs more time.
func (s *Slice) Advanced() bool { return s.advanced.Load() && 2*s.lost.Load() <= s.Fetched() }

// Advance notes such a thing.
func (s *Slice) Advance() { s.advanced.Store(true) }

// goesOnAfter reports whether the slice has room for more, once so many bytes that were asked for have come.
func (s *Slice) goesOnAfter(asked int64) bool {
	return !s.Over() && (s.MostBytes == 0 || s.Fetched()+asked < s.MostBytes)
}

// Over reports whether the slice has done enough.
func (s *Slice) Over() bool {
	fetched := s.Fetched()
	if s.MostBytes > 0 && fetched >= s.MostBytes {
		return true
	}
	return s.Bytes > 0 && fetched >= s.Bytes && !time.Now().Before(s.Earliest)
}
