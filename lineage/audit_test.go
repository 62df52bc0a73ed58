package lineage

import (
	"testing"
)

func TestCountersFit(t *testing.T) {
	counter := func(n uint64) *Uint256 { return new(NewUint256(n)) }
	huge := Uint256FromBytes([]byte{1, 0, 0, 0, 0, 0, 0, 0, 5})
	both := BountyRecord{PendingCount: counter(2), PaidCount: counter(5)}
	for name, test := range map[string]struct {
		record BountyRecord
		held   Counters
		slack  int64
		want   bool
	}{
		"equal":                    {both, Counters{2, 5}, 0, true},
		"one payment more":         {both, Counters{2, 4}, 0, false},
		"one pending fewer":        {both, Counters{3, 5}, 0, false},
		"within slack":             {both, Counters{3, 4}, 1, true},
		"beyond slack":             {both, Counters{2, 3}, 1, false},
		"no counters":              {BountyRecord{}, Counters{2, 5}, 0, true},
		"only one, which differs":  {BountyRecord{PaidCount: counter(5)}, Counters{2, 4}, 0, false},
		"paid and rejected":        {BountyRecord{PendingCount: counter(0)}, Counters{Pending: -1}, 1, true},
		"a counter beyond 64 bits": {BountyRecord{PaidCount: &huge}, Counters{Paid: 5}, 9, false},
	} {
		if got := test.record.fits(test.held, test.slack); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestBreach(t *testing.T) {
	one, other := NewUint256(1), NewUint256(2)
	leftPending := Record{Status: RecordPending, BountyID: one}
	for name, test := range map[string]struct {
		events          []EventKind
		lineage, state  Result
		record          Record
		slack, bounties int
		unrecorded      bool
	}{
		"sound":                 {events: []EventKind{DatasetPaid}, bounties: 1},
		"a twin":                {events: []EventKind{DatasetPaid}, lineage: Fail, bounties: 1},
		"paid twice, unproved":  {events: []EventKind{DatasetPaid, DatasetPaid}, bounties: 1},
		"paid twice":            {events: []EventKind{DatasetPaid, DatasetPaid}, lineage: Fail, slack: 1, bounties: 1},
		"submitted twice":       {events: []EventKind{DatasetSubmitted}, lineage: Fail, slack: 1, bounties: 1},
		"left pending":          {events: []EventKind{DatasetPaid}, state: Fail, record: leftPending, slack: 1, bounties: 1},
		"in another bounty":     {state: Fail, record: Record{Status: RecordPending, BountyID: other}, slack: 1, bounties: 2},
		"announced, not stored": {state: Fail, record: Record{Status: RecordNone}, slack: 1, bounties: 1, unrecorded: true},
	} {
		facts := &Facts{Events: []Observation{{Event: Event{Kind: DatasetSubmitted, BountyID: one}}}}
		for _, kind := range test.events {
			facts.Events = append(facts.Events, Observation{Event: Event{Kind: kind}})
		}
		d := Decision{
			Submission: facts.First(DatasetSubmitted), Payment: facts.First(DatasetPaid),
			ChainEvidence: &ChainEvidence{State: &StateReading{Record: test.record}},
		}
		d.Checks.Lineage.Result, d.Checks.State.Result = test.lineage, test.state
		got := d.Breach(facts)
		if got.Slack != int64(test.slack) || len(got.Bounties) != test.bounties || (got.Unrecorded != nil) != test.unrecorded {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
