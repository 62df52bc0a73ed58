package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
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
		summary, err := s.MoneySummary()
		if err != nil {
			return err
		}
		fmt.Fprintln(inv.stderr, "arcv-indexer: not reconciled:", whyUnreconciled(s.Halted(), statement.Misfit, summary, query.To))
	}
	if statement.Unacknowledged > 0 {
		fmt.Fprintln(inv.stderr, "arcv-indexer:", whatIsUnacknowledged(&statement))
	}
	return exitFindings
}

// whyUnreconciled takes the period's end, which is zero for all time.
func whyUnreconciled(halted, misfit bool, summary ledger.MoneySummary, end time.Time) string {
	switch {
	case halted:
		return "indexing is halted on a finality violation: see `arcv-indexer findings`"
	case misfit:
		return "the contract no longer fits its ABI, as after an upgrade: see `arcv-indexer findings`, and add the new one with --abi"
	case summary.Audited == nil:
		return "the books have not been compared with the registry's balance yet: " +
			"run `arcv-indexer sync`, again if it says that its audit is unfinished, " +
			"with an --rpc that serves eth_getBalance"
	case !escrow.Reconciled(summary.Audited, end, false, false):
		reached := time.Unix(summary.Audited.Timestamp, 0).UTC().Format(time.RFC3339)
		return "the balance is audited only up to " + reached + ": once the period is over, run `arcv-indexer sync`"
	}
	return "the balance changed in a way that no endpoint could place, in blocks that overlap the period: " +
		"add an --rpc that keeps old state and logs, and traces off Arc, then run `arcv-indexer sync`"
}

func whatIsUnacknowledged(statement *escrow.Statement) string {
	what := "1 unexplained outflow or questioned payment is"
	if statement.Unacknowledged > 1 {
		what = fmt.Sprintf("%d unexplained outflows or questioned payments are", statement.Unacknowledged)
	}
	return what + " not acknowledged: see `arcv-indexer findings`, " +
		"and record each explanation with `arcv-indexer acknowledge FINDING --reason TEXT`"
}
