package ledger

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// shardFingerprint covers the mapping too, since under another the same bytes may list other shards.
func (store *DownloadStore) shardFingerprint() []byte {
	fingerprint := store.download.Artifact.Fingerprint()
	if mapping := store.download.Mapping.ID(); mapping != "" {
		fingerprint = sha256.Sum256(append(fingerprint[:], mapping...))
	}
	return fingerprint[:]
}

// Verified lists the shards that had their digest.
func (store *DownloadStore) Verified(ctx context.Context) ([]lineage.ShardEvidence, error) {
	fingerprint := store.shardFingerprint()
	return Get(ctx, store.ledger, func(s *Snapshot) (shards []lineage.ShardEvidence, err error) {
		err = s.db.Each(func(rows *sql.Rows) error {
			var shard lineage.ShardEvidence
			err := rows.Scan(&shard.Index, &shard.Size, &shard.Archived, &shard.Unproven)
			shards = append(shards, shard)
			return err
		}, `
			SELECT shard, size, archived, unproven FROM ledger_shards
			WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 ORDER BY shard`,
			s.id, s.db.Key(store.download.Dataset), fingerprint)
		return shards, err
	})
}

var (
	shardsTable = database.Table{Name: "ledger_shards", Columns: []string{
		"deployment_id", "dataset_id", "fingerprint", "shard", "size", "archived", "unproven",
	}}
	deleteShards = database.Statement{
		Postgres: `
			DELETE FROM ledger_shards WHERE ctid = ANY(ARRAY(
				SELECT found.ctid FROM unnest($4::integer[]) AS wanted(shard), LATERAL (
					SELECT ctid FROM ledger_shards
					WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 AND shard = wanted.shard OFFSET 0
				) AS found))`,
		SQLite: `
			DELETE FROM ledger_shards
			WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 AND shard IN (SELECT value FROM json_each($4))`,
	}
)

// Record stores verified shards, or returns ErrStale if the dataset now names another artifact.
func (store *DownloadStore) Record(ctx context.Context, shards []lineage.ShardEvidence) error {
	indexes := make([]int64, len(shards))
	for i, shard := range shards {
		indexes[i] = int64(shard.Index)
	}
	fingerprint := store.shardFingerprint()
	return store.ledger.Update(ctx, func(tx *Tx) error {
		dataset := tx.db.Key(store.download.Dataset)
		var stands bool
		err := tx.db.Get(&stands, `
			SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = $2 AND artifact_tag = $3)`,
			tx.id, dataset, store.download.ArtifactTag)
		if err != nil {
			return err
		}
		if !stands {
			return fmt.Errorf("%w: dataset %s names another artifact", ErrStale, store.download.Dataset)
		}
		err = tx.db.Exec(tx.db.SQL(deleteShards), tx.id, dataset, fingerprint, database.List(tx.db.Tx, indexes))
		if err != nil {
			return err
		}
		return tx.db.Insert(shardsTable, database.RowsOf(shards, func(row []any, shard lineage.ShardEvidence) []any {
			return append(row, tx.id, dataset, fingerprint, shard.Index, shard.Size, shard.Archived, shard.Unproven)
		}))
	})
}
