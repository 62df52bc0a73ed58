package app

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Sync catches up to the head as it is now, tries each open check once, audits, reads again the logs that
// need it, and proves the submissions of paid datasets. It always ends.
func (e *Engine) Sync(ctx context.Context) error {
	progress, err := e.Indexer.CatchUp(ctx)
	if err != nil || progress.Halted {
		return err
	}
	held, err := e.Ledger.Deployment(ctx)
	if err != nil {
		return err
	}
	// A backend that trails by a few blocks soon has them. A node that is still syncing could only say "not yet".
	if held.Horizon.StillSyncing(progress.Head, progress.Indexed) {
		e.config.Logger.Warn("the node is far behind the ledger, so nothing was checked: sync again when it has caught up",
			"head_block", progress.Head, "indexed_block", progress.Indexed)
		return nil
	}
	// Under any other policy, catching up on the validator set holds nothing back.
	if held.Rules.Certified {
		if err := e.Indexer.Certifier.FollowSet(ctx); err != nil {
			return err
		}
	}
	if err := e.Ledger.Update(ctx, (*ledger.Tx).RetryNow); err != nil {
		return err
	}
	if err := e.verify(ctx); err != nil {
		return err
	}
	if err := e.audit(ctx, held.Horizon.Final); err != nil {
		return err
	}
	if err := e.readAgain(ctx, held.Horizon.Final); err != nil {
		return err
	}
	if err := e.proveSubmissions(ctx, held.Horizon.Final); err != nil {
		return err
	}
	if err := e.Indexer.Certifier.Step(ctx); err != nil {
		return err
	}
	if err := e.endpointWatch().Resolve(ctx); err != nil {
		return err
	}
	return e.Ledger.NoticeStalls(ctx)
}

// proveSubmissions also verifies and audits what a proof has corrected. A submission that the audit then
// finds in another block is proved in turn.
func (e *Engine) proveSubmissions(ctx context.Context, final *finality.BlockRef) error {
	for round := range lineage.MaxAuditRounds {
		corrected, err := e.Indexer.ProveSubmissions(ctx, round == 0)
		if err != nil || !corrected {
			return err
		}
		if err := e.verify(ctx); err != nil {
			return err
		}
		if err := e.audit(ctx, final); err != nil {
			return err
		}
	}
	return nil
}

// readAgain fills in the logs that a format 1 ledger lacks, and compares the logs with a second endpoint's.
// It then verifies and audits what either has corrected.
func (e *Engine) readAgain(ctx context.Context, final *finality.BlockRef) error {
	byBacklog, err := e.Indexer.FillLogs(ctx)
	if err != nil {
		return err
	}
	bySecondReading, err := e.Indexer.ReadAgain(ctx, true)
	if err != nil {
		return err
	}
	held, err := e.Ledger.Deployment(ctx)
	if err != nil {
		return err
	}
	// Any log can bear on the money, and the books of a format 1 ledger have waited for its backlog.
	unbooked := final != nil && held.BookedTo() <= final.Number
	if !byBacklog && !bySecondReading && !unbooked {
		return nil
	}
	if err := e.verify(ctx); err != nil {
		return err
	}
	return e.audit(ctx, final)
}

// verify works until nothing is untried. Each kind of work can make more of the other:
// a mismatch calls for a proof, and a corrected log names another artifact.
func (e *Engine) verify(ctx context.Context) error {
	for {
		group, both := errgroup.WithContext(ctx)
		group.Go(func() error { return e.ChainChecks.Drain(both) })
		group.Go(func() error { return e.Downloads.Drain(both, e.Ledger) })
		if err := group.Wait(); err != nil {
			return err
		}
		untried, err := ledger.Get(ctx, e.Ledger, (*ledger.Snapshot).HasUntriedWork)
		if err != nil || !untried {
			return err
		}
	}
}

// auditWaits is how often a sync catches up again for the sake of an audit that waits for its block.
// On a moving chain whose old state is refused, each reading takes one or two.
const auditWaits = 8

// audit goes on until it has held at the final block or cannot repair what is missing, and verifies what each repair brings.
func (e *Engine) audit(ctx context.Context, final *finality.BlockRef) error {
	if final == nil {
		return nil
	}
	waits := 0
	for range lineage.MaxAuditRounds {
		result, err := e.Indexer.Audit(ctx)
		if err != nil {
			return err
		}
		if result == lineage.AuditWaiting && waits < auditWaits {
			// State was read at the head. Where blocks are final at once, catching up again is all that it takes.
			if _, err := e.Indexer.CatchUp(ctx); err != nil {
				return err
			}
			result = lineage.AuditAgain
			waits++
		}
		if err := e.verify(ctx); err != nil {
			return err
		}
		held, err := e.Ledger.Deployment(ctx)
		if err != nil {
			return err
		}
		// An audit that held may have been of state that an earlier process read, long ago.
		complete := held.Complete()
		reachedFinal := complete != nil && *complete >= final.Number
		switch {
		case held.Halted(), result == lineage.AuditShort:
			return nil
		case reachedFinal && result != lineage.AuditAgain:
			return nil
		case result == lineage.AuditWaiting:
			e.config.Logger.Warn("the audit is unfinished, and a later sync will go on with it: " +
				"it waits for a rescan, or for the block at which it read state to be final")
			return nil
		}
	}
	return nil
}
