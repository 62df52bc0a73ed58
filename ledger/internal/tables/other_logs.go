package tables

import "github.com/arcv-indexer/arcv-indexer/lineage"

// LogsNamed reads the canonical logs that have either of two names.
func (t Tables) LogsNamed(names [2]string) ([]*lineage.HeldLog, error) {
	return t.logs(`
		SELECT `+logColumns+` FROM ledger_events
		WHERE deployment_id = $1 AND name IS NOT NULL AND name IN ($2, $3) AND standing = 'canonical'`, t.ID, names[0], names[1])
}
