package scenarios

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func countReverts() proxy.Fault {
	selector := []byte(hex.EncodeToString(proxy.Getter("datasetCount()")))
	readsCount := func(c proxy.Call) bool { return bytes.Contains(c.Params[0], selector) }
	return proxy.Respond(proxy.Refusal(3, "execution reverted")).When(readsCount).On("eth_call")
}

// otherChain begins with an outage, after which an endpoint is asked for its chain again.
func otherChain() proxy.Fault {
	return proxy.All(proxy.ServerError().Once(), proxy.Respond(proxy.Result("0x1")).On("eth_chainId"))
}

func awaitProbe(t *testing.T, url string, want int) {
	t.Helper()
	world.Eventually(t, url+" gives "+http.StatusText(want), func() bool {
		response := world.Must(http.Get(url))(t) //nolint:bodyclose // It is, on the next line.
		defer response.Body.Close()
		return response.StatusCode == want
	})
}

func awaitSetAside(t *testing.T, ix *world.Indexer) (finding lineage.Finding) {
	t.Helper()
	world.Eventually(t, "an endpoint is set aside", func() bool {
		open := ix.Findings(false)
		i := slices.IndexFunc(open, func(f lineage.Finding) bool { return f.Kind == lineage.FindingEndpointSetAside })
		if i >= 0 {
			finding = open[i]
		}
		return i >= 0
	})
	return finding
}

func awaitNoFinding(t *testing.T, ix *world.Indexer) {
	t.Helper()
	world.Eventually(t, "no finding is open", func() bool { return len(ix.Findings(false)) == 0 })
}

func TestRunOutlastsWhatItsOnlyNodeSays(t *testing.T) {
	t.Parallel()
	for reason, fault := range map[string]proxy.Fault{
		"datasetCount() reverts": countReverts(),
		"chain ID 1":             otherChain(),
		"--finality":             proxy.LackTag("finalized"),
		"status 9":               proxy.SetWord(proxy.Getter("datasets(uint256)"), 4, 9),
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{NoMulticall: true})
			run := w.Start("run")
			url := run.URL()
			w.AwaitStatus(w.SubmitAndPay("before"), lineage.StatusFinal)

			heal := w.Proxy.Add(fault)
			id := w.SubmitAndPay("meanwhile")
			finding := awaitSetAside(t, w.Indexer)
			if !strings.Contains(finding.Detail, reason) || finding.Evidence["endpoint"] != w.Proxy.URL() {
				t.Errorf("finding: %+v", finding)
			}
			run.AwaitLog("set aside")
			awaitProbe(t, url+"/readyz", http.StatusServiceUnavailable)
			counted := regexp.MustCompile(`arcv_open_findings.*endpoint_set_aside.* 1\n`)
			if metrics := getPage(t, url+"/metrics"); !counted.MatchString(metrics) {
				t.Error(metrics)
			}

			heal()
			w.Chain.MineEmpty(1)
			w.AwaitStatus(id, lineage.StatusFinal)
			awaitNoFinding(t, w.Indexer)
			awaitProbe(t, url+"/readyz", http.StatusOK)
			run.Stop().Want(0)
		})
	}
}

func TestAWrongEndpointIsSetAsideForAnotherUntilItIsMended(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]proxy.Fault{"its state": countReverts(), "its chain": otherChain()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{NoMulticall: true})
			useEndpoints(w.Indexer, w.Proxy, newEndpoint(t, w.Chain))
			w.Follow()
			w.AwaitStatus(w.SubmitAndPay("before"), lineage.StatusFinal)

			heal := w.Proxy.Add(fault)
			w.AwaitStatus(w.SubmitAndPay("meanwhile"), lineage.StatusFinal)
			if finding := awaitSetAside(t, w.Indexer); finding.Evidence["endpoint"] != w.Proxy.URL() || w.Status().AllSetAside {
				t.Errorf("finding: %+v", finding)
			}
			world.Eventually(t, "the audit holds", func() bool {
				complete := w.Status().CompleteThrough
				return complete != nil && *complete == w.Chain.Head().Number
			})
			heal()
			awaitNoFinding(t, w.Indexer)
		})
	}
}

func TestRunServesItsLedgerUntilTheNodeIsUp(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		heal := w.Proxy.Add(proxy.ServerError())
		w.CLI("run").Want(1, "--rpc")
		heal()
		w.SubmitAndPay("before")
		w.Sync()

		heal = w.Proxy.Add(proxy.ServerError())
		run := w.Start("run")
		url := run.URL()
		if page := getPage(t, url+"/v1/datasets"); !strings.Contains(page, `"status":"final"`) {
			t.Error(page)
		}
		awaitProbe(t, url+"/healthz", http.StatusOK)
		awaitProbe(t, url+"/readyz", http.StatusServiceUnavailable)

		// It comes up on another chain first, and then has yet to sync.
		mend := w.Proxy.Add(proxy.Respond(proxy.Result("0x1")).On("eth_chainId"))
		sync := w.Proxy.Add(proxy.Respond(proxy.Result("0x")).On("eth_getCode"))
		heal()
		run.AwaitLog("cannot start.*chain ID 1,")
		mend()
		run.AwaitLog("cannot start.*no contract")
		sync()
		w.AwaitStatus(w.SubmitAndPay("after"), lineage.StatusFinal)
		awaitProbe(t, url+"/readyz", http.StatusOK)
		run.Stop().Want(0)
	})
}

func TestOneWrongChainIDAtTheStartChangesNothing(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	wrong := proxy.Respond(proxy.Result("0x1")).On("eth_chainId")
	w.Proxy.Add(wrong.Once())
	run := w.Start("run")
	w.AwaitStatus(w.SubmitAndPay("tides.csv"), lineage.StatusFinal)
	run.Stop().Want(0)

	w.Proxy.Add(wrong)
	w.CLI("run", "--chain-id", fmt.Sprint(w.Status().ChainID)).Want(2, "another chain")
}
