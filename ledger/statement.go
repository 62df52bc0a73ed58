package ledger

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// StatementQuery chooses a period, as ReportQuery does. With neither bound it is all time, up to the last audited block.
type StatementQuery struct {
	From, To time.Time
	// BountyID narrows the statement to one bounty.
	BountyID *lineage.Uint256
}

// Statement sums a period from running totals, so its cost grows with the bounties and with what is wrong, and not
// with the payments. A bounty of which the books know nothing by the period's end is ErrNotFound.
func (s *Snapshot) Statement(q StatementQuery) (escrow.Statement, error) {
	statement := escrow.Statement{ChainID: s.ChainID, Registry: s.Registry, Currency: s.Currency(), Outflows: []escrow.Movement{}}
	keeping, err := s.Bookkeeping()
	if err != nil {
		return statement, err
	}
	summary, err := s.MoneySummary()
	if err != nil {
		return statement, err
	}
	before, last, err := s.statementEntries(q, summary, &statement)
	if err != nil {
		return statement, err
	}
	before.Totals.Opening, last.Totals.Opening = keeping.opening(), keeping.opening()
	if err := s.sumStatement(&statement, before, last, q); err != nil {
		return statement, err
	}
	if q.BountyID != nil && !statement.Narrow(*q.BountyID) {
		return statement, fmt.Errorf("bounty %s %w in the books by the end of that period", q.BountyID, ErrNotFound)
	}

	hasUnplaced, exactFrom, err := s.unplacedIn(q)
	if err != nil {
		return statement, err
	}
	if statement.Obstacle, err = s.statementObstacle(q.To, &summary, hasUnplaced); err != nil {
		return statement, err
	}
	statement.Reconciled = statement.Obstacle == nil
	statement.ExactFromBlock = max(s.FromBlock, keeping.PrunedTo, exactFrom)
	if statement.HasOverdraft() {
		// Such payments are a theft if other bounties' money paid them.
		shortfalls, err := s.Findings(FindingQuery{Kind: lineage.FindingEscrowShort, Unacknowledged: true})
		if err != nil {
			return statement, err
		}
		statement.Unacknowledged += len(shortfalls)
	}
	if err := s.addDisputed(&statement, before.Number, last.Number); err != nil || q.BountyID != nil {
		return statement, err
	}
	return statement, s.addOutflows(&statement, before.Number, last.Number)
}

// statementEntries is periodOfEntries, and sets the statement's bounds.
func (s *Snapshot) statementEntries(
	q StatementQuery, summary MoneySummary, statement *escrow.Statement,
) (before, last escrow.Entry, err error) {
	if summary.Audited != nil {
		statement.AuditedBlock = &summary.Audited.Number
		statement.To = blockTime(&summary.Audited.Timestamp)
	}
	if q.To.IsZero() {
		last.Number, last.Totals = summary.lastEntry, summary.Totals
		return before, last, nil
	}
	statement.From, statement.To = new(q.From.UTC()), new(q.To.UTC())
	return s.periodOfEntries(q.From, q.To)
}

// sumStatement gives a line to each bounty that was created, or had money move, by the period's end.
func (s *Snapshot) sumStatement(statement *escrow.Statement, before, last escrow.Entry, q StatementQuery) error {
	accounts, err := s.accountsOf(q)
	if err != nil {
		return err
	}
	ids := slices.SortedFunc(maps.Keys(accounts), lineage.Uint256.Compare)
	atStart, err := s.db.BountyFlows(ids, before.Number)
	if err != nil {
		return err
	}
	atEnd, err := s.flowsAsOf(last, accounts)
	if err != nil {
		return err
	}
	unmoved := slices.DeleteFunc(slices.Clone(ids), func(id lineage.Uint256) bool { return !atEnd[id].IsZero() })
	creations, err := s.db.Bounties(unmoved)
	if err != nil {
		return err
	}

	var listed []escrow.ListedBounty
	for _, id := range ids {
		creation := creations[id]
		wasCreated := creation != nil && creation.Block.Number < s.bookedTo && (q.To.IsZero() || creation.Time().Before(q.To))
		if wasCreated || !atEnd[id].IsZero() {
			listed = append(listed, escrow.ListedBounty{ID: id, EscrowKnown: accounts[id].Escrow() != nil})
		}
	}
	statement.Sum(escrow.Position{Totals: before.Totals, Bounties: atStart}, escrow.Position{Totals: last.Totals, Bounties: atEnd}, listed)
	return nil
}

// flowsAsOf gives the sums of some accounts after an entry. Those after the newest entry need no search, since the accounts hold them.
func (s *Snapshot) flowsAsOf(entry escrow.Entry, accounts map[lineage.Uint256]*escrow.Bounty) (map[lineage.Uint256]escrow.Flows, error) {
	newest, err := s.db.EntryBelow(lastHeight)
	if err != nil {
		return nil, err
	}
	if entry.Number != newest.Number {
		return s.db.BountyFlows(slices.Collect(maps.Keys(accounts)), entry.Number)
	}
	flows := make(map[lineage.Uint256]escrow.Flows, len(accounts))
	for id, account := range accounts {
		flows[id] = account.Flows
	}
	return flows, nil
}

func (s *Snapshot) accountsOf(q StatementQuery) (map[lineage.Uint256]*escrow.Bounty, error) {
	if q.BountyID != nil {
		return s.db.Accounts([]lineage.Uint256{*q.BountyID})
	}
	return s.db.AllAccounts()
}

// unplacedIn reports whether an unplaced movement may lie in the period, and gives the block after the last of all.
func (s *Snapshot) unplacedIn(q StatementQuery) (overlaps bool, after uint64, err error) {
	from, to := int64(math.MinInt64), int64(math.MaxInt64)
	if !q.To.IsZero() {
		from, to = q.From.Unix(), q.To.Unix()
	}
	var found struct {
		Overlapping int    `db:"overlapping"`
		After       uint64 `db:"after_last"`
	}
	err = s.db.Get(&found, `
		SELECT count(CASE WHEN block_time >= $3 AND first_time < $4 THEN 1 END) AS overlapping,
		       coalesce(max(block_number + 1), 0) AS after_last
		FROM ledger_movements WHERE deployment_id = $1 AND kind <> 'payment' AND kind = 'unplaced' AND block_number + 0 < $2`,
		s.id, s.bookedTo, from, to)
	return found.Overlapping > 0, found.After, err
}

func (s *Snapshot) addOutflows(statement *escrow.Statement, before, last uint64) error {
	for _, kind := range [...]escrow.Kind{escrow.Unexplained, escrow.Unplaced} {
		err := s.eachMovementAmong(before, last, MovementQuery{Kind: kind}, func(m *escrow.Movement) error {
			statement.NoteOutflow(m)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addDisputed starts from the datasets that are disputed or have an open finding about their payment, which are few.
func (s *Snapshot) addDisputed(statement *escrow.Statement, before, last uint64) error {
	ids, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status = 'disputed'
		UNION
		SELECT dataset_id FROM ledger_findings
		WHERE deployment_id = $1 AND resolved_at IS NULL AND kind IN ('lineage_conflict', 'amount_unknown')`, s.id)
	if err != nil {
		return err
	}
	for _, id := range ids {
		payments, err := s.movementsAmong(before, last, MovementQuery{DatasetID: &id, BountyID: statement.BountyID})
		if err != nil {
			return err
		}
		if len(payments) == 0 {
			continue
		}
		dataset, err := s.listed(id)
		if err != nil {
			return err
		}
		findings, err := s.Findings(FindingQuery{Dataset: &id})
		if err != nil {
			return err
		}
		statement.NotePayments(payments, dataset.Row.Status, findings)
	}
	return nil
}
