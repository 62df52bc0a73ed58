package web_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func acknowledgeAll(w *world.World) {
	for _, finding := range w.Findings(false) {
		w.CLI("acknowledge", fmt.Sprint(finding.ID), "--reason", "known").Want(0)
	}
}

func pagesWithTotals(w *world.World) []string {
	return []string{
		"/", "/datasets", "/bounties", "/bounties/1", "/contributors", "/contributors/" + w.Contributor.Hex(),
		"/report", "/deployments",
	}
}

// wantWarnings also follows the warning to its cause.
func wantWarnings(r *reader, w *world.World, cause string) {
	r.t.Helper()
	for _, path := range pagesWithTotals(w) {
		r.want(path, 200, "Logs are missing")
		r.wantNot(path, "Healthy")
	}
	r.want(matches(r.want("/bounties/1", 200), `href="([^"]*)">See the findings`)[0], 200, cause)
}

func TestEveryTotalWarnsWhileAPaymentsLogIsMissing(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.SubmitAndPay("seen")
		unlogged := w.Submit("its log is dropped")
		heal := w.Proxy.Add(proxy.OmitLogs(proxy.InTransaction(w.Pay(unlogged))), proxy.PruneReceipts(1<<40))
		w.Sync()
		w.WantHeldBack(unlogged, lineage.StatusVerifying, lineage.ReasonPaymentLogMissing)
		r := newReader(t, w.Indexer)
		r.want("/datasets/2", 200, "The contract says Paid, but the payment's log is missing")
		r.wantNot("/datasets/2", "No payment")
		r.wantNot("/datasets", "not paid", "none seen")

		wantWarnings(r, w, "the DatasetPaid log of dataset 2")
		acknowledgeAll(w)
		wantWarnings(r, w, "the DatasetPaid log of dataset 2")

		heal()
		w.Sync()
		for _, path := range pagesWithTotals(w) {
			r.wantNot(path, "Logs are missing")
		}
	})
}

func TestEveryTotalWarnsWhileHistoryIsMissing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.SubmitAndPay("before the start")
	w.Config.FromBlock = new(w.Head() + 1)
	w.SubmitAndPay("after it")
	w.Sync()
	acknowledgeAll(w)
	r := newReader(t, w.Indexer)
	wantWarnings(r, w, "--from-block is too late")

	r.ahead = 2 * time.Hour
	r.want("/", 200, "The indexer has gone quiet", "Logs are missing")
	r.want("/bounties", 200, "The indexer has gone quiet", "Logs are missing")
}

func TestTotalsWarnWhileTheCursorHasSkippedBlocks(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Sync()
	w.Update(func(tx *ledger.Tx) error {
		return tx.ReportAhead(&finality.Ahead{Final: *tx.Horizon.Final, Impossible: true})
	})
	acknowledgeAll(w)
	r := newReader(t, w.Indexer)
	for _, path := range []string{"/", "/bounties", "/report"} {
		r.want(matches(r.want(path, 200, "Logs may be missing"), `href="([^"]*)">See the findings`)[0], 200, "Acknowledged Cursor ahead")
	}
}

func TestTheHaltLeadsToItsFindingOnceThatIsAcknowledged(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	fork := w.Snapshot()
	w.SubmitAndPay("tides.csv")
	w.Sync()
	w.ReorgTo(fork)
	w.Mine(1)
	_ = w.TrySync() // It may report the halt.
	acknowledgeAll(w)

	b := newBrowser(t, w.Start("serve").URL())
	b.open("/bounties")
	b.sees("#warning", "Indexing is halted")
	b.eval(`document.querySelector("#warning a.button").click()`)
	b.sees("#findings", "Finality violation")
	b.sees("#findings", "arcv-indexer rewind")

	b.open("/findings")
	b.want(`/nothing needs attention/i.test(document.body.innerText)`, "false")
	b.eval(`document.getElementById("acknowledged").click()`)
	b.sees("#findings", "Finality violation")
}
