package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/internal/export"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	monthOption = &option[string]{optionSpec{
		name: "month", placeholder: "YYYY-MM", isFilter: true,
		usage: "only the month YYYY-MM",
	}, parseText}
	fromOption = &option[string]{optionSpec{
		name: "from", placeholder: "DATE", isFilter: true,
		usage: "from this DATE or RFC 3339 time on",
	}, parseText}
	toOption = &option[string]{optionSpec{
		name: "to", placeholder: "DATE", isFilter: true,
		usage: "before this DATE or RFC 3339 time, which is left out",
	}, parseText}
	tzOption = &option[string]{optionSpec{
		name: "tz", placeholder: "ZONE",
		usage:        "the time ZONE of a month or date, such as America/New_York",
		shownDefault: "UTC",
	}, parseText}

	periodOptions = []anyOption{monthOption, fromOption, toOption, tzOption}
)

func (inv *invocation) period() ledger.Period {
	return ledger.Period{Month: monthOption.value(inv), From: fromOption.value(inv), To: toOption.value(inv), Zone: tzOption.value(inv)}
}

// reportFormat is how a report is printed.
type reportFormat string

const (
	reportText reportFormat = "text"
	reportCSV  reportFormat = "csv"
	reportJSON reportFormat = "json"
)

func parseReportFormat(name string) (reportFormat, error) {
	switch format := reportFormat(strings.ToLower(name)); format {
	case reportText, reportCSV, reportJSON:
		return format, nil
	}
	return "", fmt.Errorf("%.40q is not a format: use text, csv or json", name)
}

func init() {
	formatOption := &option[reportFormat]{optionSpec{
		name: "format", placeholder: "NAME", flagOnly: true,
		usage:        "the format's NAME: text, csv or json",
		shownDefault: "text, or json with --json",
	}, parseReportFormat}
	asOf := &option[ledger.AsOf]{
		optionSpec{name: "as-of", placeholder: "CURSOR", usage: "repeat the report that names this CURSOR, or a bare feed position"},
		ledger.ParseAsOf,
	}
	register(&command{
		name: "report", group: groupRead, summary: "sum what was paid in a period, by bounty and contributor",
		about: "Paid = final + unresolved + disputed, cut on the payment's block time. " +
			"Exits 3, and says why, if the period is not closed yet.",
		examples: []string{
			"report --month 2026-03 --tz America/New_York",
			"report --month 2026-03 --format csv > march.csv",
			"report --from 2026-01-01 --to 2026-04-01 --as-of 18231-hgx2k9a1b4 --json",
		},
		options: options(periodOptions, []anyOption{asOf, formatOption}, ledgerOptions),
		run: func(inv *invocation) error {
			from, to, err := inv.period().Closed()
			if err != nil {
				return usagef("--%w", err)
			}
			return inv.view(func(s *ledger.Snapshot) error {
				earlier := asOf.value(inv)
				report, err := s.Report(ledger.ReportQuery{From: from, To: to, AsOf: earlier.Position, AsOfTime: earlier.Time})
				if err == nil {
					err = inv.printReport(formatOption.value(inv), &report, from, to)
				}
				if err != nil || report.Complete {
					return err
				}
				// This tells of the present, and the report itself must be repeatable.
				fmt.Fprintln(inv.stderr, "arcv-indexer: not closed yet:", advice.ToClose(report.Obstacle))
				return exitFindings
			})
		},
	})
}

// printReport follows --json if no format is given.
func (inv *invocation) printReport(format reportFormat, r *ledger.Report, from, to time.Time) error {
	forPeople := func(w io.Writer) { writeReport(w, r, from, to) }
	switch format {
	case reportCSV:
		return export.WriteReport(inv.stdout, r)
	case reportJSON:
		return json.NewEncoder(inv.stdout).Encode(r)
	case reportText:
		return inv.printText(forPeople)
	}
	return inv.print(r, forPeople)
}

func unexplainedInWords(r *ledger.Report) string {
	var parts []string
	if r.Unexplained.Sign() != 0 {
		parts = append(parts, r.Currency.Format(r.Unexplained.Big())+" left the registry in unexplained outflows")
	}
	if r.Unplaced.Sign() != 0 {
		parts = append(parts, netFlow(r.Currency, r.Unplaced)+" is unplaced")
	}
	return cmp.Or(strings.Join(parts, ", and "), "unplaced money may have moved in this period")
}

// writeReport takes the period again, in the zone that it was asked in.
func writeReport(w io.Writer, r *ledger.Report, from, to time.Time) {
	money := func(amount *lineage.Amount) string { return r.Currency.Format(amount.Big()) }
	columns(w, func(w io.Writer) {
		fmt.Fprintf(w, "Registry\t%s on chain %d\n", hexutil.Encode(r.Registry[:]), r.ChainID)
		fmt.Fprintf(w, "Period\tfrom %s, and before %s\n", from.Format(time.RFC3339), to.Format(time.RFC3339))
		if r.Complete {
			fmt.Fprintln(w, "Audit\tcomplete: no payment is missing")
		} else {
			fmt.Fprintln(w, "Audit\tINCOMPLETE: payments may be missing")
		}
		fmt.Fprintf(w, "As of\tfeed position %d; --as-of %s repeats this report\n", r.AsOf, r.AsOfCursor)
		if r.Payments == 0 {
			fmt.Fprintln(w, "Payments\tnone")
		} else {
			fmt.Fprintf(w, "Payments\t%d, in blocks %d to %d\n", r.Payments, *r.FirstBlock, *r.LastBlock)
		}
		fmt.Fprintf(w, "Paid\t%s\n  final\t%s\n  unresolved\t%s\n  disputed\t%s\n",
			money(&r.PaidAmount), money(&r.FinalAmount), money(&r.UnresolvedAmount), money(&r.DisputedAmount))
		if r.HasUnexplained {
			fmt.Fprintf(w, "Unexplained\t%s: see `arcv-indexer statement`\n", unexplainedInWords(r))
		}
	})
	if r.Payments == 0 {
		return
	}
	const heading = "\n%s\tPAYMENTS\tPAID\tFINAL\tUNRESOLVED\tDISPUTED\n"
	columns(w, func(w io.Writer) {
		line := func(name string, sum *ledger.Sum) {
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\n", name, sum.Payments,
				money(&sum.PaidAmount), money(&sum.FinalAmount), money(&sum.UnresolvedAmount), money(&sum.DisputedAmount))
		}
		fmt.Fprintf(w, heading, "BOUNTY")
		for _, bounty := range r.Bounties {
			name := "unknown"
			if bounty.BountyID != nil {
				name = bounty.BountyID.String()
			}
			line(name, &bounty.Sum)
		}
		fmt.Fprintf(w, heading, "CONTRIBUTOR")
		for _, contributor := range r.Contributors {
			line(hexutil.Encode(contributor.Contributor[:]), &contributor.Sum)
		}
	})
}
