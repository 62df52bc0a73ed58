package main

import (
	"errors"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "statement", group: groupRead, summary: "account for the registry's money: opening + in - out = closing",
		about: "With no period it is for all time, up to the last audited block. Exits 3 if it is not reconciled, " +
			"or holds an unexplained outflow or a disputed payment that nobody has acknowledged.",
		examples: []string{"statement --month 2026-03 --tz America/New_York", "statement --bounty 7 --json"},
		options:  options(periodOptions, []anyOption{bountyOption}, ledgerOptions),
		run: func(inv *invocation) error {
			query, err := inv.statementQuery()
			if err != nil {
				return err
			}
			return inv.view(func(s *ledger.Snapshot) error { return inv.printStatement(s, query) })
		},
	})
}

func (inv *invocation) statementQuery() (query ledger.StatementQuery, err error) {
	if query.From, query.To, err = inv.period().ClosedOrAllTime(); err != nil {
		return query, usagef("--%w", err)
	}
	query.BountyID = bountyOption.given(inv)
	return query, nil
}

func (inv *invocation) printStatement(s *ledger.Snapshot, query ledger.StatementQuery) error {
	statement, err := s.Statement(query)
	if errors.Is(err, ledger.ErrNotFound) {
		return fmt.Errorf("%w: leave out --bounty to list them all, or run `arcv-indexer sync`", err)
	} else if err != nil {
		return err
	}
	printed := statementText{Statement: &statement, query: query, fromBlock: s.FromBlock}
	if err := inv.print(&statement, printed.write); err != nil || !statement.NeedsAttention() {
		return err
	}

	if !statement.Reconciled {
		fmt.Fprintln(inv.stderr, "arcv-indexer: not reconciled:", advice.ToClose(statement.Obstacle))
	}
	if statement.Unacknowledged > 0 {
		fmt.Fprintln(inv.stderr, "arcv-indexer:", whatIsUnacknowledged(&statement))
	}
	return exitFindings
}

func whatIsUnacknowledged(statement *escrow.Statement) string {
	what := "1 unexplained outflow or questioned payment is"
	if statement.Unacknowledged > 1 {
		what = fmt.Sprintf("%d unexplained outflows or questioned payments are", statement.Unacknowledged)
	}
	return what + " not acknowledged: see `arcv-indexer findings`, " +
		"and record each explanation with `arcv-indexer acknowledge FINDING --reason TEXT`"
}
