package tables

import (
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// LockComparisons waits until no other update is comparing payments across deployments, and keeps it so until the commit.
// It blocks no reader. A SQLite writer already holds the whole database.
func (t Tables) LockComparisons() error {
	if !t.IsPostgres() {
		return nil
	}
	return t.Exec(`LOCK TABLE ledger_due_comparisons IN SHARE ROW EXCLUSIVE MODE`)
}

var insertDueComparisons = database.Statement{
	Postgres: `
		INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
		SELECT $1, unnest($2::numeric[]) ON CONFLICT DO NOTHING`,
	SQLite: `
		INSERT OR IGNORE INTO ledger_due_comparisons (deployment_id, dataset_id)
		SELECT $1, value FROM json_each($2)`,
}

// QueueComparisons marks datasets to be compared with other deployments' again.
func (t Tables) QueueComparisons(ids []lineage.Uint256) error {
	if len(ids) == 0 {
		return nil
	}
	return t.Exec(t.SQL(insertDueComparisons), t.ID, t.Keys(ids))
}

// DueComparisons lists the datasets that are so marked.
func (t Tables) DueComparisons() ([]lineage.Uint256, error) {
	return t.IDs(`SELECT dataset_id FROM ledger_due_comparisons WHERE deployment_id = $1 ORDER BY dataset_id`, t.ID)
}

// TakeDueComparisons lists them, and removes the marks.
func (t Tables) TakeDueComparisons() ([]lineage.Uint256, error) {
	return t.IDs(`DELETE FROM ledger_due_comparisons WHERE deployment_id = $1 RETURNING dataset_id`, t.ID)
}

// Duplicates lists the datasets with an open finding about another deployment's payment, or that are marked for one.
func (t Tables) Duplicates() ([]lineage.Uint256, error) {
	return t.IDs(`
		SELECT dataset_id FROM ledger_findings
		WHERE deployment_id = $1 AND source = 'duplicate' AND resolved_at IS NULL
		UNION ALL
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND paid_elsewhere`, t.ID)
}

// PaidElsewhereBetween lists the marked datasets from one id to another, in rising order.
func (t Tables) PaidElsewhereBetween(first, last lineage.Uint256) ([]lineage.Uint256, error) {
	return t.IDs(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND paid_elsewhere AND dataset_id BETWEEN $2 AND $3
		ORDER BY dataset_id`, t.ID, t.Key(first), t.Key(last))
}

// OpenDuplicateFindingsOf reads those findings of some datasets, the oldest first.
func (t Tables) OpenDuplicateFindingsOf(ids []lineage.Uint256) ([]*plan.Finding, error) {
	return t.openFindingsOf(plan.SourceDuplicate, ids)
}
