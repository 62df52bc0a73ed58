package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// rescanRange reads one range of the oldest rescan, so that the head is followed between ranges.
func (p *pass) rescanRange(ctx context.Context) error {
	rescan := *p.rescan
	// What a rewind has taken away is read again as the cursor moves on.
	last := min(rescan.LastBlock, p.held.Cursor.Number)
	if rescan.NextBlock > last {
		return p.update(ctx, func(tx *ledger.Tx) error { return p.markRescanned(tx, rescan, rescan.LastBlock) })
	}

	logs, err := p.readForRescan(ctx, rescan.NextBlock, min(last, rescan.NextBlock+p.span.Load()-1))
	if err != nil {
		return err
	}
	through := rescan.LastBlock
	if logs.through < last {
		through = logs.through
	}
	return p.update(ctx, func(tx *ledger.Tx) error {
		scan := lineage.Scan{Scope: tx.Digest(), FirstBlock: rescan.NextBlock}
		if _, err := tx.Reobserve(p.held.Epoch, logs.sighting(scan)); err != nil {
			return err
		}
		return p.markRescanned(tx, rescan, through)
	})
}

func (p *pass) readForRescan(ctx context.Context, first, last uint64) (reading, error) {
	logs, err := p.read(ctx, p.node, first, last)
	if errors.Is(err, chain.ErrHistoryUnavailable) {
		// A rescan that waited for pruned history would fail every step from now on.
		logs, err = p.readAroundPruned(ctx, p.Registry.Client, first, last)
	}
	if err != nil {
		return reading{}, err
	}
	return logs, fillTimes(ctx, p.node, logs.events)
}

func (p *pass) markRescanned(tx *ledger.Tx, rescan ledger.Rescan, through uint64) (err error) {
	if err := tx.Rescanned(rescan, through); err != nil {
		return err
	}
	p.rescan, err = tx.NextRescan()
	return err
}
