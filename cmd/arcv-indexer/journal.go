package main

import (
	"fmt"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/journal"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func newAccountOption(name, purpose, defaultName string) *option[string] {
	return &option[string]{optionSpec{
		name: name + "-account", placeholder: "NAME",
		usage:        "the NAME of the account for " + purpose,
		shownDefault: defaultName,
	}, journal.ParseAccount}
}

var (
	registryAccountOption    = newAccountOption("registry", "the registry's balance", journal.DefaultAccounts.Registry)
	fundingAccountOption     = newAccountOption("funding", "funding", journal.DefaultAccounts.Funding)
	paymentsAccountOption    = newAccountOption("payments", "payments", journal.DefaultAccounts.Payments)
	feesAccountOption        = newAccountOption("fees", "fees", journal.DefaultAccounts.Fees)
	refundsAccountOption     = newAccountOption("refunds", "refunds", journal.DefaultAccounts.Refunds)
	unexplainedAccountOption = newAccountOption("unexplained", "unexplained outflows", journal.DefaultAccounts.Unexplained)
	unplacedAccountOption    = newAccountOption("unplaced", "unplaced money", journal.DefaultAccounts.Unplaced)
	openingAccountOption     = newAccountOption("opening", "hledger's opening balance", journal.DefaultAccounts.Opening)

	accountOptions = []anyOption{
		registryAccountOption, fundingAccountOption, paymentsAccountOption, feesAccountOption, refundsAccountOption,
		unexplainedAccountOption, unplacedAccountOption, openingAccountOption,
	}

	journalFormatOption = &option[journal.Format]{optionSpec{
		name: "format", placeholder: "NAME", flagOnly: true,
		usage:        "the format's NAME: csv or hledger",
		shownDefault: "csv",
	}, journal.ParseFormat}
)

func init() {
	register(&command{
		name: "journal", group: groupRead, summary: "write the registry's movements as double entries, for an accounting tool",
		about: "Writes to stdout, in whole coins or tokens, for a period or for all time. " +
			"An entry has the same id in every period, so that none need be booked twice. Dates are in --tz.",
		examples: []string{
			"journal --month 2026-03 --registry-account 'Assets:ARCV escrow' > march.csv",
			"journal --format hledger | hledger -f - balance",
		},
		options: options([]anyOption{journalFormatOption}, periodOptions, accountOptions, ledgerOptions),
		run: func(inv *invocation) error {
			chosen, err := inv.journalOptions()
			if err != nil {
				return err
			}
			return inv.view(func(s *ledger.Snapshot) error {
				if err := journal.Write(inv.stdout, s, chosen); err != nil {
					return err
				}
				return inv.warnIfUnreconciled(s, chosen.From, chosen.To)
			})
		},
	})
}

func (inv *invocation) journalOptions() (chosen journal.Options, err error) {
	period := inv.period()
	if chosen.From, chosen.To, err = period.Bounds(); err != nil {
		return chosen, usagef("--%w", err)
	}
	if chosen.Zone, err = ledger.ParseZone(period.Zone); err != nil {
		return chosen, usagef("--tz: %w", err)
	}
	chosen.Format = journalFormatOption.value(inv)
	chosen.Accounts = journal.Accounts{
		Registry:    registryAccountOption.value(inv),
		Funding:     fundingAccountOption.value(inv),
		Payments:    paymentsAccountOption.value(inv),
		Fees:        feesAccountOption.value(inv),
		Refunds:     refundsAccountOption.value(inv),
		Unexplained: unexplainedAccountOption.value(inv),
		Unplaced:    unplacedAccountOption.value(inv),
		Opening:     openingAccountOption.value(inv),
	}
	if err := chosen.Accounts.Check(); err != nil {
		return chosen, usagef("--%s: %w", registryAccountOption.name, err)
	}
	return chosen, nil
}

// warnIfUnreconciled leaves the exit status alone, which says only whether the file is whole.
func (inv *invocation) warnIfUnreconciled(s *ledger.Snapshot, from, to time.Time) error {
	summary, err := s.MoneySummary()
	if err != nil {
		return err
	}
	if to.IsZero() && summary.Audited != nil && !from.IsZero() {
		// A statement needs both ends or neither.
		to = time.Unix(summary.Audited.Timestamp, 0)
	}
	statement, err := s.Statement(ledger.StatementQuery{From: from, To: to})
	if err == nil && !statement.Reconciled {
		fmt.Fprintln(inv.stderr, "arcv-indexer: the period is not reconciled, so entries may yet be added or replaced:",
			advice.ToClose(statement.Obstacle))
	}
	return err
}
