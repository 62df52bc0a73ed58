package indexer

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// nextFinal is the block to hold final once the cursor is at this header, or nil if that changes nothing.
func (p *pass) nextFinal(ctx context.Context, cursor chain.Header) (*finality.TimedBlock, error) {
	if p.final == nil {
		return nil, nil
	}
	next, rises := p.held.Horizon.NextFinal(p.final.BlockRef, cursor.BlockRef)
	if !rises {
		return nil, nil
	}
	if err := p.checkLeadsToCursor(ctx, next); err != nil {
		return nil, err
	}
	if next == p.final.BlockRef {
		return new(blockOf(*p.final)), nil
	}
	return new(blockOf(cursor)), nil
}

// checkLeadsToCursor returns errForked if the ledger's chain has another block at this height.
func (p *pass) checkLeadsToCursor(ctx context.Context, block finality.BlockRef) error {
	if p.held.Cursor == nil || block.Number > p.held.Cursor.Number {
		return nil
	}
	held, err := p.heldAtOrBelow(ctx, block.Number)
	if err != nil {
		return err
	}
	if held == nil || held.Number != block.Number {
		// Blocks that were indexed in bulk have left few hashes.
		headers, err := p.node.HeadersUnder(ctx, *p.held.Cursor, []uint64{block.Number})
		if err != nil {
			return err
		}
		held = &headers[0].BlockRef
	}
	if held.Contradicts(block) {
		return errForked
	}
	return nil
}

// updateFinal is update for a write that may hold a block final, once the cursor is known to be on the node's chain.
func (p *pass) updateFinal(ctx context.Context, final *finality.TimedBlock, write func(*ledger.Tx) error) error {
	if final != nil {
		if err := p.finalizeBacklog(ctx, final.Number); err != nil {
			return err
		}
	}
	return p.updateAgreed(ctx, write)
}

// updateAgreed also records how far the endpoints agreed, so that a settlement's first announcement says so.
func (p *pass) updateAgreed(ctx context.Context, write func(*ledger.Tx) error) error {
	return p.update(ctx, func(tx *ledger.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		if p.final != nil && p.vote.Agreed != nil {
			tx.Agree(*p.vote.Agreed)
		}
		return nil
	})
}

// finalizeBacklog takes the blocks that were indexed while finality waited a part at a time, since they may be a whole history.
func (p *pass) finalizeBacklog(ctx context.Context, below uint64) error {
	for p.held.Cursor != nil {
		from := p.held.FromBlock + maxTail
		if final := p.held.Horizon.Final; final != nil {
			from = final.Number + maxTail
		}
		if from >= below || from > p.held.Cursor.Number {
			return nil
		}
		next, err := ledger.Get(ctx, p.Ledger, func(s *ledger.Snapshot) (*finality.BlockRef, error) { return s.BlockAtOrAbove(from) })
		if err != nil {
			return err
		}
		if next == nil || next.Number >= below {
			return nil
		}
		err = p.updateAgreed(ctx, func(tx *ledger.Tx) error { return tx.Finalize(p.held.Cursor, finality.TimedBlock{BlockRef: *next}) })
		if err != nil {
			return err
		}
	}
	return nil
}
