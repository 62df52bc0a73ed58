package lineage

import (
	"slices"
	"testing"
	"time"
)

func TestTheWaitAfterAnAudit(t *testing.T) {
	var (
		held    = AuditAttempt{Result: AuditHeld}
		again   = AuditAttempt{Result: AuditAgain}
		short   = AuditAttempt{Result: AuditShort}
		failure = AuditAttempt{Result: AuditAgain, Failed: true}
		limited = AuditAttempt{Result: AuditWaiting, Spacing: 30 * time.Second}
	)
	repeat := func(attempt AuditAttempt, count int) []AuditAttempt {
		return slices.Repeat([]AuditAttempt{attempt}, count)
	}
	for name, test := range map[string]struct {
		attempts []AuditAttempt
		want     time.Duration
	}{
		"it held":                    {repeat(held, 5), 2 * time.Second},
		"a repair":                   {repeat(again, MaxAuditRounds-1), 0},
		"repairs without end":        {repeat(again, MaxAuditRounds), 2 * time.Second},
		"short three times":          {repeat(short, 3), 8 * time.Second},
		"short for good":             {repeat(short, 100), 5 * time.Minute},
		"short after one held":       {[]AuditAttempt{short, short, held, short}, 2 * time.Second},
		"an outage":                  {repeat(failure, 100), time.Minute},
		"state was read at the head": {repeat(limited, 1), 2 * time.Second},
		"its block is still open":    {repeat(limited, 2), 30 * time.Second},
	} {
		var schedule AuditSchedule
		var got time.Duration
		for _, attempt := range test.attempts {
			got = schedule.After(attempt)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAnIdleLedgerIsAuditedEverLessOften(t *testing.T) {
	var schedule AuditSchedule
	for i, step := range []struct {
		changed bool
		seconds time.Duration
	}{{false, 2}, {false, 4}, {false, 8}, {false, 16}, {false, 32}, {false, 60}, {false, 60}, {true, 2}} {
		if step.changed && !schedule.Due(true, noon) {
			t.Errorf("step %d: a change is not due at once", i)
		}
		schedule.After(AuditAttempt{Result: AuditHeld, Ended: noon})
		next := noon.Add(step.seconds * time.Second)
		if schedule.Due(false, next) || !schedule.Due(false, next.Add(time.Nanosecond)) {
			t.Errorf("step %d: not due after %d seconds", i, step.seconds)
		}
	}
}
