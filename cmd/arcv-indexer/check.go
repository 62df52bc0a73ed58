package main

import (
	"fmt"
	"io"

	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

func init() {
	register(&command{
		name: "check", group: groupOperate, summary: "derive every status and total again from stored facts, and compare",
		about:    "Needs no network, and may run beside the indexer. Exits 3 if anything differs.",
		examples: []string{"check --db restored.db"},
		options:  ledgerOptions,
		run: func(inv *invocation) error {
			return inv.view(func(s *store.Snapshot) error {
				result, err := s.Check()
				if err != nil {
					return err
				}
				if len(result.Differences) == 0 {
					return inv.say(result, "All %d datasets and all totals follow from the stored events and evidence.", result.Datasets)
				}
				if err := inv.print(result, func(w io.Writer) {
					for _, difference := range result.Differences {
						fmt.Fprintln(w, difference)
					}
					fmt.Fprintln(w, "\nThe ledger does not follow from its facts. Restore a backup, or index again into a new --db.")
				}); err != nil {
					return err
				}
				return exitFindings
			})
		},
	})
}
