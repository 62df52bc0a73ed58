package scenarios

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// hostileText would end a JSON string, a page's element, a terminal's line and a PostgreSQL value.
const hostileText = "\"</td><script>alert(1)</script>\x1b[2J\n\x00\xff"

var reviewed = crypto.Keccak256Hash([]byte("Reviewed(uint256,string,uint8[])"))

func review(t *testing.T, w *world.World, id uint64, verdict string) {
	t.Helper()
	world.Must(w.Registry.Transact(nil, "review", new(big.Int).SetUint64(id), verdict, []uint8{1, 255}))(t)
}

func reviewAndPay(t *testing.T, w *world.World, id uint64, verdict string) {
	t.Helper()
	world.Must(w.Registry.Transact(nil, "reviewAndPay", new(big.Int).SetUint64(id), verdict))(t)
}

// eventsOf writes each event as its name and its fields.
func eventsOf(t *testing.T, w *world.World, query ledger.EventQuery) (lines []string) {
	t.Helper()
	query.Limit = 100
	w.Do(w.Ledger().View(t.Context(), func(s *ledger.Snapshot) error {
		events, _, err := s.Events(query)
		for _, event := range events {
			lines = append(lines, strings.TrimSpace(*cmp.Or(event.Name, new("unknown"))+" "+string(event.Fields)))
		}
		return err
	}))
	return lines
}

func wantReviews(t *testing.T, w *world.World, verdicts ...string) {
	t.Helper()
	var got []string
	for _, line := range eventsOf(t, w, ledger.EventQuery{Name: "Reviewed"}) {
		var fields struct{ Verdict string }
		w.Do(json.Unmarshal([]byte(strings.TrimPrefix(line, "Reviewed ")), &fields))
		got = append(got, fields.Verdict)
	}
	if !slices.Equal(got, verdicts) {
		t.Fatalf("the reviews are %q, want %q", got, verdicts)
	}
}

func TestEveryLogIsKeptInChainOrderAndBearsOnNoSettlement(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Talkative}, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		review(t, w, id, "good")
		review(t, w, 99, "of no dataset")
		world.Must(w.Registry.Transact(nil, "extend", big.NewInt(1), uint64(7)))(t)
		world.Must(w.Registry.Transact(nil, "emitNothing"))(t)
		w.Pay(id)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
		w.WantConsistent()

		one := lineage.NewUint256(1)
		for name, test := range map[string]struct {
			query ledger.EventQuery
			want  string
		}{
			"all": {
				want: "RoleGranted RoleGranted RoleGranted BountyCreated DatasetSubmitted Reviewed Reviewed Extended unknown DatasetPaid",
			},
			"a dataset":            {ledger.EventQuery{DatasetID: &one}, "DatasetSubmitted Reviewed DatasetPaid"},
			"a bounty":             {ledger.EventQuery{BountyID: &one}, "BountyCreated DatasetSubmitted Extended"},
			"a name":               {ledger.EventQuery{Name: "Reviewed"}, "Reviewed Reviewed"},
			"a name and a dataset": {ledger.EventQuery{Name: "Reviewed", DatasetID: &one}, "Reviewed"},
			"a name and a bounty":  {ledger.EventQuery{Name: "Extended", BountyID: &one}, "Extended"},
			"both ids":             {ledger.EventQuery{DatasetID: &one, BountyID: &one}, "DatasetSubmitted"},
		} {
			var names []string
			for _, line := range eventsOf(t, w, test.query) {
				names = append(names, strings.Fields(line)[0])
			}
			if got := strings.Join(names, " "); got != test.want {
				t.Errorf("%s: got %s, want %s", name, got, test.want)
			}
		}

		var view []string
		w.Do(w.SQL().Select(&view, `
			SELECT coalesce(name || ' ' || CAST(fields AS text), 'unknown') FROM events WHERE final ORDER BY block_number, log_index`))
		if all := eventsOf(t, w, ledger.EventQuery{}); !slices.Equal(view, all) {
			t.Errorf("the view has %q, and the ledger %q", view, all)
		}
		if want := `Reviewed {"datasetId":"1","verdict":"good","scores":["1","255"]}`; !slices.Contains(view, want) {
			t.Errorf("the view lacks %s: %q", want, view)
		}
		var unnamed []string
		w.Do(w.SQL().Select(&unnamed, `SELECT data FROM events WHERE name IS NULL AND fields IS NULL AND topic0 IS NULL`))
		if !slices.Equal(unnamed, []string{"0x"}) || len(w.Datasets()) != 1 {
			t.Errorf("the empty log is %q, and there are %d datasets", unnamed, len(w.Datasets()))
		}
	})
}

func TestEveryLogFollowsAReorg(t *testing.T) {
	options := world.Options{Variant: anvil.Talkative, Node: anvil.NodeOptions{SlotsInEpoch: 8}}
	world.OnBoth(t, options, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		fork := w.Snapshot()
		review(t, w, id, "orphaned")
		w.Sync()
		if events := w.Dataset(id).Events; len(events) != 2 || events[1].Final {
			t.Fatalf("before the reorg: %+v", events)
		}
		w.ReorgTo(fork)
		review(t, w, id, "kept")
		w.Finalize()
		w.Sync()
		wantReviews(t, w, "kept")
		if events := w.Dataset(id).Events; len(events) != 2 || !events[1].Final {
			t.Fatalf("after it: %+v", events)
		}
	})
}

func TestReceiptsCorrectEveryLogOfAPaymentsBlock(t *testing.T) {
	for name, fault := range map[string]proxy.Fault{
		"omitted": proxy.OmitLogs(proxy.WithTopics(reviewed)),
		"altered": proxy.AlterLogs(proxy.WithTopics(reviewed), func(log *types.Log) {
			log.Data = bytes.Replace(log.Data, []byte("true"), []byte("fake"), 1)
		}),
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{Variant: anvil.Talkative}, func(t *testing.T, w *world.World) {
				id := w.Submit("tides")
				reviewAndPay(t, w, id, "true")
				w.Proxy.Add(fault)
				// The second sync reads the block's logs again, and must not bring the false one back.
				for range 2 {
					w.Sync()
					w.WantStatus(id, lineage.StatusFinal)
					wantReviews(t, w, "true")
					wantComplete(t, w.Indexer)
					w.Mine(1)
				}
			})
		})
	}
}

func TestARescanLetsReceiptsDecideAStoredLogThatItDoesNotReturn(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Talkative}, func(t *testing.T, w *world.World) {
		review(t, w, w.Submit("tides"), "true")
		// With traces, the books would read the block's receipts at once.
		w.Proxy.Add(proxy.InventLogs(proxy.WithTopics(reviewed), common.Hash{0xbb}), proxy.NoTraces())
		w.Sync()
		if events := eventsOf(t, w, ledger.EventQuery{}); !slices.Contains(events, "unknown") {
			t.Fatalf("the invented log was not stored: %q", events)
		}

		// The node now leaves out the true log as well as the invented one.
		w.Proxy.Clear()
		w.Proxy.Add(proxy.OmitLogs(proxy.WithTopics(reviewed)), proxy.NoTraces())
		w.CLI("rescan").Want(0)
		if events := eventsOf(t, w, ledger.EventQuery{}); slices.Contains(events, "unknown") {
			t.Errorf("the invented log still counts: %q", events)
		}
		wantReviews(t, w, "true")
		w.WantConsistent()
	})
}

func TestALaterABINamesStoredLogsWithoutReadingThemAgain(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Talkative}, func(t *testing.T, w *world.World) {
		fullABI := w.Config.Spec
		w.Config.Spec = bindings.Spec{}
		id := w.Submit("tides")
		reviewAndPay(t, w, id, "good")
		w.Sync()
		wantReviews(t, w)
		position := w.Status().FeedPosition

		w.Config.Spec = fullABI
		w.Proxy.Add(proxy.PruneHistory(w.Head() + 1))
		w.Sync()
		wantReviews(t, w, "good")
		if dataset := w.WantStatus(id, lineage.StatusFinal); len(dataset.Events) != 3 || w.Status().FeedPosition != position {
			t.Fatalf("the feed went from %d to %d, with the events %+v", position, w.Status().FeedPosition, dataset.Events)
		}
	})
}

func TestAnEventsTextStaysText(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Talkative}, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		review(t, w, id, hostileText)
		w.Sync()
		kept := strings.NewReplacer("\x00", "\uFFFD", "\xff", "\uFFFD").Replace(hostileText)
		wantReviews(t, w, kept)

		var verdict string
		w.Do(w.SQL().Get(&verdict, `SELECT fields ->> 'verdict' FROM events WHERE name = 'Reviewed'`))
		if verdict != kept {
			t.Errorf("the view has %q", verdict)
		}
		shown := w.CLI("show", "1").Want(0, "Reviewed in block", `</script>\x1b[2J\n`, `["1","255"]`).Stdout
		if strings.ContainsAny(shown, "\x1b\x00") {
			t.Errorf("show printed a control character: %q", shown)
		}
	})
}
