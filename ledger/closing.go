package ledger

import (
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// closing gathers what bears on a period with this end, which is zero for all time.
func (s *Snapshot) closing(end time.Time) (*lineage.Closing, error) {
	status, err := s.Status()
	if err != nil {
		return nil, err
	}
	fits, err := s.fitsUntil(end)
	// Only a rewind takes away a time that the ledger once had.
	lostHead := s.headTime == nil && s.polledAt != nil
	lostFinal := s.finalTime == nil && s.Horizon.Final != nil
	return &lineage.Closing{
		Progress: status.Progress(), Now: s.ledger.store.now(), End: end, Misfit: !fits, Rewound: lostHead || lostFinal,
		FinalBlock: status.FinalBlock, HeadTime: status.HeadTime, FinalTime: blockTime(s.finalTime),
	}, err
}

// reportObstacle is nil if no payment of a period with this end can be missing.
func (s *Snapshot) reportObstacle(end time.Time) (*lineage.Obstacle, error) {
	closing, err := s.closing(end)
	if err != nil {
		return nil, err
	}
	ahead, err := s.db.OpenFindings(plan.SourceAhead)
	if err != nil {
		return nil, err
	}
	ofAudit, err := s.db.OpenFindings(plan.SourceAudit)
	if err != nil {
		return nil, err
	}
	var gap *lineage.Finding
	if gaps := slices.Concat(ahead, ofAudit); len(gaps) > 0 {
		gap = &gaps[0].Finding
	}
	return closing.OfReport(s.CompleteUntil(), gap), nil
}

// statementObstacle is nil if a period with this end is reconciled.
func (s *Snapshot) statementObstacle(end time.Time, books *MoneySummary, hasUnplaced bool) (*lineage.Obstacle, error) {
	closing, err := s.closing(end)
	if err != nil {
		return nil, err
	}
	var auditedUntil *time.Time
	if books.Audited != nil {
		auditedUntil = blockTime(&books.Audited.Timestamp)
	}
	return closing.OfStatement(auditedUntil, hasUnplaced), nil
}
