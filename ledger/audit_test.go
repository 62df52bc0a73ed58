package ledger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestTheAuditFindsUnloggedPaymentsWithoutReadingTheBacklog(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		explain := "EXPLAIN QUERY PLAN "
		if ledger.IsPostgres(d.location) {
			explain = "EXPLAIN "
		}
		var events []lineage.Event
		for id := range uint64(500) {
			events = append(events, submissionAt(1, lineage.NewUint256(id)))
		}
		d.advance(1, events...)
		plan := world.Must(d.sql().QueryRowx(explain+ledger.SelectUnlogged, d.ID()).SliceScan())(t)
		if step := fmt.Sprintf("%s", plan[len(plan)-1]); !strings.Contains(step, "unlogged_payments") {
			t.Errorf("the plan is %s", step)
		}
	})
}

func TestADatasetBothPaidAndRejectedHidesNoOpenOneFromTheAudit(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		open, both := submissionAt(1, lineage.NewUint256(1)), submissionAt(1, lineage.NewUint256(2))
		both.BountyID = open.BountyID
		paid := lineage.Event{Kind: lineage.DatasetPaid, DatasetID: both.DatasetID}
		paid.Block, paid.LogIndex = both.Block, 3
		rejected := lineage.Event{Kind: lineage.DatasetRejected, DatasetID: both.DatasetID}
		rejected.Block, rejected.LogIndex = both.Block, 4
		d.advanceFinal(1, open, both, paid, rejected)
		d.update(func(tx *ledger.Tx) error { return tx.Audited(tx.Epoch, *tx.FinalBlock(), true, nil) })
		d.advanceFinal(2)
		holdings := read(d, func(s *ledger.Snapshot) (*lineage.Holdings, error) { return s.Holdings(2, nil) })
		if _, audited := holdings.Bounties[open.BountyID]; !audited {
			t.Fatalf("holdings %+v", holdings)
		}
	})
}

func TestSubmissionsAreVisitedAcrossPagesUntilTheVisitorStops(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		events := make([]lineage.Event, 5010)
		for i := range events {
			events[i] = submissionAt(1, lineage.NewUint256(uint64(i)))
		}
		d.advance(1, events...)
		for _, want := range []uint64{3, 5005, 5010} {
			var visited uint64
			err := d.View(t.Context(), func(s *ledger.Snapshot) error {
				return s.EachSubmitted(1, func(id lineage.Uint256, _ uint64) bool {
					visited++
					return id == lineage.NewUint256(visited-1) && visited < want
				})
			})
			if visited != want || err != nil {
				t.Errorf("visited %d, %v; want %d", visited, err, want)
			}
		}
	})
}

func TestAnOpenFindingShowsItsLatestEvidence(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		for _, last := range []string{"10", "20"} {
			cause := lineage.Cause{Kind: lineage.FindingLogsMissing, Evidence: map[string]string{"last_block": last}}
			d.update(func(tx *ledger.Tx) error {
				return tx.Audited(tx.Epoch, finality.TimedBlock{}, false, []lineage.Cause{cause})
			})
			finding := read(d, func(s *ledger.Snapshot) (lineage.Finding, error) { return s.Finding(1) })
			if finding.Evidence["last_block"] != last || finding.ResolvedAt != nil {
				t.Fatalf("finding: %+v", finding)
			}
		}
	})
}
