package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// desk is a ledger that a test feeds by hand, with no chain.
type desk struct {
	*store.Ledger
	t        *testing.T
	location string
	binding  store.Binding
}

func onBothDesks(t *testing.T, test func(t *testing.T, d *desk)) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		d := &desk{t: t, location: database.Location(t)}
		d.binding = store.Binding{Scope: store.Scope{ChainID: 1, Registry: common.Address{1}}, Settings: store.Settings{Rules: lineage.Rules{StallAfter: time.Hour}}}
		s := world.Must(store.Open(t.Context(), store.Config{Location: d.location, Access: store.Migrate}))(t)
		t.Cleanup(func() { _ = s.Close() })
		d.Ledger = world.Must(s.Bind(t.Context(), d.binding))(t)
		test(t, d)
	})
}

func deskBlock(number uint64) finality.BlockRef {
	return finality.BlockRef{Number: number, Hash: common.Hash{0xb0, byte(number)}}
}

func deskSubmission(block uint64, id lineage.Uint256) lineage.Event {
	index, _ := id.Uint64()
	return lineage.Event{
		Position: lineage.Position{Block: deskBlock(block), LogIndex: index}, Kind: lineage.DatasetSubmitted, Timestamp: 1,
		DatasetID: id, BountyID: id, DataSHA256: id.Bytes32(), ArweaveTxID: "artifact " + id.String(),
	}
}

func (d *desk) tryAdvance(prior *finality.BlockRef, to uint64, events ...lineage.Event) error {
	return d.Update(d.t.Context(), func(tx *store.Tx) error {
		return tx.Advance(store.Advance{
			Sighting: store.Sighting{Scan: lineage.Scan{Prior: prior}, LastBlock: to, Events: events, Endpoint: fmt.Sprint("endpoint ", to)},
			Blocks:   []finality.BlockRef{deskBlock(to)},
		})
	})
}

func (d *desk) advance(to uint64, events ...lineage.Event) {
	d.t.Helper()
	if err := d.tryAdvance(world.Must(d.Deployment(d.t.Context()))(d.t).Cursor, to, events...); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) update(write func(*store.Tx) error) {
	d.t.Helper()
	if err := d.Update(d.t.Context(), write); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) dataset(id uint64) lineage.Dataset {
	return world.Must(store.Get(d.t.Context(), d.Ledger, func(s *store.Snapshot) (lineage.Dataset, error) { return s.Dataset(lineage.NewUint256(id)) }))(d.t)
}

func (d *desk) status() store.Status {
	return world.Must(store.Get(d.t.Context(), d.Ledger, (*store.Snapshot).Status))(d.t)
}

func (d *desk) sql() *sqlx.DB {
	driver := map[bool]string{true: "postgres", false: "sqlite"}[store.IsPostgres(d.location)]
	db := sqlx.MustOpen(driver, d.location)
	d.t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestMoreEventsThanParametersCommitWithTheCursor(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		// At 23 columns each, these are over 65,535 values, and more than one batch of decisions.
		events := make([]lineage.Event, 5200)
		for i := range events {
			events[i] = deskSubmission(1, lineage.NewUint256(uint64(i)))
		}
		d.advance(1, events...)
		if status := d.status(); status.Datasets != 5200 || *status.IndexedBlock != 1 || status.FeedPosition != 5200 {
			t.Fatalf("status: %+v", status)
		}
	})
}

func TestAScanCommitsOnlyIfItsCursorAndScopeStand(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		d.advance(1)
		event := deskSubmission(2, lineage.NewUint256(1))
		for _, prior := range []*finality.BlockRef{nil, {Number: 1, Hash: common.Hash{0xff}}} {
			if err := d.tryAdvance(prior, 2, event); !errors.Is(err, store.ErrStale) {
				t.Fatalf("from %v: %v", prior, err)
			}
		}
		other := d.binding
		other.Scope.Policy.Finality = "safe"
		if _, err := d.Store().Bind(t.Context(), other); !errors.Is(err, store.ErrScopeChanged) || !strings.Contains(err.Error(), "--finality") {
			t.Fatalf("another policy: %v", err)
		}
		other.Rescope = true
		rescoped := world.Must(d.Store().Bind(t.Context(), other))(t)
		if err := d.tryAdvance(nil, 2, event); !errors.Is(err, store.ErrScopeChanged) {
			t.Fatalf("under the old scope: %v", err)
		}
		if d.Ledger = rescoped; d.status().Datasets != 0 {
			t.Fatal("a refused scan left a dataset")
		}
	})
}

func TestAFailedUpdateWritesNothing(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		failure := errors.New("failure")
		err := d.Update(t.Context(), func(tx *store.Tx) error {
			return errors.Join(failure, tx.Advance(store.Advance{
				Sighting: store.Sighting{LastBlock: 1, Events: []lineage.Event{deskSubmission(1, lineage.NewUint256(1))}},
				Blocks:   []finality.BlockRef{deskBlock(1)},
			}))
		})
		if status := d.status(); !errors.Is(err, failure) || status.Datasets != 0 || status.IndexedBlock != nil {
			t.Fatalf("%v, with %+v", err, status)
		}
	})
}

func TestALogSeenAgainIsOneFactWithItsFirstEndpoint(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		event := deskSubmission(1, lineage.NewUint256(1))
		d.advance(1, event, event)
		d.advance(2, event)
		if history := d.dataset(1).History; len(history) != 1 || history[0].Endpoint != "endpoint 1" || history[0].Scan != (lineage.Scan{}).ID() {
			t.Fatalf("history: %+v", history)
		}
	})
}

func TestIDsSortAsNumbers(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		want := []string{"0", "9", "10", "99", "18446744073709551617", "1" + strings.Repeat("0", 76) + "3"}
		var events []lineage.Event
		for i, digits := range slices.Backward(want) {
			event := deskSubmission(1, world.Must(lineage.ParseUint256(digits))(t))
			event.TxIndex = uint64(i)
			events = append(events, event)
		}
		d.advance(1, events...)
		var got []string
		for query := (store.DatasetQuery{Limit: 2}); len(got) < len(want); {
			page := world.Must(store.Get(t.Context(), d.Ledger, func(s *store.Snapshot) ([]lineage.Dataset, error) { return s.Datasets(query) }))(t)
			got, query.After = append(got, page[0].DatasetID.String(), page[1].DatasetID.String()), &page[1].DatasetID
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestStaleWorkPublishesNothingEvenWithinABatch(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		one, two := deskSubmission(1, lineage.NewUint256(1)), deskSubmission(2, lineage.NewUint256(2))
		d.advance(1, one)
		d.advance(2, two)
		downloads := world.Must(store.Get(t.Context(), d.Ledger, func(s *store.Snapshot) ([]store.Download, error) {
			return s.Downloads(world.Must(s.DueDownloads(store.Untried, 10, nil))(t))
		}))(t)
		shards := d.ShardLog(two.DatasetID, downloads[0].Artifact)

		d.update(func(tx *store.Tx) error { return tx.Reorg(new(deskBlock(2)), new(deskBlock(1))) })
		two.Block, two.ArweaveTxID = deskBlock(3), "another artifact"
		d.advance(3, two)
		if err := shards.Record(t.Context(), []lineage.ShardEvidence{{Index: 0}}); !errors.Is(err, store.ErrStale) {
			t.Fatalf("recording a stale shard: %v", err)
		}
		for range 2 {
			d.update(func(tx *store.Tx) error {
				for _, download := range downloads {
					tx.PublishArtifact(download.Dataset, download.Artifact, lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified})
				}
				return nil
			})
		}
		var stored []int
		if err := d.sql().Select(&stored, `SELECT number FROM ledger_evidence`); err != nil || len(stored) != 1 {
			t.Fatalf("evidence %v, %v", stored, err)
		}
		if first, second := d.dataset(1).Checks.Artifact, d.dataset(2).Checks.Artifact; first.Result != lineage.Pass || second.Result != lineage.Pending {
			t.Fatalf("checks %+v and %+v", first, second)
		}
	})
}

func TestRetriesBackOffUpToAnHour(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		event := deskSubmission(1, lineage.NewUint256(1))
		d.advance(1, event)
		now := time.Now().Truncate(time.Second)
		clocked := world.Must(store.Open(t.Context(), store.Config{Location: d.location, Access: store.Write, Now: func() time.Time { return now }}))(t)
		defer clocked.Close()
		d.Ledger = clocked.LedgerByID(d.ID())
		for try := range 15 {
			d.update(func(tx *store.Tx) error {
				tx.PublishArtifact(event.DatasetID, lineage.Artifact{ArweaveTxID: event.ArweaveTxID, DataSHA256: event.DataSHA256},
					lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive})
				return nil
			})
			if wait := d.dataset(1).NextTryAt.Sub(now); wait != min(time.Second<<try, time.Hour) {
				t.Fatalf("after try %d the wait is %s", try, wait)
			}
		}
	})
}

func TestCheckNoticesEachKindOfTampering(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		d.advance(1, deskSubmission(1, lineage.NewUint256(1)), deskSubmission(1, lineage.NewUint256(2)))
		db := d.sql()
		differences := func() string {
			return strings.Join(world.Must(store.Get(t.Context(), d.Ledger, (*store.Snapshot).Check))(t).Differences, "\n")
		}
		for _, c := range []struct{ statement, want string }{
			{`UPDATE ledger_datasets SET artifact_due = NULL`, "not scheduled"},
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
	onBothDesks(t, func(t *testing.T, d *desk) {
		d.advance(1, deskSubmission(1, lineage.NewUint256(1)))
		if _, err := d.sql().Exec(`UPDATE ledger_datasets SET status = 'final'`); err == nil || !strings.Contains(err.Error(), "final_has_no_open_check") {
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
				if s, err := store.Open(t.Context(), store.Config{Location: location, Access: store.Migrate}); err != nil {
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
	onBothDesks(t, func(t *testing.T, d *desk) {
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

func TestARetryDoesNotWaitForABacklogOfFirstTries(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		events := make([]lineage.Event, 50)
		for i := range events {
			events[i] = deskSubmission(uint64(i+1), lineage.NewUint256(uint64(i)))
		}
		d.advance(50, events...)
		d.update(func(tx *store.Tx) error { return tx.Finalize(new(deskBlock(50)), store.Block{BlockRef: deskBlock(50)}) })
		due := func(s *store.Snapshot) (tasks []lineage.ChainTask, tickets []store.Ticket) {
			soon := time.Now().Add(time.Minute)
			return world.Must(s.ChainWork(soon, 8))(t), world.Must(s.DueDownloads(soon, 8, nil))(t)
		}
		newest := events[49]
		d.update(func(tx *store.Tx) error {
			tasks, _ := due(&tx.Snapshot)
			tx.PublishChain(newest.DatasetID, tasks[len(tasks)-1].Inputs, lineage.ChainEvidence{StateObstacle: "timeout"})
			tx.PublishArtifact(newest.DatasetID, lineage.Artifact{ArweaveTxID: newest.ArweaveTxID, DataSHA256: newest.DataSHA256},
				lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive})
			return nil
		})
		d.update(func(tx *store.Tx) error {
			if tasks, tickets := due(&tx.Snapshot); tasks[len(tasks)-1].DatasetID != newest.DatasetID || tickets[0].Dataset != newest.DatasetID || len(tasks) != 8 {
				t.Errorf("tasks %+v, tickets %+v", tasks, tickets)
			}
			return nil
		})
	})
}

func TestTheAuditFindsUnloggedPaymentsWithoutReadingTheBacklog(t *testing.T) {
	onBothDesks(t, func(t *testing.T, d *desk) {
		explain := "EXPLAIN QUERY PLAN "
		if store.IsPostgres(d.location) {
			explain = "EXPLAIN "
		}
		var events []lineage.Event
		for id := range uint64(500) {
			events = append(events, deskSubmission(1, lineage.NewUint256(id)))
		}
		d.advance(1, events...)
		plan := world.Must(d.sql().QueryRowx(explain+store.SelectUnlogged, d.ID()).SliceScan())(t)
		if step := fmt.Sprintf("%s", plan[len(plan)-1]); !strings.Contains(step, "unlogged_payments") {
			t.Errorf("the plan is %s", step)
		}
	})
}
