package lineage

import (
	"slices"
	"testing"
)

// missingUnder takes an audit as far as its gaps, for a contract that has given out some ids and a ledger that holds some.
func missingUnder(given, held []IDRun, count *Uint256) (missing []IDRun, calls int) {
	recordsOf := func(ids []Uint256) map[Uint256]Record {
		records := map[Uint256]Record{}
		for _, id := range ids {
			records[id] = Record{Status: RecordNone}
			if n, _ := id.Uint64(); (IDRun{n, n}).without(given) == nil {
				records[id] = Record{Status: RecordPending}
			}
		}
		return records
	}
	holdings := &Holdings{}
	for _, run := range held {
		holdings.Submissions += int64(run.Last - run.First + 1)
		holdings.HighestID = new(NewUint256(run.Last))
	}
	state, unheld := NewContractState(CounterReport{Count: count, Datasets: recordsOf(holdings.BoundaryIDs())}, holdings)
	state.AddRecords(recordsOf(unheld), AuditFeatures{})
	state.CountUnheld(unheld)
	gaps := func() []*Gap {
		search := NewSubmissionSearch(state, holdings, 0)
		for _, run := range held {
			for id := run.First; id <= run.Last && !search.Done(); id++ {
				search.Visit(NewUint256(id), 0)
			}
		}
		return search.Gaps()
	}

	survey := NewIDSurvey(gaps(), state)
	for ids := survey.Next(); len(ids) > 0; ids = survey.Next() {
		survey.Take(recordsOf(ids))
		calls++
	}
	state.Unused = survey.Unused()
	for _, gap := range gaps() {
		first, _ := gap.ID.Uint64()
		missing = append(missing, IDRun{first, first + gap.More})
	}
	return missing, calls
}

func TestUnusedIDsAreNotMissing(t *testing.T) {
	type runs = []IDRun
	const far = 1_000_000_000_000
	for name, test := range map[string]struct{ given, held, missing runs }{
		"from 501":             {given: runs{{501, 510}}, held: runs{{501, 510}}},
		"from 2":               {given: runs{{2, 3}}, held: runs{{2, 3}}},
		"the first are lost":   {given: runs{{501, 510}}, held: runs{{504, 510}}, missing: runs{{501, 503}}},
		"one between is":       {given: runs{{501, 510}}, held: runs{{501, 504}, {506, 510}}, missing: runs{{505, 505}}},
		"the last are":         {given: runs{{501, 510}}, held: runs{{501, 508}}, missing: runs{{509, 510}}},
		"more than were left":  {given: runs{{4, 900}}, held: runs{{4, 899}}, missing: runs{{900, 900}}},
		"a jump":               {given: runs{{1, 30}, {501, 510}}, held: runs{{1, 30}, {501, 510}}},
		"lost on either side":  {given: runs{{1, 30}, {501, 510}}, held: runs{{1, 28}, {502, 510}}, missing: runs{{29, 30}, {501, 501}}},
		"from a high id":       {given: runs{{far, far + 9}}, held: runs{{far + 1, far + 9}}, missing: runs{{far, far}}},
		"none is unused":       {given: runs{{1, 90}}, held: runs{{60, 90}}, missing: runs{{1, 59}}},
		"nor from 0, all held": {given: runs{{0, 9}}, held: runs{{0, 9}}},
	} {
		var number uint64
		for _, run := range test.given {
			number += run.Last - run.First + 1
		}
		counts := map[string]*Uint256{"no count": nil, "a count of datasets": new(NewUint256(number))}
		if test.given[0].First > 0 {
			counts["the last id"] = new(NewUint256(test.given[len(test.given)-1].Last))
		}
		for style, count := range counts {
			if missing, calls := missingUnder(test.given, test.held, count); !slices.Equal(missing, test.missing) || calls > 12 {
				t.Errorf("%s, with %s: %v are missing after %d calls, want %v", name, style, missing, calls, test.missing)
			}
		}
	}
}
