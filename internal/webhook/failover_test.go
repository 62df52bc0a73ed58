package webhook_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/postgres"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wantFinal checks that each of these datasets was announced, at least once.
func (r *receiver) wantFinal(t *testing.T, first, last int) {
	t.Helper()
	got := r.got("settlement.final")
	for id := first; id <= last; id++ {
		if !slices.Contains(got, fmt.Sprint("settlement.final ", id)) {
			t.Errorf("dataset %d is not among %q", id, got)
		}
	}
}

func settleMany(w *world.Arc, label string, count int) {
	for i := range count {
		w.SubmitAndPay(fmt.Sprint(label, i))
	}
}

func TestAFailoverWhileAMessageIsInFlightLosesNone(t *testing.T) {
	t.Parallel()
	for name, positionsReused := range map[string]bool{"the feed is shorter": false, "its positions are used again": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.Postgres, genchain.Config{})
			var hold atomic.Bool
			inFlight, answer := make(chan struct{}), make(chan struct{})
			r := newReceiver(t, func(request *http.Request) int {
				if hold.CompareAndSwap(true, false) {
					close(inFlight)
					select {
					case <-answer:
					case <-request.Context().Done():
					}
				}
				return http.StatusOK
			})
			w.Sync()
			register(t, w.Indexer, r.URL)
			failOver := postgres.Replica(t, w.Config.Store.Location)

			// The primary goes on alone, and its cursor passes positions that the replica will give to settlements.
			settleMany(w, "before", 14)
			w.Sync()
			deliver(t, w.Indexer, r.URL)
			w.SubmitAndPay("in flight")
			w.Sync()

			hold.Store(true)
			ctx, cancel := context.WithCancel(t.Context())
			var running sync.WaitGroup
			defer running.Wait()
			defer cancel()
			sender := register(t, w.Indexer, r.URL)
			running.Go(func() { _ = sender.Run(ctx) })
			<-inFlight
			w.Do(failOver())
			r.forget()
			settleMany(w, "after", 10)
			if positionsReused {
				w.Sync()
			}
			close(answer)
			w.Sync()
			awaitDelivery(t, w.Indexer, r.URL)
			r.wantFinal(t, 1, 25)
		})
	}
}

func (r *receiver) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.accepted = nil
}

// The cursor is where it was, and only the change behind it differs.
func TestACursorDoesNotPassAChangeThatTookAnothersPosition(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.Sync()
	register(t, w.Indexer, "http://127.0.0.1/hook")
	failOver := postgres.Replica(t, w.Config.Store.Location)
	w.SubmitAndPay("tides")
	w.Sync()
	seen := world.Must(ledger.Get(t.Context(), w.Ledger(), (*ledger.Snapshot).FeedEnd))(t)

	w.Do(failOver())
	w.Sync()
	before := webhooks(t, w.Indexer)[0]
	w.Do(w.Ledger().AdvanceWebhook(t.Context(), before.Name, before.Position, seen.Position, seen))
	if after := webhooks(t, w.Indexer)[0]; after != before || after.Undelivered != 2 {
		t.Errorf("the cursor was %+v, and is %+v", before, after)
	}
}

func TestRunSurvivesAFailoverToBeforeItsWebhookExisted(t *testing.T) {
	t.Parallel()
	w, r := world.NewArc(t, world.Postgres, genchain.Config{}), newReceiver(t, accept)
	w.Sync()
	failOver := postgres.Replica(t, w.Config.Store.Location)
	run := w.Start("run", "--webhook", r.URL, "--webhook-secret", secret)
	run.AwaitLog("sending webhooks")
	// A database that is missing while the server starts is an error, and it is for a moment of this failover.
	run.AwaitLog("serving")

	w.Do(failOver())
	settleMany(w, "after", 10)
	for id := range uint64(10) {
		w.AwaitStatus(id+1, lineage.StatusFinal)
	}
	awaitDelivery(t, w.Indexer, r.URL)
	run.Stop().Want(0)
	r.wantFinal(t, 1, 10)
}

// The first release could leave a cursor beyond the feed's end.
func TestACursorThatJumpedIsMovedBack(t *testing.T) {
	for name, jump := range map[string]int{"still beyond the end": 1000, "overtaken by the feed": 4} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w, r := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept)
				w.Sync()
				register(t, w.Indexer, r.URL)
				w.SQL().MustExec(fmt.Sprint(`UPDATE ledger_webhooks SET position = `, jump))
				for i := range 3 {
					w.SubmitAndPay(fmt.Sprint(i))
					w.Sync()
				}
				w.CLI("webhook", "list").Want(0, "with 6 message(s) waiting")
				deliver(t, w.Indexer, r.URL)
				r.want(t, "settlement", "settlement.final 1", "settlement.final 2", "settlement.final 3")
			})
		})
	}
}
