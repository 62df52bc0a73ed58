package tables

import (
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
)

var insertWantedProofs = database.Statement{
	Postgres: `
		INSERT INTO ledger_wanted_proofs (deployment_id, block_number)
		SELECT $1::integer, height FROM unnest($2::bigint[]) AS wanted(height) ON CONFLICT DO NOTHING`,
	SQLite: `INSERT OR IGNORE INTO ledger_wanted_proofs (deployment_id, block_number) SELECT $1, value FROM json_each($2)`,
}

// WantProofs lists blocks as still to be proved.
func (t Tables) WantProofs(heights []uint64) error {
	if len(heights) == 0 {
		return nil
	}
	return t.Exec(t.SQL(insertWantedProofs), t.ID, t.Heights(heights))
}

// WantedProofs lists, newest first, the blocks below a height whose receipts are still to be proved.
func (t Tables) WantedProofs(below uint64, limit int) (heights []uint64, err error) {
	err = t.Select(&heights, `
		SELECT block_number FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number < $2
		ORDER BY block_number DESC LIMIT $3`, t.ID, below, limit)
	return heights, err
}

// UntriedProofs is WantedProofs without the blocks that were tried in vain.
func (t Tables) UntriedProofs(below uint64, limit int) (heights []uint64, err error) {
	err = t.Select(&heights, `
		SELECT block_number FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number < $2 AND NOT tried
		ORDER BY block_number DESC LIMIT $3`, t.ID, below, limit)
	return heights, err
}

// WantedProof says whether a block's receipts are still to be proved, and whether that was tried in vain.
func (t Tables) WantedProof(height uint64) (wanted, tried bool, err error) {
	var rows []bool
	err = t.Select(&rows, `SELECT tried FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number = $2`, t.ID, height)
	return len(rows) > 0, len(rows) > 0 && rows[0], err
}

// NoteProofsTried marks the wanted blocks in a range.
func (t Tables) NoteProofsTried(first, last uint64) error {
	return t.Exec(`
		UPDATE ledger_wanted_proofs SET tried = true WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND NOT tried`,
		t.ID, first, last)
}

var deleteWantedProofs = database.Statement{
	Postgres: `
		DELETE FROM ledger_wanted_proofs WHERE ctid = ANY(ARRAY(
			SELECT found.ctid FROM unnest($2::bigint[]) AS wanted(height), LATERAL (
				SELECT ctid FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number = wanted.height OFFSET 0
			) AS found))`,
	SQLite: `DELETE FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2))`,
}

// DeleteWantedProofs takes some blocks off the list.
func (t Tables) DeleteWantedProofs(heights []uint64) error {
	return t.Exec(t.SQL(deleteWantedProofs), t.ID, t.Heights(heights))
}
