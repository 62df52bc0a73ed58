package scenarios

import (
	"fmt"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// BenchmarkSyncOnArcsPublicEndpoint backfills 50 paying blocks among 50,000, at two calls a second.
func BenchmarkSyncOnArcsPublicEndpoint(b *testing.B) {
	const payments = 50
	for b.Loop() {
		w := world.NewArc(b, world.SQLite, genchain.Config{})
		for i := range payments {
			w.SubmitAndPay(fmt.Sprint("dataset ", i))
			w.Chain.MineEmpty(998)
		}
		w.Proxy.Add(proxy.ArcPublic(2))
		w.Config.RPC.Rate, w.Config.RPC.Patience = 2, 0
		w.Sync()
		if status := w.Status(); status.Counts.Final != payments || status.CompleteThrough == nil {
			b.Fatalf("status: %+v", status)
		}
		var calls int
		for _, count := range w.Proxy.Calls() {
			calls += count
		}
		b.ReportMetric(float64(calls), "calls")
		b.Log(w.Proxy.Calls())
	}
}
