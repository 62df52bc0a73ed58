package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const million = 1_000_000

func raiseEveryOtherHead(blocks uint64) proxy.Fault {
	asksForHead := func(c proxy.Call) bool { return string(c.Params[0]) == `"latest"` }
	return proxy.RaiseTag("latest", blocks).Every(2).When(asksForHead).On("eth_getBlockByNumber")
}

func TestATagThatIsTooHighIsDiscarded(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		policy string
		lie    proxy.Fault
	}{
		{"finalized", proxy.RaiseTag("finalized", million).Once()},
		{"finalized", proxy.RaiseTag("finalized", million).Times(2)},
		{"finalized", proxy.RaiseTag("finalized", 1).Times(2)},
		{"finalized", proxy.TagNamesHead("finalized").Once()},
		{"finalized", raiseEveryOtherHead(million)},
		{"safe", proxy.RaiseTag("safe", million).Times(2)},
		{"confirmations:3", raiseEveryOtherHead(million)},
		{"confirmations:3", raiseEveryOtherHead(2)},
	} {
		t.Run(c.policy, func(t *testing.T) {
			t.Parallel()
			w := world.NewArc(t, world.SQLite, genchain.Config{ClampLogs: true})
			w.Config.Finality = world.Must(finality.ParsePolicy(c.policy))(t)
			w.Chain.SetFinalityLag(2)
			id := w.SubmitAndPay("tides.csv")
			w.Proxy.Add(c.lie)
			w.Sync()
			head, status := w.Chain.Head().Number, w.Status()
			if *status.HeadBlock != head || *status.IndexedBlock != head || *status.FinalBlock != head-2 {
				t.Fatalf("head %d, indexed %d, final %d; the head is %d", *status.HeadBlock, *status.IndexedBlock, *status.FinalBlock, head)
			}
			w.WantStatus(id, lineage.StatusConfirming)
		})
	}
}

// jumpAhead leaves the ledger as the first release did after a finalized reply that was too high.
func jumpAhead(ix *world.Indexer, block finality.TimedBlock) {
	ix.Update(func(tx *ledger.Tx) error {
		err := tx.Advance(ledger.Advance{
			Sighting: ledger.Sighting{Scan: lineage.Scan{Prior: tx.Cursor, FirstBlock: tx.Cursor.Number + 1}, LastBlock: block.Number},
			Blocks:   []finality.BlockRef{block.BlockRef}, Final: &block,
		})
		tx.SawHead(block, 0)
		return err
	})
}

func TestALedgerThatIsAheadOfTheChainHasAWayOut(t *testing.T) {
	t.Parallel()
	for name, falsify := range map[string]func(*finality.TimedBlock){
		"a real hash":        func(b *finality.TimedBlock) { b.Number += 500; b.Timestamp += 500 },
		"a time in the past": func(b *finality.TimedBlock) { b.Number += 500; b.Hash = common.Hash{1} },
		"nothing real":       func(b *finality.TimedBlock) { b.Number += million; b.Timestamp += million; b.Hash = common.Hash{1} },
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{ClampLogs: true})
				settled := w.SubmitAndPay("settled")
				w.Sync()
				head, position := w.Chain.Head(), w.Status().FeedPosition
				ref := finality.BlockRef{Number: head.Number, Hash: head.Hash}
				block := finality.TimedBlock{BlockRef: ref, Timestamp: head.Time().Unix()}
				falsify(&block)
				jumpAhead(w.Indexer, block)

				missed := w.SubmitAndPay("missed")
				w.Sync()
				w.CLI("status").Want(3)
				w.CLI("findings").Want(3, "cursor_ahead", fmt.Sprint("rewind --to ", head.Number))
				w.CLI("rewind", "--to", fmt.Sprint(block.Number)).Want(2, "no endpoint has block")
				// Even a block that is too low takes back no settlement.
				w.CLI("rewind", "--to", "0").Want(0)
				w.Sync()
				w.WantStatus(missed, lineage.StatusFinal)
				w.WantFindings()
				wantComplete(t, w.Indexer)
				var changes int
				w.Do(w.SQL().Get(&changes, `
					SELECT count(*) FROM ledger_changes
					WHERE position > $1 AND dataset_id = (SELECT min(dataset_id) FROM ledger_datasets)`, position))
				if status := w.Status(); changes > 0 || *status.HeadBlock != w.Chain.Head().Number {
					t.Fatalf("dataset %d changed %d times, and the head is %d", settled, changes, *status.HeadBlock)
				}
			})
		})
	}
}

func TestANodeThatIsSyncingFromFarBehindTakesNothingBack(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Chain.MineEmpty(10_100)
	id := w.SubmitAndPay("tides.csv")
	w.Sync()

	heal := w.Proxy.Add(proxy.FreezeHead(5))
	w.Sync()
	if detail := w.WantFindings(lineage.FindingCursorAhead)[0].Detail; strings.Contains(detail, "rewind") {
		t.Fatal(detail)
	}
	w.CLI("rewind", "--to", "5").Want(2, "let them sync")
	w.WantStatus(id, lineage.StatusFinal)
	heal()
	w.Sync()
	w.WantFindings()
}

func TestAStoredHeadThatIsTooHighIsReplaced(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	w.Update(func(tx *ledger.Tx) error {
		tx.SawHead(finality.TimedBlock{BlockRef: finality.BlockRef{Number: million}}, 0)
		return nil
	})
	w.Sync()
	if status := w.Status(); status.Progress().Lag() != 0 {
		t.Fatalf("the lag is %d", status.Progress().Lag())
	}
}
