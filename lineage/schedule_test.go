package lineage

import (
	"testing"
	"time"
)

func TestReschedule(t *testing.T) {
	var (
		firstTry = Schedule{Work: FirstTry, Priority: 12}
		atOnce   = Schedule{Work: Retry}
		again    = Schedule{Work: Retry, Again: true}
	)
	after := func(wait time.Duration, tries int) Schedule {
		return Schedule{Work: Retry, Due: noon.Add(wait), Tries: tries}
	}
	tried := func(r *Rescheduling) { r.Accepted.ChainTried, r.Accepted.ArtifactTried = true, true }
	triedAnew := func(r *Rescheduling) {
		tried(r)
		r.Offer.ChainAgain, r.Offer.ArtifactAgain = true, true
	}
	missed := func(r *Rescheduling) {
		tried(r)
		r.Decision.ArtifactEvidence = &ArtifactEvidence{Misses: 1}
	}
	nothing := func(*Rescheduling) {}
	newEvents := func(r *Rescheduling) { r.EventsChanged = true }
	reverify := func(r *Rescheduling) { r.Offer.Reverify = true }
	refetch := func(r *Rescheduling) { r.Offer.Refetch = true }
	waiting := after(time.Minute, 6)

	for name, test := range map[string]struct {
		prior           Schedule
		open            Work
		happens         func(*Rescheduling)
		chain, artifact Schedule
	}{
		"new work is a first try":         {Schedule{}, FirstTry, nothing, firstTry, firstTry},
		"a try that settles it ends it":   {firstTry, NoWork, tried, Schedule{}, Schedule{}},
		"the first retry waits a second":  {firstTry, Retry, tried, after(time.Second, 1), after(time.Second, 1)},
		"waits double":                    {after(0, 3), Retry, tried, after(8*time.Second, 4), after(8*time.Second, 4)},
		"waits have a limit":              {after(0, 500), Retry, tried, after(10*time.Minute, 501), after(time.Hour, 501)},
		"a miss outlasts a cached 404":    {atOnce, Retry, missed, after(time.Second, 1), after(10*time.Minute, 1)},
		"a wait stands until it is tried": {waiting, Retry, nothing, waiting, waiting},
		"work that reopens is due now":    {Schedule{}, Retry, nothing, atOnce, atOnce},
		"new events end the chain's wait": {waiting, Retry, newEvents, atOnce, waiting},
		"reverify asks for both":          {Schedule{}, NoWork, reverify, again, again},
		"a refetch asks for the artifact": {Schedule{}, NoWork, refetch, Schedule{}, again},
		"older work answers no request":   {again, NoWork, tried, again, again},
		"its own work answers it":         {again, NoWork, triedAnew, Schedule{}, Schedule{}},
	} {
		r := Rescheduling{
			Prior:       Schedules{Chain: test.prior, Artifact: test.prior},
			Offer:       &Offer{},
			Decision:    &Decision{ChainWork: test.open, ArtifactWork: test.open, Final: true, Artifact: &Artifact{}},
			NewestBlock: 12,
			Now:         noon,
		}
		test.happens(&r)
		if got, want := Reschedule(r), (Schedules{Chain: test.chain, Artifact: test.artifact}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestNextTryIsTheEarliestThatHasATime(t *testing.T) {
	soon, later := Schedule{Work: Retry, Due: noon}, Schedule{Work: Retry, Due: noon.Add(time.Hour)}
	for _, schedules := range []Schedules{{soon, later}, {later, soon}, {Schedule{Work: Retry}, soon}} {
		if next := schedules.NextTry(); next == nil || !next.Equal(noon) {
			t.Errorf("%+v: got %v", schedules, next)
		}
	}
	if next := (Schedules{Chain: Schedule{Work: FirstTry, Priority: 3}}).NextTry(); next != nil {
		t.Errorf("a first try is due at %s", next)
	}
}
