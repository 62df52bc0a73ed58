package ledger

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Refetch asks for a verified artifact to be downloaded again.
func (tx *Tx) Refetch(id lineage.Uint256) error {
	tx.touch(id).refetch = true
	return tx.forgetShards(id)
}

// NoticeStalls decides again what has long been owed work, in case nothing is doing that work.
// The search is made before taking the lock, since a backlog can be long.
func (l *Ledger) NoticeStalls(ctx context.Context) error {
	ids, err := Get(ctx, l, (*Snapshot).overdue)
	if err != nil || len(ids) == 0 {
		return err
	}
	return l.Update(ctx, func(tx *Tx) error {
		for _, id := range ids {
			tx.touch(id)
		}
		return nil
	})
}

func (s *Snapshot) overdue() ([]lineage.Uint256, error) {
	return s.ids(`
		SELECT dataset_id FROM ledger_datasets
		WHERE deployment_id = $1 AND chain_due IS NOT NULL AND status_at <= $2 AND status || '' = 'verifying'
		UNION
		SELECT dataset_id FROM ledger_datasets
		WHERE deployment_id = $1 AND artifact_due IS NOT NULL AND status_at <= $2 AND checks LIKE '%w'
		EXCEPT
		SELECT dataset_id FROM ledger_findings WHERE deployment_id = $1 AND resolved_at IS NULL AND kind = 'check_stalled'`,
		s.id, s.store.now().Add(-s.Rules.StallAfter).UnixMicro())
}

// FinalArtifact is a final dataset, with the bytes that it takes to fetch it again.
type FinalArtifact struct {
	Dataset lineage.Uint256
	Size    int64
}

// FinalArtifacts pages through the final datasets in the order of their ids.
func (s *Snapshot) FinalArtifacts(after *lineage.Uint256, limit int) ([]FinalArtifact, error) {
	ids, err := s.datasetIDs(DatasetQuery{Status: lineage.StatusFinal, After: after, Limit: limit})
	if err != nil {
		return nil, err
	}
	files, err := s.files(ids, nil)
	artifacts := make([]FinalArtifact, len(files))
	for i, f := range files {
		artifacts[i].Dataset = f.DatasetID
		if evidence := s.decide(f, s.store.now()).ArtifactEvidence; evidence != nil {
			artifacts[i].Size = evidence.Size
		}
	}
	return artifacts, err
}
