package web_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wantNot checks that a page's text has none of the phrases.
func (r *reader) wantNot(path string, phrases ...string) {
	r.t.Helper()
	text := textOf(r.get(path).Body.String())
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			r.t.Errorf("%s says %q: %s", path, phrase, text)
		}
	}
}

func TestOnlyAPaymentThatTheChainBearsOutWasPaid(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty, Node: slowFinality.Node})
	mispay := func(p anvil.Mispayment) uint64 {
		p.Amount, p.Announce = world.Reward, true
		world.Must(w.Registry.Mispay(p))(t)
		return p.DatasetID
	}
	other := w.Node.Accounts[2]
	honest, altered := w.SubmitAndPay("honest"), submitAltered(w)
	w.Pay(altered)
	onlyLogged := mispay(anvil.Mispayment{DatasetID: w.Submit("only a log"), Recipient: w.Contributor})
	diverted := mispay(anvil.Mispayment{DatasetID: w.Submit("diverted"), Recipient: other, MarkPaid: true, Send: true})
	twice := mispay(anvil.Mispayment{DatasetID: w.SubmitAndPay("twice"), Recipient: other, Send: true})
	rejected, both := w.Submit("rejected"), w.Submit("rejected and paid")
	w.Reject(rejected)
	w.Reject(both)
	mispay(anvil.Mispayment{DatasetID: both, Recipient: w.Contributor, Send: true})
	w.Finalize()
	confirming := w.SubmitAndPay("recent")
	w.Sync()

	r := newReader(t, w.Indexer)
	for id, want := range map[uint64]string{
		honest:     "25 ETH was paid on",
		altered:    "25 ETH was paid on",
		onlyLogged: "UTC, but no transfer backs it",
		diverted:   "A payment of 25 ETH to another address was announced",
		twice:      "2 payments were announced",
		rejected:   "No payment is on record",
		both:       "It was also rejected",
		confirming: "UTC, and is not final yet",
	} {
		path := fmt.Sprint("/datasets/", id)
		r.want(path, 200, want)
		if id != honest && id != altered {
			r.wantNot(path, "ETH was paid")
		}
		if id != rejected {
			r.wantNot(path, "will not be paid", "No payment")
		}
	}
	r.want(fmt.Sprint("/datasets/", diverted), 200, "UTC, and is disputed")
	r.want(fmt.Sprint("/datasets/", honest), 200, "By the registry's record, 25 ETH was paid", "Amount Pass")

	// Every tile sums the datasets of its tabs.
	for _, path := range []string{"/datasets", "/bounties/1", "/contributors/" + w.Contributor.Hex()} {
		r.want(path, 200, "All 8 Pending 0 Confirming 1 Verifying 0 Final 1 Disputed 5 Rejected 2")
	}
	r.want("/", 200, "Final 25 ETH", "Unresolved 25 ETH", "Disputed 150 ETH", "Final 1 Disputed 5 Rejected 2")
	r.want("/bounties", 200, "Payments Paid Final", "Bounty 1 8 0 8 200 ETH 25 ETH 25 ETH 150 ETH")
	r.want("/contributors", 200, "Payments Paid Final", "8 0 6 150 ETH 25 ETH 25 ETH 100 ETH", "2 0 2 50 ETH 0 ETH 0 ETH 50 ETH")
	r.want("/contributors/"+w.Contributor.Hex(), 200, "went to another address")

	recipient := strings.ToLower(other.Hex())
	shown := recipient[:8] + "…" + recipient[len(recipient)-6:]
	r.want(fmt.Sprint("/datasets/", diverted), 200, shown+" Not the contributor 25 ETH")
	r.want(fmt.Sprint("/datasets/", twice), 200, shown+" Not the contributor 25 ETH")
	r.want("/contributors/"+recipient, 200, "Paid 50 ETH 2 payments", "Disputed 2", "25 ETH to "+shown, "25 ETH and 25 ETH to "+shown)
}

func TestALogWithoutItsTransferWasNotPaid(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Mine(genchain.Pay{Dataset: w.Submit("unbacked"), Transfer: genchain.TransferNone})
	w.SubmitAndPay("backed")
	w.Sync()
	w.SubmitAndPay("unread")
	w.Proxy.Add(proxy.PruneReceipts(1 << 40))
	w.Sync()

	r := newReader(t, w.Indexer)
	r.want("/datasets/1", 200, "A payment of 25 USDC was announced", "but no transfer backs it")
	r.want("/datasets/3", 200, "and is not verified yet")
	r.wantNot("/datasets/1", "was paid")
	r.wantNot("/datasets/3", "was paid")
	r.want("/datasets/2", 200, "25 USDC was paid")
	r.wantNot("/datasets/2", "the registry's record")
}

func TestAWaivedCheckShowsWhoAndWhyAsText(t *testing.T) {
	t.Parallel()
	const why = "<i>the sponsor agreed</i>"
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	id := w.Submit("tides.csv")
	payment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: big.NewInt(7), MarkPaid: true, Announce: true}
	world.Must(w.Registry.Mispay(payment))(t)
	w.Mine(10)
	w.Proxy.Add(proxy.PruneState(2))
	w.Sync()
	r := newReader(t, w.Indexer)
	r.want("/datasets/1", 200, "Amount Pending", "and is not verified yet")
	r.want("/findings/1", 200, "acknowledge 1 --waive")

	w.CLI("acknowledge", "1", "--waive", "--reason", why).Want(0)
	by := w.WantStatus(id, lineage.StatusFinal).Checks.Amount.Waiver.By
	r.want("/datasets/1", 200, "The amount check was waived by "+by, "Amount Skipped Waived by "+by+": "+why)
	r.wantNot("/datasets/1", "Every check that applies")
	r.want("/datasets", 200, "Final Amount check waived")
	r.want("/findings/1", 200, "Waived by "+by, why)
	for _, path := range []string{"/datasets/1", "/datasets", "/findings/1", "/findings?show=all"} {
		if strings.Contains(r.get(path).Body.String(), "<i>") {
			t.Errorf("%s has the reason as markup", path)
		}
	}
}
