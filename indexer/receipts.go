package indexer

import (
	"context"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// takenReceipts is what came of asking for some blocks' receipts.
type takenReceipts struct {
	// taken counts the blocks whose receipts the ledger took, and obstacle says why it could not take the others.
	taken    int
	obstacle error
	// corrected is set if a settlement event came or went.
	corrected bool
}

// omittedBlocks lists in order the blocks in which the ledger counts a log that a reading lacks.
func (ix *Indexer) omittedBlocks(ctx context.Context, logs reading) ([]uint64, error) {
	held, err := ix.canonicalLogs(ctx, logs.from, logs.through)
	return lineage.OmittedBlocks(held, logs.events), err
}

func (ix *Indexer) canonicalLogs(ctx context.Context, first, last uint64) ([]lineage.Log, error) {
	return ledger.Get(ctx, ix.Ledger, func(s *ledger.Snapshot) ([]lineage.Log, error) { return s.CanonicalLogs(first, last) })
}

// takeReceipts lets receipts decide the logs of those blocks that are final, and that receipts have not decided yet.
// An endpoint's failure is no error.
func (ix *Indexer) takeReceipts(ctx context.Context, held *ledger.Deployment, heights []uint64) (result takenReceipts, err error) {
	heights, err = ledger.Get(ctx, ix.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.Unproved(heights) })
	heights = slices.DeleteFunc(heights, func(height uint64) bool { return !held.Horizon.Covers(height) })
	if err != nil || len(heights) == 0 {
		return result, err
	}
	read, unread := ix.Blocks.ReadBlocks(ctx, held.Horizon.Final, heights)
	if mustStop(ctx, unread) {
		return result, unread
	}
	result.obstacle = unread

	var readings []lineage.BlockReading
	for _, reading := range read {
		counted, err := ix.canonicalLogs(ctx, reading.Block.Number, reading.Block.Number)
		if err != nil {
			return result, err
		}
		// The receipts root does not cover transactions' hashes, so receipts alone must not change one.
		if reading.RenamesTransaction(counted) {
			if err := ix.Blocks.ProveTxHashes(ctx, &reading); err != nil {
				result.obstacle = err
				continue
			}
		}
		readings = append(readings, reading)
	}
	result.taken = len(readings)
	err = ix.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		result.corrected, err = tx.TakeReceipts(held.Epoch, readings)
		return err
	})
	return result, err
}
