package web_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAnOpenMonthGivesTheSameTrueReasonEverywhere(t *testing.T) {
	t.Parallel()
	const month = "2025-03"
	end := time.Date(2025, 4, 1, 0, 0, 0, 0, time.UTC)
	w := world.New(t, world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 4, Genesis: end.AddDate(0, 0, -9)}})
	r := newReader(t, w.Indexer)
	wantOpen := func(month string, kind lineage.ObstacleKind, phrase string) {
		t.Helper()
		r.want("/report?month="+month, 200, "Not closed yet", `data-kind="`+string(kind), phrase)
		r.want("/money?month="+month, 200, "Not reconciled", `data-kind="`+string(kind), phrase)
		w.CLI("statement", "--month", month, "--json").Want(3, phrase, string(kind))
		for _, command := range []string{"report", "statement", "journal"} {
			if said := w.CLI(command, "--month", month).Stderr; !strings.Contains(said, phrase) {
				t.Errorf("%s says %q, want %q", command, said, phrase)
			}
		}
	}
	passTheEnd := func(by time.Duration) {
		w.Do(w.Node.SetNextTimestamp(end.Add(by)))
		w.Mine(1)
	}

	w.SubmitAndPay("tides.csv")
	w.Finalize()
	w.Sync()
	wantOpen(month, lineage.ObstacleNoLaterBlock, "has seen was made at 2025-03-23")
	wantOpen(fmt.Sprint(time.Now().Year()+1, "-01"), lineage.ObstacleNotOver, "period is not over")
	w.Update(func(tx *ledger.Tx) error {
		tx.SawHead(finality.TimedBlock{BlockRef: finality.BlockRef{Number: 900}, Timestamp: end.Unix()}, 0)
		return nil
	})
	wantOpen(month, lineage.ObstacleCatchingUp, fmt.Sprintf("has reached block %d of 900", w.Head()))

	fork, shared := w.Snapshot(), w.Head()
	passTheEnd(time.Hour)
	w.Sync()
	wantOpen(month, lineage.ObstacleNotFinal, "end is not final yet")
	w.Finalize()
	w.Sync()
	r.want("/report?month="+month, 200, "No payment is missing")

	w.ReorgTo(fork)
	passTheEnd(2 * time.Hour)
	w.Mine(20)
	_ = w.TrySync() // It may report the halt.
	wantOpen(month, lineage.ObstacleHalted, "halted on a finality violation, so")
	w.Update(func(tx *ledger.Tx) error { return tx.Rewind(min(shared, tx.Horizon.Violation.LastAgreed())) })
	wantOpen(month, lineage.ObstacleRewound, "ledger was rewound")
	w.Sync()
	r.want("/report?month="+month, 200, "No payment is missing")

	unlogged := w.Submit("its log is dropped")
	w.Proxy.Add(proxy.OmitLogs(proxy.InTransaction(w.Pay(unlogged))), proxy.PruneReceipts(1<<40))
	passTheEnd(40 * 24 * time.Hour)
	w.Finalize()
	w.Sync()
	r.want("/report?month=2025-04", 200, "Not closed yet", "(logs_missing) stands")
}
