package ledger_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// fromFileServer passes, and is asked about again.
var fromFileServer = lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, FileServer: true, RulesVersion: lineage.RulesVersion}

func TestStaleWorkPublishesNothingEvenWithinABatch(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		one, two := submissionAt(1, lineage.NewUint256(1)), submissionAt(2, lineage.NewUint256(2))
		d.advance(1, one)
		d.advance(2, two)
		downloads := world.Must(ledger.Get(t.Context(), d.Ledger, func(s *ledger.Snapshot) ([]ledger.Download, error) {
			return s.Downloads(world.Must(s.DueDownloads(ledger.Untried, 10, nil))(t))
		}))(t)
		shards := d.DownloadStore(&downloads[0])

		d.update(func(tx *ledger.Tx) error { return tx.Reorg(new(blockAt(2)), new(blockAt(1))) })
		two.Block, two.ArweaveTxID = blockAt(3), "another artifact"
		d.advance(3, two)
		if err := shards.Record(t.Context(), []lineage.ShardEvidence{{Index: 0}}); !errors.Is(err, ledger.ErrStale) {
			t.Fatalf("recording a stale shard: %v", err)
		}
		for range 2 {
			d.update(func(tx *ledger.Tx) error {
				for _, download := range downloads {
					tx.PublishArtifact(download.Dataset, download.ArtifactTask, fromFileServer)
				}
				return nil
			})
		}
		var stored []int
		if err := d.sql().Select(&stored, `SELECT number FROM ledger_evidence`); err != nil || len(stored) != 1 {
			t.Fatalf("evidence %v, %v", stored, err)
		}
		first, second := d.dataset(1).Checks.Artifact, d.dataset(2).Checks.Artifact
		if first.Result != lineage.Pass || second.Result != lineage.Pending {
			t.Fatalf("checks %+v and %+v", first, second)
		}
	})
}

func TestRetriesBackOffUpToAnHour(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		event := submissionAt(1, lineage.NewUint256(1))
		d.advance(1, event)
		now := time.Now().Truncate(time.Second)
		config := ledger.Config{Location: d.location, Access: ledger.Write, Now: func() time.Time { return now }}
		clocked := world.Must(ledger.Open(t.Context(), config))(t)
		defer clocked.Close()
		d.Ledger = clocked.LedgerByID(d.ID())
		for try := range 15 {
			d.update(func(tx *ledger.Tx) error {
				publishInconclusive(tx, event)
				return nil
			})
			if wait := d.dataset(1).NextTryAt.Sub(now); wait != min(time.Second<<try, time.Hour) {
				t.Fatalf("after try %d the wait is %s", try, wait)
			}
		}
	})
}

func TestARetryDoesNotWaitForABacklogOfFirstTries(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		events := make([]lineage.Event, 50)
		for i := range events {
			events[i] = submissionAt(uint64(i+1), lineage.NewUint256(uint64(i)))
		}
		d.advanceFinal(50, events...)
		due := func(s *ledger.Snapshot) (tasks []lineage.ChainTask, tickets []ledger.Ticket) {
			soon := time.Now().Add(time.Minute)
			return world.Must(s.ChainWork(soon, 8))(t), world.Must(s.DueDownloads(soon, 8, nil))(t)
		}
		newest := events[49]
		d.update(func(tx *ledger.Tx) error {
			tasks, _ := due(&tx.Snapshot)
			tx.PublishChain(tasks[len(tasks)-1], lineage.ChainEvidence{StateObstacle: "timeout"})
			publishInconclusive(tx, newest)
			return nil
		})
		d.update(func(tx *ledger.Tx) error {
			tasks, tickets := due(&tx.Snapshot)
			if len(tasks) != 8 || tasks[7].DatasetID != newest.DatasetID || tickets[0].Dataset != newest.DatasetID {
				t.Errorf("tasks %+v, tickets %+v", tasks, tickets)
			}
			return nil
		})
	})
}

func TestNewWorkDoesNotWaitForTheDownloadsOfAnUpgrade(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		events := make([]lineage.Event, 50)
		for i := range events {
			events[i] = submissionAt(uint64(i+1), lineage.NewUint256(uint64(i)))
		}
		d.advanceFinal(50, events...)
		publish := func(tx *ledger.Tx, event lineage.Event, evidence lineage.ArtifactEvidence) {
			artifact := lineage.Artifact{ArweaveTxID: event.ArweaveTxID, DataSHA256: event.DataSHA256}
			tx.PublishArtifact(event.DatasetID, lineage.ArtifactTask{Artifact: artifact}, evidence)
		}
		retried, untried := events[48], events[49]
		d.update(func(tx *ledger.Tx) error {
			for _, event := range events[:48] {
				publish(tx, event, lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Archived: new(true)})
			}
			return nil
		})
		d.update((*ledger.Tx).RetryNow)
		d.update(func(tx *ledger.Tx) error {
			publish(tx, retried, lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive})
			return nil
		})
		d.update(func(tx *ledger.Tx) error {
			tickets, err := tx.DueDownloads(time.Now().Add(time.Minute), 8, nil)
			if len(tickets) != 8 || tickets[2].Dataset != untried.DatasetID || tickets[3].Dataset != retried.DatasetID {
				t.Errorf("tickets %+v", tickets)
			}
			return err
		})
	})
}

func TestWorkUnderWayDoesNotAnswerAReverify(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		event := submissionAt(1, lineage.NewUint256(1))
		d.advanceFinal(1, event)
		var tasks []lineage.ChainTask
		var downloads []ledger.Download
		take := func(dueBy time.Time) {
			d.update(func(tx *ledger.Tx) error {
				tasks = world.Must(tx.ChainWork(dueBy, 8))(t)
				tickets := world.Must(tx.DueDownloads(dueBy, 8, nil))(t)
				downloads = world.Must(tx.Downloads(tickets))(t)
				return nil
			})
		}
		finish := func() {
			d.update(func(tx *ledger.Tx) error {
				tx.PublishChain(tasks[0], lineage.ChainEvidence{StateObstacle: "timeout"})
				tx.PublishArtifact(event.DatasetID, downloads[0].ArtifactTask, fromFileServer)
				return nil
			})
		}
		take(ledger.Untried)
		finish()
		take(time.Now().Add(time.Hour))
		d.update(func(tx *ledger.Tx) error { return tx.Reverify(event.DatasetID) })
		finish()
		if take(ledger.Untried); len(tasks) != 1 || !tasks[0].Again || len(downloads) != 1 || !downloads[0].Again {
			t.Fatalf("after older work: %+v, %+v", tasks, downloads)
		}
		finish()
		if take(ledger.Untried); len(tasks)+len(downloads) != 0 {
			t.Fatalf("after its own work: %+v, %+v", tasks, downloads)
		}
	})
}

// publishInconclusive records a try at the submission's artifact that settled nothing.
func publishInconclusive(tx *ledger.Tx, submission lineage.Event) {
	artifact := lineage.Artifact{ArweaveTxID: submission.ArweaveTxID, DataSHA256: submission.DataSHA256}
	evidence := lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive}
	tx.PublishArtifact(submission.DatasetID, lineage.ArtifactTask{Artifact: artifact}, evidence)
}

func TestTheSearchForStallsReadsOnlyOpenWork(t *testing.T) {
	d := newTestLedger(t, world.SQLite)
	var steps []struct {
		ID, Parent, NotUsed int
		Detail              string
	}
	if err := d.sql().Select(&steps, "EXPLAIN QUERY PLAN "+ledger.SelectLongOpen, d.ID(), 0); err != nil {
		t.Fatal(err)
	}
	plan := fmt.Sprint(steps)
	for _, index := range []string{"datasets_by_status", "artifact_first_tries", "artifact_work"} {
		if !strings.Contains(plan, index) {
			t.Errorf("the plan does not use %s: %s", index, plan)
		}
	}
}
