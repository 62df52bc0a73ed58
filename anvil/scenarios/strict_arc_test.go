package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// strictRate stands in for Arc's two calls a second.
const strictRate = 200

// strictEndpoints are the readings of the report that Arc's public endpoint refuses all past state.
var strictEndpoints = map[string]struct {
	chain genchain.Config
	state proxy.Fault
}{
	"only the tag":          {genchain.Config{}, proxy.OnlyLatestState()},
	"only the present head": {genchain.Config{}, proxy.PruneStateAs429(0)},
	"no Multicall3":         {genchain.Config{NoMulticall: true}, proxy.OnlyLatestState()},
}

// mineWithEachCall moves the chain as Arc's does for its public endpoint's users, at two blocks and two calls a second.
// Every so many blocks, one submits a dataset or pays the last.
func mineWithEachCall(w *world.Arc, busyEvery int) proxy.Fault {
	var mining sync.Mutex
	var blocks int
	var open uint64
	return proxy.Rewrite("", func(c proxy.Call, next proxy.Next) proxy.Answer {
		mining.Lock()
		switch blocks++; {
		case busyEvery == 0 || blocks%busyEvery != 0:
			w.Chain.Mine()
		case open == 0:
			open = w.Chain.Mine(w.Submission(fmt.Sprint("live ", blocks))).DatasetCount()
		default:
			w.Chain.Mine(genchain.Pay{Dataset: open})
			open = 0
		}
		mining.Unlock()
		return next(c)
	})
}

// strictBackfill has payments in two ranges of logs, the last of which no eth_getLogs ever returns.
func strictBackfill(t *testing.T, database world.Database, name string, payments, busyEvery int) *world.Arc {
	w := world.NewArc(t, database, strictEndpoints[name].chain)
	for i := range payments {
		if i == payments/2 {
			w.Chain.MineEmpty(10_000)
		}
		w.SubmitAndPay(fmt.Sprint("dataset ", i))
	}
	w.Proxy.Add(
		mineWithEachCall(w, busyEvery), proxy.ArcPublicWith(strictRate, strictEndpoints[name].state),
		proxy.OmitLogs(logOf(t, lineage.DatasetPaid, uint64(payments))),
	)
	return w
}

func wantNoAccusation(t *testing.T, w *world.Arc) {
	t.Helper()
	for _, finding := range w.Findings(true) {
		if finding.Kind != lineage.FindingLogsMissing {
			t.Errorf("finding: %+v", finding)
		}
	}
}

func TestSyncSettlesAndAuditsOnArcsEndpointAtItsStrictest(t *testing.T) {
	t.Parallel()
	const payments = 12
	for name := range strictEndpoints {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := strictBackfill(t, world.SQLite, name, payments, 0)
			began := w.Chain.Head().Number
			w.CLI("sync", "--rpc-rate", fmt.Sprint(strictRate)).Want(0, fmt.Sprint(payments, " final"))
			if complete := w.Status().CompleteThrough; complete == nil || *complete < began {
				t.Fatalf("status: %+v", w.Status())
			}
			w.WantFindings()
			wantNoAccusation(t, w)
		})
	}
}

func TestRunSettlesAndAuditsOnArcsEndpointAtItsStrictest(t *testing.T) {
	t.Parallel()
	const payments = 12
	for name, database := range map[string]world.Database{
		"only the tag": world.Postgres, "only the present head": world.SQLite, "no Multicall3": world.SQLite,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := strictBackfill(t, database, name, payments, 20)
			run := w.Start("run", "--rpc-rate", fmt.Sprint(strictRate))
			for id := range uint64(payments + 2) {
				w.AwaitStatus(id+1, lineage.StatusFinal)
			}
			settled := w.Chain.Head().Number
			world.Eventually(t, "the audit has held since", func() bool {
				complete := w.Status().CompleteThrough
				return complete != nil && *complete >= settled
			})
			run.Stop().Want(0)
			wantNoAccusation(t, w)
			w.WantConsistent()
		})
	}
}

func TestADroppedPaymentIsFoundByItsTransferLongAfterItsSubmission(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		first, second := w.Submit("first"), w.Submit("second")
		w.Chain.MineEmpty(5000)
		w.Mine(genchain.Pay{Dataset: first}, genchain.Pay{Dataset: second})
		w.Chain.MineEmpty(100)
		w.Proxy.Add(
			proxy.OnlyLatestState(),
			proxy.OmitLogs(logOf(t, lineage.DatasetPaid, first)),
			proxy.OmitLogs(logOf(t, lineage.DatasetPaid, second)),
		)
		w.Sync()
		w.WantStatus(first, lineage.StatusFinal)
		w.WantStatus(second, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
		if headers := w.Proxy.Calls()["eth_getBlockByNumber"]; headers > 100 {
			t.Fatalf("the search read %d headers", headers)
		}
	})
}

func TestABackendThatLagsDisputesNothing(t *testing.T) {
	t.Parallel()
	for _, config := range []genchain.Config{{}, {NoMulticall: true}} {
		t.Run(fmt.Sprint("no Multicall3: ", config.NoMulticall), func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, config)
			id := w.SubmitAndPay("tides.csv")
			w.Proxy.Add(proxy.OnlyLatestState())
			heal := w.Proxy.Add(proxy.LagHead(1).On("eth_call"))
			// Without Multicall3 the audit takes this state for the head's. With it, the audit cannot be made.
			if err := w.TrySync(); (err == nil) != config.NoMulticall {
				t.Fatal(err)
			}
			w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonStatePending)
			heal()
			w.Sync()
			w.WantStatus(id, lineage.StatusFinal)
			wantComplete(t, w.Indexer)
			wantNoAccusation(t, w)
		})
	}
}

func TestQuestionsAreAnsweredOnArcsEndpointAtItsStrictest(t *testing.T) {
	t.Parallel()
	for name, endpoint := range strictEndpoints {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, endpoint.chain)
			w.SubmitAndPay("paid")
			w.Submit("open")
			twin := w.Submission("twin")
			twin.AllowDuplicate = true
			w.Mine(twin, twin)
			w.Sync()
			w.Proxy.Add(mineWithEachCall(w, 2), proxy.ArcPublicWith(strictRate, endpoint.state))

			w.CLI("payable", "2").Want(0, "Yes")
			w.CLI("payable", "3").Want(3, "dataset 4 has the same")
			file := filepath.Join(t.TempDir(), "open")
			w.Do(os.WriteFile(file, []byte("open"), 0o600))
			w.CLI("verify", file, "--dataset", "2").Want(0, "Matches")
			arweaveID, digest := w.Upload("new")
			w.CLI("preflight", "--bounty", "1", "--contributor", w.Contributor.Hex(),
				"--arweave-id", arweaveID, "--sha256", digest.Hex()).Want(0)
			w.CLI("doctor").Want(0, "only at the tag latest")
		})
	}
}
