package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// doubtfulRows is how many unexplained movements, and how many unplaced ones, stand above the statement.
const doubtfulRows = 10

// money is the Money page: one period's statement, balance and movements.
type money struct {
	escrow.Statement
	// Chosen is the period as it was asked for.
	Chosen ledger.Period
	Zone   *time.Location
	Form   form
	// Doubtful has the newest unexplained and unplaced movements. MoreDoubtful leads to each kind that has more.
	Doubtful     []escrow.Movement
	MoreDoubtful []tab
	// Cut is set if some bounties are not shown.
	Cut       bool
	Chart     balanceChart
	Movements paged[escrow.Movement]
	Tabs      []tab
	// Whole is the same period's page for the whole registry.
	Whole, JSON, JournalCSV, Hledger string
}

func moneyPage(v *visit) (page, error) {
	if shortcut := v.shortcut(); shortcut != "" {
		return page{redirect: shortcut}, nil
	}
	m := &money{Zone: v.zone(), Form: v.form()}
	m.Chosen = ledger.Period{Month: v.param("month"), From: v.param("from"), To: v.param("to"), Zone: v.param("tz")}
	chosen := ledger.MovementQuery{BountyID: optional(v, "bounty_id", lineage.FindBountyID), Descending: true}
	chosen.From, chosen.To = v.bounds(m.Chosen)
	if err := m.readMovements(v, chosen); err != nil {
		return page{}, err
	}
	if err := m.readStatement(v, chosen); err != nil {
		return page{}, err
	}
	if err := m.readDoubtful(v, chosen); err != nil {
		return page{}, err
	}
	if err := m.readChart(v, chosen); err != nil {
		return page{}, err
	}
	m.Whole = m.periodLink(v, "/money", url.Values{})
	m.JSON = m.periodLink(v, "/v1/statement", url.Values{"bounty": {v.param("bounty_id")}})
	m.JournalCSV = m.periodLink(v, "/v1/journal", url.Values{})
	m.Hledger = m.periodLink(v, "/v1/journal", url.Values{"format": {"hledger"}})
	return page{Title: "Money", Template: "money-page", Data: m}, nil
}

func (m *money) periodLink(v *visit, path string, query url.Values) string {
	query.Set("month", m.Chosen.Month)
	query.Set("from", m.Chosen.From)
	query.Set("to", m.Chosen.To)
	query.Set("tz", m.Chosen.Zone)
	return v.within(path, query)
}

func (m *money) readMovements(v *visit, q ledger.MovementQuery) error {
	if kind := optional(v, "kind", escrow.ParseKind); kind != nil {
		q.Kind = *kind
	}
	q.Limit = pageSize + 1
	after := optional(v, "after", ledger.ParseMovementCursor)
	if v.err != nil {
		return v.err
	}
	rows, err := v.snapshot.MovementsAfter(after, q)
	if errors.Is(err, ledger.ErrMovementGone) {
		return &problem{http.StatusGone, "The movements have changed", "This page began at one that is not in the books. Open Money again."}
	}
	m.Movements = paginate(v, rows, func(last *escrow.Movement) string { return ledger.CursorOf(last).String() })
	if m.Movements.Next != "" {
		m.Movements.Next += "#list"
	}
	m.Tabs = []tab{{Label: "All", Link: kindLink(v, ""), Current: q.Kind == ""}}
	for _, kind := range escrow.Kinds {
		m.Tabs = append(m.Tabs, tab{Label: words(kind), Link: kindLink(v, kind), Current: q.Kind == kind})
	}
	return err
}

// kindLink leads to the list itself, which is far down the page.
func kindLink(v *visit, kind escrow.Kind) string { return v.with("kind", string(kind)) + "#list" }

func (m *money) readStatement(v *visit, q ledger.MovementQuery) (err error) {
	m.Statement, err = v.snapshot.Statement(ledger.StatementQuery{From: q.From, To: q.To, BountyID: q.BountyID})
	if errors.Is(err, ledger.ErrNotFound) {
		v.refuse("bounty_id", fmt.Errorf("the books have no bounty %s by the end of that period", q.BountyID))
		return &problem{http.StatusNotFound, "No such bounty in the books", v.problems["bounty_id"]}
	}
	if m.Cut = len(m.Bounties) > pageSize; m.Cut {
		// The last line stays, since it may be that of the money of no bounty.
		m.Bounties = append(m.Bounties[:pageSize-1], m.Bounties[len(m.Bounties)-1])
	}
	return err
}

// readDoubtful does not use the statement's outflows, which leave out money that came in unplaced.
func (m *money) readDoubtful(v *visit, q ledger.MovementQuery) error {
	if q.BountyID != nil {
		return nil
	}
	for _, kind := range [...]escrow.Kind{escrow.Unexplained, escrow.Unplaced} {
		q.Kind, q.Limit = kind, doubtfulRows+1
		rows, err := v.snapshot.Movements(q)
		if err != nil {
			return err
		}
		if len(rows) > doubtfulRows {
			rows = rows[:doubtfulRows]
			m.MoreDoubtful = append(m.MoreDoubtful, tab{Label: string(kind), Link: kindLink(v, kind)})
		}
		m.Doubtful = append(m.Doubtful, rows...)
	}
	slices.SortFunc(m.Doubtful, func(a, b escrow.Movement) int { return cmp.Compare(b.Number, a.Number) })
	return nil
}

// readChart draws the part of the period that is audited. All time begins with the first movement.
func (m *money) readChart(v *visit, q ledger.MovementQuery) error {
	books, err := v.snapshot.MoneySummary()
	if err != nil || books.Audited == nil {
		return err
	}
	start, end := q.From, time.Unix(books.Audited.Timestamp+1, 0)
	if !q.To.IsZero() && q.To.Before(end) {
		end = q.To
	}
	if start.IsZero() {
		first, err := v.snapshot.Movements(ledger.MovementQuery{BountyID: q.BountyID, Limit: 1})
		if err != nil || len(first) == 0 {
			return err
		}
		start = first[0].Time
	}
	if m.Closing == nil {
		return nil
	}
	balanceBefore := v.snapshot.BalanceBefore
	if q.BountyID != nil {
		balanceBefore = func(t time.Time) (lineage.Amount, error) { return v.snapshot.EscrowBefore(*q.BountyID, t) }
	}
	m.Chart, err = balanceChartOf(start, end, m.Currency, balanceBefore)
	return err
}
