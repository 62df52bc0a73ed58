package ledger

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// DownloadStore has one download's saved progress, its verified shards and the parts of a long manifest.
type DownloadStore struct {
	ledger   *Ledger
	download *Download
}

// DownloadStore is for as long as the dataset names that artifact.
func (l *Ledger) DownloadStore(download *Download) *DownloadStore { return &DownloadStore{l, download} }

// Saved reads the State and the Doublings that were last saved. It gives zero values if there are none.
func (store *DownloadStore) Saved(ctx context.Context) (saved SavedDownload, err error) {
	fingerprint := store.download.Artifact.Fingerprint()
	err = store.ledger.View(ctx, func(s *Snapshot) error {
		return s.db.Each(func(rows *sql.Rows) error { return rows.Scan(&saved.State, &saved.Doublings) }, `
			SELECT state, doublings FROM ledger_downloads WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3`,
			s.id, s.db.Key(store.download.Dataset), fingerprint[:])
	})
	return saved, err
}

// Keep stores parts. They bear on no decision, so it does not take the deployment's lock.
func (store *DownloadStore) Keep(ctx context.Context, parts map[common.Hash][]byte) error {
	// Two processes that write in one order cannot deadlock.
	keys := slices.SortedFunc(maps.Keys(parts), common.Hash.Cmp)
	return store.ledger.store.db.Write(ctx, func(tx *database.Tx) error {
		db := tables.Tables{Tx: tx, ID: store.ledger.id}
		for _, key := range keys {
			err := db.Exec(`
				INSERT INTO ledger_download_parts (deployment_id, dataset_id, sha256, data) VALUES ($1, $2, $3, $4)
				ON CONFLICT (deployment_id, dataset_id, sha256) DO UPDATE SET data = excluded.data`,
				db.ID, db.Key(store.download.Dataset), key[:], parts[key])
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Kept returns nil if there is no such part.
func (store *DownloadStore) Kept(ctx context.Context, key common.Hash) (data []byte, err error) {
	err = store.ledger.store.db.Read(ctx, func(tx *database.Tx) error {
		db := tables.Tables{Tx: tx, ID: store.ledger.id}
		return db.Get(&data, `SELECT data FROM ledger_download_parts WHERE deployment_id = $1 AND dataset_id = $2 AND sha256 = $3`,
			db.ID, db.Key(store.download.Dataset), key[:])
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return data, err
}
