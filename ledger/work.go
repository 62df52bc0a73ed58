package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Untried is the due time of work that waits for no clock: first tries, and whatever was asked for at once.
var Untried time.Time

// retryShare keeps one in so many places of a batch for retries, which would otherwise wait for all of a backfill's first tries.
const retryShare = 4

// ChainWork lists about limit datasets whose chain checks are due. The oldest retries have a share. Then come
// first tries, the newest first, and then more retries.
func (s *Snapshot) ChainWork(dueBy time.Time, limit int) ([]lineage.ChainTask, error) {
	retries, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND chain_due <= $2 ORDER BY chain_due LIMIT $3`,
		s.id, tables.DueColumn(dueBy), limit)
	if err != nil {
		return nil, err
	}
	share := min(len(retries), limit/retryShare)
	firstTries, err := s.chainFirstTries(limit - share)
	if err != nil {
		return nil, err
	}
	room := max(share, limit-len(firstTries))
	retries = retries[:min(len(retries), room)]

	var tasks []lineage.ChainTask
	err = s.eachListed(append(firstTries, retries...), func(dataset *plan.Stored) {
		tasks = append(tasks, s.decide(dataset).ChainTask(dataset.DatasetID, dataset.Row.Schedules.Chain.Again))
	})
	if err != nil {
		return nil, err
	}
	return tasks, s.attachKeptTraces(tasks)
}

// chainFirstTries never splits the payments of one block, so that the block is fetched once.
func (s *Snapshot) chainFirstTries(limit int) ([]lineage.Uint256, error) {
	return s.db.IDs(`
		SELECT dataset_id FROM ledger_datasets
		WHERE deployment_id = $1 AND chain_priority >= (
			SELECT min(chain_priority) FROM (
				SELECT chain_priority FROM ledger_datasets
				WHERE deployment_id = $1 AND chain_priority IS NOT NULL ORDER BY chain_priority DESC LIMIT $2
			) AS newest)`, s.id, limit)
}

// RetryNow makes every check that waits for a later try due at once.
func (tx *Tx) RetryNow() error {
	if err := tx.db.Exec(`UPDATE ledger_datasets SET chain_due = 0 WHERE deployment_id = $1 AND chain_due > 0`, tx.id); err != nil {
		return err
	}
	return tx.db.Exec(`UPDATE ledger_datasets SET artifact_due = 0 WHERE deployment_id = $1 AND artifact_due > 0`, tx.id)
}

// HasPaidRecord reports whether contract state has borne out any payment.
func (s *Snapshot) HasPaidRecord() (found bool, err error) {
	err = s.db.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND amount IS NOT NULL AND state_check = 'pass')`, s.id)
	return found, err
}

// HasUntriedWork reports whether any work that can be done now waits for no clock.
func (s *Snapshot) HasUntriedWork() (untried bool, err error) {
	if s.Halted() {
		return false, nil
	}
	err = s.db.Get(&untried, `
		SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_priority IS NOT NULL)
		    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND artifact_priority IS NOT NULL)
		    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_due = 0)
		    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND artifact_due = 0)`, s.id)
	return untried, err
}

// NoticeStalls decides again what has long had open work, in case nothing is doing that work.
// The search is made before taking the lock, since a backlog can be long.
func (l *Ledger) NoticeStalls(ctx context.Context) error {
	ids, err := Get(ctx, l, (*Snapshot).overdue)
	if err != nil || len(ids) == 0 {
		return err
	}
	return l.Update(ctx, func(tx *Tx) error {
		tx.edits.Overdue = ids
		return nil
	})
}

// selectLongOpen has a branch for each index of open work, so that it never reads settled history.
// It may list a dataset twice: for a UNION or an EXCEPT, SQLite would walk all datasets in the order of their ids.
const selectLongOpen = `
	SELECT dataset_id FROM ledger_datasets
	WHERE deployment_id = $1 AND status = 'verifying' AND status_at <= $2 AND coalesce(chain_priority, chain_due) IS NOT NULL
	UNION ALL
	SELECT dataset_id FROM ledger_datasets
	WHERE deployment_id = $1 AND artifact_priority IS NOT NULL AND status_at <= $2 AND artifact_check = 'pending'
	UNION ALL
	SELECT dataset_id FROM ledger_datasets
	WHERE deployment_id = $1 AND artifact_due IS NOT NULL AND status_at <= $2 AND artifact_check = 'pending'`

// overdue lists the datasets whose work has long been open, and that have no finding of that yet.
func (s *Snapshot) overdue() ([]lineage.Uint256, error) {
	since := s.ledger.store.now().Add(-s.Rules.StallAfter)
	ids, err := s.db.IDs(selectLongOpen, s.id, since.UnixMicro())
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	stalled, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_findings WHERE deployment_id = $1 AND resolved_at IS NULL AND kind = 'check_stalled'`, s.id)
	if err != nil {
		return nil, err
	}
	reported := make(map[lineage.Uint256]bool, len(stalled))
	for _, id := range stalled {
		reported[id] = true
	}
	return slices.DeleteFunc(ids, func(id lineage.Uint256) bool { return reported[id] }), nil
}
