package ledger

import (
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Advance is a sighting that moves the cursor.
type Advance struct {
	Sighting
	// Blocks are the hashes that were read, in order: every block above the final one, and last the new cursor.
	Blocks []finality.BlockRef
	// Final is the highest final block at or below the new cursor, if one is known.
	Final *finality.TimedBlock
}

// SawHead records the node's head, and how long indexing should take to reach it.
func (tx *Tx) SawHead(head finality.TimedBlock, left time.Duration) {
	tx.polledAt = &tx.now
	tx.secondsLeft = int64(left.Round(time.Second).Seconds())
	// A head below the cursor is a lagging node. Any other is taken, so that one that was too high does not stay.
	isLagging := tx.HeadBlock != nil && tx.Cursor != nil && head.Number < tx.Cursor.Number
	if !isLagging {
		tx.HeadBlock, tx.headTime = &head.Number, &head.Timestamp
	}
}

// Advance commits a scan's logs with its cursor, or returns ErrStale if the prior cursor no longer stands.
func (tx *Tx) Advance(a Advance) error {
	if err := tx.cursorStands(a.Scan.Prior); err != nil {
		return err
	}
	if err := tx.rememberBlocks(a.Blocks); err != nil {
		return err
	}
	tx.Cursor = &a.Blocks[len(a.Blocks)-1]
	tx.progressedAt = &tx.now
	if _, err := tx.observe(a.Sighting); err != nil || a.Final == nil {
		return err
	}
	return tx.Finalize(tx.Cursor, *a.Final)
}

// Finalize holds a block at or below the cursor to be final. The final block never moves down.
func (tx *Tx) Finalize(cursor *finality.BlockRef, final finality.TimedBlock) error {
	if err := tx.cursorStands(cursor); err != nil || tx.Horizon.Covers(final.Number) {
		return err
	}
	if err := tx.rememberBlocks([]finality.BlockRef{final.BlockRef}); err != nil {
		return err
	}
	firstOpen := tx.Horizon.FirstOpen()
	tx.Horizon.Final, tx.finalTime = &final.BlockRef, &final.Timestamp
	return tx.pruneRecentBlocks(firstOpen)
}

// Agree records that several endpoints have finalized the ledger's chain up to a height.
func (tx *Tx) Agree(height uint64) { tx.Horizon = tx.Horizon.WithAgreement(height) }

func (tx *Tx) cursorStands(prior *finality.BlockRef) error {
	if tx.Halted() || !sameBlock(prior, tx.Cursor) {
		return fmt.Errorf("%w: the cursor has moved", ErrStale)
	}
	return nil
}

func (tx *Tx) epochStands(epoch int64) error {
	if tx.Epoch != epoch || tx.Halted() {
		return fmt.Errorf("%w: the final chain is in question", ErrStale)
	}
	return nil
}

func sameBlock(a, b *finality.BlockRef) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}
