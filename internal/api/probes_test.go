package api_test

import (
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// awaitReadiness keeps the chain growing until /readyz says this.
func awaitReadiness(t *testing.T, c client, w *world.Arc, phrase string) {
	t.Helper()
	world.Eventually(t, "/readyz says "+phrase, func() bool {
		w.Chain.MineEmpty(1)
		return strings.Contains(c.get("/readyz").body, phrase)
	})
}

const ready = `"status":"ready"`

func TestReadinessFailsWithTheNodeAndRecovers(t *testing.T) {
	t.Parallel()
	for name, story := range map[string]struct {
		fault  func(*world.Arc) proxy.Fault
		socket bool
		says   string
	}{
		"hanging endpoint": {func(*world.Arc) proxy.Fault { return proxy.Hang() }, false, "no node has answered"},
		"quiet WebSocket":  {func(*world.Arc) proxy.Fault { return proxy.QuietSockets() }, true, "no node has answered"},
		"frozen head":      {func(w *world.Arc) proxy.Fault { return proxy.FreezeHead(w.Proxy.Head()) }, false, "no new block"},
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				if story.socket {
					w.Env["ARCV_RPC"] = w.Proxy.SocketURL()
				}
				c := client{t, w.Start("run", "--ready-within", "3s", "--rpc-timeout", "3s").URL()}
				awaitReadiness(t, c, w, ready)
				heal := w.Proxy.Add(story.fault(w))
				awaitReadiness(t, c, w, story.says)
				c.get("/readyz").want(http.StatusServiceUnavailable)
				c.get("/healthz").want(http.StatusOK)
				heal()
				awaitReadiness(t, c, w, ready)
			})
		})
	}
}

func TestAStandbyServesAndAHaltIsHealthyButNotReady(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		base := w.Chain.Head().Number
		id := w.SubmitAndPay("tides.csv")
		leader := client{t, w.Start("run").URL()}
		w.AwaitStatus(id, lineage.StatusFinal)
		second := w.Start("run")
		second.AwaitLog("standing by")
		standby := client{t, second.URL()}
		standby.get("/v1/datasets/1").want(http.StatusOK, `"status":"final"`)

		w.Chain.Reorg(base)
		awaitReadiness(t, leader, w, "halted")
		for _, c := range []client{leader, standby} {
			c.get("/healthz").want(http.StatusOK)
			c.get("/readyz").want(http.StatusServiceUnavailable, "halted")
			c.get("/v1/datasets/1").want(http.StatusOK, `"status":"disputed"`)
			scrape := c.get("/metrics").body
			if sample(scrape, "arcv_halted") != 1 || sample(scrape, `arcv_open_findings.*"finality_violation"`) < 1 {
				t.Errorf("the metrics miss the halt:\n%s", scrape)
			}
		}
	})
}

// sample sums the series that match, and is -1 if there is none.
func sample(scrape, pattern string) (sum float64) {
	matches := regexp.MustCompile(`(?m)^`+pattern+`.* (\S+)$`).FindAllStringSubmatch(scrape, -1)
	for _, match := range matches {
		value, _ := strconv.ParseFloat(match[1], 64)
		sum += value
	}
	if matches == nil {
		return -1
	}
	return sum
}

func TestMetricsTellOfTheLedgerAndOfErrorsButNoSecret(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Env["ARCV_RPC"] += "/rpcsecret1234"
		w.Env["ARCV_GATEWAY"] = strings.Replace(w.Gateway.URL(), "//", "//user:gatewaysecret@", 1)
		w.SubmitAndPay("tides.csv")
		c := client{t, w.Start("run").URL()}
		w.AwaitStatus(1, lineage.StatusFinal)
		unreachable := w.Submission("winds.csv")
		w.Gateway.Close()
		w.Proxy.Add(proxy.NotAvailable().On("eth_getLogs").Once())
		w.Mine(unreachable, genchain.Pay{Dataset: 2})
		w.AwaitStatus(2, lineage.StatusVerifying)

		var scrape string
		world.Eventually(t, "errors are counted and the audit has held", func() bool {
			scrape = c.get("/metrics").body
			return sample(scrape, "arcv_gateway_errors_total") > 0 && sample(scrape, "arcv_audit_age_seconds") >= 0
		})
		for pattern, want := range map[string]float64{
			"arcv_database_up": 1, "arcv_halted": 0, "arcv_lag_blocks": 0, "arcv_reorgs_total": 0, "arcv_open_findings": 0,
			`arcv_datasets.*"final"`: 1, `arcv_paid_coins.*"unresolved"`: 25, `arcv_block.*"indexed"`: float64(w.Chain.Head().Number),
			`arcv_rpc_errors_total.*"eth_getLogs"`: 1,
		} {
			if got := sample(scrape, pattern); got != want {
				t.Errorf("%s is %v, want %v", pattern, got, want)
			}
		}
		if page := c.get("/datasets/1").body; strings.Contains(scrape+page, "secret") {
			t.Errorf("a secret is served:\n%s%s", scrape, page)
		}
		lint := exec.Command(world.Must(tools.Promtool())(t), "check", "metrics")
		lint.Stdin = strings.NewReader(scrape)
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
	})
}

func TestALostDatabaseIsUnhealthy(t *testing.T) {
	t.Parallel()
	config := emptyLedger(t)
	c := serveWith(t, config)
	c.get("/metrics").want(http.StatusOK, "arcv_database_up 1")
	if err := config.Store.Close(); err != nil {
		t.Fatal(err)
	}
	c.get("/healthz").want(http.StatusServiceUnavailable)
	c.get("/metrics").want(http.StatusOK, "arcv_database_up 0")
}
