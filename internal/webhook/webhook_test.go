package webhook_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/webhook"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	secret    = "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
	oldSecret = "whsec_BBBBBBBBBBBBBBBBBBBBBBBBBBBBBBBB"
)

type message struct {
	id, body string
	Type     string
	Data     struct {
		DatasetID string `json:"dataset_id"`
		Kind      string
	}
}

// String is the type, and the dataset or the kind of finding.
func (m message) String() string {
	if m.Data.Kind != "" {
		return m.Type + " " + m.Data.Kind
	}
	return m.Type + " " + m.Data.DatasetID
}

// receiver verifies with the Standard Webhooks library, and takes each id once.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	seen     map[string]string
	accepted []message
}

// newReceiver answers with the status that answer gives.
func newReceiver(t *testing.T, answer func(*http.Request) int) *receiver {
	r, verifier := &receiver{seen: map[string]string{}}, world.Must(standardwebhooks.NewWebhook(secret))(t)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		m := message{id: request.Header.Get("webhook-id"), body: string(body)}
		if err := verifier.Verify(body, request.Header); err != nil || json.Unmarshal(body, &m) != nil || request.URL.Path == "/moved" {
			t.Errorf("%s got %s: %v", request.URL.Path, body, err)
		}
		status := answer(request)
		r.mu.Lock()
		defer r.mu.Unlock()
		for id, earlier := range r.seen {
			if id == m.id && earlier != m.body {
				t.Errorf("%s was %s, and is now %s", id, earlier, body)
			}
		}
		r.seen[m.id] = m.body
		if status == http.StatusOK && !slices.Contains(r.accepted, m) {
			r.accepted = append(r.accepted, m)
		}
		w.Header().Set("Location", "/moved")
		w.WriteHeader(status)
	}))
	t.Cleanup(r.Close)
	return r
}

func accept(*http.Request) int { return http.StatusOK }

// got lists the accepted messages whose type starts so.
func (r *receiver) got(prefixes ...string) (got []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.accepted {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(m.Type, prefix) }) {
			got = append(got, m.String())
		}
	}
	return got
}

func (r *receiver) want(t *testing.T, prefix string, want ...string) {
	t.Helper()
	if got := r.got(prefix); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func awaitDelivery(t *testing.T, w *world.Indexer, url string) {
	t.Helper()
	url, _, _ = strings.Cut(url, "#")
	world.Eventually(t, "nothing waits for the webhook", func() bool {
		return slices.ContainsFunc(webhooks(t, w), func(hook ledger.Webhook) bool {
			return hook.Name == webhook.Name(url) && hook.Undelivered == 0
		})
	})
}

func webhooks(t *testing.T, w *world.Indexer) []ledger.Webhook {
	return world.Must(ledger.Get(t.Context(), w.Ledger(), (*ledger.Snapshot).Webhooks))(t)
}

// register is what run does before it indexes.
func register(t *testing.T, w *world.Indexer, urls ...string) *webhook.Sender {
	config := webhook.Config{Secrets: []webhook.Secret{world.Must(webhook.ParseSecret(secret))(t)}}
	for _, url := range urls {
		config.Targets = append(config.Targets, world.Must(webhook.ParseTarget(url))(t))
	}
	sender := webhook.NewSender(config, w.Ledger(), w.Config.Logger)
	w.Do(sender.Register(t.Context()))
	return sender
}

// deliver sends all that waits for a receiver.
func deliver(t *testing.T, w *world.Indexer, url string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	sender := register(t, w, url)
	running.Go(func() { _ = sender.Run(ctx) })
	awaitDelivery(t, w, url)
}

func TestEveryEventArrivesInOrderThroughErrorsAndKills(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		var tries atomic.Int64
		hanging := make(chan struct{}, 1)
		r := newReceiver(t, func(request *http.Request) int {
			switch tries.Add(1) {
			case 2:
				return http.StatusInternalServerError
			case 3:
				return http.StatusTemporaryRedirect
			case 5, 8:
				// The receiver has acted, and the sender dies before it hears so.
				hanging <- struct{}{}
				<-request.Context().Done()
			}
			return http.StatusOK
		})
		dead := newReceiver(t, func(request *http.Request) int { <-request.Context().Done(); return http.StatusGone })
		url := strings.Replace(r.URL, "//", "//alice:hunter2@", 1) + "/hush?key=hush"
		for i := range 4 {
			w.SubmitAndPay(fmt.Sprint(i))
		}
		w.Pay(w.SubmitArtifact(strings.Repeat("B", 43), [32]byte{1}))

		args := []string{"run", "--webhook", dead.URL, "--webhook", url, "--webhook-secret", oldSecret, "--webhook-secret", secret}
		var logs string
		for range 2 {
			run := w.Start(args...)
			world.Eventually(t, "a delivery hangs", func() bool { return len(hanging) > 0 })
			<-hanging
			logs += run.Kill().Stderr
		}
		run := w.Start(args...)
		for id := range uint64(4) {
			w.AwaitStatus(id+1, lineage.StatusFinal)
		}
		w.AwaitStatus(5, lineage.StatusDisputed)
		awaitDelivery(t, w.Indexer, url)
		logs += run.Stop().Want(0).Stderr + w.CLI("webhook", "list").Want(0, "with 0 message(s)").Stdout

		var feed, got []string
		w.Do(w.SQL().Select(&feed, `SELECT type || snapshot FROM ledger_changes WHERE snapshot IS NOT NULL ORDER BY position`))
		r.mu.Lock()
		for _, m := range r.accepted {
			var whole struct{ Data json.RawMessage }
			w.Do(json.Unmarshal([]byte(m.body), &whole))
			got = append(got, m.Type+string(whole.Data))
		}
		r.mu.Unlock()
		if !slices.Equal(got, feed) || len(r.got("settlement.final")) != 4 || len(r.got("artifact.verified")) != 4 {
			t.Errorf("got %q, and the feed is %q", got, feed)
		}
		r.want(t, "settlement.disputed", "settlement.disputed 5")
		r.want(t, "finding", "finding.opened noncanonical_id")
		for _, hidden := range []string{"hush", "hunter2", "alice", "AAAAAAAA"} {
			if strings.Contains(logs, hidden) {
				t.Errorf("%s is in the logs:\n%s", hidden, logs)
			}
		}
	})
}

func TestNoSettlementIsSentForAPaymentInDoubtOrOrphaned(t *testing.T) {
	for _, ending := range []string{"the halt clears", "rewind", "rewind before any delivery"} {
		t.Run(ending, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w, r := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept)
				w.Sync()
				register(t, w.Indexer, r.URL)
				w.SubmitAndPay("stands")
				w.Submit("undone")
				w.Sync()
				fork := w.Chain.Head().Number
				w.Mine(genchain.Pay{Dataset: 2})
				w.Sync()
				w.WantStatus(2, lineage.StatusFinal)
				abandoned := w.Chain.Reorg(fork)
				w.Chain.MineEmpty(2)
				w.Sync()

				if ending != "rewind before any delivery" {
					deliver(t, w.Indexer, r.URL)
					r.want(t, "settlement", "settlement.final 1", "settlement.disputed 2")
					r.want(t, "finding", "finding.opened finality_violation")
				}
				if ending == "the halt clears" {
					w.Chain.SetHead(abandoned)
				} else {
					w.Update(func(tx *ledger.Tx) error { return tx.Rewind(fork) })
					w.Mine(genchain.Pay{Dataset: 2})
				}
				w.Sync()
				deliver(t, w.Indexer, r.URL)
				r.want(t, "settlement", "settlement.final 1", "settlement.disputed 2", "settlement.final 2")
				r.want(t, "finding", "finding.opened finality_violation", "finding.resolved finality_violation")
			})
		})
	}
}

func TestAWebhookKeepsItsPlaceUntilItIsForgotten(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w, r := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept)
		settle := func(content string) { w.SubmitAndPay(content); w.Sync() }
		settle("before any webhook")
		register(t, w.Indexer, r.URL+"/old")
		settle("while the receiver is down")
		register(t, w.Indexer)
		settle("while the flag is left out")
		deliver(t, w.Indexer, r.URL+"/new")
		r.want(t, "settlement", "settlement.final 2", "settlement.final 3")

		settle("to be forgotten")
		w.CLI("webhook", "forget", webhook.Name(r.URL+"/old")).Want(1, "not found")
		w.CLI("webhook", "forget", webhook.Name(r.URL+"/new")).Want(0)
		register(t, w.Indexer, r.URL+"/new")
		settle("after a new start")
		deliver(t, w.Indexer, r.URL+"/new")
		r.want(t, "settlement", "settlement.final 2", "settlement.final 3", "settlement.final 5")
	})
}

func TestAMessageIsKeptOnlyWhileAWebhookWaitsForIt(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w, quick, slow := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept), newReceiver(t, accept)
		wantKept := func(want int) {
			t.Helper()
			var kept int
			if w.Do(w.SQL().Get(&kept, `SELECT count(snapshot) FROM ledger_changes`)); kept != want {
				t.Errorf("%d messages are kept, want %d", kept, want)
			}
		}
		w.Sync()
		register(t, w.Indexer, quick.URL, slow.URL)
		w.SubmitAndPay("sent to both")
		w.Sync()
		deliver(t, w.Indexer, quick.URL)
		wantKept(2)
		deliver(t, w.Indexer, slow.URL)
		slow.want(t, "settlement", "settlement.final 1")
		wantKept(0)

		w.SubmitAndPay("sent to one")
		w.Sync()
		deliver(t, w.Indexer, quick.URL)
		wantKept(2)
		w.CLI("webhook", "forget", webhook.Name(slow.URL)).Want(0)
		wantKept(0)
	})
}

// Two ledgers that part after the same changes are what a restored backup and its original are.
func TestARestoredLedgerReusesNoID(t *testing.T) {
	t.Parallel()
	r := newReceiver(t, accept)
	for _, content := range []string{"in the original", "in the restored one"} {
		w := world.NewArc(t, world.SQLite, genchain.Config{})
		w.Sync()
		register(t, w.Indexer, r.URL)
		w.Submit(content)
		w.Sync()
		deliver(t, w.Indexer, r.URL)
	}
	r.want(t, "artifact", "artifact.verified 1", "artifact.verified 1")
}

func TestABadSecretIsRefusedAndNotRepeated(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.CLI("run", "--webhook", w.Gateway.URL()).Want(2, "--webhook-secret is missing")
	for _, bad := range []string{"whsec_c2hvcnQ=", "correct-horse-battery-staple-and-then-some"} {
		if result := w.CLI("run", "--webhook-secret", bad).Want(2, "openssl rand"); strings.Contains(result.Stderr, bad) {
			t.Errorf("the secret is repeated: %s", result.Stderr)
		}
	}
}
