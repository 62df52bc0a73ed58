package lineage

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

func TestHowManyDatasetsStateShows(t *testing.T) {
	// The ledger holds three.
	holdings := &Holdings{Submissions: 3}
	for name, test := range map[string]struct {
		firstID, datasets uint64
		hasCount          bool
		wantUnheld        int
		wantCount         uint64
	}{
		"as many":                 {1, 3, true, 0, 3},
		"fewer":                   {1, 2, true, 0, 2},
		"more":                    {1, 5, true, 2, 5},
		"more, from id 0":         {0, 5, true, 2, 5},
		"far more":                {1, 5000, true, maxUnheld, 5000},
		"as many, with no count":  {1, 3, false, 0, 3},
		"from id 0, no count":     {0, 3, false, 0, 3},
		"more, with no count":     {0, 5, false, maxUnheld, 5},
		"far more, with no count": {1, 5000, false, maxUnheld, 3 + maxUnheld},
	} {
		recordsOf := func(ids []Uint256) map[Uint256]Record {
			records := map[Uint256]Record{}
			for _, id := range ids {
				records[id] = Record{Status: RecordNone}
				if n, _ := id.Uint64(); test.firstID <= n && n < test.firstID+test.datasets {
					records[id] = Record{Status: RecordPending}
				}
			}
			return records
		}
		report := CounterReport{Datasets: recordsOf(holdings.BoundaryIDs())}
		if test.hasCount {
			report.Count = new(NewUint256(test.datasets))
		}
		state, unheld := NewContractState(report, holdings)
		if !test.hasCount {
			state.AddRecords(recordsOf(unheld), AuditFeatures{})
			state.CountUnheld(unheld)
		}
		if state.FirstID != test.firstID || state.Count != test.wantCount || len(unheld) != test.wantUnheld {
			t.Errorf("%s: %d from id %d, %d unheld", name, state.Count, state.FirstID, len(unheld))
		}
		if got := state.CountersMatch(holdings); got != (test.datasets == 3) {
			t.Errorf("%s: counters match is %t", name, got)
		}
	}
}

func TestWhenABountysRecordsAreRead(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*AuditFacts)
		want   bool
	}{
		"its counters agree":    {func(*AuditFacts) {}, false},
		"they differ":           {miscounted, true},
		"a fault may hide that": {breached, true},
		"the chain moved":       {func(f *AuditFacts) { f.State.CountersThrough++ }, true},
		"it has no counters":    {func(f *AuditFacts) { f.State.Bounties[auditedBounty] = BountyRecord{} }, true},
	} {
		facts := soundAudit()
		test.change(facts)
		if got := facts.State.NeedsRecords(auditedBounty, facts.Holdings); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhichRejectionsAreUndated(t *testing.T) {
	for name, test := range map[string]struct {
		readAt uint64
		logged bool
		want   int64
	}{
		"read with the counters": {100, false, 0},
		"read later":             {101, false, 1},
		"a log will date it":     {101, true, 0},
	} {
		state := soundAudit().State
		state.AddSources(at(test.readAt).Block)
		records := map[Uint256]Record{openID: {Status: RecordRejected, BountyID: auditedBounty}}
		state.AddRecords(records, AuditFeatures{RejectionEvent: test.logged})
		if got := state.Undated[auditedBounty]; got != test.want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

// A ledger stores the state that it read at the head.
func TestStoredContractStateKeepsItsKeys(t *testing.T) {
	block := `"number":9,"hash":"` + common.Hash{}.Hex() + `"`
	stored := strings.ReplaceAll(`{"block":{B,"Timestamp":5},"last":{B},"sources":[{B}],"counters_through":9,"first_id":1,"count":2,`+
		`"bounties":{"7":{"paid_count":"1"}},"statuses":{"2":"rejected"},"undated":{"7":1}}`, "B", block)
	var state ContractState
	if err := json.Unmarshal([]byte(stored), &state); err != nil {
		t.Fatal(err)
	}
	if written, err := json.Marshal(state); err != nil || string(written) != stored {
		t.Errorf("got %s, %v", written, err)
	}
}
