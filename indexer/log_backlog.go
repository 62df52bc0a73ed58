package indexer

import (
	"context"
	"errors"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// backlogEvery spaces the tries at a backlog of logs that no endpoint serves now.
const backlogEvery = time.Minute

// FillLogs reads again the blocks that a format 1 ledger indexed, for the logs and fields that it did not keep.
// It goes from the newest block down, at the lowest priority, and passes over what every endpoint has pruned.
// An endpoint's failure is no error: the rest of the backlog waits. It reports whether any settlement event came or went.
func (ix *Indexer) FillLogs(ctx context.Context) (corrected bool, err error) {
	defer ix.triedBacklog.Store(true)
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	for {
		var held ledger.Deployment
		var backlog *finality.Range
		err := ix.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
			held = s.Deployment
			backlog, err = s.LogBacklog()
			return err
		})
		if err != nil || backlog == nil || held.Halted() {
			return corrected, err
		}

		width := min(ix.span.Load(), backlog.Last-backlog.First+1)
		first := backlog.Last + 1 - width
		logs, err := ix.readBacklog(ctx, held.Horizon.Final, first, backlog.Last)
		if err != nil {
			ix.Logger.Warn("the logs that this ledger lacks could not be read now", "block", backlog.Last, "error", err)
			return corrected, ctx.Err()
		}
		changed, err := ix.storeBacklog(ctx, held.Epoch, first, logs)
		if errors.Is(err, ledger.ErrStale) {
			return corrected, nil
		}
		if err != nil {
			return corrected, err
		}
		corrected = corrected || changed
	}
}

// KeepFillingLogs calls FillLogs whenever idle allows, until the backlog is gone, ctx ends or an error needs the operator.
func (ix *Indexer) KeepFillingLogs(ctx context.Context, idle func() bool) error {
	for ctx.Err() == nil {
		if !idle() {
			pause(ctx, idleStep, nil)
			continue
		}
		_, err := ix.FillLogs(ctx)
		if Fatal(err) {
			return err
		}
		backlog, err := ledger.Get(ctx, ix.Ledger, (*ledger.Snapshot).LogBacklog)
		if err == nil && backlog == nil {
			return nil
		}
		pause(ctx, backlogEvery, nil)
	}
	return ctx.Err()
}

// readBacklog takes the reading of the first endpoint that has the whole range, or else the one that reaches furthest back.
func (ix *Indexer) readBacklog(ctx context.Context, final *finality.BlockRef, first, last uint64) (reading, error) {
	best := reading{from: last + 1, through: last}
	var failure error
	for _, node := range ix.Registry.Client.Endpoints() {
		logs, err := ix.readUnder(ctx, node, final, first, last)
		if err != nil {
			failure = err
			continue
		}
		if logs.from == first {
			return logs, nil
		}
		if logs.from < best.from {
			best = logs
		}
	}
	// An endpoint that failed may have what the others have pruned.
	return best, failure
}

// readUnder reads what a node still keeps of a range, if it has the ledger's final block.
func (ix *Indexer) readUnder(ctx context.Context, node *chain.Client, final *finality.BlockRef, first, last uint64) (reading, error) {
	logs, err := ix.readAroundPruned(ctx, node, first, last)
	if err != nil {
		return reading{}, err
	}
	if err := fillTimes(ctx, node, logs.events); err != nil || final == nil {
		return logs, err
	}
	_, err = node.HeadersUnder(ctx, *final, nil)
	return logs, err
}

func (ix *Indexer) storeBacklog(ctx context.Context, epoch int64, first uint64, logs reading) (corrected bool, err error) {
	if logs.from > first {
		ix.Logger.Warn("every endpoint has pruned the older logs, so the ledger keeps only the settlement events that it has of them",
			"last_block", logs.from-1)
		// History is pruned from the start, so nothing below is served either.
		first = 0
	}
	err = ix.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		corrected, err = tx.Reobserve(epoch, logs.sighting(lineage.Scan{Scope: tx.Digest(), FirstBlock: logs.from}))
		if err != nil {
			return err
		}
		return tx.ShortenLogBacklog(first)
	})
	return corrected, err
}
