package scenarios

import (
	"fmt"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// hasWholeProof asks the ledger alone.
func hasWholeProof(t *testing.T, w *world.Indexer, id uint64) bool {
	t.Helper()
	offline := w.Config
	offline.RPC.URLs = nil
	file, err := offline.ExportProof(t.Context(), w.Ledger(), lineage.NewUint256(id))
	return err == nil && file.Submission != nil
}

func TestOneSyncCorrectsASubmissionThatTheLogsMisplace(t *testing.T) {
	t.Parallel()
	lies := map[string]func(*types.Log){
		"its time":        func(log *types.Log) { log.BlockTimestamp = 1 },
		"its transaction": func(log *types.Log) { log.TxHash[0]++ },
		"its block":       func(log *types.Log) { log.BlockNumber, log.BlockTimestamp = 2, 1 },
	}
	for name, lie := range lies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{DeployBlock: 5})
			w.Config.FromBlock = new(uint64(0))
			w.Chain.MineEmpty(3)
			submitted := w.Mine(w.Submission("tides.csv"))
			w.Chain.MineEmpty(3)
			w.Mine(genchain.Pay{Dataset: 1})
			w.Proxy.Add(proxy.AlterLogs(proxy.InBlock(submitted.Number), lie))
			if name == "its block" {
				w.Proxy.Add(proxy.OnlyLatestState())
			}

			w.Sync()
			got := *w.WantStatus(1, lineage.StatusFinal).Submission
			want := lineage.LogRef{
				BlockNumber: submitted.Number, BlockHash: submitted.Hash, TxHash: submitted.Receipts()[0].TxHash,
				Time: submitted.Time().Truncate(1e9).UTC(),
			}
			if got != want || !hasWholeProof(t, w.Indexer, 1) {
				t.Errorf("the submission is %+v, want %+v with its proof", got, want)
			}
			w.WantFindings()
		})
	}
}

func TestEachBlockOfASubmissionIsReadOnce(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		wantRead := func(blocks int) {
			t.Helper()
			w.Proxy.ResetCalls()
			w.Sync()
			if got := w.Proxy.Calls()["eth_getBlockReceipts"]; got != blocks {
				t.Errorf("the receipts of %d blocks were read, want %d", got, blocks)
			}
		}
		w.Mine(w.Submission("1"), w.Submission("2"))
		w.Mine(genchain.Pay{Dataset: 1}, w.Submission("3"))
		w.Mine(w.Submission("never paid"))
		wantRead(2)
		w.Mine(genchain.Pay{Dataset: 2}, genchain.Pay{Dataset: 3})
		wantRead(1)
		wantRead(0)
		for id := uint64(1); id <= 3; id++ {
			if !hasWholeProof(t, w.Indexer, id) {
				t.Errorf("dataset %d has no whole proof", id)
			}
		}
	})
}

func TestANodeThatPrunedTheSubmissionsIsAskedForFewOfThem(t *testing.T) {
	t.Parallel()
	const datasets = 60
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	var payments []genchain.Tx
	for i := range datasets {
		payments = append(payments, genchain.Pay{Dataset: w.Submit(fmt.Sprint(i))})
	}
	heal := w.Proxy.Add(proxy.PruneReceipts(w.Chain.MineEmpty(200).Number))
	w.Mine(payments...)
	w.Sync()
	w.WantStatus(1, lineage.StatusFinal)
	if asked := w.Proxy.Calls()["eth_getBlockReceipts"]; asked >= datasets {
		t.Errorf("receipts were asked for %d times", asked)
	}

	heal()
	w.Follow()
	id := w.SubmitAndPay("a later one")
	world.Eventually(t, "the oldest and the newest have whole proofs", func() bool {
		return hasWholeProof(t, w.Indexer, 1) && hasWholeProof(t, w.Indexer, id)
	})
}
