package metrics

import (
	"context"
	"log/slog"
	"math/big"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// readTimeout is below Prometheus's default of 10 seconds, so that a hung database is reported as one.
const readTimeout = 8 * time.Second

// Handler serves the deployments that the selector fits, the requests, and the process's own figures.
func Handler(s *ledger.Store, selector ledger.Selector, requests *Requests, logger *slog.Logger) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		&ledgers{s, selector, logger}, requests.rpcCalls, requests.rpcErrors, requests.gatewayRequests, requests.gatewayErrors,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"chain_id", "registry"}, labels...), nil)
}

var (
	databaseUp = prometheus.NewDesc("arcv_database_up",
		"1 if the ledger could be read for this scrape, and this process's writes succeed.", nil, nil)

	halted       = describe("arcv_halted", "1 while indexing is halted on a finality violation.")
	block        = describe("arcv_block", "The heights of the head, indexed, final, complete-through and balance blocks.", "stage")
	lag          = describe("arcv_lag_blocks", "Blocks between the last head seen and the last one indexed.")
	pollAge      = describe("arcv_poll_age_seconds", "Time since a node last answered a step of indexing.")
	progressAge  = describe("arcv_progress_age_seconds", "Time since the indexed block last moved.")
	auditAge     = describe("arcv_audit_age_seconds", "Time since the completeness audit last held.")
	unverified   = describe("arcv_oldest_unverified_payment_age_seconds", "Age of the oldest payment that is still verifying, or 0.")
	openFindings = describe("arcv_open_findings", "Findings that are neither resolved nor acknowledged.", "kind")
	reorgs       = describe("arcv_reorgs_total", "Reorgs that were followed.")
	datasets     = describe("arcv_datasets", "Datasets by status.", "status")
	paid         = describe("arcv_paid_coins", "Money paid, in whole coins, as a float. The ledger has the exact sums.", "state")
	backlog      = describe("arcv_webhook_backlog", "Messages that wait for the webhook that is furthest behind, or 0.")

	currency    = describe("arcv_currency_info", "Always 1. The symbol is that of the coin or token that money is counted in.", "symbol")
	balance     = describe("arcv_balance_coins", "The registry's balance at the last audited block, in whole coins, as a float.")
	inEscrow    = describe("arcv_escrow_coins", "What the bounties with a known escrow have in it, in whole coins, as a float.")
	unexplained = describe("arcv_unexplained_coins", "All unexplained outflows, acknowledged or not, in whole coins, as a float.")
	unplaced    = describe("arcv_unplaced_coins", "All unplaced inflows less all unplaced outflows, in whole coins, as a float.")
)

type ledgers struct {
	store    *ledger.Store
	selector ledger.Selector
	logger   *slog.Logger
}

// Describe names nothing, which spares a read of the database as the collector is registered.
func (*ledgers) Describe(chan<- *prometheus.Desc) {}

func (l *ledgers) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	all, err := l.store.Deployments(ctx)
	for i := 0; i < len(all) && err == nil; i++ {
		if l.selector.Matches(&all[i]) {
			err = l.store.Ledger(&all[i]).View(ctx, func(s *ledger.Snapshot) error { return collect(out, s, l.store.Now()) })
		}
	}
	if err != nil {
		l.logger.Warn("reading the ledger for metrics failed", "error", err)
	}
	out <- prometheus.MustNewConstMetric(databaseUp, prometheus.GaugeValue, oneIf(err == nil && l.store.WriteFailure() == nil))
}

func collect(out chan<- prometheus.Metric, s *ledger.Snapshot, now time.Time) error {
	status, err := s.Status()
	if err != nil {
		return err
	}
	findings, err := s.OpenFindings()
	if err != nil {
		return err
	}
	oldest, err := s.OldestUnverified()
	if err != nil {
		return err
	}
	webhooks, err := s.Webhooks()
	if err != nil {
		return err
	}
	books, err := s.MoneySummary()
	if err != nil {
		return err
	}
	deployment := []string{strconv.FormatUint(s.ChainID, 10), s.RegistryHex()}
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append(deployment[:2:2], labels...)...)
	}
	coins := func(amount *big.Int) float64 {
		// Any sum of 256-bit amounts is within a float's range.
		value, _ := strconv.ParseFloat(status.Currency.Decimal(amount), 64)
		return value
	}
	gauge(currency, 1, status.Currency.Symbol)
	if oldest == nil {
		oldest = &now
	}
	// What has never happened has no age and no height, and so no series.
	ages := map[*prometheus.Desc]*time.Time{
		pollAge: status.PolledAt, progressAge: status.ProgressedAt, auditAge: status.AuditedAt, unverified: oldest,
	}
	for desc, since := range ages {
		if since != nil {
			// A time far ahead, from a clock that was fast, must not silence the alerts.
			gauge(desc, now.Sub(*since).Abs().Seconds())
		}
	}
	heights := map[string]*uint64{
		"head": status.HeadBlock, "indexed": status.IndexedBlock, "final": status.FinalBlock, "complete": status.CompleteThrough,
	}
	for stage, height := range heights {
		if height != nil {
			gauge(block, float64(*height), stage)
		}
	}
	gauge(lag, float64(status.Progress().Lag()))
	var waiting int64
	for _, webhook := range webhooks {
		waiting = max(waiting, webhook.Undelivered)
	}
	gauge(backlog, float64(waiting))
	gauge(halted, oneIf(status.Halted))
	for _, kind := range lineage.FindingKinds {
		gauge(openFindings, float64(findings[kind]), string(kind))
	}
	for _, name := range lineage.Statuses {
		gauge(datasets, float64(*status.Counts.Of(name)), string(name))
	}
	gauge(paid, coins(status.FinalAmount.Big()), "final")
	gauge(paid, coins(status.UnresolvedAmount.Big()), "unresolved")
	gauge(paid, coins(status.DisputedAmount.Big()), "disputed")
	if books.Audited != nil {
		gauge(block, float64(books.Audited.Number), "balance")
		gauge(balance, coins(new(books.Totals.Balance()).Big()))
		gauge(inEscrow, coins(books.Totals.Escrow.Big()))
		gauge(unexplained, coins(books.Totals.Unexplained.Big()))
		gauge(unplaced, coins(books.Totals.Unplaced.Big()))
	}
	out <- prometheus.MustNewConstMetric(reorgs, prometheus.CounterValue, float64(status.Reorgs), deployment...)
	return nil
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
