package web_test

import (
	"fmt"
	"math/big"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var sweeper = common.Address{0xba, 0xd0}

func wholeCoins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

func openFinding(t *testing.T, w *world.Arc, kind lineage.FindingKind) lineage.Finding {
	t.Helper()
	findings := w.Findings(false)
	at := slices.IndexFunc(findings, func(f lineage.Finding) bool { return f.Kind == kind })
	if at < 0 {
		t.Fatalf("no %s is among %+v", kind, findings)
	}
	return findings[at]
}

func acknowledge(w *world.Arc, id uint64, note string) {
	w.Update(func(tx *ledger.Tx) error { _, err := tx.Acknowledge(id, "ops", note); return err })
}

func TestTheMoneyPageAccountsForEveryUnit(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Mine(genchain.CreateBounty{Reward: wholeCoins(10), Target: 9})
		w.Mine(genchain.TopUp{Bounty: 2, Amount: wholeCoins(20)})
		w.SubmitAndPay("tides.csv")
		w.Sync()
		r := newReader(t, w.Indexer)
		r.want("/money", 200, "Reconciled The books equal", "Closing balance 25,000,085 USDC", "Dataset 1 Bounty 1",
			"/tx/"+w.Dataset(1).Payment.TxHash.Hex(), `href="/datasets/1"`)
		r.want("/bounties/2", 200, "for up to 11", "In escrow 110 USDC", "No datasets yet")
		r.want("/bounties", 200, "Bounty 2 0 0 0 0 USDC 0 USDC 0 USDC 0 USDC 110 USDC")

		w.Mine(genchain.Refund{Bounty: 2})
		w.Mine(genchain.Sweep{To: sweeper, Amount: wholeCoins(625)})
		w.Sync()
		outflow := openFinding(t, w, lineage.FindingUnexplainedOutflow)
		r.want("/money", 200, "625 USDC left with no explanation", "left for "+strings.ToLower(sweeper.Hex()),
			"+ Funding 25,000,110 USDC − Payments 25 USDC − Fees 0 USDC − Refunds 110 USDC − Unexplained 625 USDC + Unplaced 0 USDC",
			"Closing balance 24,999,350 USDC", "Bounty 2 0 USDC 110 USDC 0 USDC 110 USDC 0 USDC")
		r.want("/money?bounty_id=2", 200, "Closing escrow 0 USDC", "Escrow over time", "the whole registry", "UTC 110 USDC")
		r.wantNot("/money?bounty_id=2", "Dataset 1", "625")
		r.want("/money?month=2025-12", 200, "Closing balance 0 USDC", "No movement fits", "/v1/journal?month=2025-12")
		r.want("/money?month=2026-01", 200, "before the period's end")
		r.want("/report?month=2026-01", 200, "This month has unexplained money", `href="/money?month=2026-01`)
		r.wantNot("/report?month=2025-12", "unexplained")
		r.want("/bounties/1", 200, "The registry holds 625 USDC less")
		r.want(fmt.Sprint("/findings/", outflow.ID), 200, "Amount 625 USDC", "/tx/"+outflow.Evidence["tx_hash"], "None in this transaction")
		r.want(fmt.Sprint("/findings/", openFinding(t, w, lineage.FindingEscrowShort).ID), 200, "Shortfall 625 USDC")

		acknowledge(w, outflow.ID, "moved to the treasury")
		r.want("/money", 200, "with exceptions that are acknowledged",
			"Acknowledged by ops: moved to the treasury", "− Unexplained 625 USDC")

		w.Mine(genchain.ForceValue{Amount: big.NewInt(3)})
		w.Sync()
		r.want("/money", 200, "Not reconciled", "0.000000000000000003 USDC arrived in block", "+ Unplaced 0.000000000000000003 USDC")

		for query, name := range map[string]string{"kind=x": "kind", "after=7": "after"} {
			r.want("/money?"+query, http.StatusBadRequest, "“"+name+"”")
		}
		r.want("/money?bounty_id=9", http.StatusNotFound, "no bounty 9")
		r.want("/money?after=1-AAAAAAAAAAAAAAAAAAAA", http.StatusGone, "The movements have changed")
	})
}

func TestTheMoneyPageIsBoundedAndItsPagesLoseNothing(t *testing.T) {
	t.Parallel()
	const count = 60
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Mine(slices.Repeat([]genchain.Tx{genchain.CreateBounty{Reward: big.NewInt(1), Target: 1}}, count)...)
	w.Mine(slices.Repeat([]genchain.Tx{genchain.Sweep{To: sweeper, Amount: big.NewInt(1)}}, count)...)
	w.Sync()
	r := newReader(t, w.Indexer)
	first := r.want("/money", 200, "All unexplained movements", "Some bounties are left out")
	lines, doubtful := matches(first, `id="line-(\w+)"`), matches(first, `id="doubtful-(\w+)"`)
	if len(lines) != 50 || len(doubtful) != 10 {
		t.Errorf("the page has %d bounties and %d doubtful movements", len(lines), len(doubtful))
	}
	var ids []string
	for next := []string{"/money"}; len(next) > 0; {
		source := r.want(next[0], 200)
		ids, next = append(ids, matches(source, `id="movement-(\w+)"`)...), matches(source, `rel="next" href="([^"#]*)`)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != 1+2*count || len(distinct) != len(ids) {
		t.Errorf("the pages have %d movements, of which %d differ", len(ids), len(distinct))
	}
}

func TestASweepAppearsOnAnOpenMoneyPage(t *testing.T) {
	t.Parallel()
	const markup = `"><img id=planted src=x onerror=alert(1)>`
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	b := newBrowser(t, w.Start("serve").URL())
	b.open("/money")
	b.sees("#answer h2", "Reconciled")

	w.Mine(genchain.Sweep{To: sweeper, Amount: new(big.Int).Add(wholeCoins(625), common.Big1), WithEvent: true})
	w.Mine(genchain.ForceValue{Amount: big.NewInt(3)})
	w.Sync()
	b.sees("#answer h2", "625.000000000000000001 USDC left with no explanation")
	outflow := openFinding(t, w, lineage.FindingUnexplainedOutflow)
	acknowledge(w, outflow.ID, markup)
	b.sees("#doubtful", markup)
	b.sees("#movements", markup)
	b.want(`document.getElementById("planted")`, "null")
	for _, path := range []string{"/money", "/bounties", "/bounties/1", "/findings?show=all", fmt.Sprint("/findings/", outflow.ID)} {
		b.wantFit(path)
	}

	b.open("/money")
	b.eval(`(filters.month.value = "2026-01", filters.bounty_id.value = "1", filters.requestSubmit())`)
	b.sees("h1", "Money of bounty 1")
	b.sees("#title", "From 1 Jan 2026")
	b.sees("#closing", "24,999,975")
	b.eval(`document.querySelector("#movements a[href^='/datasets']").click()`)
	b.sees("#answer h2", "25 USDC was paid")
}
