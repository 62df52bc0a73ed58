package ledger

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Missing is what the ledger knows that it lacks. Acknowledging a finding changes none of it.
type Missing struct {
	// Findings counts, by kind, the unresolved findings of the audit, of a cursor that has
	// skipped blocks, and of endpoints whose logs differ.
	Findings []FindingCount
	// WithoutSubmission and WithoutPayment each name one dataset that lacks that log, or are nil.
	WithoutSubmission, WithoutPayment *lineage.Uint256
}

// FindingCount is how many findings there are of one kind.
type FindingCount struct {
	Kind  lineage.FindingKind
	Count int
}

// Any reports whether there is a known reason why the totals may fall short.
func (m *Missing) Any() bool {
	return len(m.Findings) > 0 || m.WithoutSubmission != nil || m.WithoutPayment != nil
}

// Missing reads through indexes only, so every page can ask.
func (s *Snapshot) Missing() (m Missing, err error) {
	err = s.db.Each(func(rows *sql.Rows) error {
		var found FindingCount
		err := rows.Scan(&found.Kind, &found.Count)
		m.Findings = append(m.Findings, found)
		return err
	}, `
		SELECT kind, count(*) FROM ledger_findings
		WHERE deployment_id = $1 AND source IN ($2, $3, $4) AND resolved_at IS NULL
		GROUP BY kind ORDER BY kind`, s.id, plan.SourceAudit, plan.SourceAhead, plan.SourceSecondReading)
	if err != nil {
		return m, err
	}
	m.WithoutSubmission, err = s.firstID(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND bounty_id IS NULL
		ORDER BY bounty_id, dataset_id LIMIT 1`)
	if err != nil {
		return m, err
	}
	// Without an order: with one, a planner may walk all datasets by id in place of the partial index.
	m.WithoutPayment, err = s.firstID(selectUnlogged + ` LIMIT 1`)
	return m, err
}

func (s *Snapshot) firstID(query string) (*lineage.Uint256, error) {
	ids, err := s.db.IDs(query, s.id)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return &ids[0], nil
}
