package web_test

import (
	"crypto/sha256"
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/web"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// reader visits a dashboard without a browser.
type reader struct {
	t       testing.TB
	store   *ledger.Store
	handler http.Handler
	// ahead moves the dashboard's clock.
	ahead time.Duration
}

func newReader(t testing.TB, ix *world.Indexer) *reader {
	r := &reader{t: t}
	now := func() time.Time { return time.Now().Add(r.ahead) }
	r.store = world.Must(ledger.Open(t.Context(), ledger.Config{Location: ix.Config.Store.Location, Access: ledger.Migrate, Now: now}))(t)
	t.Cleanup(func() { r.store.Close() })
	r.handler = web.New(web.Config{
		Store: r.store, Gateway: "https://gateway.example", ReadyWithin: time.Hour, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	return r
}

func (r *reader) get(path string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	r.handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

var tags = regexp.MustCompile(`<[^>]*>`)

var (
	deploymentInLink = regexp.MustCompile(`(?:chain_id=\d+|registry=0x[0-9a-f]{40})&?`)
	emptyQuery       = regexp.MustCompile(`[?&]("|#|$)`)
)

// unscoped takes the deployment out of links.
func unscoped(source string) string {
	return emptyQuery.ReplaceAllString(deploymentInLink.ReplaceAllString(source, ""), "$1")
}

func textOf(source string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(source, " "))), " ")
}

// want checks a page's status, and that its text or its source has each phrase. It returns the source.
func (r *reader) want(path string, code int, phrases ...string) string {
	r.t.Helper()
	reply := r.get(path)
	source := html.UnescapeString(reply.Body.String())
	text := textOf(reply.Body.String())
	if reply.Code != code {
		r.t.Fatalf("%s gave %d, want %d: %s", path, reply.Code, code, text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) && !strings.Contains(source, phrase) && !strings.Contains(unscoped(source), phrase) {
			r.t.Errorf("%s lacks %q: %s", path, phrase, text)
		}
	}
	return source
}

// matches lists what the pattern's group captures in a page's source.
func matches(source, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(source, -1) {
		found = append(found, match[1])
	}
	return found
}

func publishArtifactEvidence(w *world.World, id uint64, evidence lineage.ArtifactEvidence) {
	d := w.Dataset(id)
	evidence.Time = time.Now()
	w.Update(func(tx *ledger.Tx) error {
		tx.PublishArtifact(d.DatasetID, lineage.ArtifactTask{Artifact: lineage.Artifact{
			ArweaveTxID: *d.ArweaveTxID, DataSHA256: *d.DataSHA256,
		}}, evidence)
		return nil
	})
}

func submitAltered(w *world.World) uint64 {
	id, _ := w.Upload("altered")
	return w.SubmitArtifact(id, sha256.Sum256([]byte("promised")))
}

func TestTheOverviewSaysWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	r := newReader(t, w.Indexer)
	r.want("/", 200, "Nothing is indexed yet")

	fork := w.Snapshot()
	w.SubmitAndPay("tides.csv")
	w.Sync()
	r.want("/", 200, "Healthy", "Final 25 ETH")

	r.ahead = 2 * time.Hour
	r.want("/", 200, "The indexer has gone quiet")
	r.want("/datasets/1", 200, "The indexer has gone quiet")
	r.ahead = 0

	submitAltered(w)
	w.Sync()
	r.want("/", 200, "Needs attention: 1 open finding", "Artifact mismatch in dataset 2")
	r.want("/datasets/2", 200, "it should not be paid")
	r.want("/findings/1", 200, "Proven Yes", "arcv-indexer acknowledge 1")
	w.Update(func(tx *ledger.Tx) error { _, err := tx.Acknowledge(1, "ops", "the sponsor knows"); return err })
	r.want("/findings", 200, "No findings here")
	r.want("/findings?show=unresolved", 200, "Acknowledged Artifact mismatch")
	r.want("/findings/1", 200, "by ops: the sponsor knows")

	w.ReorgTo(fork)
	w.Mine(1)
	_ = w.TrySync() // It may report the halt, which the pages must show.
	r.want("/", 200, "Indexing is halted", "Disputed 25 ETH")
	r.want("/datasets/1", 200, "Indexing is halted", "Payment disputed")

	w.Do(r.store.Close())
	r.want("/", 503, "The ledger cannot be read")
}

func TestADatasetKeepsItsOrphanedHistory(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		id := w.Submit("tides.csv")
		fork := w.Snapshot()
		w.Pay(id)
		w.Submit("winds.csv")
		w.Sync()
		w.ReorgTo(fork)
		w.Sync()
		r := newReader(t, w.Indexer)
		r.want("/datasets/1", 200, "No payment is on record", "was undone by a reorg", "Paid Orphaned")
		r.want("/datasets/2", 404, "none of its events is on the canonical chain", "Submitted Orphaned")
	})
}

func TestTheMonthsPaymentsAddUp(t *testing.T) {
	thisMonth := time.Date(time.Now().UTC().Year(), time.Now().UTC().Month(), 1, 0, 0, 0, 0, time.UTC)
	lastMonth := thisMonth.AddDate(0, -1, 0)
	world.OnBoth(t, world.Options{Node: anvil.NodeOptions{Genesis: lastMonth.AddDate(0, 0, -9)}}, func(t *testing.T, w *world.World) {
		payAt := func(at time.Time, id uint64) {
			w.Do(w.Node.SetNextTimestamp(at))
			w.Pay(id)
		}
		lateID, digest := w.Upload("late")
		w.Gateway.Hide(lateID)
		payAt(lastMonth.Add(-time.Hour), w.Submit("an hour before"))
		payAt(lastMonth, w.Submit("the first second"))
		payAt(lastMonth.AddDate(0, 0, 9), submitAltered(w))
		payAt(lastMonth.AddDate(0, 0, 10), w.SubmitArtifact(lateID, digest))
		w.Sync()
		r := newReader(t, w.Indexer)
		r.want("/report", 200, "Not closed yet")
		payAt(thisMonth, w.Submit("the next month"))
		w.Sync()

		r.want("/", 200, lastMonth.Format("Paid in January 2006")+" (UTC) 75 ETH 25 ETH of it is final")
		figures := []string{"No payment is missing", "Paid 75 ETH 3 payments", "Bounty 1 3 75 ETH 25 ETH 25 ETH 25 ETH"}
		permalink := matches(r.want("/report", 200, figures...), `id="permalink" href="(.*?)"`)[0]
		r.want("/report?tz=Asia/Tokyo&month="+lastMonth.Format("2006-01"), 200, lastMonth.Format("Report for January 2006"), "Paid 100 ETH")

		w.Gateway.Reveal(lateID)
		w.Sync()
		r.want("/report", 200, "Bounty 1 3 75 ETH 50 ETH 0 ETH 25 ETH")
		r.want(permalink, 200, figures...)
	})
}

func TestListsSearchAndLinksOnArc(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		const count = 101
		var submissions []genchain.Tx
		for i := range byte(count) {
			submission := w.Submission(fmt.Sprint("file ", i))
			submission.Contributor = common.Address{0xab, i}
			submissions = append(submissions, submission)
		}
		w.Mine(submissions...)
		w.Mine(genchain.Pay{Dataset: 7})
		w.Sync()
		r, paid := newReader(t, w.Indexer), w.WantStatus(7, lineage.StatusFinal)

		for path, want := range map[string]int{
			"/datasets": count, "/contributors": count, "/bounties": 1, "/bounties/1?status=pending": count - 1,
			"/datasets?status=FINAL&bounty_id=":               1,
			"/datasets?bounty_id=2":                           0,
			"/datasets?contributor=" + paid.Contributor.Hex(): 1,
		} {
			var rows []string
			for next := []string{path}; next != nil; {
				source := r.want(next[0], 200)
				rows, next = append(rows, matches(source, `<tr id="(.*?)"`)...), matches(source, `rel="next" href="(.*?)"`)
			}
			if slices.Sort(rows); len(rows) != want || len(slices.Compact(rows)) != want {
				t.Errorf("%s has %d rows, want %d that differ", path, len(rows), want)
			}
		}

		for term, want := range map[string]string{
			"7":               "/datasets/7",
			"#7":              "/datasets/7",
			*paid.ArweaveTxID: "/datasets/7",
			strings.ToUpper(paid.DataSHA256.Hex()[2:]): "/datasets/7",
			paid.Payment.TxHash.Hex():                  "/datasets/7",
			paid.Contributor.Hex():                     "/contributors/" + strings.ToLower(paid.Contributor.Hex()),
			"999":                                      "/datasets/999",
			"tides":                                    "/datasets?q=tides",
			"":                                         "/datasets",
			strings.Repeat("1", 64):                    "/datasets?q=" + strings.Repeat("1", 64),
		} {
			if got := r.searchLeadsTo(" " + term + " "); got != want {
				t.Errorf("a search for %q leads to %q, want %q", term, got, want)
			}
		}

		r.want("/datasets/7", 200, "25 USDC was paid", "arc.io/tx/"+paid.Payment.TxHash.Hex(),
			`"https://gateway.example/raw/`+*paid.ArweaveTxID)
		r.want("/bounties/1", 200, "Pays 25 USDC a dataset")
	})
}

func TestAnAddressStillWorksOnceThereAreSeveralDeployments(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	w.Config.Registry = world.Must(w.Node.Deploy(anvil.Reference))(t).Address
	w.Sync()
	r := newReader(t, w.Indexer)

	choices := matches(r.want("/datasets/1", 200, "Choose a deployment"), `href="(/datasets/1\?.*?)"`)
	ours := slices.IndexFunc(choices, func(link string) bool { return strings.Contains(link, strings.ToLower(w.Registry.Address.Hex())) })
	if len(choices) != 2 || ours < 0 {
		t.Fatalf("the choices are %q", choices)
	}
	r.want(choices[1-ours], 404, "is not in the ledger")
	source := r.want(choices[ours], 200, "25 ETH was paid", `name="registry"`)
	for _, link := range matches(source, `(?:<a [^>]*href|data-changes)="(/.*?)"`) {
		if !strings.Contains(link, "registry=") && link != "/deployments" && link != "/openapi.json" {
			t.Errorf("%s forgets the deployment", link)
		}
	}
	r.want("/?chain_id=5", 404, "is not in the database")
}

func TestABadAddressNamesItsFault(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	w.Sync()
	r := newReader(t, w.Indexer)
	for path, name := range map[string]string{
		"/?chain_id=x": "chain_id", "/?registry=0x1": "registry", "/datasets?status=paid": "status", "/datasets?after=-1": "after",
		"/datasets/x": "id", "/bounties/x": "id",
		"/bounties?after=x": "after", "/contributors/0x1": "address", "/contributors?after=%ff": "after", "/findings?show=x": "show",
		"/findings?kind=x": "kind", "/report?as_of=1-": "as_of",
		"/findings/99999999999999999999": "id", "/report?shortcut=x": "shortcut", "/report?as_of=999": "as_of",
	} {
		r.want(path, 400, "“"+name+"”")
	}
	for _, path := range []string{"/nowhere", "/findings/1", "/bounties/2", "/templates/layout.html"} {
		r.want(path, 404, "No such")
	}
	policy := r.get("/").Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the content policy is %q", policy)
	}
}

func TestNoAddressMakesALinkToAnotherHost(t *testing.T) {
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	r := newReader(t, w.Indexer)
	for _, path := range []string{"/%2Fother.example", "/%2F%2Fother.example/page", "/%5Cother.example"} {
		source := r.want(path+"?chain_id=1", http.StatusNotFound, "other.example")
		if links := matches(source, `href="(/[/\\][^"]*)"`); len(links) > 0 {
			t.Errorf("%s links to %q", path, links)
		}
	}
}
