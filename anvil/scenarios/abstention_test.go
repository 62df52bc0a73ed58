package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func onFinalizedTag(fault proxy.Fault) proxy.Fault {
	return fault.When(func(c proxy.Call) bool { return len(c.Params) > 0 && string(c.Params[0]) == `"finalized"` })
}

func addToEach(endpoints []*proxy.Proxy, fault proxy.Fault) (heal func()) {
	var heals []func()
	for _, endpoint := range endpoints {
		heals = append(heals, endpoint.Add(fault))
	}
	return func() {
		for _, heal := range heals {
			heal()
		}
	}
}

func wantFinding(t *testing.T, ix *world.Indexer, phrase string) {
	t.Helper()
	findings := ix.Findings(false)
	for _, finding := range findings {
		if strings.Contains(finding.Detail, phrase) {
			return
		}
	}
	t.Fatalf("no finding says %q: %+v", phrase, findings)
}

func TestEndpointsThatNameNoFinalBlockStillOutvoteAFork(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]proxy.Answer{
		"not found":     proxy.Refusal(-39001, "finalized block not found"),
		"null":          proxy.Result(nil),
		"another error": proxy.Refusal(-32603, "internal error"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newForkedWorld(t, world.SQLite)
			heal := addToEach(w.useFork(2, 2), onFinalizedTag(proxy.Respond(answer)))
			w.fork.Mine(genchain.Pay{Dataset: w.open})
			w.Sync()
			w.WantStatus(w.open, lineage.StatusConfirming)

			w.Chain.MineEmpty(6)
			w.Sync()
			w.WantStatus(w.open, lineage.StatusPending)
			wantFinding(t, w.Indexer, w.onFork.URL()+" is on another fork")

			heal()
			w.Sync()
			w.WantStatus(w.settled, lineage.StatusFinal)
			wantDisagreement(t, w.Indexer, w.onFork.URL())
		})
	}
}

func TestRunOutvotesAForkAfterTheOthersLoseTheTag(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	honest := w.useFork(2, 0)
	w.Follow()
	w.AwaitStatus(w.settled, lineage.StatusFinal)
	addToEach(honest, proxy.LackTag("finalized"))
	w.Chain.MineEmpty(6)
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	world.Eventually(t, "the fork and the lacking tag are reported", func() bool { return len(w.Findings(false)) == 2 })
	wantFinding(t, w.Indexer, w.onFork.URL()+" is on another fork")
	wantFinding(t, w.Indexer, "the block tag is not served by "+honest[0].URL())
	w.WantStatus(w.open, lineage.StatusPending)
}

func TestEndpointsWithoutTheTagThatAgreeHoldNothingBack(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	addToEach(w.useFork(2, 2), proxy.LackTag("finalized"))
	w.Sync()
	wantAttested(t, w.WantStatus(w.settled, lineage.StatusFinal), finality.ByNode)
	w.WantFindings()
}

func TestEndpointsThatAreSlowAtTheStartKeepTheirVotes(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	honest := w.useFork(2, 2)
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	w.Chain.MineEmpty(6)
	w.Config.RPC.Timeout = time.Hour
	// They answer only once the start has gone on without them.
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	defer start()
	w.onFork.Add(proxy.Rewrite("eth_getCode", func(c proxy.Call, next proxy.Next) proxy.Answer {
		start()
		return next(c)
	}))
	addToEach(honest, proxy.Rewrite("eth_chainId", func(c proxy.Call, next proxy.Next) proxy.Answer {
		<-started
		return next(c)
	}))
	w.Sync()
	w.WantStatus(w.open, lineage.StatusPending)
	wantDisagreement(t, w.Indexer, w.onFork.URL(), "another fork")
}

func TestAMajorityOfAllDoesNotWaitForOneThatIsSlowAtTheStart(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.SubmitAndPay("tides.csv")
	useEndpoints(w.Indexer, newEndpoint(t, w.Chain, proxy.Hang()), w.Proxy, newEndpoint(t, w.Chain))
	// Nothing times out in this story, so whatever waited for the endpoint would wait for ever.
	w.Config.RPC.Timeout = time.Hour
	w.Sync()
	wantAttested(t, w.WantStatus(id, lineage.StatusFinal), finality.ByEndpoints)
}

func TestAShortOutageMakesNothingFinalThatMostEndpointsLacked(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	skip := skipTime(w.Indexer)
	honest := w.useFork(2, 0)
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	w.Sync()
	skip(time.Hour)
	heal := addToEach(honest, proxy.ServerError())
	w.Sync()
	w.WantStatus(w.open, lineage.StatusConfirming)

	heal()
	w.Chain.MineEmpty(2)
	w.Sync()
	w.WantStatus(w.open, lineage.StatusPending)
}

func TestRunReportsAnEndpointThatRefusesTheSecondReading(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	skip := skipTime(w.Indexer)
	id := w.SubmitAndPay("tides.csv")
	second := newEndpoint(t, w.Chain)
	heal := second.Add(proxy.Respond(proxy.Refusal(-32603, "internal error")).On("eth_getLogs"))
	useEndpoints(w.Indexer, w.Proxy, second)
	w.Follow()
	w.AwaitStatus(id, lineage.StatusFinal)
	world.Eventually(t, "the second endpoint is asked", func() bool { return second.Calls()["eth_getLogs"] > 0 })
	w.WantFindings()
	world.Eventually(t, "the refusal is reported", func() bool {
		skip(time.Minute)
		return len(w.Findings(false)) > 0
	})
	wantDisagreement(t, w.Indexer, second.URL(), "internal error", "eth_getLogs")
	heal()
	world.Eventually(t, "the finding is resolved", func() bool { return len(w.Findings(false)) == 0 })
}

func TestOnlyAnEndpointThatCouldServeTheSecondReadingIsReported(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault    proxy.Fault
		findings []lineage.FindingKind
	}{
		"down":        {proxy.ServerError(), nil},
		"pruned":      {proxy.PruneHistory(3), nil},
		"5xx on logs": {proxy.ServerError().On("eth_getLogs"), []lineage.FindingKind{lineage.FindingEndpointsDisagree}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{})
			w.SubmitAndPay("tides.csv")
			useEndpoints(w.Indexer, w.Proxy, newEndpoint(t, w.Chain, c.fault))
			w.Sync()
			w.WantFindings(c.findings...)

			useEndpoints(w.Indexer, w.Proxy)
			w.Sync()
			w.WantFindings()
		})
	}
}

func TestProofCheckSaysWhyNoBlockIsFinal(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.SubmitAndPay("tides.csv")
	w.Sync()
	file := filepath.Join(t.TempDir(), "proof.json")
	w.Do(os.WriteFile(file, []byte(w.CLI("proof", "export", fmt.Sprint(id)).Want(0).Stdout), 0o600))
	url := w.Proxy.URL()
	w.CLI("proof", "check", file, "--rpc", url, "--finality", "confirmations:5000").Want(3, "has not finalized", "confirmations:5000")

	down := newEndpoint(t, w.Chain, proxy.ServerError()).URL()
	w.CLI("proof", "check", file, "--rpc", url, "--rpc", down, "--quorum", "2").Want(1, down+" is down")
}
