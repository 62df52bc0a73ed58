package ledger

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ShardLog keeps a manifest's progress, shard by shard, for as long as the dataset names that manifest.
type ShardLog struct {
	ledger      *Ledger
	dataset     lineage.Uint256
	fingerprint lineage.Fingerprint
}

// ShardLog is the progress on one dataset's manifest.
func (l *Ledger) ShardLog(dataset lineage.Uint256, manifest lineage.Artifact) *ShardLog {
	return &ShardLog{l, dataset, manifest.Fingerprint()}
}

// Verified lists the shards that had their digest.
func (log *ShardLog) Verified(ctx context.Context) ([]lineage.ShardEvidence, error) {
	return Get(ctx, log.ledger, func(s *Snapshot) (shards []lineage.ShardEvidence, err error) {
		err = s.db.Each(func(rows *sql.Rows) error {
			var shard lineage.ShardEvidence
			err := rows.Scan(&shard.Index, &shard.Size, &shard.Archived)
			shards = append(shards, shard)
			return err
		}, `
			SELECT shard, size, archived FROM ledger_shards
			WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 ORDER BY shard`,
			s.id, s.db.Key(log.dataset), log.fingerprint[:])
		return shards, err
	})
}

var (
	shardsTable = database.Table{Name: "ledger_shards", Columns: []string{
		"deployment_id", "dataset_id", "fingerprint", "shard", "size", "archived",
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
func (log *ShardLog) Record(ctx context.Context, shards []lineage.ShardEvidence) error {
	indexes := make([]int64, len(shards))
	for i, shard := range shards {
		indexes[i] = int64(shard.Index)
	}
	return log.ledger.Update(ctx, func(tx *Tx) error {
		dataset := tx.db.Key(log.dataset)
		var stands bool
		err := tx.db.Get(&stands, `
			SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = $2 AND artifact_tag = $3)`,
			tx.id, dataset, plan.Tag(log.fingerprint))
		if err != nil {
			return err
		}
		if !stands {
			return fmt.Errorf("%w: dataset %s names another artifact", ErrStale, log.dataset)
		}
		err = tx.db.Exec(tx.db.SQL(deleteShards), tx.id, dataset, log.fingerprint[:], database.List(tx.db.Tx, indexes))
		if err != nil {
			return err
		}
		return tx.db.Insert(shardsTable, database.RowsOf(shards, func(row []any, shard lineage.ShardEvidence) []any {
			return append(row, tx.id, dataset, log.fingerprint[:], shard.Index, shard.Size, shard.Archived)
		}))
	})
}

// forgetShards makes the next download fetch every shard. Progress is not evidence: the verdict stands meanwhile.
func (tx *Tx) forgetShards(dataset lineage.Uint256) error {
	return tx.db.Exec(`DELETE FROM ledger_shards WHERE deployment_id = $1 AND dataset_id = $2`, tx.id, tx.db.Key(dataset))
}
