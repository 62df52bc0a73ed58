package ledger_test

import (
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// download is the open download of a dataset.
func (d *testLedger) download(id lineage.Uint256) *ledger.Download {
	d.t.Helper()
	downloads := read(d, func(s *ledger.Snapshot) ([]ledger.Download, error) {
		return s.Downloads(world.Must(s.DueDownloads(time.Now().Add(24*time.Hour), 100, nil))(d.t))
	})
	for i := range downloads {
		if downloads[i].Dataset == id {
			return &downloads[i]
		}
	}
	d.t.Fatalf("dataset %s has no download open", id)
	return nil
}

func (d *testLedger) save(download *ledger.Download, saved ledger.SavedDownload) (wanted bool) {
	d.t.Helper()
	saved.State, saved.UnderWay = []byte("state"), true
	d.update(func(tx *ledger.Tx) (err error) {
		wanted, err = tx.SaveDownload(download, saved)
		return err
	})
	return wanted
}

func (d *testLedger) longDownloads() []ledger.LongDownload {
	return read(d, func(s *ledger.Snapshot) ([]ledger.LongDownload, error) { return s.LongDownloads(time.Now()) })
}

func paymentAt(block uint64, id lineage.Uint256) lineage.Event {
	position := lineage.Position{Block: blockAt(block)}
	return lineage.Event{Position: position, Kind: lineage.DatasetPaid, Timestamp: 1, DatasetID: id, Amount: lineage.NewUint256(5)}
}

func TestProgressCountsOnlyForTheArtifactThatItIsOf(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		id := lineage.NewUint256(1)
		d.advance(1)
		d.advance(2, submissionAt(2, id))
		old := d.download(id)
		store, key := d.DownloadStore(old), common.Hash{7}
		if !d.save(old, ledger.SavedDownload{Doublings: 2}) || store.Keep(t.Context(), map[common.Hash][]byte{key: []byte("part")}) != nil {
			t.Fatal("nothing was saved")
		}
		saved := world.Must(store.Saved(t.Context()))(t)
		if string(saved.State) != "state" || saved.Doublings != 2 || !d.download(id).HasProgress || len(d.longDownloads()) != 1 {
			t.Fatalf("saved %+v", saved)
		}

		d.update(func(tx *ledger.Tx) error { return tx.Reorg(new(blockAt(2)), new(blockAt(1))) })
		other := submissionAt(3, id)
		other.ArweaveTxID = "another artifact"
		d.advance(3, other)
		fresh := d.download(id)
		if fresh.HasProgress || len(d.longDownloads()) != 0 || d.save(old, ledger.SavedDownload{}) {
			t.Fatal("the progress of the old artifact still counts")
		}

		d.update(func(tx *ledger.Tx) error { return tx.Reverify(id) })
		if part := world.Must(store.Kept(t.Context(), key))(t); part != nil {
			t.Fatalf("after a reverify there is the part %q", part)
		}
		d.save(fresh, ledger.SavedDownload{})
		d.update(func(tx *ledger.Tx) error { return tx.Reorg(new(blockAt(3)), new(blockAt(1))) })
		if err := d.ForgetUnwantedDownloads(t.Context()); err != nil {
			t.Fatal(err)
		}
		if saved := world.Must(d.DownloadStore(fresh).Saved(t.Context()))(t); saved.State != nil {
			t.Fatal("a dataset that is gone has progress")
		}
	})
}

func TestPaidDownloadsGoFirstAndWaitForNothing(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		one, two, three := lineage.NewUint256(1), lineage.NewUint256(2), lineage.NewUint256(3)
		retried := submissionAt(1, two)
		d.advance(1, submissionAt(1, one), retried, submissionAt(1, three))
		paid := func() []ledger.Ticket {
			return read(d, func(s *ledger.Snapshot) ([]ledger.Ticket, error) { return s.DuePaidDownloads(ledger.Untried, 8, nil) })
		}
		postponed := d.download(one)
		d.save(postponed, ledger.SavedDownload{Crawling: true})
		d.save(d.download(three), ledger.SavedDownload{})
		d.update(func(tx *ledger.Tx) error {
			publishInconclusive(tx, retried)
			return tx.PostponeDownload(postponed, time.Hour)
		})
		d.advanceFinal(2)
		if long := d.longDownloads(); len(paid()) != 0 || long[0].Dataset != three || !long[0].Due || long[1].Due {
			t.Fatalf("before any payment: %+v, %+v", paid(), long)
		}

		d.advance(3, paymentAt(3, one))
		d.advance(4, paymentAt(4, two))
		if long := d.longDownloads(); len(paid()) != 2 || long[0].Dataset != one || !long[0].Due || !long[0].Paid {
			t.Fatalf("after two payments: %+v, %+v", paid(), long)
		}
	})
}
