package api_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var sameCursor = cmp.Comparer(func(a, b ledger.FeedCursor) bool { return a == b })

func TestPagesAndTheFeedNeitherSkipNorRepeatThroughReorgs(t *testing.T) {
	world.OnBoth(t, world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 8}}, func(t *testing.T, w *world.World) {
		const rounds = 4
		for i := range 2*rounds + 1 {
			w.Submit(fmt.Sprint("before ", i))
		}
		stop := w.Follow()
		w.AwaitStatus(2*rounds+1, lineage.StatusPending)
		c := serve(t, w.Indexer)

		var listed []lineage.Dataset
		var paged, streamed []ledger.Change
		listCursor, feedCursor, events := "", "", c.stream("/v1/changes")
		readOn := func() {
			page := fetch[api.Page[lineage.Dataset]](c, "/v1/datasets?limit=1&cursor="+listCursor)
			listed, listCursor = append(listed, page.Items...), *page.Next
			changes := fetch[api.Changes](c, "/v1/changes?limit=3&cursor="+feedCursor)
			paged, feedCursor = append(paged, changes.Items...), changes.Cursor.String()
			streamed = append(streamed, events.next(), events.next())
			events.close()
			events = c.stream("/v1/changes?cursor=now", "Last-Event-ID", events.lastID)
		}
		for round := range uint64(rounds) {
			fork := w.Snapshot()
			w.Pay(round + 1)
			w.AwaitStatus(w.SubmitAndPay(fmt.Sprint("orphaned ", round)), lineage.StatusConfirming)
			readOn()
			w.ReorgTo(fork)
			w.Submit(fmt.Sprint("kept ", round))
			readOn()
			w.AwaitStatus(round+1, lineage.StatusPending)
		}
		w.Pay(1)
		w.Finalize()
		w.AwaitStatus(1, lineage.StatusFinal)
		stop()

		listed = append(listed, fetch[api.Page[lineage.Dataset]](c, "/v1/datasets?cursor="+listCursor).Items...)
		if got, want := idsOf(listed), idsOf(w.Datasets()); got != want {
			t.Errorf("paging gave %s, want %s", got, want)
		}
		for page := (api.Changes{Next: &feedCursor}); page.Next != nil; paged = append(paged, page.Items...) {
			page = fetch[api.Changes](c, "/v1/changes?limit=7&cursor="+*page.Next)
		}
		end := int(w.Status().FeedPosition)
		for len(streamed) < end {
			streamed = append(streamed, events.next())
		}
		if diff := cmp.Diff(paged, streamed, sameCursor); diff != "" {
			t.Fatalf("pages and the stream differ: %s", diff)
		}
		wantReplayGivesTheLedger(t, paged, w.Datasets())
		if !slices.ContainsFunc(paged, func(c ledger.Change) bool { return c.Type == lineage.ChangePaymentOrphaned }) {
			t.Error("no payment was orphaned")
		}
	})
}

func wantReplayGivesTheLedger(t *testing.T, changes []ledger.Change, datasets []lineage.Dataset) {
	t.Helper()
	got, want := map[lineage.Uint256]lineage.Status{}, map[lineage.Uint256]lineage.Status{}
	for i, change := range changes {
		switch {
		case change.Position != uint64(i+1):
			t.Fatalf("change %d has the position %d", i+1, change.Position)
		case change.Type == lineage.ChangeDatasetRemoved:
			delete(got, *change.DatasetID)
		case change.Status != nil:
			got[*change.DatasetID] = *change.Status
		}
	}
	for i := range datasets {
		want[datasets[i].DatasetID] = datasets[i].Status
	}
	if !maps.Equal(got, want) {
		t.Errorf("the feed leads to %v, want %v", got, want)
	}
}

func TestAStreamFromNowMissesNothingThoughItDropsBeforeItsFirstEvent(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.SubmitAndPay("old")
		w.Sync()
		c, end := serve(t, w.Indexer), w.Status().FeedPosition
		c.get("/v1/changes?cursor=now").want(http.StatusOK, `"items":[],"next":null`, fmt.Sprint(`"cursor":"`, end, "-"))
		dropped, kept := c.stream("/v1/changes?cursor=now"), c.stream("/v1/changes?cursor=now")
		dropped.close()

		id := w.Submit("new")
		w.Sync()
		for _, events := range []*stream{kept, c.stream("/v1/changes?cursor=now", "Last-Event-ID", dropped.lastID)} {
			change := events.next()
			if change.Position != end+1 || change.Type != lineage.ChangeDatasetPending || *change.DatasetID != lineage.NewUint256(id) {
				t.Errorf("the first event is %+v", change)
			}
		}
	})
}

func TestACursorThatARestoredLedgerCannotHonourIsRefused(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("before the backup")
	w.Sync()
	original, restored := serve(t, w.Indexer), world.SQLite.Location(t)
	early := fetch[api.Changes](original, "/v1/changes?cursor=now").Cursor
	world.Must(ledger.Backup(t.Context(), w.Config.Store, restored))(t)
	w.SubmitAndPay("after the backup")
	w.Sync()
	late := fetch[api.Changes](original, "/v1/changes?cursor=now").Cursor

	w.Config.Store.Location = restored
	c := serve(t, w.Indexer)
	c.get(fmt.Sprint("/v1/changes?cursor=", late)).want(http.StatusGone, "cursor", "restore")
	w.SubmitAndPay("after the restore")
	w.Do(w.TrySync())
	if changes := fetch[api.Changes](c, fmt.Sprint("/v1/changes?cursor=", early)); changes.Cursor.Position <= late.Position {
		t.Fatalf("the restored feed ends at %s, and should have passed %s", changes.Cursor, late)
	}
	c.get(fmt.Sprint("/v1/changes?cursor=", late)).want(http.StatusGone, "cursor")
	c.get("/v1/changes", "Accept", "text/event-stream", "Last-Event-ID", late.String()).want(http.StatusGone, "cursor")
}

func TestAQuietStreamGetsAHeartbeatAndOutlivesTheRequestTimeout(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	events := serve(t, w.Indexer).stream("/v1/changes")
	if !events.lines.Scan() || events.lines.Text() != ": heartbeat" {
		t.Fatalf("the stream sent %q: %v", events.lines.Text(), events.lines.Err())
	}
	w.Submit("tides.csv")
	w.Sync()
	if change := events.next(); change.Position != 1 {
		t.Errorf("the first event is %+v", change)
	}
}
