package lineage

import "time"

// AuditResult is how one audit ended.
type AuditResult int

// The results of an audit.
const (
	// AuditWaiting means that nothing could be compared yet, or that a difference must be seen once more.
	AuditWaiting AuditResult = iota
	// AuditHeld means that the ledger is complete at a final block.
	AuditHeld
	// AuditAgain means that the ledger was repaired or has changed, and should be audited again at once.
	AuditAgain
	// AuditShort means that the ledger differs from the contract, and this try could not repair it.
	AuditShort
)

// MaxAuditRounds bounds the audits that follow one another at once.
const MaxAuditRounds = 100

const (
	// auditEvery gathers a few blocks into each audit.
	auditEvery = 2 * time.Second
	// longestErrorWait spaces the audits during an outage.
	longestErrorWait = time.Minute
	// longestSearchWait spaces the search for logs that no endpoint has served so far.
	longestSearchWait = 5 * time.Minute
	// longestIdleWait spaces the audits of a ledger in which nothing is new. An answer that let one hold may have been false.
	longestIdleWait = time.Minute
)

// AuditSchedule says when to audit: whenever the ledger has changed, and ever less often while it has not.
// The zero value is due at once.
type AuditSchedule struct {
	// rounds counts the audits that have followed one another at once.
	rounds int
	// failures counts the audits that failed or came up short since one held.
	failures int
	// idleAudits counts those that held since the ledger last changed, and idleUntil is when to make the next.
	idleAudits int
	idleUntil  time.Time
	wasWaiting bool
}

// AuditAttempt is an audit that has just ended.
type AuditAttempt struct {
	Result AuditResult
	// Failed is set if it ended with an error.
	Failed bool
	// Spacing is the least time between audits that keeps them within their share of a rate limit.
	Spacing time.Duration
	Ended   time.Time
}

// Due reports whether to audit now. changed says whether the ledger has anything that no audit has seen.
func (s *AuditSchedule) Due(changed bool, now time.Time) bool {
	if changed {
		s.idleAudits = 0
	}
	return changed || now.After(s.idleUntil)
}

// After notes an audit, and says how long to wait before asking whether the next is due.
func (s *AuditSchedule) After(attempt AuditAttempt) time.Duration {
	beganToWait := attempt.Result == AuditWaiting && !s.wasWaiting
	s.wasWaiting = attempt.Result == AuditWaiting
	s.rounds++
	if attempt.Result == AuditAgain && !attempt.Failed && s.rounds < MaxAuditRounds {
		return 0
	}
	s.rounds = 0

	wait := max(auditEvery, attempt.Spacing)
	switch {
	case attempt.Failed:
		wait = max(wait, doubledAuditWait(s.failures, longestErrorWait))
		s.failures++
	case attempt.Result == AuditShort:
		wait = max(wait, doubledAuditWait(s.failures, longestSearchWait))
		s.failures++
	case beganToWait:
		// State was read at the head, and on Arc that block is final as soon as it is indexed.
		wait = auditEvery
	case attempt.Result == AuditHeld:
		s.failures = 0
		s.idleUntil = attempt.Ended.Add(doubledAuditWait(s.idleAudits, longestIdleWait))
		s.idleAudits++
	}
	return wait
}

func doubledAuditWait(doublings int, longest time.Duration) time.Duration {
	return min(auditEvery<<min(doublings, maxDoublings), longest)
}
