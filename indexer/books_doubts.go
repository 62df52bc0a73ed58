package indexer

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// examineBlocks is how many blocks' receipts or traces are read and committed together.
	examineBlocks = 64
	// What could not be settled is tried again after a wait that doubles.
	firstRetryWait   = 5 * time.Second
	longestRetryWait = 5 * time.Minute
)

// doubts remembers what has been tried in vain, so that each audit does not ask for it again. The zero value has tried nothing.
type doubts struct {
	// reviewed is set while no irregular movement has been booked since the findings were last reported.
	reviewed bool
	// unexamined and unproved are blocks, and unfound is the ids of unplaced movements.
	unexamined map[uint64]bool
	// A block is true in unproved if a later try may succeed.
	unproved map[uint64]bool
	unfound  map[string]bool

	// retries counts how often all of these were forgotten, and retryAt is when to do so next.
	retries uint64
	retryAt time.Time

	nextTraceReview time.Time
}

func (d *doubts) retryIfDue(now time.Time) {
	anyLeft := len(d.unexamined)+len(d.unproved)+len(d.unfound) > 0
	if anyLeft && now.Before(d.retryAt) {
		return
	}
	if anyLeft {
		d.reviewed = false
		d.retries++
	} else {
		d.retries = 0
	}
	d.unexamined, d.unproved, d.unfound = map[uint64]bool{}, map[uint64]bool{}, map[string]bool{}
	d.retryAt = now.Add(min(firstRetryWait<<min(d.retries, 10), longestRetryWait))
}

// awaitingProof yields the blocks whose receipts could not be proved just now.
func (d *doubts) awaitingProof() iter.Seq[uint64] {
	awaiting := maps.Clone(d.unproved)
	maps.DeleteFunc(awaiting, func(_ uint64, maySucceed bool) bool { return !maySucceed })
	return maps.Keys(awaiting)
}

// examineUnmoved settles the payments that the verifier has found no transfer for: a node may have made up their logs.
func (k *bookkeeper) examineUnmoved(ctx context.Context) (changed bool, err error) {
	heights, err := ledger.Get(ctx, k.Ledger, (*ledger.Snapshot).UnmovedBlocks)
	if err != nil {
		return false, err
	}
	return k.examineUntried(ctx, heights)
}

// examineDoubtful settles the movements that may not rest on a node's word. On Arc, the verifier reads each payment's transfer.
func (k *bookkeeper) examineDoubtful(ctx context.Context) (changed bool, err error) {
	if !k.logsTransfers() && !k.Registry.Client.MayTrace() && len(k.doubts.unexamined) > 0 {
		return false, nil
	}
	heights, err := ledger.Get(ctx, k.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.BlocksToExamine(!k.logsTransfers()) })
	if err != nil {
		return false, err
	}
	return k.examineUntried(ctx, heights)
}

// examineUntried goes from the newest of some rising heights down. It gives up on the rest once a whole batch
// has failed, since what a node does not keep is the oldest.
func (k *bookkeeper) examineUntried(ctx context.Context, heights []uint64) (changed bool, err error) {
	heights = slices.DeleteFunc(heights, func(height uint64) bool { return k.doubts.unexamined[height] })
	for _, height := range heights {
		k.doubts.unexamined[height] = true
	}
	for len(heights) > 0 {
		batch := heights[max(0, len(heights)-examineBlocks):]
		heights = heights[:len(heights)-len(batch)]
		examined, batchChanged, err := k.examine(ctx, batch)
		for _, height := range examined {
			delete(k.doubts.unexamined, height)
		}
		changed = changed || batchChanged
		if err != nil || len(examined) == 0 {
			return changed, err
		}
	}
	return changed, nil
}

// examine makes some blocks' transfers those of their receipts or traces, and lists the blocks that it could read.
// A node's failure is no error: the comparison with the balance shows what it has hidden.
func (k *bookkeeper) examine(ctx context.Context, heights []uint64) (examined []uint64, changed bool, err error) {
	if len(heights) == 0 {
		return nil, false, nil
	}
	readings, err := k.readWithTransfers(ctx, &k.held, heights, false)
	if err != nil {
		return nil, false, err
	}
	for _, reading := range readings {
		if reading.TraceSupport != lineage.TraceMissesBalance {
			continue
		}
		isolated, err := k.isolate(ctx, reading.Block.Number)
		if err != nil {
			return nil, false, err
		}
		changed = changed || isolated
	}
	readings = slices.DeleteFunc(readings, func(r lineage.BlockReading) bool { return !r.Traced && !k.logsTransfers() })
	for _, reading := range readings {
		examined = append(examined, reading.Block.Number)
	}
	differed, err := k.takeExamined(ctx, readings)
	return examined, changed || differed, err
}

// takeExamined stores some blocks' transfers, and corrects their logs. It reports whether that changed either.
func (k *bookkeeper) takeExamined(ctx context.Context, readings []lineage.BlockReading) (changed bool, err error) {
	if len(readings) == 0 {
		return false, ctx.Err()
	}
	var correctedLogs bool
	err = k.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		for i := range readings {
			differed, err := tx.Examine(k.held.Epoch, &readings[i])
			if err != nil {
				return err
			}
			changed = changed || differed
		}
		correctedLogs, err = tx.TakeReceipts(k.held.Epoch, readings)
		return err
	})
	if err != nil {
		return false, err
	}
	k.correctedLogs = k.correctedLogs || correctedLogs
	return changed || correctedLogs, nil
}

// proveOutflows proves the logs that explain an outflow, or fail to, where examining its block has not.
func (k *bookkeeper) proveOutflows(ctx context.Context) (changed bool, err error) {
	heights, err := ledger.Get(ctx, k.Ledger, (*ledger.Snapshot).BlocksToProve)
	if err != nil {
		return false, err
	}
	for _, height := range heights {
		if _, tried := k.doubts.unproved[height]; tried {
			continue
		}
		proof, err := k.takeReceipts(ctx, &k.held, []uint64{height})
		if err != nil {
			return false, err
		}
		k.correctedLogs = k.correctedLogs || proof.corrected
		if proof.obstacle == nil {
			continue
		}
		// An outflow whose receipts nobody will ever prove is reported without them.
		maySucceed := !isAny(proof.obstacle, chain.ErrHistoryUnavailable, chain.ErrHeaderHash)
		k.doubts.unproved[height] = maySucceed
		if maySucceed {
			k.Logger.Warn("money left the registry in a block whose receipts could not be proved yet",
				"block", height, "error", proof.obstacle)
		}
	}
	return k.isUnbooked(ctx)
}

// isUnbooked reports whether a fact has changed among the blocks that were booked.
func (k *bookkeeper) isUnbooked(ctx context.Context) (bool, error) {
	held, err := k.Ledger.Deployment(ctx)
	return err == nil && held.BookedTo() <= k.booked.Last, err
}
