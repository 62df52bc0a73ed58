package tables

import (
	"database/sql"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var selectEvidence = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT dataset_id, number, kind, fingerprint, void, body FROM ledger_evidence
			WHERE deployment_id = $1 AND dataset_id = wanted.id OFFSET 0
		) AS found
		ORDER BY found.number`,
	SQLite: `
		SELECT dataset_id, number, kind, fingerprint, void, body FROM ledger_evidence
		WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))
		ORDER BY dataset_id, number`,
}

func (t Tables) attachEvidence(keys any, datasets datasetsByID) error {
	var (
		id          Number
		number      int
		kind        string
		fingerprint lineage.Fingerprint
		void        bool
		body        sql.RawBytes
	)
	return t.Each(func(rows *sql.Rows) error {
		if err := rows.Scan(&id, &number, &kind, Fixed(fingerprint[:]), &void, &body); err != nil {
			return err
		}
		dataset := datasets[id.Uint256]
		dataset.LastEvidence = number
		if void {
			return nil
		}
		switch plan.EvidenceKind(kind) {
		case plan.ChainEvidence:
			return appendDecoded(&dataset.Chain, fingerprint, body)
		case plan.ArtifactEvidence:
			return appendDecoded(&dataset.Artifacts, fingerprint, body)
		case plan.AuditEvidence:
			return appendDecoded(&dataset.Audits, fingerprint, body)
		case plan.WaiverEvidence:
			return appendDecoded(&dataset.Waivers, fingerprint, body)
		}
		return fmt.Errorf("dataset %s has evidence of the unknown kind %q", id, kind)
	}, t.SQL(selectEvidence), t.ID, keys)
}

func appendDecoded[E any](records *[]lineage.Stamped[E], fingerprint lineage.Fingerprint, body []byte) error {
	record := lineage.Stamped[E]{Fingerprint: fingerprint}
	err := decodeEvidence(body, &record.Evidence)
	*records = append(*records, record)
	return err
}

var evidenceTable = database.Table{Name: "ledger_evidence", Columns: []string{
	"deployment_id", "dataset_id", "number", "kind", "fingerprint", "block_number", "void", "body",
}}

func (t Tables) insertEvidence(records []plan.Evidence) error {
	return t.Insert(evidenceTable, database.RowsOf(records, func(row []any, e plan.Evidence) []any {
		var block any
		if e.Block != nil {
			block = int64(*e.Block)
		}
		return append(row, t.ID, t.Key(e.Dataset), int64(e.Number), string(e.Kind), e.Fingerprint[:], block, false, encodeEvidence(e.Body))
	}))
}

// VoidEvidenceFrom voids what was read of blocks from a height on, and lists the datasets that it was about.
func (t Tables) VoidEvidenceFrom(first uint64) ([]lineage.Uint256, error) {
	return t.IDs(`
		UPDATE ledger_evidence SET void = true WHERE deployment_id = $1 AND block_number >= $2 AND NOT void
		RETURNING dataset_id`, t.ID, first)
}
