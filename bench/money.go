package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/bench/world"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// moneyCalls counts RPC calls by what they have to do with the books.
type moneyCalls struct {
	all int
	// registryLogs and transferLogs are calls of eth_getLogs, for the registry's logs and for the chain's system logs.
	registryLogs, transferLogs int
	// balances counts the reads of the balance, and loneBalances those whose call reads nothing from the registry.
	balances, loneBalances int
}

// A moneyRun is the calls of each phase. The backfill includes its first audit, which reads the transfers.
type moneyRun struct {
	backfill, step, audit moneyCalls
}

// money counts what the books cost in calls. The engine runs in this process, a step at a time, so that each call has one cause.
func (b *bench) money(ctx context.Context) {
	var runs []moneyRun
	attempt(ctx, b, "money", &runs, func(ctx context.Context) (moneyRun, error) { return countMoneyCalls(ctx, b.scratch, b.datasets) })
	for _, run := range runs {
		b.table.section("RPC calls for the books on Arc, %d datasets", b.datasets)
		run.judge(&b.table)
	}
}

func (r moneyRun) judge(t *table) {
	t.note("Backfill: ranges", count, float64(r.backfill.registryLogs))
	t.atMost("Backfill: `eth_getLogs` for transfers (2 for each range)", count,
		float64(r.backfill.transferLogs), float64(2*r.backfill.registryLogs))
	t.note("A step at the head: all calls", count, float64(r.step.all))
	t.atMost("A step at the head: calls for transfers or the balance", count, float64(r.step.transferLogs+r.step.balances), 0)
	t.note("An audit: all calls", count, float64(r.audit.all))
	t.atMost("An audit: `eth_getLogs` for transfers", count, float64(r.audit.transferLogs), 2)
	t.atMost("An audit: calls for the balance alone", count, float64(r.audit.loneBalances), 0)
}

func countMoneyCalls(ctx context.Context, scratch string, datasets int) (run moneyRun, err error) {
	chain := genchain.New(genchain.Config{MaxRange: world.DefaultMaxRange, MaxBatch: world.DefaultMaxBatch})
	workload := genchain.NewWorkload(chain, genchain.Shape{})
	workload.Grow(datasets)
	counter := &callCounter{}
	node := proxy.New(chain, proxy.Rewrite("", counter.count))
	defer node.Close()

	config := app.Defaults()
	config.Registry, config.Store.Location = chain.Registry(), filepath.Join(scratch, "money.db")
	hosts := gateway.Transport{"node.test": node, "gateway.test": gateway.New()}
	config.RPC.URLs, config.RPC.Transport = []string{"http://node.test"}, hosts
	config.Gateways.Gateways, config.Gateways.Transport = []string{"http://gateway.test"}, hosts
	engine, err := app.Open(ctx, config)
	if err != nil {
		return run, err
	}
	defer engine.Close()

	counter.take()
	if _, err := engine.Indexer.CatchUp(ctx); err != nil {
		return run, err
	}
	if err := auditBooks(ctx, engine, chain.Head()); err != nil {
		return run, err
	}
	run.backfill = counter.take()

	workload.MineBusy()
	if _, err := engine.Indexer.Step(ctx); err != nil {
		return run, err
	}
	run.step = counter.take()
	err = auditBooks(ctx, engine, chain.Head())
	run.audit = counter.take()
	return run, err
}

// auditBooks makes one audit, and fails unless the books then equal the chain's.
func auditBooks(ctx context.Context, engine *app.Engine, head *genchain.Block) error {
	result, err := engine.Indexer.Audit(ctx)
	if err != nil {
		return err
	}
	if result != lineage.AuditHeld {
		return errors.New("the audit did not hold")
	}
	statement, err := ledger.Get(ctx, engine.Ledger, func(s *ledger.Snapshot) (escrow.Statement, error) {
		return s.Statement(ledger.StatementQuery{})
	})
	if err != nil {
		return err
	}
	return checkStatement(statement, head)
}

// checkStatement fails unless a statement of all time is clean, and closes with the registry's balance at head.
func checkStatement(statement escrow.Statement, head *genchain.Block) error {
	if statement.NeedsAttention() || statement.Closing.Big().Cmp(head.Balance()) != 0 {
		return fmt.Errorf("the statement closes with %s, reconciled: %t, with %s unexplained; the registry holds %s",
			statement.Closing, statement.Reconciled, statement.Unexplained, head.Balance())
	}
	return nil
}

var (
	// The selectors lack 0x, to be found within a call to Multicall3.
	getEthBalance = fmt.Sprintf("%x", proxy.Getter("getEthBalance(address)"))
	datasetCount  = fmt.Sprintf("%x", proxy.Getter("datasetCount()"))
)

const systemEmitter = "0xfffffffffffffffffffffffffffffffffffffffe"

type callCounter struct {
	mu    sync.Mutex
	calls moneyCalls
}

func (c *callCounter) count(call proxy.Call, next proxy.Next) proxy.Answer {
	params := strings.ToLower(fmt.Sprintf("%s", call.Params))
	c.mu.Lock()
	c.calls.all++
	switch {
	case call.Method == "eth_getLogs" && strings.Contains(params, systemEmitter):
		c.calls.transferLogs++
	case call.Method == "eth_getLogs":
		c.calls.registryLogs++
	case call.Method == "eth_getBalance", strings.Contains(params, getEthBalance):
		c.calls.balances++
		if !strings.Contains(params, datasetCount) {
			c.calls.loneBalances++
		}
	}
	c.mu.Unlock()
	return next(call)
}

// take returns the calls since it was last called.
func (c *callCounter) take() moneyCalls {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.calls
	c.calls = moneyCalls{}
	return calls
}
