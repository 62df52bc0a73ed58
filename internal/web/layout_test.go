package web_test

import (
	"fmt"
	"math/big"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestEveryPageFitsWithAmountsOfEighteenDecimals(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty, Node: slowFinality.Node})
	reward, _ := new(big.Int).SetString("1234567890123456789012", 10)
	w.Bounty = world.Must(w.Registry.CreateBounty(reward, 5))(t)
	w.SubmitAndPay("final")
	w.Pay(submitAltered(w))
	rejected := w.Submit("rejected and paid")
	w.Reject(rejected)
	world.Must(w.Registry.Mispay(anvil.Mispayment{
		DatasetID: rejected, Recipient: w.Node.Accounts[2], Amount: reward, Send: true, Announce: true,
	}))(t)
	world.Must(w.Registry.Sweep(sweeper, reward))(t)
	pending := w.Submit("pending")
	w.Finalize()
	w.SubmitAndPay("confirming")
	fork := w.Snapshot()
	undone := w.Pay(pending)
	w.Submit("undone")
	w.Sync()
	w.ReorgTo(fork)
	w.Sync()

	pages := []string{
		"/", "/datasets", "/datasets?status=disputed", "/datasets/1", "/datasets/2", "/datasets/3", "/datasets/4", "/datasets/6",
		"/money", "/money?bounty_id=2", "/bounties", "/bounties/2", "/contributors", "/contributors/" + w.Contributor.Hex(),
		"/report?month=" + w.Dataset(1).Payment.Time.Format("2006-01"), "/findings", "/deployments", "/nowhere",
		"/search?q=" + undone.Hex(), "/search?q=tides", "/search?q=" + url.QueryEscape(undone.Hex()+" "+w.Contributor.Hex()),
		"/datasets?bounty_id=x&contributor=0x12", "/money?from=soon&tz=Mars", "/report?tz=tokyo",
	}
	for _, finding := range w.Findings(false) {
		pages = append(pages, fmt.Sprint("/findings/", finding.ID))
	}
	b := newBrowser(t, w.Start("serve").URL())
	for _, path := range pages {
		b.wantFit(path)
	}

	b.open("/datasets")
	b.do(chromedp.EmulateViewport(375, 600))
	b.want(`new Set([...document.querySelectorAll("#datasets .badge")].map(e => Math.round(e.getBoundingClientRect().right))).size`, "1")

	w.Config.Registry = world.Must(w.Node.Deploy(anvil.Reference))(t).Address
	w.Sync()
	b.wantFit("/search?q=" + undone.Hex())
	b.sees("#found-events", "was undone by a reorg")
	b.sees("#matches", "#4")
}
