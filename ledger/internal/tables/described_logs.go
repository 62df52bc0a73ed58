package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// DescribedLogColumns are what EachDescribedLog scans.
const DescribedLogColumns = logColumns + `, name, fields`

// EachDescribedLog visits the rows of a query of DescribedLogColumns. visit must not query.
func (t Tables) EachDescribedLog(visit func(DescribedLog), query string, args ...any) error {
	var scanner logScanner
	return t.Each(func(rows *sql.Rows) error {
		var name sql.NullString
		var fields []byte
		if err := rows.Scan(append(scanner.logColumns(), &name, &fields)...); err != nil {
			return err
		}
		log := DescribedLog{HeldLog: scanner.scanned(), Standard: scanner.standard}
		log.Description = bindings.Description{
			Name: name.String, Fields: fields, DatasetID: scanner.datasetID.Pointer(), BountyID: scanner.bountyID.Pointer(),
		}
		if log.Standard {
			log.Description = bindings.StandardDescription(&log.Event)
		}
		visit(log)
		return nil
	}, query, args...)
}
