package scenarios

import (
	"context"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	generated "github.com/arcv-indexer/arcv-indexer/bench/world"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
)

// `sync` spends all of the rate on verification. The clock is synctest's, so this counts calls and times nothing.
func TestABacklogGetsFourFifthsOfArcsPublicRate(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		bySync, _ := verifyBacklog(t, (*app.Engine).Sync)
		byRun, lag := verifyBacklog(t, (*app.Engine).Follow)
		t.Logf("sync verified %d blocks, and run %d while it was at most %s behind the head", bySync, byRun, lag)
		if bySync == 0 || 5*byRun < 4*bySync || lag > time.Minute {
			t.Error("want run to verify four fifths as many, and to stay within a minute of the head")
		}
	})
}

// verifyBacklog counts the blocks whose receipts are read in a quarter of an hour, while the chain grows.
func verifyBacklog(t *testing.T, work func(*app.Engine, context.Context) error) (blocks int, lag time.Duration) {
	t.Helper()
	const rate, warmUp, window = 2, time.Minute, 15 * time.Minute
	w := generated.New(generated.Options{Datasets: 4500})
	node := proxy.New(w.Chain, proxy.ArcPublic(rate))
	defer node.Close()
	hosts := gateway.Transport{"node.test": node, "gateway.test": w}
	config := app.Defaults()
	config.Registry, config.Store.Location = w.Chain.Registry(), filepath.Join(t.TempDir(), "arcv.db")
	config.RPC.URLs, config.RPC.Transport, config.RPC.Rate = []string{"http://node.test"}, hosts, rate
	config.Gateways.Gateways, config.Gateways.Transport = []string{"http://gateway.test"}, hosts
	engine := world.Must(app.Open(t.Context(), config))(t)
	defer engine.Close()

	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	working.Go(func() {
		if err := work(engine, ctx); ctx.Err() == nil {
			t.Errorf("the engine has ended before its backlog: %v", err)
		}
	})
	mineFor := func(duration time.Duration) {
		for range duration / genchain.BlockTime {
			time.Sleep(genchain.BlockTime)
			w.Chain.Mine()
		}
	}

	mineFor(warmUp)
	before := node.Calls()["eth_getBlockReceipts"]
	for range window / time.Second {
		mineFor(time.Second)
		behind := w.Chain.Head().Number - world.Must(engine.Ledger.Deployment(ctx))(t).Cursor.Number
		lag = max(lag, time.Duration(behind)*genchain.BlockTime)
	}
	return node.Calls()["eth_getBlockReceipts"] - before, lag
}
