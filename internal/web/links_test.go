package web_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func TestADownloadHoldsTheRowsOfItsView(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Mine(genchain.CreateBounty{Reward: world.Reward, Target: 100})
	other := common.Address{0xab}
	for i := range uint64(12) {
		submission := w.Submission(fmt.Sprint("file ", i))
		submission.Bounty = 1 + i%2
		if i%3 == 0 {
			submission.Contributor = other
		}
		w.Mine(submission)
		if i < 7 {
			w.Mine(genchain.Pay{Dataset: i + 1})
		}
	}
	w.Sync()

	const (
		shown      = `[...document.querySelectorAll("#datasets tbody tr")].map(row => row.id.slice(8)).reverse().join()`
		downloaded = `fetch(document.querySelector("a[download]").href).then(reply => reply.text()).
			then(csv => window.ids = csv.trim().split("\n").slice(1).map(line => line.split(",")[2]).join())`
	)
	b := newBrowser(t, w.Start("serve").URL())
	for path, want := range map[string]string{
		"/bounties/1":                "1,3,5,7,9,11",
		"/bounties/2?status=PENDING": "8,10,12",
		"/contributors/" + other.Hex() + "?status=final":                "1,4,7",
		"/datasets?status=final&bounty_id=1&contributor=" + other.Hex(): "1,7",
		"/datasets?status=pending&q=" + other.Hex():                     "10",
	} {
		b.open(path)
		b.want(shown, want)
		b.eval(downloaded)
		b.await(`window.ids !== undefined`)
		b.want(`window.ids`, want)
	}
}

func TestTheDisputedTabHoldsAllThatItsTileSums(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		w.Pay(submitAltered(w))
		w.Reject(w.Submit("rejected"))
		both := w.Submit("rejected and paid")
		w.Reject(both)
		payment := anvil.Mispayment{DatasetID: both, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
		world.Must(w.Registry.Mispay(payment))(t)
		w.Sync()
		r, origin := newReader(t, w.Indexer), w.Start("serve").URL()
		r.want("/bounties/1", 200, "Disputed 50 ETH")
		for _, path := range []string{
			"/datasets?", "/bounties/1?", "/contributors/" + w.Contributor.Hex() + "?",
			"/datasets?bounty_id=1&q=" + w.Contributor.Hex() + "&",
		} {
			source := r.want(path+"status=disputed", 200, "Disputed 2 Rejected 2", "as well as under Rejected")
			csv := download(t, origin+matches(source, `href="(/v1/export.*?)"`)[0], 200)
			shown, exported := matches(source, `<tr id="dataset-(\d+)"`), matches(csv, `(?m)^\d+,\w+,(\d+),`)
			if fmt.Sprint(shown, exported) != "[3 1] [1 3]" {
				t.Errorf("%s shows %v, and downloads %v", path, shown, exported)
			}
		}
		r.want("/datasets?status=disputed&bounty_id=2", 200, "Disputed 0", "No dataset fits")
		if byStatus := download(t, origin+"/v1/datasets?status=disputed", 200); strings.Contains(byStatus, `"status":"rejected"`) {
			t.Errorf("the API gives a rejected dataset unasked: %s", byStatus)
		}
	})
}

func TestAReportsLinkRefusesALedgerWithoutItsChange(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("before the backup")
	w.Sync()
	early, late := filepath.Join(t.TempDir(), "early.db"), filepath.Join(t.TempDir(), "late.db")
	w.CLI("backup", early).Want(0)
	w.SubmitAndPay("after it")
	w.Sync()
	w.CLI("backup", late).Want(0)

	month := w.Dataset(1).Payment.Time.Format("2006-01")
	source := newReader(t, w.Indexer).want("/report?month="+month, 200, "Paid 50 USDC", "Download CSV")
	link, asJSON := matches(source, `id="permalink" href="(.*?)"`)[0], matches(source, `href="([^"]*)">as JSON`)[0]
	var report ledger.Report
	w.CLI("report", "--month", month, "--json").JSON(&report)
	registry := strings.ToLower(report.Registry.Hex())
	for _, part := range []string{fmt.Sprint("chain_id=", report.ChainID), "registry=" + registry, "as_of=" + report.AsOfCursor} {
		if !strings.Contains(link, part) || !strings.Contains(asJSON, part) {
			t.Errorf("%s or %s lacks %s", link, asJSON, part)
		}
	}
	w.CLI("report", "--month", month).Want(3, "--as-of "+report.AsOfCursor+" repeats")

	use := func(location string) *reader {
		w.Config.Store.Location, w.Env["ARCV_DB"] = location, location
		return newReader(t, w.Indexer)
	}
	wantAPI := func(code int) {
		t.Helper()
		reply, err := http.Get(w.Start("serve").URL() + asJSON)
		w.Do(err)
		if reply.Body.Close(); reply.StatusCode != code {
			t.Errorf("%s gave %d, want %d", asJSON, reply.StatusCode, code)
		}
	}
	wantRefused := func(r *reader) {
		t.Helper()
		r.want(link, http.StatusGone, "indexed again or restored")
		r.wantNot(link, "USDC")
		wantAPI(http.StatusGone)
		w.CLI("report", "--month", month, "--as-of", report.AsOfCursor).Want(2, "does not hold the change")
	}

	r := use(late)
	r.want(link, 200, "Paid 50 USDC", "Download JSON")
	r.wantNot(link, "Download CSV", "bare position")
	wantAPI(http.StatusOK)
	w.CLI("report", "--month", month, "--as-of", report.AsOfCursor).Want(3, "50 USDC")

	// The restored ledger is first short of the position, and then reaches it by other changes.
	r = use(early)
	wantRefused(r)
	w.SubmitAndPay("after the restore")
	w.Do(w.TrySync())
	wantRefused(r)
	r.want(fmt.Sprint("/report?as_of=", report.AsOf), 200, "names a bare position")

	r = use(filepath.Join(t.TempDir(), "again.db"))
	w.Do(w.TrySync())
	wantRefused(r)
}
