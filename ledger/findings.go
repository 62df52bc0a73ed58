package ledger

import (
	"database/sql"
	"fmt"
	"math"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// report makes a source's open findings those of these causes.
func (tx *Tx) report(source plan.Source, causes []lineage.Cause) error {
	open, err := tx.db.OpenFindings(source)
	if err != nil {
		return err
	}
	return tx.apply(plan.Findings(tx.planBasis(), source, open, causes))
}

func (s *Snapshot) storedFinding(id uint64) (*plan.Finding, error) {
	found, err := s.db.Findings(`SELECT `+tables.FindingColumns+` FROM ledger_findings WHERE deployment_id = $1 AND id = $2`,
		s.id, min(id, math.MaxInt64))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("finding %d %w", id, ErrNoFinding)
	}
	return found[0], nil
}

// Finding reads one finding, open or not.
func (s *Snapshot) Finding(id uint64) (lineage.Finding, error) {
	stored, err := s.storedFinding(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	return s.showFinding(stored)
}

func (s *Snapshot) showFinding(stored *plan.Finding) (lineage.Finding, error) {
	shown, err := s.showFindings([]*plan.Finding{stored})
	if err != nil {
		return lineage.Finding{}, err
	}
	return shown[0], nil
}

// showFindings reads the datasets' statuses, since a next step differs between a paid dataset and an unpaid one.
func (s *Snapshot) showFindings(stored []*plan.Finding) ([]lineage.Finding, error) {
	var ids []lineage.Uint256
	for _, finding := range stored {
		if finding.DatasetID != nil {
			ids = append(ids, *finding.DatasetID)
		}
	}
	statuses, err := s.db.Statuses(ids)
	if err != nil {
		return nil, err
	}
	findings := make([]lineage.Finding, len(stored))
	for i, finding := range stored {
		findings[i] = s.basis().ShowFinding(finding, statuses[plan.NumberOf(finding.DatasetID)])
	}
	return findings, nil
}

// FindingQuery chooses a page of findings, in the order in which they were opened. Its zero value asks for all open ones.
type FindingQuery struct {
	// Resolved includes those whose cause is gone.
	Resolved bool
	// Unacknowledged leaves out those that someone has taken note of.
	Unacknowledged bool
	Kind           lineage.FindingKind
	Dataset        *lineage.Uint256
	// After is the last id of the page before, or 0.
	After      uint64
	Descending bool
	Limit      int
}

// Findings reads a page of findings.
func (s *Snapshot) Findings(q FindingQuery) ([]lineage.Finding, error) {
	query := s.selectFrom(`SELECT ` + tables.FindingColumns + ` FROM ledger_findings`)
	if !q.Resolved {
		query.where("resolved_at IS NULL")
	}
	if q.Unacknowledged {
		query.where("acknowledged_at IS NULL")
	}
	if q.Kind != "" {
		query.where("kind = ?", string(q.Kind))
	}
	if q.Dataset != nil {
		query.where("dataset_id = ?", s.db.Key(*q.Dataset))
	}
	var after any
	if q.After != 0 {
		after = min(q.After, math.MaxInt64)
	}
	query.page("id", after, q.Descending, q.Limit)

	stored, err := s.db.Findings(query.sql, query.args...)
	if err != nil {
		return nil, err
	}
	return s.showFindings(stored)
}

// OpenFindings counts, by kind, the findings that are neither resolved nor acknowledged.
func (s *Snapshot) OpenFindings() (map[lineage.FindingKind]int, error) {
	counts := map[lineage.FindingKind]int{}
	return counts, s.db.Each(func(rows *sql.Rows) error {
		var kind lineage.FindingKind
		var count int
		err := rows.Scan(&kind, &count)
		counts[kind] = count
		return err
	}, `
		SELECT kind, count(*) FROM ledger_findings
		WHERE deployment_id = $1 AND resolved_at IS NULL AND acknowledged_at IS NULL GROUP BY kind`, s.id)
}
