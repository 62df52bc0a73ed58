package main

import (
	"cmp"

	"github.com/arcv-indexer/arcv-indexer/internal/export"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	formatOption := &option[export.Format]{optionSpec{
		name: "format", placeholder: "NAME",
		usage:        "the format's NAME: csv or jsonl",
		shownDefault: "csv, or jsonl with --json",
	}, export.ParseFormat}
	register(&command{
		name: "export", group: groupRead, summary: "write the ledger as CSV or JSON Lines",
		about: "Writes to stdout, from one consistent state. " +
			"A period chooses by the payment's block time, and so leaves out what is unpaid. " +
			"A spreadsheet rounds numbers to 15 digits: the column amount_text keeps them all.",
		examples: []string{"export --status final --month 2026-03 > march.csv", "export --bounty 7 --format jsonl"},
		options:  options([]anyOption{formatOption}, filterOptions, periodOptions, ledgerOptions),
		run: func(inv *invocation) (err error) {
			format, query := export.CSV, inv.datasetQuery()
			if jsonOption.value(inv) {
				format = export.JSONLines
			}
			if query.PaidFrom, query.PaidBefore, err = inv.period().Bounds(); err != nil {
				return usagef("--%w", err)
			}
			return inv.view(func(s *ledger.Snapshot) error {
				return export.Write(inv.stdout, cmp.Or(formatOption.value(inv), format), s, query)
			})
		},
	})
}
