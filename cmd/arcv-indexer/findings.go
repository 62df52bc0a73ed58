package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func init() {
	all := newSwitch("all", "include findings that have resolved themselves")
	register(&command{
		name: "findings", group: groupRead, summary: "list what needs a person",
		about:    "With --json it prints one finding a line. Exits 3 if one is open and unacknowledged, and 4 if indexing is halted.",
		examples: []string{"findings", "findings --all --json"},
		options:  options([]anyOption{all}, ledgerOptions),
		run: func(inv *invocation) error {
			return inv.view(func(s *ledger.Snapshot) error {
				if err := inv.listFindings(s, ledger.FindingQuery{Resolved: all.value(inv), Limit: 1000}); err != nil {
					return err
				}
				status, err := s.Status()
				if err != nil {
					return err
				}
				return exitFor(&status)
			})
		},
	})
}

func (inv *invocation) listFindings(s *ledger.Snapshot, query ledger.FindingQuery) error {
	for {
		page, err := s.Findings(query)
		if err != nil || len(page) == 0 {
			if err == nil && query.After == 0 && !jsonOption.value(inv) {
				_, err = fmt.Fprintln(inv.stdout, "No findings.")
			}
			return err
		}
		inv.completeCommands(page)
		for i := range page {
			if err := inv.print(&page[i], func(w io.Writer) { writeFinding(w, &page[i]); fmt.Fprintln(w) }); err != nil {
				return err
			}
		}
		query.After = page[len(page)-1].ID
	}
}

// completeCommands lets the commands in each next step run as they are printed.
func (inv *invocation) completeCommands(findings []lineage.Finding) {
	commands := inv.commandsFor(insiders)
	for i := range findings {
		findings[i].NextStep = commands.Complete(findings[i].NextStep)
	}
}

func writeFinding(w io.Writer, f *lineage.Finding) {
	fmt.Fprintf(w, "Finding %d: %s", f.ID, f.Kind)
	if f.Proven != nil {
		fmt.Fprint(w, map[bool]string{true: " (proven)", false: " (unproven)"}[*f.Proven])
	}
	if f.DatasetID != nil {
		fmt.Fprintf(w, " on dataset %s", f.DatasetID)
	}
	fmt.Fprintf(w, ", opened %s\n  %s\n", f.OpenedAt.Format(time.RFC3339), f.Detail)
	for _, name := range slices.Sorted(maps.Keys(f.Evidence)) {
		fmt.Fprintf(w, "  %s: %s\n", name, f.Evidence[name])
	}
	if f.AcknowledgedAt != nil {
		decision := "Acknowledged"
		if f.Waived {
			decision = "Waived"
		}
		fmt.Fprintf(w, "  %s by %s at %s: %s\n", decision, f.AcknowledgedBy, f.AcknowledgedAt.Format(time.RFC3339), f.Note)
	}
	if f.ResolvedAt != nil {
		fmt.Fprintf(w, "  Resolved at %s\n", f.ResolvedAt.Format(time.RFC3339))
	} else {
		fmt.Fprintf(w, "  Next: %s\n", f.NextStep)
	}
}
