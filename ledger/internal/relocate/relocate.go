// Package relocate copies every row of a SQLite ledger into PostgreSQL, within one transaction of each.
//
// It holds one batch of rows in memory at a time. Each table is read back, and must have the count and the digest of what was read.
package relocate

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// ErrConflict means that the target holds something which the copy would clash with.
var ErrConflict = errors.New("the target already holds")

// deploymentTables have a deployment_id, and depend on no other table but ledger_deployments.
var deploymentTables = []string{
	"ledger_bookmarks", "ledger_scans", "ledger_rescans", "ledger_recent_blocks", "ledger_read_blocks",
	"ledger_events", "ledger_evidence", "ledger_shards", "ledger_datasets", "ledger_extra_payments", "ledger_totals",
	"ledger_findings", "ledger_changes", "ledger_webhooks",
	"ledger_transfers", "ledger_examined_blocks", "ledger_doubtful_blocks", "ledger_balances", "ledger_movements",
	"ledger_bounties", "ledger_bounty_shares", "ledger_rewards", "ledger_block_rewards",
	"ledger_wanted_proofs", "ledger_certificates", "ledger_validator_changes", "ledger_downloads", "ledger_download_parts",
}

// callTables also depend on the operators' keys.
var callTables = []string{"ledger_call_receipts", "ledger_call_audit"}

const (
	deploymentsTable = "ledger_deployments"
	comparisonsTable = "ledger_due_comparisons"
)

type copier struct {
	from, to *database.Tx
	// deployments pairs each id in the source with the one that the target has given.
	deployments []idPair
	hadOthers   bool
	done        func(table string, rows int64)
}

type idPair struct{ from, to int64 }

// Copy writes to the target's transaction, which the caller commits. It calls done after each table,
// and reports whether the target already held deployments.
func Copy(from, to *database.Tx, done func(table string, rows int64)) (hadOthers bool, err error) {
	c := &copier{from: from, to: to, done: done}
	// Reading a table back is one statement, and takes as long as the table is large.
	if err := to.Exec(`SET LOCAL statement_timeout = 0`); err != nil {
		return false, err
	}
	// The last steps take locks that the target's running processes need, so they hold those only for a moment.
	for _, step := range []func() error{
		c.copyDeployments,
		func() error { return c.copyTables(deploymentTables...) },
		c.mergeOperators,
		c.mergeKeys,
		c.freeCallIDs,
		func() error { return c.copyTables(callTables...) },
		c.copyComparisons,
	} {
		if err := step(); err != nil {
			return false, err
		}
	}
	return c.hadOthers, nil
}

// copyDeployments lets the target number them, since its own may have the source's ids.
func (c *copier) copyDeployments() error {
	if err := c.to.Get(&c.hadOthers, `SELECT EXISTS (SELECT 1 FROM ledger_deployments)`); err != nil {
		return err
	}
	t, err := describe(c.to, deploymentsTable, "id")
	if err != nil {
		return err
	}
	var all []struct {
		ID       int64  `db:"id"`
		ChainID  int64  `db:"chain_id"`
		Registry string `db:"registry"`
	}
	if err := c.from.Select(&all, `SELECT id, chain_id, registry FROM ledger_deployments ORDER BY id`); err != nil {
		return err
	}
	for _, d := range all {
		ids := idPair{from: d.ID}
		read, err := t.read(c.from, d.ID, func(row []any) error {
			return c.to.Get(&ids.to, t.insertOne()+` ON CONFLICT (chain_id, registry) DO NOTHING RETURNING id`, row...)
		})
		if errors.Is(err, sql.ErrNoRows) {
			return fmt.Errorf("%w registry %s on chain %d", ErrConflict, d.Registry, d.ChainID)
		}
		if err != nil {
			return err
		}
		if err := t.check(c.to, ids.to, read); err != nil {
			return err
		}
		c.deployments = append(c.deployments, ids)
	}
	c.done(deploymentsTable, int64(len(all)))
	return nil
}

func (c *copier) copyTables(names ...string) error {
	for _, name := range names {
		t, err := describe(c.to, name, "deployment_id")
		if err != nil {
			return err
		}
		rows, err := t.copy(c.from, c.to, c.deployments)
		if err != nil {
			return fmt.Errorf("copy %s: %w", name, err)
		}
		c.done(name, rows)
	}
	return nil
}

// copyComparisons also queues each dataset whose digest or Arweave id another deployment has too.
// The source and the target have never seen each other's payments.
func (c *copier) copyComparisons() error {
	if err := (tables.Tables{Tx: c.to}).LockComparisons(); err != nil {
		return err
	}
	if err := c.copyTables(comparisonsTable); err != nil || !c.hadOthers {
		return err
	}
	return c.to.Exec(`
		INSERT INTO ledger_due_comparisons (deployment_id, dataset_id)
		SELECT deployment_id, dataset_id FROM (
			SELECT deployment_id, dataset_id,
			       min(deployment_id) OVER by_digest <> max(deployment_id) OVER by_digest AS shares_digest,
			       min(deployment_id) OVER by_id <> max(deployment_id) OVER by_id AS shares_id
			FROM ledger_datasets
			WINDOW by_digest AS (PARTITION BY data_sha256), by_id AS (PARTITION BY arweave_tx_id)
		) AS listed
		WHERE shares_digest OR shares_id
		ON CONFLICT DO NOTHING`)
}
