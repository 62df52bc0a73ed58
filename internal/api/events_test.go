package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestEventsArePagedInChainOrder(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Mine(w.Submission("a"), w.Submission("b"), w.Submission("c"))
		w.Mine(genchain.Pay{Dataset: 2}, genchain.Pay{Dataset: 1})
		w.Sync()
		c := serve(t, w.Indexer)

		for query, want := range map[string]string{
			"limit=1":                  "BountyCreated DatasetSubmitted1 DatasetSubmitted2 DatasetSubmitted3 DatasetPaid2 DatasetPaid1",
			"limit=2&name=DatasetPaid": "DatasetPaid2 DatasetPaid1",
			"limit=1&dataset_id=2":     "DatasetSubmitted2 DatasetPaid2",
			"limit=3&bounty_id=1":      "BountyCreated DatasetSubmitted1 DatasetSubmitted2 DatasetSubmitted3",
			"name=NoSuchEvent":         "",
		} {
			var got []string
			for _, event := range all[lineage.RegistryEvent](c, "/v1/events?"+query) {
				line := *event.Name
				if event.DatasetID != nil {
					line += event.DatasetID.String()
				}
				got = append(got, line)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %q, want %s", query, got, want)
			}
		}
		// A follower resumes from the place of the last log that it has.
		events := all[lineage.RegistryEvent](c, "/v1/events?limit=100")
		seen := events[4]
		resume := fmt.Sprintf("/v1/events?cursor=%d-%d-%d", seen.BlockNumber, seen.TxIndex, seen.LogIndex)
		if rest := fetch[api.Page[lineage.RegistryEvent]](c, resume).Items; len(rest) != 1 || rest[0].LogRef != events[5].LogRef {
			t.Errorf("after the fifth of six events come %+v", rest)
		}
		c.get("/v1/events?name=DatasetPaid").want(http.StatusOK, `"fields":{"datasetId":"2","contributor":"0x`, `"final":true`)
		for _, bad := range []string{"name=%00", "name=%ff", "dataset_id=x", "bounty_id=-1", "cursor=1", "cursor=1-2-3x", "cursor=1--2-3"} {
			name, _, _ := strings.Cut(bad, "=")
			c.get("/v1/events?"+bad).want(http.StatusBadRequest, name)
		}
	})
}

func TestAPageOfLargeEventsEndsEarlyAndLosesNone(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	large := &lineage.LogContent{Data: make([]byte, 3<<20)}
	w.Update(func(tx *ledger.Tx) error {
		sighting := ledger.Sighting{LastBlock: tx.Cursor.Number}
		for i := range uint64(5) {
			event := lineage.Event{Position: lineage.Position{Block: *tx.Cursor, TxIndex: 9, LogIndex: 9 + i}, Kind: lineage.OtherEvent}
			sighting.Logs = append(sighting.Logs, lineage.Log{Event: event, Content: large})
		}
		_, err := tx.Reobserve(tx.Epoch, sighting)
		return err
	})
	c := serve(t, w.Indexer)
	first := fetch[api.Page[lineage.RegistryEvent]](c, "/v1/events")
	if every := all[lineage.RegistryEvent](c, "/v1/events?limit=100"); len(first.Items) != 2 || len(every) != 6 {
		t.Fatalf("the first page has %d events, and all have %d", len(first.Items), len(every))
	}
}
