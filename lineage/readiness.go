package lineage

import (
	"fmt"
	"time"
)

// readyLag still counts as caught up. A step that follows a reorg commits a few blocks short of the head before it goes on.
const readyLag = 10

// Progress is how far indexing has come, and how lately. A nil field has never been set.
type Progress struct {
	Halted, AllSetAside     bool
	FromBlock               uint64
	HeadBlock, IndexedBlock *uint64
	// PolledAt is when a node last answered, and ProgressedAt when the cursor last moved. Both are whole seconds.
	PolledAt, ProgressedAt *time.Time
}

// Lag is the number of blocks between the last head that was seen and the last block that was indexed.
func (p Progress) Lag() uint64 {
	if p.HeadBlock == nil {
		return 0
	}
	indexed := p.FromBlock
	if p.IndexedBlock != nil {
		indexed = *p.IndexedBlock
	}
	return *p.HeadBlock - min(indexed, *p.HeadBlock)
}

// NotReady says why the ledger should not be taken as current, or is empty. A node that answers
// with the same head for ever is no better than one that hangs, so the cursor must have moved.
func (p Progress) NotReady(now time.Time, within time.Duration) string {
	// A time far ahead is from a clock that has since been put back, and shows no recent progress either.
	since := func(then *time.Time) time.Duration { return now.Truncate(time.Second).Sub(*then).Abs() }
	switch {
	case p.Halted:
		return "indexing is halted on a finality violation"
	case p.AllSetAside:
		return "no endpoint gives answers that can be right"
	case p.IndexedBlock == nil || p.PolledAt == nil || p.ProgressedAt == nil:
		return "no block has been indexed yet"
	case since(p.PolledAt) > within:
		return fmt.Sprintf("no node has answered for %s", since(p.PolledAt))
	case p.Lag() > readyLag:
		return fmt.Sprintf("indexing is %d blocks behind the head", p.Lag())
	case since(p.ProgressedAt) > within:
		return fmt.Sprintf("no new block has been indexed for %s", since(p.ProgressedAt))
	}
	return ""
}
