package indexer

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	auditEvery = 2 * time.Second
	// auditCalls spaces audits under a rate limit as if each cost this many calls. One that holds costs about three.
	auditCalls = 60
	// longestAuditWait spaces the search for logs that no endpoint has served so far.
	longestAuditWait = 5 * time.Minute
	// longestIdleWait spaces the audits of a ledger in which nothing is new. An answer that let one hold may have been false.
	longestIdleWait = time.Minute
)

// KeepAuditing audits whenever the ledger has changed, and ever less often while it has not, within a small
// share of the RPC rate. It returns when ctx ends or an error needs the operator.
func (ix *Indexer) KeepAuditing(ctx context.Context, caughtUp func() bool) error {
	schedule := auditSchedule{
		retry: backoff.ExponentialBackOff{InitialInterval: auditEvery, MaxInterval: longestAuditWait, Multiplier: 2},
		idle:  backoff.ExponentialBackOff{InitialInterval: auditEvery, MaxInterval: longestIdleWait, Multiplier: 2},
		last:  AuditHeld,
	}
	for ctx.Err() == nil {
		owed, err := ledger.Get(ctx, ix.Ledger, owesAudit)
		if owed {
			schedule.idle.Reset()
		}
		due := owed || time.Now().After(schedule.idleUntil)
		if err == nil && (!due || !caughtUp()) {
			pause(ctx, auditEvery/4, nil)
			continue
		}
		result := AuditWaiting
		if err == nil {
			result, err = ix.Audit(ctx)
		}
		if Fatal(err) {
			return err
		} else if err != nil && ctx.Err() == nil {
			ix.Logger.Warn("the audit failed; trying again", "error", err)
		}
		pause(ctx, schedule.after(result, err, ix.Registry.Client.Rate()), nil)
	}
	return ctx.Err()
}

// auditSchedule says when the next audit is.
type auditSchedule struct {
	retry, idle backoff.ExponentialBackOff
	// idleUntil is when to audit even if nothing is new.
	idleUntil time.Time
	last      AuditResult
	// rounds counts the audits that have followed one another at once.
	rounds int
}

// after is the wait after an audit, at a rate limit that is 0 if there is none.
func (s *auditSchedule) after(result AuditResult, err error, rate float64) time.Duration {
	beganToWait := result == AuditWaiting && s.last != AuditWaiting
	s.last = result
	if s.rounds++; err == nil && result == AuditAgain && s.rounds < MaxAuditRounds {
		return 0
	}
	s.rounds = 0

	wait := auditEvery
	if rate > 0 {
		wait = max(wait, time.Duration(auditCalls/rate*float64(time.Second)))
	}
	switch {
	case err != nil:
		return max(wait, min(s.retry.NextBackOff(), time.Minute))
	case result == AuditShort:
		return max(wait, s.retry.NextBackOff())
	case beganToWait:
		// State was read at the head, and on Arc that block is final as soon as it is indexed.
		return auditEvery
	case result == AuditHeld:
		s.retry.Reset()
		s.idleUntil = time.Now().Add(s.idle.NextBackOff())
	}
	return wait
}

// MaxAuditRounds bounds the audits that follow one another at once.
const MaxAuditRounds = 100

// owesAudit reports whether there is anything new to audit. A correction below the final block lowers complete_through.
func owesAudit(s *ledger.Snapshot) (bool, error) {
	if complete := s.Complete(); complete == nil || *complete < s.Horizon.Final.Number {
		return true, nil
	}
	if requested, err := s.Rechecks(); err != nil || len(requested) > 0 {
		return err == nil, err
	}
	conflicted, err := s.ConflictedBlocks()
	return len(conflicted) > 0, err
}
