package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// publish gives archived evidence for the artifacts that submissionAt names.
func (d *testLedger) publish(outcome lineage.ArtifactOutcome, ids ...uint64) {
	d.t.Helper()
	d.update(func(tx *ledger.Tx) error {
		for _, id := range ids {
			event := submissionAt(0, lineage.NewUint256(id))
			task := lineage.ArtifactTask{Artifact: lineage.Artifact{ArweaveTxID: event.ArweaveTxID, DataSHA256: event.DataSHA256}}
			tx.PublishArtifact(event.DatasetID, task, lineage.ArtifactEvidence{
				Outcome: outcome, Archived: new(true), RulesVersion: lineage.RulesVersion,
			})
		}
		return nil
	})
}

func submissionsAt(block uint64, ids ...uint64) (events []lineage.Event) {
	for _, id := range ids {
		events = append(events, submissionAt(block, lineage.NewUint256(id)))
	}
	return events
}

func (d *testLedger) ids(q ledger.DatasetQuery) []lineage.Uint256 {
	return read(d, func(s *ledger.Snapshot) ([]lineage.Uint256, error) { return s.DatasetIDs(q) })
}

func (d *testLedger) count(q ledger.DatasetQuery) ledger.DatasetCount {
	return read(d, func(s *ledger.Snapshot) (ledger.DatasetCount, error) { return s.CountDatasets(q) })
}

// wantAnswers takes the lists for yes, no and unknown.
func (d *testLedger) wantAnswers(want string) {
	d.t.Helper()
	var lists []string
	for _, answer := range lineage.Answers {
		q := ledger.DatasetQuery{Payable: answer}
		ids := d.ids(q)
		lists = append(lists, fmt.Sprint(ids))
		if count := d.count(q); count.Datasets != int64(len(ids)) {
			d.t.Fatalf("%s lists %v, and counts %+v", answer, ids, count)
		}
	}
	if got := strings.Join(lists, " "); got != want {
		d.t.Fatalf("the lists are %s, want %s", got, want)
	}
	if result := read(d, (*ledger.Snapshot).Check); len(result.Differences) > 0 {
		d.t.Fatal(result.Differences)
	}
}

func TestWhatIsReadyToPayFollowsEvidencePaymentsAndReorgs(t *testing.T) {
	onBothDatabases(t, func(_ *testing.T, d *testLedger) {
		d.advance(1, submissionsAt(1, 1, 2, 3, 4)...)
		d.wantAnswers("[] [] [1 2 3 4]")
		d.publish(lineage.ArtifactVerified, 1, 2)
		d.publish(lineage.ArtifactMismatchProven, 3)
		d.publish(lineage.ArtifactManifestUnsupported, 4)
		d.wantAnswers("[1 2] [3] [4]")

		twin := submissionAt(2, lineage.NewUint256(5))
		twin.DataSHA256 = lineage.NewUint256(2).Bytes32()
		d.advance(2, twin, paidAt(2, 1, 10)[1])
		d.wantAnswers("[] [2 3 5] [4]")
		d.reorg(2, 1)
		d.wantAnswers("[1 2] [3] [4]")

		d.advance(2)
		d.advance(3, paidAt(3, 2, 10)[1])
		d.wantAnswers("[1] [3] [4]")
		d.reorg(3, 2)
		d.publish(lineage.ArtifactInconclusive, 2)
		d.wantAnswers("[1] [3] [2 4]")
	})
}

func TestWhatAnotherRegistryHasPaidForIsNotReadyToPay(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, a *testLedger) {
		b := a.neighbour(2)
		b.advance(1, append(paidAt(1, 1, 10), submissionsAt(1, 3)...)...)
		a.advance(1, submissionsAt(1, 1, 2, 3)...)
		a.publish(lineage.ArtifactVerified, 1, 2, 3)
		a.wantAnswers("[2 3] [1] []")

		b.advance(2, paidAt(2, 2, 20)...)
		a.wantAnswers("[3] [1 2] []")
		if got := a.dataset(2).Payable; got.Reason != lineage.PayableDuplicateElsewhere {
			t.Fatalf("%+v", got)
		}
		b.reorg(2, 1)
		a.wantAnswers("[2 3] [1] []")

		a.advance(2, paidAt(2, 1, 30)[1], paidAt(2, 3, 30)[1])
		a.wantAnswers("[2] [] []")
		b.wantAnswers("[] [3] []")
		a.reorg(2, 1)
		a.wantAnswers("[2 3] [1] []")
		b.wantAnswers("[] [] [3]")

		a.sql().MustExec(`UPDATE ledger_datasets SET paid_elsewhere = false`)
		if got := read(a, (*ledger.Snapshot).Check).Differences; !strings.Contains(fmt.Sprint(got), "another registry") {
			t.Fatal(got)
		}
	})
}

func TestEveryMixOfFiltersListsAndCountsWhatFits(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		var events []lineage.Event
		for id := uint64(1); id <= 40; id++ {
			pair := paidAt(1, id, 10)
			pair[0].BountyID = lineage.NewUint256(min(id%7, 1))
			pair[0].Account, pair[1].Account = common.Address{byte(id % 2)}, common.Address{byte(id % 2)}
			if id%5 == 0 {
				pair[1].Kind = lineage.DatasetRejected
			}
			events = append(events, pair[:1+min(id%3, 1)]...)
		}
		d.advance(1, events...)
		d.publish(lineage.ArtifactVerified, 3, 6, 21, 22)
		all := read(d, func(s *ledger.Snapshot) ([]lineage.Dataset, error) {
			return s.Datasets(ledger.DatasetQuery{Descending: true})
		})

		for _, q := range mixesOfFilters() {
			var want, got []lineage.Uint256
			for i := range all {
				if fits(&all[i], &q) {
					want = append(want, all[i].DatasetID)
				}
			}
			q.Descending, q.Limit = true, 7
			for page := d.ids(q); len(page) > 0; page = d.ids(q) {
				got, q.After = append(got, page...), &page[len(page)-1]
			}
			if count := d.count(q); !slices.Equal(got, want) || count.Datasets != int64(len(want)) {
				t.Errorf("%+v lists %v and counts %+v, want %v", q, got, count, want)
			}
		}
	})
}

func mixesOfFilters() (queries []ledger.DatasetQuery) {
	pending, rejected := lineage.StatusPending, lineage.StatusRejected
	rare, most, odd := new(lineage.NewUint256(0)), new(lineage.NewUint256(1)), &common.Address{1}
	paid := paidAt(1, 1, 10)[1].Time()
	for _, statuses := range [][]lineage.Status{nil, {rejected}, {pending, rejected}, {rejected, rejected}, lineage.Statuses[:]} {
		for _, answer := range []lineage.Answer{"", lineage.Yes, lineage.Unknown} {
			for _, q := range []ledger.DatasetQuery{
				{}, {BountyID: rare}, {BountyID: most}, {Contributor: odd}, {BountyID: most, Contributor: odd},
				{PaidFrom: paid}, {Search: "21"}, {BountyID: new(lineage.NewUint256(9))},
			} {
				q.Statuses, q.Payable = statuses, answer
				queries = append(queries, q)
			}
		}
	}
	return queries
}

func fits(d *lineage.Dataset, q *ledger.DatasetQuery) bool {
	return (q.Statuses == nil || slices.Contains(q.Statuses, d.Status)) &&
		(q.Payable == "" || d.Payable != nil && d.Payable.Answer == q.Payable) &&
		(q.BountyID == nil || *q.BountyID == *d.BountyID) &&
		(q.Contributor == nil || *q.Contributor == *d.Contributor) &&
		(q.PaidFrom.IsZero() || d.Payment != nil) &&
		(q.Search == "" || q.Search == d.DatasetID.String())
}

func TestOnlyACountThatTheTotalsLackStopsAtItsLimit(t *testing.T) {
	t.Parallel()
	d := newTestLedger(t, world.SQLite)
	bounty := lineage.NewUint256(1)
	events := make([]lineage.Event, ledger.MaxCounted+1)
	for i := range events {
		events[i] = submissionAt(1, lineage.NewUint256(uint64(i+1)))
		events[i].BountyID = bounty
	}
	d.advance(1, events...)
	whole := d.count(ledger.DatasetQuery{BountyID: &bounty})
	cut := d.count(ledger.DatasetQuery{BountyID: &bounty, Contributor: &common.Address{}})
	if whole.Datasets != ledger.MaxCounted+1 || whole.More || cut.Datasets != ledger.MaxCounted || !cut.More {
		t.Fatalf("the counts are %+v and %+v", whole, cut)
	}
}
