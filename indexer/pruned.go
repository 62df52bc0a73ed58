package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// prunedError is a chain.ErrHistoryUnavailable that says where to look for the oldest block that is kept.
type prunedError struct {
	error
	next uint64
}

func (e prunedError) Unwrap() error { return e.error }

func isPruned(err error) bool { return errors.Is(err, chain.ErrHistoryUnavailable) }

// isKept turns the outcome of a read into an answer for lowestWhere.
func isKept(err error) (bool, error) {
	if isPruned(err) {
		return false, nil
	}
	return err == nil, err
}

// indexBulk is indexRanges, and passes over the blocks that every endpoint has pruned. The audit reports what those held.
func (p *pass) indexBulk(ctx context.Context, target chain.Header, voted bool) error {
	first := p.resume().FirstBlock
	for {
		err := p.indexRanges(ctx, first, target, voted)
		if !isPruned(err) {
			return err
		}
		from := max(first, p.resume().FirstBlock)
		if pruned, ok := errors.AsType[prunedError](err); ok {
			from = pruned.next
		}
		leftCursor, failure := p.leavePrunedCursor(ctx, target)
		if failure != nil {
			return failure
		}
		oldest, failure := p.oldestKept(ctx, from, target)
		if failure != nil {
			return failure
		}
		if oldest <= first && !leftCursor {
			return err
		}
		if leftCursor {
			p.prunedCursor = p.held.Cursor
		}
		p.Logger.Warn("every endpoint has pruned the older blocks, so indexing passes over them", "next_block", oldest)
		first = oldest
	}
}

// oldestKept finds the first block from a height on whose header and logs some endpoint has, or else the target.
func (p *pass) oldestKept(ctx context.Context, from uint64, target chain.Header) (uint64, error) {
	// Block 0 is kept by nodes that have pruned all after it.
	return lowestWhere(min(max(from, 1), target.Number), target.Number, func(height uint64) (bool, error) {
		_, err := p.Registry.Client.HeadersUnder(ctx, target.BlockRef, []uint64{height})
		if err == nil {
			_, err = p.read(ctx, p.Registry.Client, height, height)
		}
		return isKept(err)
	})
}

// leavePrunedCursor reports whether every endpoint has pruned the cursor's header, so that nothing can be linked to it.
// It then takes back the blocks that are not final, since nobody can say any longer whether they are the chain's.
func (p *pass) leavePrunedCursor(ctx context.Context, target chain.Header) (bool, error) {
	cursor, final := p.held.Cursor, p.held.Horizon.Final
	if cursor == nil || p.isPrunedCursor(cursor) {
		return false, nil
	}
	// Nodes prune from the start. One that lacks the cursor and has block 1 is behind, or faulty.
	for _, height := range [...]uint64{cursor.Number, 1} {
		_, err := p.Registry.Client.HeadersUnder(ctx, target.BlockRef, []uint64{height})
		if kept, err := isKept(err); kept || err != nil {
			return false, err
		}
	}
	if final != nil && *final == *cursor {
		return true, nil
	}
	return true, p.update(ctx, func(tx *ledger.Tx) error { return tx.Reorg(cursor, final) })
}

func (p *pass) isPrunedCursor(cursor *finality.BlockRef) bool {
	return p.prunedCursor != nil && *cursor == *p.prunedCursor
}

// searchKeptBlocks is searchWithoutState in those of a gap's blocks whose headers some endpoint has.
func (a *audit) searchKeptBlocks(ctx context.Context, gap *lineage.Gap, askedThrough uint64) (repaired bool, err error) {
	first := min(max(gap.FirstBlock, 1), gap.LastBlock)
	_, pruned := a.finalHeaders(ctx, first)
	if !isPruned(pruned) {
		return a.searchWithoutState(ctx, gap, askedThrough)
	}
	kept := *gap
	kept.FirstBlock, err = lowestWhere(first+1, gap.LastBlock+1, func(height uint64) (bool, error) {
		_, err := a.finalHeaders(ctx, height)
		return isKept(err)
	})
	if err == nil && kept.FirstBlock <= kept.LastBlock {
		// The logs that were asked for again began in the pruned blocks, and so were refused.
		repaired, err = a.searchWithoutState(ctx, &kept, 0)
	}
	if repaired || err != nil {
		return repaired, err
	}
	return false, pruned
}
