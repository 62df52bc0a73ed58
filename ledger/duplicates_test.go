package ledger_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// neighbour is another deployment in the same database, on connections of its own as another process has.
func (d *testLedger) neighbour(registry byte) *testLedger {
	other := *d
	other.binding.Scope.Registry, other.binding.Scope.Genesis = common.Address{registry}, common.Hash{0xa0}
	s := world.Must(ledger.Open(d.t.Context(), ledger.Config{Location: d.location, Access: ledger.Write}))(d.t)
	d.t.Cleanup(func() { _ = s.Close() })
	other.Ledger = world.Must(s.Bind(d.t.Context(), other.binding))(d.t)
	return &other
}

// paidAt is a submission and its payment in one block. The id decides the digest and the Arweave id.
func paidAt(block, id uint64, time int64) []lineage.Event {
	submission := submissionAt(block, lineage.NewUint256(id))
	payment := lineage.Event{Position: submission.Position, Kind: lineage.DatasetPaid, DatasetID: submission.DatasetID}
	payment.LogIndex += 1000
	submission.Timestamp, payment.Timestamp = time, time
	return []lineage.Event{submission, payment}
}

func (d *testLedger) duplicates() (ids []uint64) {
	query := ledger.FindingQuery{Kind: lineage.FindingDuplicateElsewhere}
	for _, finding := range read(d, func(s *ledger.Snapshot) ([]lineage.Finding, error) { return s.Findings(query) }) {
		id, _ := finding.DatasetID.Uint64()
		ids = append(ids, id)
	}
	slices.Sort(ids)
	return ids
}

func (d *testLedger) wantDuplicates(ids ...uint64) {
	d.t.Helper()
	if got := d.duplicates(); !slices.Equal(got, ids) {
		d.t.Fatalf("the duplicates are %v, want %v", got, ids)
	}
	if result := read(d, (*ledger.Snapshot).Check); len(result.Differences) > 0 {
		d.t.Fatal(result.Differences)
	}
}

func (d *testLedger) reorg(from, to uint64) {
	d.t.Helper()
	d.update(func(tx *ledger.Tx) error { return tx.Reorg(new(blockAt(from)), new(blockAt(to))) })
}

func TestTheLaterPaymentIsTheDuplicateWhicheverIsIndexedFirst(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, a *testLedger) {
		b, c := a.neighbour(2), a.neighbour(3)
		a.advance(1)
		a.advance(2, slices.Concat(paidAt(2, 1, 20), paidAt(2, 2, 20), paidAt(2, 3, 20))...)
		b.advance(1)
		b.advance(2, paidAt(2, 1, 10)...)
		sameIDOnly := paidAt(3, 2, 30)
		sameIDOnly[0].DataSHA256 = common.Hash{0xff}
		b.advance(3, append(sameIDOnly, submissionAt(3, lineage.NewUint256(3)))...)
		c.advance(1, paidAt(1, 1, 15)...)
		a.wantDuplicates(1)
		b.wantDuplicates(2)
		c.wantDuplicates(1)

		// Once the first payment is gone, the second is the first.
		b.reorg(3, 1)
		a.wantDuplicates(1)
		b.wantDuplicates()
		c.wantDuplicates()

		c.binding.Scope.Genesis, c.binding.Rescope = common.Hash{1}, true
		world.Must(c.Store().Bind(t.Context(), c.binding))(t)
		a.wantDuplicates()
	})
}

func TestTwoProcessesThatWriteAtOnceMissNoDuplicate(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, a *testLedger) {
		b := a.neighbour(2)
		var even, odd []uint64
		for block := uint64(1); block <= 6; block++ {
			first, second := 2*block, 2*block+1
			even, odd = append(even, first), append(odd, second)
			var writers sync.WaitGroup
			for d, events := range map[*testLedger][]lineage.Event{
				a: slices.Concat(paidAt(block, first, 10), paidAt(block, second, 20)),
				b: slices.Concat(paidAt(block, first, 20), paidAt(block, second, 10)),
			} {
				cursor := world.Must(d.Deployment(t.Context()))(t).Cursor
				writers.Go(func() {
					if err := d.tryAdvance(cursor, block, events...); err != nil {
						t.Error(err)
					}
				})
			}
			writers.Wait()
		}
		a.wantDuplicates(odd...)
		b.wantDuplicates(even...)
	})
}

func TestCheckFindsADuplicateWithoutItsFinding(t *testing.T) {
	t.Parallel()
	a := newTestLedger(t, world.SQLite)
	a.advance(1, paidAt(1, 1, 20)...)
	a.neighbour(2).advance(1, paidAt(1, 1, 10)...)
	a.sql().MustExec(`DELETE FROM ledger_findings`)
	if got := read(a, (*ledger.Snapshot).Check).Differences; len(got) != 1 || !strings.Contains(got[0], "duplicate_elsewhere") {
		t.Fatal(got)
	}

	// So it is if the other process dies right after its commit. The next one to start makes the comparison.
	a.sql().MustExec(`INSERT INTO ledger_due_comparisons SELECT deployment_id, dataset_id FROM ledger_datasets`)
	a.wantDuplicates()
	a.neighbour(2)
	a.wantDuplicates(1)
}

func TestARewindOfTheFirstPaymentEndsTheFinding(t *testing.T) {
	t.Parallel()
	a := newTestLedger(t, world.SQLite)
	b := a.neighbour(2)
	a.advanceFinal(1, paidAt(1, 1, 20)...)
	b.advanceFinal(1)
	b.advanceFinal(2, paidAt(2, 1, 10)...)
	b.update(func(tx *ledger.Tx) error {
		return tx.Halt(tx.Epoch, finality.Violation{FirstSuspect: 2, Replaced: blockAt(2)})
	})
	a.wantDuplicates(1)
	b.update(func(tx *ledger.Tx) error { return tx.Rewind(1) })
	a.wantDuplicates()
}
