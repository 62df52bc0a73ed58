package indexer

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

const (
	auditEvery = 2 * time.Second
	// auditCalls spaces audits under a rate limit as if each cost this many calls. One that holds costs about three.
	auditCalls = 60
	// longestAuditWait spaces the search for logs that no endpoint has served so far.
	longestAuditWait = 5 * time.Minute
)

// KeepAuditing audits whenever the ledger has changed, within a small share of the RPC rate.
// It returns when ctx ends or an error needs the operator.
func (ix *Indexer) KeepAuditing(ctx context.Context, caughtUp func() bool) error {
	retry := &backoff.ExponentialBackOff{InitialInterval: auditEvery, MaxInterval: longestAuditWait, Multiplier: 2}
	for again := 0; ctx.Err() == nil; {
		wait := auditEvery
		if rate := ix.Registry.Client.Rate(); rate > 0 {
			wait = max(wait, time.Duration(auditCalls/rate*float64(time.Second)))
		}
		owed, err := store.Get(ctx, ix.Ledger, owesAudit)
		result := AuditWaiting
		if owed && caughtUp() {
			result, err = ix.Audit(ctx)
		} else {
			wait = min(wait, auditEvery/4)
		}
		if Fatal(err) {
			return err
		} else if err != nil && ctx.Err() == nil {
			ix.Logger.Warn("the audit failed; trying again", "error", err)
		}
		switch again++; {
		case err != nil:
			wait = max(wait, min(retry.NextBackOff(), time.Minute))
		case result == AuditShort:
			wait = max(wait, retry.NextBackOff())
		case result == AuditAgain && again%MaxAuditRounds != 0:
			continue
		case result == AuditHeld:
			retry.Reset()
		}
		again = 0
		pause(ctx, wait, nil)
	}
	return ctx.Err()
}

// MaxAuditRounds bounds the audits that follow one another at once.
const MaxAuditRounds = 100

// owesAudit reports whether there is anything new to audit. A correction below the final block lowers complete_through.
func owesAudit(s *store.Snapshot) (bool, error) {
	if complete := s.Complete(); complete == nil || *complete < s.Horizon.Final.Number {
		return true, nil
	}
	conflicted, err := s.ConflictedBlocks()
	return len(conflicted) > 0, err
}
