package indexer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// takenReceipts is what came of asking for some blocks' receipts.
type takenReceipts struct {
	// taken counts the blocks whose receipts the ledger took. undecided lists the others, and obstacle says why.
	taken     int
	undecided []uint64
	obstacle  error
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

// logsByHeight are those that the ledger counts in some blocks.
type logsByHeight map[uint64][]lineage.Log

func (ix *Indexer) countedLogs(ctx context.Context, heights []uint64) (logsByHeight, error) {
	return ledger.Get(ctx, ix.Ledger, func(s *ledger.Snapshot) (logsByHeight, error) { return s.CanonicalLogsAt(heights) })
}

func (l logsByHeight) blocks() finality.Hashes {
	named := finality.Hashes{}
	for height, logs := range l {
		named[height] = logs[0].Block.Hash
	}
	return named
}

// receiptQuery names the blocks whose receipts are to decide their logs.
type receiptQuery struct {
	heights []uint64
	// disputedHashes are those for which endpoints name different transactions. They are read even if receipts have decided them.
	disputedHashes []uint64
	// undoubted is set if nothing speaks against the ledger's logs, so that they count as a witness of their blocks' hashes.
	undoubted bool
}

// takeReceipts is takeReceiptsOf for blocks that are in doubt.
func (ix *Indexer) takeReceipts(ctx context.Context, held *ledger.Deployment, heights []uint64) (takenReceipts, error) {
	return ix.takeReceiptsOf(ctx, held, receiptQuery{heights: heights})
}

// takeReceiptsOf lets receipts decide the logs of those blocks that are final, and that receipts have not decided yet.
// An endpoint's failure is no error.
func (ix *Indexer) takeReceiptsOf(ctx context.Context, held *ledger.Deployment, query receiptQuery) (result takenReceipts, err error) {
	heights, err := ledger.Get(ctx, ix.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.Unproved(query.heights) })
	heights = slices.Compact(slices.Sorted(slices.Values(append(heights, query.disputedHashes...))))
	heights = slices.DeleteFunc(heights, func(height uint64) bool { return !held.Horizon.Covers(height) })
	if err != nil || len(heights) == 0 {
		return result, err
	}
	counted, err := ix.countedLogs(ctx, heights)
	if err != nil {
		return result, err
	}
	var logged finality.Hashes
	if query.undoubted {
		logged = counted.blocks()
	}
	read, unread := ix.Blocks.ReadBlocks(ctx, held.Horizon.Final, heights, logged)
	if mustStop(ctx, unread) {
		return result, unread
	}
	readings, doubt := ix.crossCheck(ctx, read, counted, query.disputedHashes)
	result.obstacle = cmp.Or(unread, doubt)
	result.undecided = slices.DeleteFunc(heights, func(height uint64) bool {
		return slices.ContainsFunc(readings, func(reading lineage.BlockReading) bool { return reading.Block.Number == height })
	})
	if result.taken = len(readings); result.taken == 0 {
		return result, ctx.Err()
	}
	err = ix.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		result.corrected, err = tx.TakeReceipts(held.Epoch, readings)
		return err
	})
	return result, err
}

// readWithTransfers reads blocks for the books, and leaves out those that an endpoint's failure leaves unread or in doubt.
func (ix *Indexer) readWithTransfers(
	ctx context.Context, held *ledger.Deployment, heights []uint64, compareAll bool,
) ([]lineage.BlockReading, error) {
	counted, err := ix.countedLogs(ctx, heights)
	if err != nil {
		return nil, err
	}
	read, unread := ix.Blocks.ReadTransfers(ctx, held.Horizon.Final, heights, compareAll)
	if mustStop(ctx, unread) {
		return nil, unread
	}
	readings, _ := ix.crossCheck(ctx, read, counted, nil)
	return readings, nil
}

// crossCheck returns the readings that may correct the ledger, and why another may not.
func (ix *Indexer) crossCheck(
	ctx context.Context, read []lineage.BlockReading, counted logsByHeight, disputedHashes []uint64,
) (sound []lineage.BlockReading, doubt error) {
	for _, reading := range read {
		height := reading.Block.Number
		if err := ix.proveChangedHashes(ctx, &reading, counted[height], slices.Contains(disputedHashes, height)); err != nil {
			doubt = cmp.Or(doubt, err)
			continue
		}
		sound = append(sound, reading)
	}
	return sound, doubt
}

// proveChangedHashes keeps receipts alone from changing a transaction's hash, which their root does not cover.
func (ix *Indexer) proveChangedHashes(ctx context.Context, reading *lineage.BlockReading, counted []lineage.Log, disputed bool) error {
	if !disputed && !reading.RenamesTransaction(counted) {
		return nil
	}
	err := ix.Blocks.ProveTxHashes(ctx, reading)
	if !disputed && errors.Is(err, chain.ErrUnprovable) {
		// Where no proof can exist and no other endpoint objects, the block's own list of hashes is the best that there is.
		return nil
	}
	return err
}
