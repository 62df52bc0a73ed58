package scenarios

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func getJSON(t *testing.T, url string, into any) {
	t.Helper()
	response := world.Must(http.Get(url))(t) //nolint:bodyclose // It is, on the next line.
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(into); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s, %v", url, response.Status, err)
	}
}

func TestEverythingSettlesDespiteAnEndpointsLimits(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]proxy.Fault{
		"pruned state":           proxy.PruneState(2),
		"pruned state as 429":    proxy.PruneStateAs429(2),
		"retry without progress": proxy.CapRangeSuggestingItself(100),
		"undeclared limit hangs": proxy.CapRangeByHanging(100),
		"changing errors":        proxy.CapRangeWithChangingErrors(100),
		"result cap":             proxy.CapResults(3),
		"rate limit":             proxy.TooManyRequests().Every(5),
		"small batches":          proxy.CapBatch(3),
		"no block receipts":      proxy.LackMethods("eth_getBlockReceipts"),
		"no block hash in calls": proxy.NoBlockHashParams(),
		"no times on logs":       proxy.NoLogTimestamps(),
		"huge log index":         proxy.HugeLogIndex(proxy.AnyLog),
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				for i := range 3 {
					w.SubmitAndPay(fmt.Sprint("dataset ", i))
					w.Chain.MineEmpty(100)
				}
				w.Mine(w.Submission("a"), w.Submission("b"), genchain.Pay{Dataset: 4}, genchain.Pay{Dataset: 5})
				w.Proxy.Add(fault)
				w.Config.RPC.Patience = 0
				if strings.Contains(name, "hangs") {
					w.Config.RPC.Timeout = time.Second
				}
				w.Sync()
				for _, dataset := range w.Datasets() {
					payment := dataset.Payment
					if dataset.Status != lineage.StatusFinal || !payment.Time.Equal(w.Chain.Block(payment.BlockNumber).Time()) {
						t.Errorf("dataset: %+v", dataset)
					}
				}
				if status := w.Status(); status.Counts.Final != 5 {
					t.Fatalf("status: %+v", status)
				}
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestAReceiptThatNamesAnotherBlockHoldsBackOnlyItsSettlement(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		doubted, neighbour := w.Submit("a"), w.Submit("b")
		var transaction common.Hash
		w.Do(w.Node.InOneBlock(func() error { transaction = w.Pay(doubted); w.Pay(neighbour); return nil }))
		heal := w.Proxy.Add(proxy.ReceiptNamesBlock(transaction, common.Hash{0xba, 0xd0}))
		w.Sync()
		w.WantStatus(neighbour, lineage.StatusFinal)
		detail := w.WantHeldBack(doubted, lineage.StatusVerifying, lineage.ReasonReceiptPending).Checks.Receipt.Detail
		if !strings.Contains(detail, "0xbad0") {
			t.Fatal(detail)
		}
		heal()
		w.Sync()
		w.WantStatus(doubted, lineage.StatusFinal)
	})
}

func TestReceiptsThatMissTheirRootAccuseNobody(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		w.Proxy.Add(proxy.AlterReceipts(func(r *types.Receipt) { r.Status = types.ReceiptStatusFailed }))
		w.Sync()
		w.WantStatus(id, lineage.StatusVerifying)
		w.WantFindings()

		w.Config.RPC.URLs = append(w.Config.RPC.URLs, w.Node.HTTP)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
	})
}

func TestAForeignHeaderIsNoReorgAndCannotBeProved(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Chain.ExtendHeaders(true)
		w.Chain.SetFinalityLag(2)
		id := w.SubmitAndPay("tides.csv")
		w.Sync()
		w.Chain.MineEmpty(3)
		w.Sync()
		detail := w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonInclusionPending).Checks.Inclusion.Detail
		if !strings.Contains(detail, "header") {
			t.Fatal(detail)
		}
		if reorgs := w.Status().Reorgs; reorgs != 0 {
			t.Fatalf("%d reorgs", reorgs)
		}

		w.Config.NoInclusion, w.Config.Rescope = true, true
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		var skipped string
		if w.Do(w.SQL().Get(&skipped, `SELECT skipped_checks FROM final_settlements`)); skipped != "inclusion" {
			t.Fatalf("skipped: %q", skipped)
		}
	})
}

func TestWithoutInclusionReceiptsOverruleNothing(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.Config.NoInclusion, w.Env["ARCV_NO_INCLUSION"] = true, "true"
		id := w.SubmitAndPay("tides.csv")
		w.Proxy.Add(proxy.AlterLogs(logOf(t, lineage.DatasetPaid, id), func(log *types.Log) { log.TxHash[0] ^= 1 }))
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingReceiptMismatch))

		w.Proxy.Clear()
		w.CLI("rescan").Want(0)
		w.WantStatus(id, lineage.StatusFinal)
	})
}

func TestTheTransferCheckOnArc(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		want := map[uint64]lineage.Status{}
		pay := func(transfer genchain.Transfer, status lineage.Status) genchain.Pay {
			id := w.Submit(fmt.Sprint("dataset ", len(want)))
			want[id] = status
			return genchain.Pay{Dataset: id, Transfer: transfer}
		}
		w.Mine(genchain.Deposit{}, pay(genchain.TransferSystem, lineage.StatusFinal), pay(genchain.TransferLegacy, lineage.StatusFinal))
		for _, transfer := range []genchain.Transfer{
			genchain.TransferNone, genchain.TransferWrongAmount, genchain.TransferWrongRecipient,
			genchain.TransferWrongSender, genchain.TransferERC20,
		} {
			w.Mine(pay(transfer, lineage.StatusDisputed))
		}
		w.Mine(genchain.Bundle{pay(genchain.TransferSystem, lineage.StatusFinal), pay(genchain.TransferSystem, lineage.StatusFinal)})
		w.Mine(genchain.Bundle{pay(genchain.TransferSystem, lineage.StatusFinal), pay(genchain.TransferNone, lineage.StatusDisputed)})

		free := w.Submission("unrewarded")
		free.Bounty = w.Mine(genchain.CreateBounty{Target: 1}).BountyCount()
		unrewarded := w.Mine(free).DatasetCount()
		w.Mine(genchain.Pay{Dataset: unrewarded})
		w.Sync()
		for id, status := range want {
			result := map[lineage.Status]lineage.Result{lineage.StatusFinal: lineage.Pass, lineage.StatusDisputed: lineage.Fail}[status]
			if check := w.WantStatus(id, status).Checks.Transfer; check.Result != result {
				t.Errorf("dataset %d: %+v", id, check)
			}
		}
		if check := w.WantStatus(unrewarded, lineage.StatusFinal).Checks.Transfer; check.Result != lineage.Skipped {
			t.Errorf("a zero amount: %+v", check)
		}
	})
}

func TestAFailedTransactionIsDisputed(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		id := w.Submit("tides.csv")
		w.Chain.Mine(genchain.Failed{Tx: genchain.Pay{Dataset: id}})
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingReceiptMismatch))
	})
}

func TestTheDeploymentBlockIsFoundOrTheCostIsNamed(t *testing.T) {
	t.Parallel()
	const deployed = 100_500
	w := world.NewArc(t, world.SQLite, genchain.Config{DeployBlock: deployed})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	if from := w.Status().FromBlock; from != deployed {
		t.Fatalf("started at block %d", from)
	}
	w.Proxy.Add(proxy.PruneState(2))
	if logs := w.CLI("sync", "--db", "pruned.db").Want(0, "1 final").Stderr; !strings.Contains(logs, "--from-block") {
		t.Fatal(logs)
	}
}

// arcRate stands in for Arc's two calls a second, so that the stories are short.
const arcRate = 40

func arcBackfill(t *testing.T, database world.Database, payments int) *world.Arc {
	w := world.NewArc(t, database, genchain.Config{})
	for i := range payments {
		w.SubmitAndPay(fmt.Sprint("dataset ", i))
	}
	w.Chain.MineEmpty(10_500)
	w.Proxy.Add(proxy.ArcPublic(arcRate))
	w.Config.RPC.Patience = 0
	return w
}

func TestSyncEndsBehindAllOfArcsLimits(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := arcBackfill(t, database, 30)
		w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetPaid, 7)).Once())
		w.Sync()
		if status := w.Status(); status.Counts.Final != 30 {
			t.Fatalf("status: %+v", status)
		}
		wantComplete(t, w.Indexer)
	})
}

func TestTheHeadIsFollowedWhileOldPaymentsAreVerified(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		// At this rate the old payments need a minute's calls.
		const old = 1200
		w := arcBackfill(t, database, old)
		w.Config.RPC.Rate = arcRate
		w.Follow()
		w.AwaitStatus(old, lineage.StatusFinal)
		w.AwaitStatus(w.SubmitAndPay("new"), lineage.StatusFinal)
		w.WantStatus(1, lineage.StatusVerifying)
	})
}

func TestPoisonTextStopsNothing(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		for i, poison := range []string{"nul\x00inside", "\xff\xfe not UTF-8", "\x1b[2J", "", strings.Repeat("long", 2000)} {
			w.Pay(world.Must(w.Registry.SubmitUnchecked(anvil.Submission{
				BountyID: w.Bounty, DataSHA256: common.Hash{byte(i + 1)}, ArweaveTxID: poison, Contributor: w.Contributor,
			}))(t))
		}
		sound := w.SubmitAndPay("tides.csv")
		unprintable := proxy.Refusal(-32000, "broken \x00\xff\x1b[2J")
		heal := w.Proxy.Add(proxy.Respond(unprintable).On("eth_getBlockReceipts", "eth_getTransactionReceipt"))
		w.Sync()
		w.WantStatus(sound, lineage.StatusVerifying)
		heal()
		w.Sync()
		w.WantStatus(sound, lineage.StatusFinal)
		for id := uint64(1); id < sound; id++ {
			dataset := w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingNoncanonicalID))
			if dataset.Checks.State.Result != lineage.Pass {
				t.Errorf("dataset %d: %+v", id, dataset.Checks.State)
			}
			if shown := w.CLI("show", fmt.Sprint(id)).Want(0).Stdout; strings.ContainsAny(shown, "\x00\x1b") {
				t.Errorf("show prints control characters: %q", shown)
			}
		}
	})
}

func TestTheWidestAmountsStayExact(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		widest := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 256), big.NewInt(1))
		sum := new(big.Int)
		for i, amount := range []*big.Int{big.NewInt(1<<53 + 1), new(big.Int).SetUint64(1e19), widest, widest} {
			submission := w.Submission(fmt.Sprint("dataset ", i))
			submission.Bounty = w.Mine(genchain.CreateBounty{Reward: amount, Target: 1}).BountyCount()
			id := w.Mine(submission).DatasetCount()
			w.Mine(genchain.Pay{Dataset: id})
			w.Sync()
			sum.Add(sum, amount)
			w.CLI("show", fmt.Sprint(id), "--json").Want(0, `"amount":"`+amount.String()+`"`, `"status":"final"`)
		}
		digits := sum.String()
		w.CLI("status").Want(0, digits[:len(digits)-18]+"."+digits[len(digits)-18:]+" USDC")
	})
}

func TestASecretInAURLAppearsNowhere(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		const secret = "s3cr3tK3y0123456789"
		withSecret := func(url string) string {
			return strings.Replace(url, "://", "://"+secret+":"+secret+"@", 1) + "/" + secret + "?key=" + secret
		}
		w.SubmitAndPay("tides.csv")
		closed := proxy.To(w.Node.HTTP)
		dead := closed.URL()
		closed.Close()
		w.Env["ARCV_RPC"], w.Env["ARCV_RPC_TIMEOUT"] = withSecret(w.Proxy.URL())+" "+withSecret(dead), "500ms"
		w.Env["ARCV_GATEWAY"] = withSecret(dead)
		w.Proxy.Add(
			proxy.Hang().On("eth_getBlockReceipts").Once(), proxy.ServerError().On("eth_getBlockReceipts").Once(),
			proxy.Respond(proxy.Refusal(-32000, "bad key "+secret)).On("eth_getBlockReceipts", "eth_getTransactionReceipt"),
		)
		var said strings.Builder
		for _, args := range [][]string{{"sync"}, {"sync", "--rpc", withSecret(dead)}, {"show", "1"}, {"show", "1", "--json"}} {
			result := w.CLI(args...)
			said.WriteString(result.Stdout + result.Stderr)
		}
		var stored, endpoints []string
		w.Do(w.SQL().Select(&stored, `SELECT body FROM ledger_evidence`))
		w.Do(w.SQL().Select(&endpoints, `SELECT endpoint FROM ledger_scans`))
		stored = append(stored, endpoints...)
		all := said.String() + strings.Join(stored, "\n")
		if strings.Contains(all, secret) || !strings.Contains(all, strings.TrimPrefix(dead, "http://")) {
			t.Fatalf("want the endpoint named and its secret not:\n%s", all)
		}
	})
}
