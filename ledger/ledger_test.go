package ledger_test

import (
	"context"
	"errors"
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

func TestMoreEventsThanParametersCommitWithTheCursor(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		// At 23 columns each, these are over 65,535 values, and more than one batch of decisions.
		events := make([]lineage.Event, 5200)
		for i := range events {
			events[i] = submissionAt(1, lineage.NewUint256(uint64(i)))
		}
		d.advance(1, events...)
		if status := d.status(); status.Datasets != 5200 || *status.IndexedBlock != 1 || status.FeedPosition != 5200 {
			t.Fatalf("status: %+v", status)
		}
	})
}

func TestAScanCommitsOnlyIfItsCursorAndScopeStand(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		d.advance(1)
		event := submissionAt(2, lineage.NewUint256(1))
		for _, prior := range []*finality.BlockRef{nil, {Number: 1, Hash: common.Hash{0xff}}} {
			if err := d.tryAdvance(prior, 2, event); !errors.Is(err, ledger.ErrStale) {
				t.Fatalf("from %v: %v", prior, err)
			}
		}
		other := d.binding
		other.Scope.Policy.Finality = "safe"
		_, err := d.Store().Bind(t.Context(), other)
		if !errors.Is(err, lineage.ErrScopeChanged) || !strings.Contains(err.Error(), "finality was") {
			t.Fatalf("another policy: %v", err)
		}
		other.Rescope = true
		rescoped := world.Must(d.Store().Bind(t.Context(), other))(t)
		if err := d.tryAdvance(nil, 2, event); !errors.Is(err, lineage.ErrScopeChanged) {
			t.Fatalf("under the old scope: %v", err)
		}
		if d.Ledger = rescoped; d.status().Datasets != 0 {
			t.Fatal("a refused scan left a dataset")
		}
	})
}

func TestAFailedUpdateWritesNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		failure := errors.New("failure")
		err := d.Update(t.Context(), func(tx *ledger.Tx) error {
			return errors.Join(failure, tx.Advance(ledger.Advance{
				Sighting: ledger.Sighting{LastBlock: 1, Logs: logsOf(submissionAt(1, lineage.NewUint256(1)))},
				Blocks:   []finality.BlockRef{blockAt(1)},
			}))
		})
		if status := d.status(); !errors.Is(err, failure) || status.Datasets != 0 || status.IndexedBlock != nil {
			t.Fatalf("%v, with %+v", err, status)
		}
	})
}

func TestALogSeenAgainIsOneFactWithItsFirstEndpoint(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		event := submissionAt(1, lineage.NewUint256(1))
		d.advance(1, event, event)
		d.advance(2, event)
		history := d.dataset(1).History
		if len(history) != 1 || history[0].Endpoint != "endpoint 1" || history[0].Scan != (lineage.Scan{}).ID() {
			t.Fatalf("history: %+v", history)
		}
	})
}

func TestIDsSortAsNumbers(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		want := []string{"0", "9", "10", "99", "18446744073709551617", "1" + strings.Repeat("0", 76) + "3"}
		var events []lineage.Event
		for i, digits := range slices.Backward(want) {
			event := submissionAt(1, world.Must(lineage.ParseUint256(digits))(t))
			event.TxIndex = uint64(i)
			events = append(events, event)
		}
		d.advance(1, events...)
		var got []string
		for query := (ledger.DatasetQuery{Limit: 2}); len(got) < len(want); {
			page := read(d, func(s *ledger.Snapshot) ([]lineage.Dataset, error) { return s.Datasets(query) })
			got, query.After = append(got, page[0].DatasetID.String(), page[1].DatasetID.String()), &page[1].DatasetID
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestCheckNoticesEachKindOfTampering(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		d.advance(1, submissionAt(1, lineage.NewUint256(1)), submissionAt(1, lineage.NewUint256(2)))
		db := d.sql()
		differences := func() string {
			return strings.Join(world.Must(ledger.Get(t.Context(), d.Ledger, (*ledger.Snapshot).Check))(t).Differences, "\n")
		}
		for _, c := range []struct{ statement, want string }{
			{`UPDATE ledger_datasets SET artifact_priority = NULL`, "not scheduled"},
			{`UPDATE ledger_datasets SET artifact_size = 7`, "another kind or size"},
			{`UPDATE ledger_datasets SET contributor = 'someone'`, "other fields"},
			{`UPDATE ledger_datasets SET status = 'confirming'`, "is stored as confirming"},
			{`UPDATE ledger_totals SET final_amount = '5' WHERE dimension = 'all'`, "the totals of all"},
			{`DELETE FROM ledger_totals WHERE dimension = 'bounty'`, "are missing"},
			{`DELETE FROM ledger_changes WHERE position = 2`, "the change feed"},
			{`DELETE FROM ledger_datasets`, "is not listed"},
		} {
			before := differences()
			db.MustExec(c.statement)
			if after := differences(); strings.Contains(before, c.want) || !strings.Contains(after, c.want) {
				t.Errorf("%s: before %q, after %q", c.statement, before, after)
			}
		}
	})
}

func TestTheSchemaRefusesAFinalRowWithAnOpenCheck(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		d.advance(1, submissionAt(1, lineage.NewUint256(1)))
		_, err := d.sql().Exec(`UPDATE ledger_datasets SET status = 'final'`)
		if err == nil || !strings.Contains(err.Error(), "final_has_no_open_check") {
			t.Fatalf("got %v", err)
		}
	})
}

func TestProcessesMayMigrateAtOnce(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		location := database.Location(t)
		var opening sync.WaitGroup
		for range 6 {
			opening.Go(func() {
				if s, err := ledger.Open(t.Context(), ledger.Config{Location: location, Access: ledger.Migrate}); err != nil {
					t.Error(err)
				} else if err := s.Close(); err != nil {
					t.Error(err)
				}
			})
		}
		opening.Wait()
	})
}

func TestOneProcessLeadsAtATime(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		leading, standingBy, ended := make(chan struct{}), make(chan struct{}), make(chan error)
		var order []string
		go func() {
			ended <- d.Lead(t.Context(), func() {}, func(context.Context) error {
				close(leading)
				<-standingBy
				return nil
			})
		}()
		<-leading
		err := d.Lead(t.Context(), func() { order = append(order, "standby"); close(standingBy) }, func(context.Context) error {
			order = append(order, "lead")
			return <-ended
		})
		if err != nil || !slices.Equal(order, []string{"standby", "lead"}) {
			t.Fatalf("%v after %v", err, order)
		}
	})
}

func TestOldHashesAreDroppedWhenFollowingBlockByBlock(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		for _, block := range []uint64{1, 8190, 8191, 8192} {
			d.advanceFinal(block)
		}
		var kept []uint64
		err := d.sql().Select(&kept, `SELECT block_number FROM ledger_recent_blocks ORDER BY 1`)
		if err != nil || !slices.Equal(kept, []uint64{8190, 8191, 8192}) {
			t.Fatalf("kept %v, %v", kept, err)
		}
	})
}
