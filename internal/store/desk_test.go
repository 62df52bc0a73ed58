package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// desk is a ledger that a test feeds by hand, with no chain.
type desk struct {
	*store.Ledger
	t        *testing.T
	location string
	binding  store.Binding
}

func onBothDesks(t *testing.T, test func(t *testing.T, d *desk)) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		d := &desk{t: t, location: database.Location(t)}
		d.binding = store.Binding{Scope: store.Scope{ChainID: 1, Registry: common.Address{1}}, Rules: lineage.Rules{StallAfter: time.Hour}}
		s := world.Must(store.Open(t.Context(), store.Config{Location: d.location, Access: store.Migrate}))(t)
		t.Cleanup(func() { _ = s.Close() })
		d.Ledger = world.Must(s.Bind(t.Context(), d.binding))(t)
		test(t, d)
	})
}

func deskBlock(number uint64) finality.BlockRef {
	return finality.BlockRef{Number: number, Hash: common.Hash{0xb0, byte(number)}}
}

func deskSubmission(block uint64, id lineage.Uint256) lineage.Event {
	index, _ := id.Uint64()
	return lineage.Event{
		Position: lineage.Position{Block: deskBlock(block), LogIndex: index}, Kind: lineage.DatasetSubmitted, Timestamp: 1,
		DatasetID: id, BountyID: id, DataSHA256: id.Bytes32(), ArweaveTxID: "artifact " + id.String(),
	}
}

func (d *desk) tryAdvance(prior *finality.BlockRef, to uint64, events ...lineage.Event) error {
	return d.Update(d.t.Context(), func(tx *store.Tx) error {
		return tx.Advance(store.Advance{
			Sighting: store.Sighting{Scan: lineage.Scan{Prior: prior}, LastBlock: to, Events: events, Endpoint: fmt.Sprint("endpoint ", to)},
			Blocks:   []finality.BlockRef{deskBlock(to)},
		})
	})
}

func (d *desk) advance(to uint64, events ...lineage.Event) {
	d.t.Helper()
	if err := d.tryAdvance(world.Must(d.Deployment(d.t.Context()))(d.t).Cursor, to, events...); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) update(write func(*store.Tx) error) {
	d.t.Helper()
	if err := d.Update(d.t.Context(), write); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) dataset(id uint64) lineage.Dataset {
	return world.Must(store.Get(d.t.Context(), d.Ledger, func(s *store.Snapshot) (lineage.Dataset, error) { return s.Dataset(lineage.NewUint256(id)) }))(d.t)
}

func (d *desk) status() store.Status {
	return world.Must(store.Get(d.t.Context(), d.Ledger, (*store.Snapshot).Status))(d.t)
}

func (d *desk) sql() *sqlx.DB {
	driver := map[bool]string{true: "postgres", false: "sqlite"}[store.IsPostgres(d.location)]
	db := sqlx.MustOpen(driver, d.location)
	d.t.Cleanup(func() { _ = db.Close() })
	return db
}

func (d *desk) advanceFinal(to uint64, events ...lineage.Event) {
	d.t.Helper()
	d.advance(to, events...)
	d.update(func(tx *store.Tx) error { return tx.Finalize(new(deskBlock(to)), store.Block{BlockRef: deskBlock(to)}) })
}
