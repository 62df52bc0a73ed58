package scenarios

import (
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// orphan mines a block that is then replaced, and returns the fault that goes on serving it.
func orphan(w *world.Arc, transactions ...genchain.Tx) proxy.Fault {
	lost := w.Mine(transactions...)
	defer w.Chain.Reorg(lost.Number - 1)
	return w.Proxy.StaleBlock(lost.Number)
}

// wantFinalIn is about the first dataset.
func wantFinalIn(t *testing.T, w *world.Indexer, block common.Hash) {
	t.Helper()
	if got := w.WantStatus(1, lineage.StatusFinal).Payment; got.BlockHash != block {
		t.Errorf("it is final in block %s, want %s", got.BlockHash, block)
	}
	w.WantFindings()
}

func TestAPaymentFromAStaleForkIsNeverFinal(t *testing.T) {
	t.Parallel()
	noCreations := proxy.Respond(proxy.Refusal(-32602, "missing field `to`")).On("eth_call").When(proxy.Call.CreatesContract)
	for name, story := range map[string]struct {
		node genchain.Config
		// age is how many blocks follow the payment. With movedOn, the true payment is later than the orphaned one.
		age     int
		movedOn bool
		limit   proxy.Fault
		// waits is set if the true block cannot be had while the fault lasts.
		waits bool
	}{
		"Multicall3":                  {node: genchain.Config{NoHistory: true}, age: 200},
		"EIP-2935":                    {age: 300, movedOn: true},
		"EIP-2935 with no Multicall3": {node: genchain.Config{NoMulticall: true}, age: 300},
		"state at latest only":        {age: 3, limit: proxy.OnlyLatestState()},
		"no blocks by hash":           {age: 3, limit: proxy.LackMethods("eth_getBlockByHash"), waits: true},
		"a block that state forgot":   {node: genchain.Config{NoHistory: true}, age: 300, movedOn: true, waits: true},
		"no hashes from state":        {node: genchain.Config{NoMulticall: true}, age: 3, movedOn: true, limit: noCreations, waits: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, story.node)
			payment := genchain.Pay{Dataset: w.Submit("tides.csv")}
			stale := orphan(w, payment)
			if story.movedOn {
				w.Chain.MineEmpty(2)
			}
			paid := w.Mine(payment)
			w.Chain.MineEmpty(story.age)
			if story.limit != nil {
				w.Proxy.Add(story.limit)
			}

			heal := w.Proxy.Add(stale)
			w.Sync()
			if story.waits {
				w.WantStatus(1, lineage.StatusVerifying)
				heal()
				w.Sync()
			}
			wantFinalIn(t, w.Indexer, paid.Hash)
		})
	}
}

func TestAnOldPaymentThatOnlyAStaleForkHasIsNotDisputed(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{NoHistory: true})
	heal := w.Proxy.Add(orphan(w, genchain.Pay{Dataset: w.Submit("tides.csv")}))
	w.Chain.MineEmpty(300)
	w.Sync()
	w.WantStatus(1, lineage.StatusVerifying)
	heal()
	w.Sync()
	w.WantStatus(1, lineage.StatusPending)
}

func TestAStaleBlockIsSeenOnAChainWithNeitherContract(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.Submit("tides.csv")
	fork := w.Snapshot()
	w.Pay(id)
	stale := w.Proxy.StaleBlock(w.Head())
	w.Do(w.Node.Revert(fork))
	w.Pay(id)
	paid := world.Must(w.Node.Head())(t)
	w.Mine(5)
	w.Proxy.Add(stale)
	w.Sync()
	wantFinalIn(t, w.Indexer, paid.Hash)
}

func TestASubmissionFromAStaleForkIsNotKept(t *testing.T) {
	t.Parallel()
	for name, isOld := range map[string]bool{"a recent block": false, "an old block, whose logs are true": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{NoHistory: true})
			submission := w.Submission("tides.csv")
			stale := orphan(w, submission)
			submitted := w.Mine(submission)
			if isOld {
				w.Chain.MineEmpty(300)
				stale = stale.On("eth_getBlockByNumber", "eth_getBlockReceipts")
			}
			w.Chain.MineEmpty(1)
			w.Mine(genchain.Pay{Dataset: 1})

			heal := w.Proxy.Add(stale)
			w.Sync()
			if got := w.WantStatus(1, lineage.StatusFinal).Submission; got.BlockHash != submitted.Hash {
				t.Errorf("it was submitted in block %s, want %s", got.BlockHash, submitted.Hash)
			}
			heal()
			if w.Sync(); !hasWholeProof(t, w.Indexer, 1) {
				t.Error("it has no whole proof")
			}
		})
	}
}

func TestAStaleBlockThatWasTakenWhileStateFailedIsReplaced(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		payment := genchain.Pay{Dataset: w.Submit("tides.csv")}
		stale := orphan(w, payment)
		paid := w.Mine(payment)
		w.Chain.MineEmpty(3)
		w.Proxy.Add(stale)
		serveState := w.Proxy.Add(proxy.Respond(proxy.Refusal(-32601, "Method not found")).On("eth_call"))
		if err := w.TrySync(); err == nil {
			t.Fatal("the audit passed without state")
		}
		if checks := w.WantStatus(1, lineage.StatusVerifying).Checks; checks.Inclusion.Result != lineage.Pass {
			t.Fatalf("the stale block was not taken: %+v", checks)
		}

		serveState()
		w.Sync()
		wantFinalIn(t, w.Indexer, paid.Hash)
	})
}
