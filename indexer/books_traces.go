package indexer

import (
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// A trace can be false and still fit the balance. So those that tell of more than payments are read again in turn,
// this many when a process starts and after each pause, for as long as a node keeps them.
const (
	tracesPerReview  = 8
	traceReviewPause = 5 * time.Minute
)

// reviewTraces lets a new trace replace the stored one only if it fits the balance.
func (k *bookkeeper) reviewTraces(ctx context.Context) error {
	if k.logsTransfers() || time.Now().Before(k.doubts.nextTraceReview) {
		return nil
	}
	k.doubts.nextTraceReview = time.Now().Add(traceReviewPause)
	heights, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.NextTracesToReview(tracesPerReview) })
	if err != nil || len(heights) == 0 {
		return err
	}
	readings, err := k.readWithTransfers(ctx, &k.held, heights, true)
	if err != nil {
		return err
	}
	readings = slices.DeleteFunc(readings, func(r lineage.BlockReading) bool { return r.TraceSupport != lineage.TraceFitsBalance })
	if _, err := k.takeExamined(ctx, readings); err != nil {
		return err
	}
	return k.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteTracesReviewed(slices.Max(heights)) })
}

// isolate stores the balances on both sides of a block, so that its difference cannot cancel another block's.
// A node's failure is no error. It reports whether either balance was new.
func (k *bookkeeper) isolate(ctx context.Context, height uint64) (changed bool, err error) {
	for side := max(height, k.held.FromBlock+1) - 1; side <= height; side++ {
		stored, err := k.storeBalanceAt(ctx, side)
		if mustStop(ctx, err) {
			return false, err
		}
		changed = changed || stored
	}
	return changed, nil
}
