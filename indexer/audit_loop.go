package indexer

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// auditCalls spaces audits under a rate limit as if each cost this many calls. One that holds costs about three.
	auditCalls = 60
	// auditPoll is how often the ledger is asked whether it has changed.
	auditPoll = 500 * time.Millisecond
)

// KeepAuditing audits as lineage.AuditSchedule says, within a small share of the RPC rate.
// It returns when ctx ends or the ledger is lost.
func (ix *Indexer) KeepAuditing(ctx context.Context, caughtUp func() bool) error {
	var schedule lineage.AuditSchedule
	for ctx.Err() == nil {
		result := lineage.AuditWaiting
		changed, err := ledger.Get(ctx, ix.Ledger, hasUnaudited)
		if err == nil {
			if !schedule.Due(changed, time.Now()) || !caughtUp() {
				pause(ctx, auditPoll, nil)
				continue
			}
			result, err = ix.Audit(ctx)
		}
		if LostLedger(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			ix.Logger.Warn("the audit failed; trying again", "error", err)
		}
		attempt := lineage.AuditAttempt{Result: result, Failed: err != nil, Spacing: ix.timeForCalls(auditCalls), Ended: time.Now()}
		pause(ctx, schedule.After(attempt), nil)
	}
	return ctx.Err()
}

// hasUnaudited reports whether there is anything new to audit. A correction below the final block lowers complete_through.
func hasUnaudited(s *ledger.Snapshot) (bool, error) {
	if complete := s.Complete(); complete == nil || *complete < s.Horizon.Final.Number {
		return true, nil
	}
	if s.BookedTo() <= s.Horizon.Final.Number {
		return true, nil
	}
	requested, err := s.Rechecks()
	if err != nil {
		return false, err
	}
	if len(requested) > 0 {
		return true, nil
	}
	unread, err := s.UnreadState()
	if err != nil || len(unread.Datasets) > 0 {
		return err == nil, err
	}
	conflicted, err := s.ConflictedBlocks()
	return len(conflicted) > 0, err
}
