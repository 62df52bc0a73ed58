package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// testLedger is a ledger that a test feeds by hand, with no chain.
type testLedger struct {
	*ledger.Ledger
	t        testing.TB
	location string
	binding  ledger.Binding
}

func onBothDatabases(t *testing.T, test func(t *testing.T, d *testLedger)) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) { test(t, newTestLedger(t, database)) })
}

func newTestLedger(t testing.TB, database world.Database) *testLedger {
	d := &testLedger{t: t, location: database.Location(t)}
	d.binding = ledger.Binding{Scope: lineage.Scope{ChainID: 1, Registry: common.Address{1}}, Rules: lineage.Rules{StallAfter: time.Hour}}
	s := world.Must(ledger.Open(t.Context(), ledger.Config{Location: d.location, Access: ledger.Migrate}))(t)
	t.Cleanup(func() { _ = s.Close() })
	d.Ledger = world.Must(s.Bind(t.Context(), d.binding))(t)
	return d
}

func blockAt(number uint64) finality.BlockRef {
	return finality.BlockRef{Number: number, Hash: common.Hash{0xb0, byte(number)}}
}

func submissionAt(block uint64, id lineage.Uint256) lineage.Event {
	index, _ := id.Uint64()
	return lineage.Event{
		Position: lineage.Position{Block: blockAt(block), LogIndex: index}, Kind: lineage.DatasetSubmitted, Timestamp: 1,
		DatasetID: id, BountyID: id, DataSHA256: id.Bytes32(), ArweaveTxID: "artifact " + id.String(),
	}
}

func (d *testLedger) tryAdvance(prior *finality.BlockRef, to uint64, events ...lineage.Event) error {
	return d.Update(d.t.Context(), func(tx *ledger.Tx) error {
		return tx.Advance(ledger.Advance{
			Sighting: ledger.Sighting{
				Scan: lineage.Scan{Prior: prior}, LastBlock: to, Logs: logsOf(events...), Endpoint: fmt.Sprint("endpoint ", to),
			},
			Blocks: []finality.BlockRef{blockAt(to)},
		})
	})
}

func (d *testLedger) advance(to uint64, events ...lineage.Event) {
	d.t.Helper()
	if err := d.tryAdvance(world.Must(d.Deployment(d.t.Context()))(d.t).Cursor, to, events...); err != nil {
		d.t.Fatal(err)
	}
}

func (d *testLedger) update(write func(*ledger.Tx) error) {
	d.t.Helper()
	if err := d.Update(d.t.Context(), write); err != nil {
		d.t.Fatal(err)
	}
}

// read returns what get reads from one snapshot, or fails the test.
func read[T any](d *testLedger, get func(*ledger.Snapshot) (T, error)) T {
	d.t.Helper()
	return world.Must(ledger.Get(d.t.Context(), d.Ledger, get))(d.t)
}

func (d *testLedger) dataset(id uint64) lineage.Dataset {
	return read(d, func(s *ledger.Snapshot) (lineage.Dataset, error) { return s.Dataset(lineage.NewUint256(id)) })
}

func (d *testLedger) status() ledger.Status {
	return world.Must(ledger.Get(d.t.Context(), d.Ledger, (*ledger.Snapshot).Status))(d.t)
}

func (d *testLedger) sql() *sqlx.DB {
	driver := map[bool]string{true: "postgres", false: "sqlite"}[ledger.IsPostgres(d.location)]
	db := sqlx.MustOpen(driver, d.location)
	d.t.Cleanup(func() { _ = db.Close() })
	return db
}

func (d *testLedger) advanceFinal(to uint64, events ...lineage.Event) {
	d.t.Helper()
	d.advance(to, events...)
	d.update(func(tx *ledger.Tx) error {
		return tx.Finalize(new(blockAt(to)), finality.TimedBlock{BlockRef: blockAt(to)})
	})
}

// logsOf has no bytes for the events, as a format 1 ledger has none.
func logsOf(events ...lineage.Event) []lineage.Log {
	logs := make([]lineage.Log, len(events))
	for i, event := range events {
		logs[i].Event = event
	}
	return logs
}
