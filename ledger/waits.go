package ledger

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// EndOverlongWaits makes due the retries that lie further ahead than any wait is long. A clock that was fast has set them.
// The search is made before taking the lock, since there is seldom one.
func (l *Ledger) EndOverlongWaits(ctx context.Context) error {
	now := l.store.now()
	chainLimit, artifactLimit := now.Add(lineage.LongestChainWait).UnixMicro(), now.Add(lineage.LongestArtifactWait).UnixMicro()
	found, err := Get(ctx, l, func(s *Snapshot) (found bool, err error) {
		err = s.db.Get(&found, `
			SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_due > $2)
			    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND artifact_due > $3)`, s.id, chainLimit, artifactLimit)
		return found, err
	})
	if err != nil || !found {
		return err
	}
	return l.Update(ctx, func(tx *Tx) error {
		err := tx.db.Exec(`UPDATE ledger_datasets SET chain_due = 0 WHERE deployment_id = $1 AND chain_due > $2`, tx.id, chainLimit)
		if err != nil {
			return err
		}
		return tx.db.Exec(`UPDATE ledger_datasets SET artifact_due = 0 WHERE deployment_id = $1 AND artifact_due > $2`,
			tx.id, artifactLimit)
	})
}
