package webhook_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const slackPath = "/services/T0/B0/s3cret"

// slack answers as Slack's incoming webhooks do. It limits its first message for two seconds, as if another sender had been busy.
type slack struct {
	url       string
	mu        sync.Mutex
	texts     []string
	notBefore time.Time
}

func newSlack(t *testing.T) *slack {
	s := &slack{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var m struct {
			Text   string
			Mrkdwn *bool
		}
		switch err := json.NewDecoder(request.Body).Decode(&m); {
		case request.URL.Path != slackPath:
			http.Error(w, "no_service", http.StatusNotFound)
		case err != nil:
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		case m.Text == "":
			http.Error(w, "no_text", http.StatusBadRequest)
		case s.notBefore.IsZero():
			s.notBefore = time.Now().Add(2 * time.Second)
			w.Header().Set("Retry-After", "2")
			http.Error(w, "rate_limited", http.StatusTooManyRequests)
		default:
			hasMarkup := m.Mrkdwn == nil || *m.Mrkdwn || strings.ContainsAny(m.Text, "<>@")
			if hasMarkup || len(m.Text) > 4000 || time.Now().Before(s.notBefore) {
				t.Errorf("this came too soon, is too long, or has markup: %s", m.Text)
			}
			s.texts, s.notBefore = append(s.texts, m.Text), time.Now().Add(time.Second)
			_, _ = io.WriteString(w, "ok")
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + slackPath
	return s
}

// want checks that there is one message with each phrase, and no other.
func (s *slack) want(t *testing.T, phrases ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	all := strings.Join(s.texts, "\n\n")
	lacks := func(phrase string) bool { return !strings.Contains(all, phrase) }
	if len(s.texts) != len(phrases) || slices.ContainsFunc(phrases, lacks) {
		t.Fatalf("got\n%s\nwant %q", all, phrases)
	}
	s.texts = nil
}

func TestSlackGetsReadableAlertsAfterAStuckQueueIsGivenItsFormat(t *testing.T) {
	t.Parallel()
	w, s := world.New(t, world.Options{}), newSlack(t)
	run := w.Start("run", "--webhook", s.url, "--webhook", s.url+"x#format=slack", "--webhook-secret", secret)
	run.AwaitLog("sending webhooks")
	w.AwaitStatus(w.SubmitAndPay("tides"), lineage.StatusFinal)
	arweaveID, _ := w.Upload("other bytes")
	wrong := w.SubmitArtifact(arweaveID, sha256.Sum256([]byte("currents")))
	w.Pay(wrong)
	w.AwaitStatus(wrong, lineage.StatusDisputed)
	run.AwaitLog("400 no_text: it wants Slack's format")
	run.AwaitLog("404 no_service: make a new incoming webhook")
	if logs := run.Stop().Want(0).Stderr; strings.Contains(logs, "s3cret") {
		t.Fatal(logs)
	}

	w.Start("run", "--webhook", s.url+"#format=slack")
	awaitDelivery(t, w.Indexer, s.url)
	s.want(t, "Finding 1 needs attention: artifact mismatch in dataset 2.\nFound: ",
		fmt.Sprintf("Dataset 2 is disputed: artifact mismatch.\nPayment: 25 ETH to %#x, in transaction 0x", w.Contributor))
}

func TestOutsideTextIsNoMentionOrLinkInSlack(t *testing.T) {
	t.Parallel()
	w, s := world.NewArc(t, world.SQLite, genchain.Config{}), newSlack(t)
	w.Sync()
	url := s.url + "#format=slack&events=all"
	register(t, w.Indexer, url)
	w.SubmitAndPay("tides")
	w.Sync()
	said := "<!channel> @here <https://evil.example|claim> " + strings.Repeat("&", 3000)
	w.Update(func(tx *ledger.Tx) error {
		return tx.ReportSetAside(lineage.SetAside{All: true}, []lineage.Cause{lineage.NoEndpointFits([]string{"node"}, said)})
	})
	w.Update(func(tx *ledger.Tx) error { return tx.ReportSetAside(lineage.SetAside{}, nil) })
	deliver(t, w.Indexer, url)
	s.want(t, "The artifact of dataset 1 is verified.", "Dataset 1 is final.\nPayment: ",
		"&lt;!channel&gt; [at]here &lt;https[:]//evil[.]example|claim&gt; &amp;", "Finding 1 is resolved: endpoint set aside.")
}

func TestEachReceiverGetsOnlyItsOwnEvents(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		books, files, s := newReceiver(t, accept), newReceiver(t, accept), newSlack(t)
		urls := []string{
			books.URL + "#events=settlement.*", files.URL + "#events=artifact.verified,finding.opened",
			s.url + "#format=slack&events=settlement.withdrawn",
		}
		w.Env["ARCV_WEBHOOK"], w.Env["ARCV_WEBHOOK_SECRET"] = strings.Join(urls, ","), secret
		deliverAll := func(flags ...string) {
			run := w.Start(append([]string{"run"}, flags...)...)
			run.AwaitLog("sending webhooks")
			for _, url := range urls {
				awaitDelivery(t, w.Indexer, url)
			}
			run.Stop().Want(0)
		}
		w.Sync()
		register(t, w.Indexer, urls...)
		w.SubmitAndPay("tides")
		w.Sync()
		deliverAll()
		w.CLI("sync", "--rescope", "--finality", "confirmations:100").Want(0)
		deliverAll("--finality", "confirmations:100")

		books.want(t, "", "settlement.final 1", "settlement.withdrawn 1")
		files.want(t, "", "artifact.verified 1")
		s.want(t, "Dataset 1 is no longer final. It is confirming: awaiting finality.")
		var kept int
		if w.Do(w.SQL().Get(&kept, `SELECT count(snapshot) FROM ledger_changes`)); kept != 0 {
			t.Errorf("%d message(s) that nobody wants are kept", kept)
		}
	})
}

func TestWebhookOptionsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	env := map[string]string{"ARCV_RPC": "http://127.0.0.1:1", "ARCV_REGISTRY": "0x5fbdb2315678afecb367f032d93f642f64180aa3"}
	const url = "http://127.0.0.1:1/s3cret"
	for urls, want := range map[string]string{
		url + "#format=slack," + url + "/2":                  "--webhook-secret is missing",
		url + "#events=alerts," + url + "#events=finding.*":  "one URL with different options",
		url + "#events=finding.opened,finding.acknowledged ": "event number 2",
	} {
		if said := world.Start(t, env, "run", "--webhook", urls).Wait().Want(2, want).Stderr; strings.Contains(said, "s3cret") {
			t.Error(said)
		}
	}
}
