package indexer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The wait between tries at a backlog that no endpoint serves doubles from the first of these to the second.
const (
	backlogFirstWait   = time.Minute
	backlogLongestWait = 6 * time.Hour
)

// logFill is one try at what a format 1 ledger did not keep.
type logFill struct {
	*Indexer
	held ledger.Deployment
	// corrected is set once a settlement event has come or gone.
	corrected bool
}

// FillLogs reads again the blocks that a format 1 ledger indexed, for the logs and fields that it did not keep,
// and then the receipts that it had taken. It goes from the newest block down, at the lowest priority.
// What no endpoint serves is no error, and waits for the next call. It reports whether any settlement event came or went.
func (ix *Indexer) FillLogs(ctx context.Context) (corrected bool, err error) {
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	f := &logFill{Indexer: ix}
	if f.held, err = ix.Ledger.Deployment(ctx); err != nil || f.held.Halted() {
		return false, err
	}
	err = f.fillFromLogs(ctx)
	ix.triedBacklog.Store(true)
	if err == nil {
		err = f.fillFromReceipts(ctx)
	}
	if errors.Is(err, ledger.ErrStale) {
		return f.corrected, nil
	}
	return f.corrected, err
}

// KeepFillingLogs calls FillLogs whenever idle allows, until nothing is left, ctx ends or the ledger is lost.
// The end of a rescan cuts a wait short.
func (ix *Indexer) KeepFillingLogs(ctx context.Context, idle func() bool) error {
	retry := &backoff.ExponentialBackOff{InitialInterval: backlogFirstWait, MaxInterval: backlogLongestWait, Multiplier: 2}
	for ctx.Err() == nil {
		if !idle() {
			pause(ctx, idleStep, nil)
			continue
		}
		_, err := ix.FillLogs(ctx)
		if LostLedger(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			ix.Logger.Warn("filling in the logs failed; trying again", "error", err)
		}
		filled, err := ledger.Get(ctx, ix.Ledger, (*ledger.Snapshot).IsFilledIn)
		if err == nil && filled {
			return nil
		}
		pause(ctx, retry.NextBackOff(), ix.rescanEnded)
	}
	return ctx.Err()
}

func (f *logFill) fillFromLogs(ctx context.Context) error {
	backlog, err := ledger.Get(ctx, f.Ledger, (*ledger.Snapshot).LogBacklog)
	if err != nil || backlog == nil {
		return err
	}
	for last := backlog.Last; ; {
		width := min(f.span.Load(), last-backlog.First+1)
		first := last + 1 - width
		logs, failure := f.readBacklog(ctx, first, last)
		if mustStop(ctx, failure) {
			return failure
		}
		if err := f.store(ctx, logs, first); err != nil {
			return err
		}
		if logs.from > first {
			return f.warnOfMissingLogs(ctx, failure)
		}
		if first == backlog.First {
			return nil
		}
		last = first - 1
	}
}

// readBacklog takes the reading of the first endpoint that has the whole range, or else the one that reaches furthest back.
// In that case its error is the failure of an endpoint which may have more.
func (f *logFill) readBacklog(ctx context.Context, first, last uint64) (best reading, failure error) {
	best = reading{from: last + 1, through: last}
	for _, node := range f.Registry.Client.Endpoints() {
		logs, err := f.readUnderFinal(ctx, node, first, last)
		if err == nil {
			logs, err = f.believedPart(ctx, logs)
		}
		switch {
		case err != nil:
			failure = err
		case logs.from == first:
			return logs, nil
		case logs.from < best.from:
			best = logs
		}
	}
	return best, failure
}

// readUnderFinal reads what a node still keeps of a range, if it has the ledger's final block.
func (f *logFill) readUnderFinal(ctx context.Context, node *chain.Client, first, last uint64) (reading, error) {
	logs, err := f.readAroundPruned(ctx, node, first, last)
	if err != nil {
		return reading{}, err
	}
	final := f.held.Horizon.Final
	if err := fillTimes(ctx, node, logs.events); err != nil || final == nil {
		return logs, err
	}
	_, err = node.HeadersUnder(ctx, *final, nil)
	return logs, err
}

// believedPart cuts a reading off above the newest log that the ledger holds and the node left out, since some nodes
// answer for pruned blocks with no logs and no error. Receipts first get the chance to show that the ledger is wrong.
func (f *logFill) believedPart(ctx context.Context, logs reading) (reading, error) {
	for tried := map[uint64]bool{}; ; {
		omitted, err := f.omittedBlocks(ctx, logs)
		if err != nil || len(omitted) == 0 {
			return logs, err
		}
		newest := omitted[len(omitted)-1]
		if tried[newest] {
			return logs.above(newest), nil
		}
		tried[newest] = true
		proof, err := f.takeReceipts(ctx, &f.held, []uint64{newest})
		if err != nil {
			return reading{}, err
		}
		f.corrected = f.corrected || proof.corrected
	}
}

// above is the part of a reading that lies above a height.
func (r reading) above(height uint64) reading {
	r.from = height + 1
	r.events = slices.DeleteFunc(r.events, func(log lineage.Log) bool { return log.Block.Number <= height })
	return r
}

// store adds a reading of a range that was asked for from first on, and shortens the backlog.
func (f *logFill) store(ctx context.Context, logs reading, first uint64) error {
	if logs.from > logs.through {
		return nil
	}
	return f.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		scan := lineage.Scan{Scope: tx.Digest(), FirstBlock: logs.from}
		corrected, err := tx.Reobserve(f.held.Epoch, logs.sighting(scan))
		if err != nil {
			return err
		}
		f.corrected = f.corrected || corrected

		// Blocks below the oldest log that was served may have been pruned in silence.
		// They stay in the backlog for as long as an older log of the ledger's could show that.
		holdsOlder, err := tx.HoldsLogBelow(logs.from)
		switch {
		case err != nil:
			return err
		case logs.from == first && !holdsOlder:
			return tx.NoteLogsFilled(first)
		case len(logs.events) > 0:
			return tx.NoteLogsFilled(logs.events[0].Block.Number)
		}
		return nil
	})
}

// warnOfMissingLogs says where the fill has stopped. Without a failure, every endpoint lacks the history.
func (f *logFill) warnOfMissingLogs(ctx context.Context, failure error) error {
	backlog, err := ledger.Get(ctx, f.Ledger, (*ledger.Snapshot).LogBacklog)
	if err != nil || backlog == nil {
		return err
	}
	if failure == nil {
		failure = ErrOldLogsUnavailable
	}
	f.Logger.Warn("the ledger has only the settlement events of its older blocks", "logs_missing_through", backlog.Last, "error", failure)
	return nil
}

// fillFromReceipts takes again the receipts of which format 1 kept only the settlement events.
func (f *logFill) fillFromReceipts(ctx context.Context) error {
	final := f.held.Horizon.Final
	due, err := ledger.Get(ctx, f.Ledger, (*ledger.Snapshot).HasReceiptBacklog)
	if err != nil || !due || final == nil {
		return err
	}
	tookAll := true
	for below := final.Number + 1; ; {
		heights, err := ledger.Get(ctx, f.Ledger, func(s *ledger.Snapshot) ([]uint64, error) {
			return s.ReceiptBacklog(below, settleBatch)
		})
		if err != nil {
			return err
		}
		if len(heights) == 0 {
			break
		}
		proof, err := f.takeReceiptsOf(ctx, &f.held, receiptQuery{heights: heights, undoubted: true})
		if err != nil {
			return err
		}
		f.corrected = f.corrected || proof.corrected
		if proof.obstacle != nil {
			tookAll = false
			f.Logger.Info("the receipts of some older blocks cannot be read again now, and their settlements stand",
				"error", proof.obstacle)
		}
		if proof.taken == 0 && proof.obstacle != nil {
			// History is pruned from the start, so older receipts are not served either.
			break
		}
		below = slices.Min(heights)
	}
	if !tookAll {
		return nil
	}
	return f.Ledger.Update(ctx, (*ledger.Tx).EndReceiptBacklog)
}
