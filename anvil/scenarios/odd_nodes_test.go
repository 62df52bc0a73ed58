package scenarios

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func wantReconciled(t *testing.T, ix *world.Indexer) {
	t.Helper()
	if statement := statementOf(t, ix, ledger.StatementQuery{}); !statement.Reconciled || statement.Unplaced.Sign() != 0 {
		t.Fatalf("the statement is %s", sumOf(statement))
	}
}

func TestEverythingSettlesOnOddNodes(t *testing.T) {
	t.Parallel()
	namesBlock := func(c proxy.Call) bool { return string(c.Params[1]) != `"latest"` }
	for name, fault := range map[string]proxy.Fault{
		"null for no logs":       proxy.NullForNoLogs(),
		"null for all logs":      proxy.Respond(proxy.Result(nil)).On("eth_getLogs"),
		"logs fail":              proxy.Unexplained().On("eth_getLogs"),
		"block receipts fail":    proxy.Unexplained().On("eth_getBlockReceipts"),
		"state at a block fails": proxy.Unexplained().When(namesBlock).On("eth_call", "eth_getBalance"),
		"a system receipt":       proxy.SystemReceipt(),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{})
			w.Proxy.Add(fault)
			for i := range 2 {
				w.Chain.MineEmpty(20)
				w.Sync()
				id := w.SubmitAndPay(fmt.Sprint("dataset ", i))
				w.Sync()
				w.WantStatus(id, lineage.StatusFinal)
			}
			wantComplete(t, w.Indexer)
			wantReconciled(t, w.Indexer)
		})
	}
}

func TestNullLogsThatNothingMakesUpForAreNeverComplete(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Proxy.Add(proxy.Respond(proxy.Result(nil)).On("eth_getLogs"), proxy.PruneReceipts(99))
	w.Sync()
	if status := w.Status(); status.CompleteThrough != nil || status.OpenFindings == 0 {
		t.Fatalf("status: %+v", status)
	}
}

func TestTransactionsAreTracedWhereBlocksAreNot(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitAndPay("tides.csv")
	w.Proxy.Add(proxy.Unexplained().On("debug_traceBlockByNumber"), proxy.SystemReceipt())
	w.Sync()
	if check := w.WantStatus(id, lineage.StatusFinal).Checks.Inclusion; check.Result != lineage.Pass {
		t.Errorf("inclusion: %+v", check)
	}
	wantReconciled(t, w.Indexer)
	w.Proxy.Clear()
	w.CLI("proof", "export", fmt.Sprint(id)).Want(0)
}

func TestAPaymentInAReceiptOutsideTheRootNeverSettles(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.Submit("tides.csv")
	paying := w.Mine(genchain.Pay{Dataset: id})
	forged := paying.Logs()
	w.Chain.Reorg(paying.Number - 1)
	block := w.Mine(w.Submission("another"))
	var served []*types.Log
	for _, log := range forged {
		log.BlockHash, log.TxIndex, log.Index = block.Hash, 1, log.Index+1
		served = append(served, log)
	}
	w.Proxy.Add(proxy.SystemReceipt(forged...), proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
		var logs []*types.Log
		w.Do(json.Unmarshal(next(c).Result, &logs))
		if from, to := c.Range(); from <= block.Number && block.Number <= to {
			logs = append(logs, served...)
		}
		return proxy.Result(logs)
	}))
	w.Sync()
	w.WantStatus(id, lineage.StatusPending)
	var heard int
	if w.Do(w.SQL().Get(&heard, `SELECT count(*) FROM ledger_events WHERE tx_index = 1`)); heard == 0 {
		t.Error("the payment's log was never read")
	}
}

func TestRecentPaymentsSettleOnANodeThatHasPrunedItsHeaders(t *testing.T) {
	t.Parallel()
	gone := proxy.Refusal(4444, "pruned history unavailable")
	isGenesis := func(c proxy.Call) bool { return c.Block() == 0 }
	for name, prune := range map[string]func(first uint64) proxy.Fault{
		"4444": func(first uint64) proxy.Fault { return proxy.PruneBlocks(first, gone) },
		"null": func(first uint64) proxy.Fault { return proxy.PruneBlocks(first, proxy.Result(nil)) },
		"block 0 too": func(first uint64) proxy.Fault {
			return proxy.All(proxy.PruneBlocks(first, gone), proxy.Respond(gone).When(isGenesis).On("eth_getBlockByNumber"))
		},
	} {
		for _, resumed := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", resumed ", resumed), func(t *testing.T) {
				t.Parallel()
				w := world.NewArc(t, world.SQLite, genchain.Config{ChainID: 7})
				if resumed {
					w.Sync()
				}
				lost := w.SubmitAndPay("lost")
				w.Chain.MineEmpty(4500)
				heal := w.Proxy.Add(prune(w.Chain.Head().Number-200), proxy.PruneState(10))
				recent := w.SubmitAndPay("recent")
				w.Sync()
				w.WantStatus(recent, lineage.StatusFinal)
				w.WantStatus(lost, "")
				if status := w.Status(); status.CompleteThrough != nil && *status.CompleteThrough == *status.FinalBlock {
					t.Fatalf("status: %+v", status)
				}
				if resumed {
					// The books knew the balance before the lost payment.
					w.WantFindings(lineage.FindingHistoryUnavailable, lineage.FindingUnexplainedOutflow)
				} else {
					w.WantFindings(lineage.FindingHistoryUnavailable)
				}

				heal()
				w.Sync()
				w.WantStatus(lost, lineage.StatusFinal)
				wantComplete(t, w.Indexer)
			})
		}
	}
}

func TestBlocksThatWerePrunedBeforeTheyWereFinalDoNotCount(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.Submit("tides.csv")
	w.Sync()
	w.Chain.SetFinalityLag(1)
	paying := w.Mine(genchain.Pay{Dataset: id})
	w.Sync()
	w.WantStatus(id, lineage.StatusConfirming)

	w.Chain.Reorg(paying.Number - 1)
	w.Chain.MineEmpty(50)
	w.Proxy.Add(proxy.PruneBlocks(40, proxy.Refusal(4444, "pruned history unavailable")))
	w.Sync()
	w.WantStatus(id, lineage.StatusPending)
}

func TestASecondEndpointMakesUpForPrunedHeaders(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	id := w.SubmitAndPay("tides.csv")
	w.Chain.MineEmpty(50)
	w.Proxy.Add(proxy.PruneBlocks(40, proxy.Refusal(4444, "pruned history unavailable")))
	useEndpoints(w.Indexer, w.Proxy, newEndpoint(t, w.Chain, proxy.NoLogTimestamps()))
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)
	wantComplete(t, w.Indexer)
}

func TestFloodsAreRefusedUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const floodCap, size = 384, 8 << 20
	zeros := proxy.Flood("0", size)
	for _, socket := range []bool{false, true} {
		w := world.NewArc(t, world.SQLite, genchain.Config{})
		if socket {
			w.Env["ARCV_RPC"] = w.Proxy.SocketURL()
		}
		id := w.SubmitAndPay("tides.csv")
		flood := func(result []byte, method string) proxy.Fault {
			return proxy.Respond(proxy.Answer{Result: result}).On(method).Once()
		}
		w.Proxy.Add(
			flood(zeros, "eth_chainId"),
			flood([]byte(`[`+string(zeros)+`]`), "eth_getLogs"),
			flood(proxy.Flood("{}", size), "eth_getBlockReceipts"),
			flood([]byte(`"0x`+strings.Repeat("00", 3*size)+`"`), "eth_call"),
			flood(bytes.Repeat([]byte(" "), 9*size), "eth_getCode"),
		)
		w.StartCapped(floodCap, "sync").Wait().Want(1, "larger than 64 MiB")
		w.StartCapped(floodCap, "sync").Wait().Want(0)
		w.WantStatus(id, lineage.StatusFinal)
	}
}
