package ledger

import (
	"cmp"
	"math"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// MovementQuery chooses a page of movements, in chain order. Zero fields do not filter.
type MovementQuery struct {
	// From is inclusive and To exclusive, on the block's time.
	From, To            time.Time
	Kind                escrow.Kind
	BountyID, DatasetID *lineage.Uint256
	// After is the Number of the last movement of the page before, or 0.
	After      uint64
	Descending bool
	// Limit must be at least 1 for Movements. EachMovement takes 0 for none.
	Limit int
}

// periodOfEntries is the entries that end the time before a period, and the period itself. A zero bound is none.
// No entry above the booked blocks counts.
func (s *Snapshot) periodOfEntries(from, to time.Time) (before, last escrow.Entry, err error) {
	if last, err = s.db.EntryBelow(s.bookedTo); err != nil {
		return before, last, err
	}
	booked := last
	if !to.IsZero() && !last.Time.Before(to) {
		if last, err = s.db.EntryBefore(to.Unix()); err != nil {
			return before, last, err
		}
	}
	if from.IsZero() {
		return before, last, nil
	}
	if booked.Time.Before(from) {
		return booked, last, nil
	}
	before, err = s.db.EntryBefore(from.Unix())
	return before, last, err
}

// Movements reads a page of movements.
func (s *Snapshot) Movements(q MovementQuery) ([]escrow.Movement, error) {
	before, last, err := s.periodOfEntries(q.From, q.To)
	if err != nil {
		return nil, err
	}
	return s.movementsAmong(before.Number, last.Number, q)
}

// movementsAmong is Movements among those numbered above before and up to last.
func (s *Snapshot) movementsAmong(before, last uint64, q MovementQuery) ([]escrow.Movement, error) {
	query := s.selectFrom(`SELECT ` + tables.EntryColumns + ` FROM ledger_movements m`)
	if q.DatasetID != nil {
		// A dataset has few movements, so its index is the only one that may be used.
		query.where("dataset_id = ? AND number + 0 > ? AND number + 0 <= ?", s.db.Key(*q.DatasetID), before, last)
	} else {
		query.where("number > ? AND number <= ?", before, last)
	}
	if q.BountyID != nil {
		query.where("bounty_id = ?", s.db.Key(*q.BountyID))
	}
	if q.Kind != "" {
		query.where("kind = ?", string(q.Kind))
	}
	if q.Kind != "" && q.Kind != escrow.Payment {
		// This is the condition of the index of kinds.
		query.where("kind <> 'payment'")
	}
	var after any
	if q.After != 0 {
		after = min(q.After, math.MaxInt64)
	}
	query.page("number", after, q.Descending, q.Limit)

	entries, err := s.db.Entries(query.sql, query.args...)
	if err != nil {
		return nil, err
	}
	movements := make([]escrow.Movement, len(entries))
	for i := range entries {
		movements[i] = entries[i].Movement
		if err := s.addFinding(&movements[i]); err != nil {
			return nil, err
		}
	}
	return movements, nil
}

func (s *Snapshot) addFinding(m *escrow.Movement) error {
	if !m.NeedsExplaining() {
		return nil
	}
	found, err := s.db.Findings(`
		SELECT `+tables.FindingColumns+` FROM ledger_findings
		WHERE deployment_id = $1 AND source = $2 AND cause = $3 AND resolved_at IS NULL`,
		s.id, string(plan.SourceOutflows), plan.CauseID(lineage.Cause{Kind: lineage.FindingUnexplainedOutflow, Key: m.ID}))
	for _, finding := range found {
		m.FindingID = &finding.ID
		if finding.AcknowledgedAt != nil {
			m.AcknowledgedBy, m.Note = &finding.AcknowledgedBy, &finding.Note
		}
	}
	return err
}

// EachMovement visits the movements that fit, up to any limit, until visit returns an error. It holds one page at a time.
func (s *Snapshot) EachMovement(q MovementQuery, visit func(*escrow.Movement) error) error {
	before, last, err := s.periodOfEntries(q.From, q.To)
	if err != nil {
		return err
	}
	return s.eachMovementAmong(before.Number, last.Number, q, visit)
}

func (s *Snapshot) eachMovementAmong(before, last uint64, q MovementQuery, visit func(*escrow.Movement) error) error {
	const pageSize = 1000
	for left := cmp.Or(q.Limit, math.MaxInt); left > 0; left -= pageSize {
		q.Limit = min(left, pageSize)
		page, err := s.movementsAmong(before, last, q)
		if err != nil {
			return err
		}
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		if len(page) < q.Limit {
			return nil
		}
		q.After = page[len(page)-1].Number
	}
	return nil
}

// BalanceBefore is the registry's balance by the books just before a time. The zero time is before the first block.
func (s *Snapshot) BalanceBefore(t time.Time) (lineage.Amount, error) {
	keeping, err := s.Bookkeeping()
	if err != nil {
		return lineage.Amount{}, err
	}
	before, _, err := s.periodOfEntries(t, time.Time{})
	before.Totals.Opening = keeping.opening()
	return before.Totals.Balance(), err
}

// MoneySummary is the books at the last block whose balance they were compared with.
type MoneySummary struct {
	// Audited is nil before the first comparison. Its hash is not kept.
	Audited *finality.TimedBlock
	Totals  escrow.Totals
	// lastEntry is the number of that block's last entry.
	lastEntry uint64
}

// MoneySummary reads through indexes only, so every page and scrape can ask.
func (s *Snapshot) MoneySummary() (MoneySummary, error) {
	balances, err := s.db.BalancesBelow(s.bookedTo, 1)
	if err != nil || len(balances) == 0 {
		return MoneySummary{}, err
	}
	audited := &finality.TimedBlock{BlockRef: finality.BlockRef{Number: balances[0].Block}, Timestamp: balances[0].Time}
	books, err := s.booksBelow(audited.Number + 1)
	if err != nil {
		return MoneySummary{}, err
	}
	return MoneySummary{Audited: audited, Totals: books.Totals, lastEntry: books.Last}, nil
}
