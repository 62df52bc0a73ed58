package web_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var slowFinality = world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 4}}

func TestAPaymentTurnsFinalWithoutAReload(t *testing.T) {
	t.Parallel()
	w := world.New(t, slowFinality)
	b := newBrowser(t, w.Start("run").URL())
	b.open("/datasets/1")
	b.sees("main", "Dataset 1 is not in the ledger")
	b.eval(`window.loadedOnce = true`)

	id := w.Submit("tides.csv")
	b.sees("#answer", "It waits for a validator")
	transaction := w.Pay(id)
	b.sees("#status", "Confirming")
	b.sees("#answer", "The payment's block is not final yet")
	w.Finalize()
	b.sees("#status", "Final")
	b.sees("#answer h2", "25 ETH was paid")
	b.want(`window.loadedOnce`, "true")
	b.eval(`fetch(document.getElementById("proof").href).then(r => r.text()).then(text => window.proof = text)`)
	b.await(fmt.Sprintf(`window.proof.includes(%q)`, transaction.Hex()))

	b.search(w.Contributor.Hex())
	b.sees("h1", "Contributor")
	b.sees("#dataset-1", "Final")
	b.sees("#money .mark-final", "25 ETH")
}

func TestAFloodOfChangesKeepsTheVisitorsPlace(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	submit := func(from, to int) {
		w.Do(w.Node.InOneBlock(func() error {
			for i := from; i <= to; i++ {
				w.Submit(fmt.Sprint("file ", i))
			}
			return nil
		}))
	}
	submit(1, 30)
	b := newBrowser(t, w.Start("run").URL())
	b.open("/datasets")
	b.sees("#dataset-30", "Pending")
	b.eval(`document.querySelector("[name=contributor]").focus()`)
	b.do(chromedp.KeyEvent("0x7099"))
	b.eval(`(window.link = document.querySelector("#dataset-5 a")).focus()`)
	const place = `Math.round(link.getBoundingClientRect().top / 10)`
	before, fetched, start := b.eval(place), b.requested("/datasets"), time.Now()

	submit(31, 45)
	for id := range uint64(45) {
		w.Pay(id + 1)
	}
	b.sees("#tabs", "Final 45")
	b.sees("#dataset-5", "Final")
	b.want(`document.activeElement === link && scrollY > 0`, "true")
	b.want(place, before)
	b.want(`document.querySelector("[name=contributor]").value`, "0x7099")
	b.want(`[...document.querySelectorAll("#datasets tbody tr")].every((row, i) => row.id == "dataset-" + (45 - i))`, "true")
	if fetches, took := b.requested("/datasets")-fetched, time.Since(start); fetches > int(took.Seconds())+2 {
		t.Errorf("the page was fetched %d times in %s", fetches, took)
	}
	if b.requested("/v1/changes") == 0 {
		t.Error("the page never followed the feed")
	}
}

func TestAPageSaysWhenItIsDisconnectedAndRecovers(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	indexer := w.Start("run")
	b := newBrowser(t, indexer.URL())
	b.open("/")
	b.sees("#latest", "No datasets yet")
	b.want(`document.getElementById("disconnected").checkVisibility()`, "false")

	indexer.Kill()
	b.sees("#disconnected", "Disconnected")
	b.sees("#latest", "No datasets yet")

	w.SubmitAndPay("tides.csv")
	w.Start("run", "--listen", strings.TrimPrefix(b.origin, "http://"))
	b.sees("#dataset-1", "Final")
	b.await(`!document.getElementById("disconnected").checkVisibility()`)
}

func TestHostileTextAndHugeNumbersStayInTheirPlace(t *testing.T) {
	t.Parallel()
	const markup = `"><img id=planted src=x onerror=alert(1)>`
	const hugeAmount = "115,792,089,237,316,195,423,570,985,008,687,907,853,269,984,665,640,564,039,457.584007913129639935 ETH"
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	submission := anvil.Submission{BountyID: w.Bounty, DataSHA256: common.Hash{1}, ArweaveTxID: markup, Contributor: w.Contributor}
	hostile := world.Must(w.Registry.SubmitUnchecked(submission))(t)
	world.Must(w.Registry.Mispay(anvil.Mispayment{
		DatasetID: hostile, Recipient: w.Contributor, Amount: math.MaxBig256, MarkPaid: true, Announce: true,
	}))(t)
	arweaveID, digest := w.Upload("tides.csv")
	w.Gateway.SetFault(arweaveID, gateway.Fault{Answer: gateway.Answer{Status: 500, Body: markup}})
	refused := w.SubmitArtifact(arweaveID, digest)
	world.Must(w.Registry.Mispay(anvil.Mispayment{
		DatasetID: refused, Recipient: w.Node.Accounts[2], Amount: big.NewInt(1), Announce: true,
	}))(t)
	submission.ArweaveTxID, submission.DataSHA256 = w.Upload("winds.csv")
	world.Must(w.Registry.AnnounceSubmission(math.MaxBig256, submission))(t)
	w.Sync()
	// The page must be safe however much of a gateway's reply the evidence quotes.
	publishArtifactEvidence(w, refused, lineage.ArtifactEvidence{
		Outcome: lineage.ArtifactMismatchUnproven, Detail: "it answered " + markup, Gateways: []string{markup},
	})

	b := newBrowser(t, w.Start("serve").URL())
	b.open("/datasets/1")
	b.want(`document.getElementById("arweave-id").innerText`, markup)
	b.want(`document.querySelector("#record a[href*=raw]")`, "null")
	b.sees("#answer h2", hugeAmount)
	b.open("/datasets/2")
	b.sees("#check-artifact", markup)
	b.sees("#answer h2", "0.000000000000000001 ETH")
	b.search(markup + "?")
	b.sees("main", "Nothing matches")
	b.want(`document.querySelector("#title code").innerText`, markup+"?")

	pages := []string{
		"/", "/datasets", "/datasets/1", "/datasets/2", "/datasets/" + math.MaxBig256.String(), "/datasets/9", "/datasets?status=" + markup,
		"/bounties", "/bounties/1", "/contributors", "/contributors/" + w.Contributor.Hex(), "/findings", "/deployments",
		"/money", "/report?month=" + w.Dataset(hostile).Payment.Time.Format("2006-01"),
	}
	for _, finding := range w.Findings(false) {
		pages = append(pages, fmt.Sprint("/findings/", finding.ID))
	}
	for _, path := range pages {
		b.wantFit(path)
		b.want(`document.getElementById("planted")`, "null")
	}
}

func TestAPageBehindATokenIsLive(t *testing.T) {
	t.Parallel()
	const token = "a-token-that-is-long-enough"
	w := world.New(t, world.Options{})
	origin := w.Start("run", "--api-token", token).URL()
	b := newBrowser(t, origin)
	b.do(chromedp.Navigate(strings.Replace(origin, "//", "//anyone:"+token+"@", 1)))
	b.sees("#latest", "No datasets yet")
	w.SubmitAndPay("tides.csv")
	b.sees("#dataset-1", "Final")
}
