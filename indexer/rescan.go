package indexer

import (
	"context"
	"slices"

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
	if logs, err = p.proveOmissions(ctx, logs); err != nil {
		return err
	}
	through := rescan.LastBlock
	if logs.through < last {
		through = logs.through
	}
	err = p.update(ctx, func(tx *ledger.Tx) error {
		scan := lineage.Scan{Scope: tx.Digest(), FirstBlock: rescan.NextBlock}
		if _, err := tx.Reobserve(p.held.Epoch, logs.sighting(scan)); err != nil {
			return err
		}
		return p.markRescanned(tx, rescan, through)
	})
	if err == nil && p.rescan == nil {
		p.announceRescanEnded()
	}
	return err
}

func (ix *Indexer) announceRescanEnded() {
	select {
	case ix.rescanEnded <- struct{}{}:
	default:
	}
}

func (p *pass) readForRescan(ctx context.Context, first, last uint64) (reading, error) {
	if p.logsFailure != nil {
		return p.readLogs(ctx, first, min(last, first+maxTail-1))
	}
	logs, err := p.read(ctx, p.node, first, last)
	if isPruned(err) {
		// A rescan that waited for pruned history would fail every step from now on.
		logs, err = p.readAroundPruned(ctx, p.Registry.Client, first, last)
	}
	if err != nil {
		return reading{}, err
	}
	if err = p.fillTimesFromAny(ctx, logs.events); isPruned(err) {
		// Without their times, these logs are as good as pruned too.
		oldest, err := p.oldestKept(ctx, first, p.head)
		if err != nil {
			return reading{}, err
		}
		logs.events = slices.DeleteFunc(logs.events, func(log lineage.Log) bool { return log.Block.Number < oldest })
		return logs, p.fillTimesFromAny(ctx, logs.events)
	}
	return logs, err
}

// proveOmissions lets receipts decide each block in which the ledger counts a log that the reading lacks.
// If those are more than one batch, it returns only as much of the reading as that batch covers.
func (p *pass) proveOmissions(ctx context.Context, logs reading) (reading, error) {
	omitted, err := p.omittedBlocks(ctx, logs)
	if err != nil || len(omitted) == 0 {
		return logs, err
	}
	batch := omitted[:min(len(omitted), settleBatch)]
	proof, err := p.takeReceipts(ctx, &p.held, batch)
	if err != nil {
		return reading{}, err
	}
	if proof.obstacle != nil {
		p.Logger.Warn("the rescan did not return some stored logs, which stay since no receipts decide them",
			"first_block", batch[0], "error", proof.obstacle)
	}
	if len(batch) < len(omitted) {
		logs.through = batch[len(batch)-1]
		logs.events = slices.DeleteFunc(logs.events, func(log lineage.Log) bool { return log.Block.Number > logs.through })
	}
	return logs, nil
}

func (p *pass) markRescanned(tx *ledger.Tx, rescan ledger.Rescan, through uint64) (err error) {
	if err := tx.Rescanned(rescan, through); err != nil {
		return err
	}
	p.rescan, err = tx.NextRescan()
	return err
}
