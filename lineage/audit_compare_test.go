package lineage

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

var auditedBounty, openID = NewUint256(7), NewUint256(3)

func countersOf(pending, paid uint64) BountyRecord {
	return BountyRecord{PendingCount: new(NewUint256(pending)), PaidCount: new(NewUint256(paid)), Reward: new(NewUint256(25))}
}

// soundAudit is a ledger that agrees with state at block 100. Its one bounty has two datasets paid, and one open since block 40.
func soundAudit() *AuditFacts {
	state := &ContractState{
		Last:            at(100).Block,
		CountersThrough: 100,
		FirstID:         1,
		Count:           3,
		Bounties:        map[Uint256]BountyRecord{auditedBounty: countersOf(1, 2)},
		Statuses:        map[Uint256]RecordStatus{openID: RecordPending},
		Undated:         map[Uint256]int64{},
	}
	state.Block.BlockRef = state.Last
	return &AuditFacts{
		Features: AuditFeatures{BountyEvent: true, RejectionEvent: true, BountyGetter: true},
		State:    state,
		Holdings: &Holdings{
			Block:       100,
			Submissions: 3,
			Bounties:    map[Uint256]Counters{auditedBounty: {Pending: 1, Paid: 2}},
			Slack:       map[Uint256]int64{},
		},
		Open:        []OpenDataset{{Submission: &Event{Position: at(40), DatasetID: openID, BountyID: auditedBounty}}},
		HasPayments: true,
		Created:     map[Uint256]*Event{auditedBounty: {Position: at(5), Amount: NewUint256(25)}},
	}
}

func describeGap(gap *Gap) string {
	text := fmt.Sprintf("%s %s+%d in %d-%d", gap.Kind, gap.ID, gap.More, gap.FirstBlock, gap.LastBlock)
	if gap.FirstOfKind {
		text += ", first of its kind"
	}
	if gap.MayPredateStart {
		text += ", or before"
	}
	return text
}

func describeAudit(d *Discrepancies) (lines []string) {
	if d.Holds() {
		lines = append(lines, "holds")
	}
	for _, gap := range slices.Concat(d.Gaps, d.MissingBounties) {
		lines = append(lines, describeGap(gap))
	}
	for _, unlogged := range d.Statuses {
		lines = append(lines, "state says "+string(unlogged.Status))
	}
	for _, miscount := range d.Miscounts {
		lines = append(lines, miscount.Key())
	}
	for _, bounty := range d.Watched {
		lines = append(lines, "watch "+bounty.String())
	}
	for _, block := range d.AlteredBounties {
		lines = append(lines, fmt.Sprint("prove ", block))
	}
	return lines
}

func paidInState(f *AuditFacts) {
	f.State.Statuses[openID] = RecordPaid
	f.State.Bounties[auditedBounty] = countersOf(0, 3)
}

func rejectedInState(f *AuditFacts) {
	f.State.Statuses[openID] = RecordRejected
	f.State.Bounties[auditedBounty] = countersOf(0, 2)
}

func miscounted(f *AuditFacts) { f.State.Bounties[auditedBounty] = countersOf(1, 3) }

func breached(f *AuditFacts) { f.Holdings.Slack[auditedBounty] = 1 }

func TestAudit(t *testing.T) {
	type changes []func(*AuditFacts)
	noRejectionLog := func(f *AuditFacts) { f.Features.RejectionEvent = false }
	noCreation := func(f *AuditFacts) { f.Created = nil }
	paidAt := func(block uint64) func(*AuditFacts) {
		return func(f *AuditFacts) {
			f.State.Last, f.State.CountersThrough = at(102).Block, 102
			f.Holdings.Later = []LaterEvent{{Kind: DatasetPaid, DatasetID: openID, BountyID: auditedBounty, Block: block}}
		}
	}
	for name, test := range map[string]struct {
		changes changes
		want    []string
	}{
		"sound":                  {nil, []string{"holds"}},
		"a dropped payment":      {changes{paidInState}, []string{"paid 3+0 in 40-100", "state says paid", "watch 7"}},
		"a dropped rejection":    {changes{rejectedInState}, []string{"rejected 3+0 in 40-100, first of its kind", "watch 7"}},
		"rejections have no log": {changes{rejectedInState, noRejectionLog}, []string{"holds", "state says rejected"}},

		"paid while state was read": {changes{paidInState, paidAt(101)}, []string{"holds", "watch 7"}},
		"paid only after that":      {changes{paidInState, paidAt(103)}, []string{"paid 3+0 in 40-102", "state says paid", "watch 7"}},
		"wrongly called paid": {
			changes{func(f *AuditFacts) { f.Open[0].CalledPaid = true }}, []string{"holds", "state says pending"},
		},
		"a record was not read": {changes{miscounted, func(f *AuditFacts) { clear(f.State.Statuses) }}, []string{"watch 7"}},

		"counters that nothing explains": {changes{miscounted}, []string{"counters 7", "watch 7"}},
		"a reported fault explains them": {changes{miscounted, breached}, []string{"holds"}},
		"an undated rejection may": {
			changes{miscounted, func(f *AuditFacts) { f.State.Undated[auditedBounty] = 1 }}, []string{"holds", "watch 7"},
		},
		"counters were not read":   {changes{func(f *AuditFacts) { clear(f.State.Bounties) }}, []string{"holds", "watch 7"}},
		"more datasets than state": {changes{func(f *AuditFacts) { f.State.Count = 2 }}, []string{"datasetCount"}},

		"no creation of the bounty": {changes{noCreation}, []string{"holds", "bounty_created 7+0 in 0-100"}},
		"creations have no log":     {changes{noCreation, func(f *AuditFacts) { f.Features.BountyEvent = false }}, []string{"holds"}},
		"another reward": {
			changes{func(f *AuditFacts) { f.Created[auditedBounty].Amount = NewUint256(1) }}, []string{"holds", "prove 5"},
		},
	} {
		facts := soundAudit()
		for _, change := range test.changes {
			change(facts)
		}
		if got := describeAudit(Audit(facts)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestWhatAnAuditReports(t *testing.T) {
	missing, unavailable := []FindingKind{FindingLogsMissing}, []FindingKind{FindingHistoryUnavailable}
	paidAndBreached := func(f *AuditFacts) {
		paidInState(f)
		breached(f)
	}
	noSearch := func(*Discrepancies) {}
	for name, test := range map[string]struct {
		change func(*AuditFacts)
		search func(*Discrepancies)
		kinds  []FindingKind
		// incompleteFrom is 0 if the ledger stays complete.
		incompleteFrom uint64
	}{
		"a gap":                {paidInState, noSearch, missing, 100},
		"located":              {paidInState, func(d *Discrepancies) { d.Gaps[0].Located = new(uint64(60)) }, missing, 60},
		"counters may hide it": {paidAndBreached, noSearch, missing, 40},
		"pruned":               {paidInState, func(d *Discrepancies) { d.Gaps[0].Pruned = errors.New("pruned") }, unavailable, 100},
		"before the start":     {paidInState, func(d *Discrepancies) { d.Gaps[0].PredatesStart = true }, unavailable, 100},
		"a new miscount":       {miscounted, func(d *Discrepancies) { d.ReportRepeatedMiscounts([]string{"counters 8"}) }, nil, 0},
		"seen twice":           {miscounted, func(d *Discrepancies) { d.ReportRepeatedMiscounts([]string{"counters 7"}) }, missing, 100},
	} {
		facts := soundAudit()
		test.change(facts)
		found := Audit(facts)
		test.search(found)
		height, incomplete := found.IncompleteFrom()
		kinds := kindsOf(found.Causes())
		if !slices.Equal(kinds, test.kinds) || height != test.incompleteFrom || incomplete != (height > 0) {
			t.Errorf("%s: got %v, incomplete from %d (%t)", name, kinds, height, incomplete)
		}
	}
}

func TestWhichGapsAreStillOpen(t *testing.T) {
	facts := soundAudit()
	paidInState(facts)
	facts.Created = nil
	facts.MissingSubmissions = []*Gap{{Kind: DatasetSubmitted, ID: NewUint256(1)}}
	left := Audit(facts)
	for name, test := range map[string]struct {
		gap  Gap
		want bool
	}{
		"the same payment":           {Gap{Kind: DatasetPaid, ID: openID}, true},
		"another dataset's":          {Gap{Kind: DatasetPaid, ID: NewUint256(2)}, false},
		"another kind of log":        {Gap{Kind: DatasetRejected, ID: openID}, false},
		"a bounty's creation":        {Gap{Kind: BountyCreated, ID: auditedBounty}, true},
		"a run that is partly found": {Gap{Kind: DatasetSubmitted, ID: NewUint256(1), More: 1}, false},
	} {
		if got := left.Has(&test.gap); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestSubmissionSearch(t *testing.T) {
	// The contract counts the datasets 1 to 6 at block 100, and dataset n was submitted in block 10n.
	for name, test := range map[string]struct {
		held      []uint64
		later     []LaterEvent
		fromBlock uint64
		want      []string
		visits    int
	}{
		"all held":      {held: []uint64{1, 2, 3, 4, 5, 6}},
		"one run":       {held: []uint64{1, 4, 5, 6}, want: []string{"submitted 2+1 in 10-40"}, visits: 2},
		"and the last":  {held: []uint64{1, 3, 4}, want: []string{"submitted 2+0 in 10-30", "submitted 5+1 in 40-100"}, visits: 3},
		"a late start":  {held: []uint64{3, 4, 5, 6}, fromBlock: 25, want: []string{"submitted 1+1 in 25-30, or before"}, visits: 1},
		"none are held": {want: []string{"submitted 1+5 in 0-100, first of its kind"}},
		"submitted while state was read": {
			held: []uint64{1, 2, 3, 4, 5}, later: []LaterEvent{{Kind: DatasetSubmitted, DatasetID: NewUint256(6), Block: 100}},
		},
	} {
		state := &ContractState{Last: at(100).Block, FirstID: 1, Count: 6}
		search := NewSubmissionSearch(state, &Holdings{Submissions: int64(len(test.held)), Later: test.later}, test.fromBlock)
		visits := 0
		for more := !search.Done(); more && visits < len(test.held); visits++ {
			more = search.Visit(NewUint256(test.held[visits]), 10*test.held[visits])
		}
		var got []string
		for _, gap := range search.Gaps() {
			got = append(got, describeGap(gap))
		}
		if !slices.Equal(got, test.want) || visits != test.visits {
			t.Errorf("%s: got %q after %d visits", name, got, visits)
		}
	}
}

func TestWhyALogWasNotFound(t *testing.T) {
	located := new(uint64(60))
	none, elsewhere := unknownLogs{}, unknownLogs{count: 4, blocks: map[uint64]bool{59: true}}
	there := unknownLogs{count: 5, blocks: map[uint64]bool{60: true}}
	upgraded := unknownLogs{count: 5, blocks: there.blocks, afterUpgrade: true}
	for name, test := range map[string]struct {
		gap     Gap
		unknown unknownLogs
		want    GapReason
	}{
		"others of its kind are held":    {Gap{Kind: DatasetPaid, Located: located}, there, GapUnexplained},
		"none, and an unknown log there": {Gap{Kind: DatasetPaid, FirstOfKind: true, Located: located}, there, GapChangeUnlogged},
		"only other blocks have":         {Gap{Kind: DatasetPaid, FirstOfKind: true, Located: located}, elsewhere, GapUnexplained},
		"the contract was upgraded":      {Gap{Kind: DatasetPaid, FirstOfKind: true, Located: located}, upgraded, GapUnexplained},
		"no payment is":                  {Gap{Kind: DatasetPaid, FirstOfKind: true}, there, GapUnexplained},
		"no submission is":               {Gap{Kind: DatasetSubmitted, More: 99, FirstOfKind: true}, there, GapNoSubmissions},
		"and too few are unknown":        {Gap{Kind: DatasetSubmitted, More: 99, FirstOfKind: true}, elsewhere, GapUnexplained},
		"it may be older":                {Gap{Kind: DatasetSubmitted, MayPredateStart: true}, none, GapBeforeStart},
		"state says that it is not":      {Gap{Kind: DatasetSubmitted, MayPredateStart: true, Located: located}, none, GapUnexplained},
	} {
		test.gap.unknown = &test.unknown
		if got := test.gap.ReasonNotFound(); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestWhichEventsAStatusReflects(t *testing.T) {
	for status, want := range map[RecordStatus][]EventKind{
		RecordNone:     nil,
		RecordPending:  {DatasetSubmitted},
		RecordPaid:     {DatasetSubmitted, DatasetPaid},
		RecordRejected: {DatasetSubmitted, DatasetRejected},
	} {
		for _, kind := range []EventKind{DatasetSubmitted, DatasetPaid, DatasetRejected} {
			if got := status.Reflects(kind); got != slices.Contains(want, kind) {
				t.Errorf("%s reflects %s: got %t", status, kind, got)
			}
		}
	}
}
