package ledger

import (
	"database/sql"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Untried is the due time of work that waits for no clock: first tries, and whatever was asked for at once.
var Untried = time.UnixMicro(0)

// retryShare keeps one in so many places of a batch for retries, which would otherwise wait for all of a backfill's first tries.
const retryShare = 4

// ChainWork lists about limit datasets whose chain checks are due, the newest first tries first.
// Payments of one block are never split, so that the block is fetched once.
func (s *Snapshot) ChainWork(dueBy time.Time, limit int) ([]lineage.ChainTask, error) {
	ids, err := s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND chain_due BETWEEN 0 AND $2 ORDER BY chain_due LIMIT $3`,
		s.id, dueBy.UnixMicro(), limit/retryShare)
	if err != nil {
		return nil, err
	}
	var lastDue int64
	if err := s.each(func(rows *sql.Rows) error {
		var id number
		err := rows.Scan(&id, &lastDue)
		ids = append(ids, id.Uint256)
		return err
	}, `SELECT dataset_id, chain_due FROM ledger_datasets WHERE deployment_id = $1 AND chain_due <= $2 ORDER BY chain_due LIMIT $3`,
		s.id, dueBy.UnixMicro(), limit-len(ids)); err != nil {
		return nil, err
	}
	if len(ids) == limit && lastDue < 0 {
		rest, err := s.ids(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND chain_due = $2`, s.id, lastDue)
		if err != nil {
			return nil, err
		}
		ids = append(ids, rest...)
	}
	files, err := s.files(distinct(ids), nil)
	if err != nil {
		return nil, err
	}
	tasks := make([]lineage.ChainTask, len(files))
	for i, f := range files {
		tasks[i] = new(s.decide(f, s.store.now())).ChainTask(f.DatasetID, f.row.chain.again)
	}
	return tasks, nil
}

// RetryNow makes every check that waits for a later try due at once.
func (tx *Tx) RetryNow() error {
	if err := tx.exec(`UPDATE ledger_datasets SET chain_due = 0 WHERE deployment_id = $1 AND chain_due > 0`, tx.id); err != nil {
		return err
	}
	return tx.exec(`UPDATE ledger_datasets SET artifact_due = 0 WHERE deployment_id = $1 AND artifact_due > 0`, tx.id)
}

// Reverify asks for all of a dataset's checks to be made again. What has passed stands unless it is contradicted.
func (tx *Tx) Reverify(id lineage.Uint256) error {
	f, err := tx.listed(id)
	if err != nil {
		return err
	}
	if err := tx.requestRecheck(f); err != nil {
		return err
	}
	tx.touch(id).reverify = true
	return tx.forgetShards(id)
}

// HasPaidRecord reports whether contract state has borne out any payment.
func (s *Snapshot) HasPaidRecord() (found bool, err error) {
	err = s.get(&found, `SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND amount IS NOT NULL AND substr(checks, CAST($2 AS integer), 1) = 'p')`,
		s.id, slices.Index(lineage.CheckNames[:], lineage.CheckState)+1)
	return found, err
}

// HasUntriedWork reports whether any work that can be done now waits for no clock.
func (s *Snapshot) HasUntriedWork() (untried bool, err error) {
	if s.Halted() {
		return false, nil
	}
	err = s.get(&untried, `
		SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_due <= 0)
		    OR EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND artifact_due <= 0)`, s.id)
	return untried, err
}
