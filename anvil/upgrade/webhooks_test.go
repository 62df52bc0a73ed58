package upgrade

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// deliver runs the indexer until no webhook waits. It returns each message as its id, a space and its body.
// The receiver's URL is new, so it takes over from the one that the release had.
func (r *released) deliver() []string {
	r.t.Helper()
	var mu sync.Mutex
	var received []string
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, err := io.ReadAll(request.Body); err == nil {
			mu.Lock()
			defer mu.Unlock()
			received = append(received, request.Header.Get("webhook-id")+" "+string(body))
		}
	}))
	run := r.start("run", "--webhook", receiver.URL, "--webhook-secret", "whsec_"+strings.Repeat("A", 32))
	run.AwaitLog("sending webhooks")
	world.Eventually(r.t, "no webhook waits", func() bool {
		return strings.Contains(r.cli("webhook", "list").Want(0).Stdout, "with 0 message(s)")
	})
	run.Stop().Want(0)
	receiver.Close()
	return slices.Compact(received)
}

// summarize gives each message's type and dataset.
func summarize(t *testing.T, messages []string) (summaries []string) {
	t.Helper()
	for _, message := range messages {
		_, body, _ := strings.Cut(message, " ")
		decoded := decodeAll[struct {
			Type string
			Data struct {
				DatasetID string `json:"dataset_id"`
			}
		}](t, body)[0]
		summaries = append(summaries, decoded.Type+" "+decoded.Data.DatasetID)
	}
	return summaries
}

func TestWaitingWebhooksKeepTheirIDsAndNoneIsRepeated(t *testing.T) {
	onReleased(t, "sound", func(t *testing.T, r *released) {
		node := r.startChain()
		r.startGateway()
		r.cli("migrate").Want(0)
		r.cli("sync").Want(3)
		want := strings.Split(r.section("webhooks"), "\n")
		if got := r.deliver(); !slices.Equal(got, want) {
			t.Fatalf("got %q, and the release sent %q\n%s", summarize(t, got), summarize(t, want), strings.Join(got, "\n"))
		}
		for _, id := range []string{"1", "2", "8"} {
			r.wantStillFinal(id)
		}
		if artifact := r.dataset("4").Checks["artifact"].Result; artifact != "pass" {
			t.Errorf("the pending dataset's artifact is %q after it was downloaded again", artifact)
		}

		r.do(node.Finalize())
		r.cli("sync").Want(3)
		if got := summarize(t, r.deliver()); !slices.Equal(got, []string{"settlement.final 9"}) {
			t.Errorf("after the confirming payment turned final, got %q", got)
		}
		r.cli("check").Want(0)
	})
}

func TestASettlementFromAPlainFileServerStaysFinal(t *testing.T) {
	onReleased(t, "file-server", func(t *testing.T, r *released) {
		r.startChain()
		r.startFileServer()
		// sync migrates by itself.
		r.cli("sync").Want(0)
		r.wantStillFinal("1")
		if got := r.deliver(); len(got) > 0 {
			t.Errorf("got %q, want no message", summarize(t, got))
		}
		r.cli("check").Want(0)
	})
}

type dataset struct {
	Status, Reason string
	FinalizedAt    string `json:"finalized_at"`
	Checks         map[string]struct{ Result string }
}

func (r *released) dataset(id string) (d dataset) {
	r.t.Helper()
	r.cli("show", id, "--json").Want(0).JSON(&d)
	return d
}

// wantStillFinal checks that a settlement has been final without a break since the release made it so.
func (r *released) wantStillFinal(id string) {
	r.t.Helper()
	was := decodeAll[dataset](r.t, r.section("arcv-indexer show "+id+" --json"))[0]
	if now := r.dataset(id); now.Status != "final" || now.FinalizedAt != was.FinalizedAt {
		r.t.Errorf("dataset %s was final since %s, and is now %+v", id, was.FinalizedAt, now)
	}
}
