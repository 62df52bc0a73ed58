package ledger

import (
	"fmt"
	"time"
)

// readyLag still counts as caught up. A step that follows a reorg commits a few blocks short of the head before it goes on.
const readyLag = 10

// Lag is the number of blocks between the last head that was seen and the last block that was indexed.
func (s *Status) Lag() uint64 {
	if s.HeadBlock == nil {
		return 0
	}
	indexed := s.FromBlock
	if s.IndexedBlock != nil {
		indexed = *s.IndexedBlock
	}
	return *s.HeadBlock - min(indexed, *s.HeadBlock)
}

// NotReady says why the ledger should not be taken as current, or is empty. A node that answers
// with the same head for ever is no better than one that hangs, so the cursor must have moved.
func (s *Status) NotReady(now time.Time, within time.Duration) string {
	// Stored times are cut to the second.
	since := func(then *time.Time) time.Duration { return now.Truncate(time.Second).Sub(*then) }
	switch {
	case s.Halted:
		return "indexing is halted on a finality violation"
	case s.IndexedBlock == nil || s.PolledAt == nil || s.ProgressedAt == nil:
		return "no block has been indexed yet"
	case since(s.PolledAt) > within:
		return fmt.Sprintf("no node has answered for %s", since(s.PolledAt))
	case s.Lag() > readyLag:
		return fmt.Sprintf("indexing is %d blocks behind the head", s.Lag())
	case since(s.ProgressedAt) > within:
		return fmt.Sprintf("no new block has been indexed for %s", since(s.ProgressedAt))
	}
	return ""
}
