package main

import (
	"fmt"
	"io"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "check", group: groupOperate, summary: "derive every status and total again from stored facts, and compare",
		about: "Reads every page of a SQLite file first. Needs no network, and may run beside the indexer. " +
			"Exits 3 if anything is damaged or differs.",
		examples: []string{"check --db restored.db"},
		options:  ledgerOptions,
		run:      checkLedger,
	})
}

func checkLedger(inv *invocation) error {
	config, err := inv.config()
	if err != nil {
		return err
	}
	damage, err := ledger.FindDamage(inv.ctx, config.Store)
	if err != nil {
		return err
	}
	if len(damage) > 0 {
		return inv.failCheck(ledger.CheckResult{Differences: damage}, "The file is not a sound SQLite database.")
	}
	return inv.view(func(s *ledger.Snapshot) error {
		result, err := s.Check()
		if err != nil {
			return err
		}
		if len(result.Differences) > 0 {
			return inv.failCheck(result, "The ledger does not follow from its facts.")
		}
		return inv.say(result, "All %d datasets and all totals follow from the stored events and evidence.", result.Datasets)
	})
}

func (inv *invocation) failCheck(result ledger.CheckResult, verdict string) error {
	err := inv.print(result, func(w io.Writer) {
		for _, difference := range result.Differences {
			fmt.Fprintln(w, difference)
		}
		fmt.Fprintf(w, "\n%s Restore a backup, or index again into a new --db.\n", verdict)
	})
	if err != nil {
		return err
	}
	return exitFindings
}
