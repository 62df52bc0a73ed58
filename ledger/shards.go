package ledger

import (
	"context"
	"database/sql"
	"fmt"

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
		err = s.each(func(rows *sql.Rows) error {
			var shard lineage.ShardEvidence
			err := rows.Scan(&shard.Index, &shard.Size, &shard.Archived)
			shards = append(shards, shard)
			return err
		}, `SELECT shard, size, archived FROM ledger_shards WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 ORDER BY shard`,
			s.id, s.key(log.dataset), log.fingerprint[:])
		return shards, err
	})
}

var shardsTable = table{name: "ledger_shards", columns: []string{"deployment_id", "dataset_id", "fingerprint", "shard", "size", "archived"}}

// Record stores verified shards, or returns ErrStale if the dataset now names another artifact.
func (log *ShardLog) Record(ctx context.Context, shards []lineage.ShardEvidence) error {
	return log.ledger.Update(ctx, func(tx *Tx) error {
		dataset := tx.key(log.dataset)
		var stands bool
		if err := tx.get(&stands, `SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = $2 AND artifact_tag = $3)`,
			tx.id, dataset, tagOf(log.fingerprint)); err != nil {
			return err
		}
		if !stands {
			return fmt.Errorf("%w: dataset %s names another artifact", ErrStale, log.dataset)
		}
		indexes := make([]int64, len(shards))
		for i, shard := range shards {
			indexes[i] = int64(shard.Index)
		}
		if err := tx.exec(`DELETE FROM ledger_shards WHERE deployment_id = $1 AND dataset_id = $2 AND fingerprint = $3 AND shard = ANY($4::integer[])`,
			tx.id, dataset, log.fingerprint[:], tx.list(indexes)); err != nil {
			return err
		}
		return tx.insert(shardsTable, rowsOf(shards, func(shard lineage.ShardEvidence, row []any) []any {
			return append(row, tx.id, dataset, log.fingerprint[:], shard.Index, shard.Size, shard.Archived)
		}))
	})
}

// forgetShards makes the next download fetch every shard. Progress is not evidence: the verdict stands meanwhile.
func (tx *Tx) forgetShards(dataset lineage.Uint256) error {
	return tx.exec(`DELETE FROM ledger_shards WHERE deployment_id = $1 AND dataset_id = $2`, tx.id, tx.key(dataset))
}
