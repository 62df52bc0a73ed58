package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// LogsNamed reads the canonical logs that have either of two names.
func (t Tables) LogsNamed(names [2]string) ([]*lineage.HeldLog, error) {
	return t.logs(`
		SELECT `+logColumns+` FROM ledger_events
		WHERE deployment_id = $1 AND name IS NOT NULL AND name IN ($2, $3) AND standing = 'canonical'`, t.ID, names[0], names[1])
}

// EachOtherLog visits the canonical logs of a range that are no settlement event, in chain order. visit must not query.
func (t Tables) EachOtherLog(first, last uint64, visit func(*lineage.Log)) error {
	var scanner logScanner
	columns := scanner.logColumns()
	return t.Each(func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit(&scanner.scanned().Log)
		return nil
	}, `
		SELECT `+logColumns+` FROM ledger_events
		WHERE deployment_id = $1 AND kind = 'other' AND block_number BETWEEN $2 AND $3 AND standing = 'canonical' AND topics IS NOT NULL
		ORDER BY block_number, log_index`, t.ID, first, last)
}
