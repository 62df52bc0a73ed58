package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func init() {
	register(&command{
		name: "status", group: groupRead, summary: "show how far the ledger has come, its totals, the balance and the open findings",
		about:    "Exits 3 if a finding is open and unacknowledged, and 4 if indexing is halted.",
		examples: []string{"status", "status --db postgres://arcv@db.internal/arcv --json"},
		options:  ledgerOptions,
		run: func(inv *invocation) error {
			return inv.view(func(s *ledger.Snapshot) error {
				status, err := s.Status()
				if err != nil {
					return err
				}
				return inv.printStatus(&status)
			})
		},
	})
}

func exitFor(status *ledger.Status) error {
	switch {
	case status.Halted:
		return exitHalted
	case status.OpenFindings > 0:
		return exitFindings
	}
	return nil
}

func height(block *uint64) string {
	if block == nil {
		return "none"
	}
	return strconv.FormatUint(*block, 10)
}

func (inv *invocation) printStatus(s *ledger.Status) error {
	err := inv.print(s, func(w io.Writer) { columns(w, func(w io.Writer) { writeStatus(w, s) }) })
	if err != nil {
		return err
	}
	return exitFor(s)
}

func writeStatus(w io.Writer, s *ledger.Status) {
	money := func(amount lineage.Amount) string { return s.Currency.Format(amount.Big()) }
	fmt.Fprintf(w, "Registry\t%s on chain %d (finality: %s)\n", hexutil.Encode(s.Registry[:]), s.ChainID, s.Finality)
	if s.Currency.IsToken() {
		fmt.Fprintf(w, "Pays in\t%s, %s\n", s.Currency.Symbol, lineage.CurrencyName(s.Currency.Address))
	}
	if s.Halted {
		fmt.Fprintln(w, "HALTED\ta final block was replaced: see `arcv-indexer findings`")
	}
	fmt.Fprintf(w, "Blocks\thead %s, indexed %s, final %s, complete through %s\n",
		height(s.HeadBlock), height(s.IndexedBlock), height(s.FinalBlock), height(s.CompleteThrough))
	if last := s.LogsMissingThrough; last != nil {
		fmt.Fprintf(w, "Logs\tonly settlement events through block %d: `sync`, `run` or `rescan` adds the others "+
			"from an --rpc with that history\n", *last)
	}
	if s.SecondsLeft > 0 {
		fmt.Fprintf(w, "Time left\tabout %s to the head\n", time.Duration(s.SecondsLeft)*time.Second)
	}
	if s.PolledAt != nil && time.Since(*s.PolledAt) > time.Minute {
		fmt.Fprintf(w, "As of\t%s, when a node last answered\n", s.PolledAt.Format(time.RFC3339))
	}
	counts := make([]string, len(lineage.Statuses))
	for i, status := range lineage.Statuses {
		counts[i] = fmt.Sprintf("%d %s", *s.Counts.Of(status), status)
	}
	fmt.Fprintf(w, "Datasets\t%d: %s\n", s.Datasets, strings.Join(counts, ", "))
	fmt.Fprintf(w, "Paid\t%s\n  final\t%s\n  unresolved\t%s\n  disputed\t%s\n",
		money(s.PaidAmount), money(s.FinalAmount), money(s.UnresolvedAmount), money(s.DisputedAmount))
	if s.Balance == nil {
		fmt.Fprintln(w, "Balance\tnot audited yet")
	} else {
		fmt.Fprintf(w, "Balance\t%s at block %d\n", money(*s.Balance), *s.BalanceBlock)
	}
	if s.Unexplained.Sign() != 0 {
		fmt.Fprintf(w, "Unexplained\t%s left the registry: see `arcv-indexer statement`\n", money(s.Unexplained))
	}
	if s.Unplaced.Sign() != 0 {
		fmt.Fprintf(w, "Unplaced\t%s: see `arcv-indexer statement`\n", netFlow(s.Currency, s.Unplaced))
	}
	if s.OpenFindings == 0 {
		fmt.Fprintln(w, "Findings\tnone open")
	} else {
		fmt.Fprintf(w, "Findings\t%d open: see `arcv-indexer findings`\n", s.OpenFindings)
	}
	for _, off := range s.SwitchedOff {
		fmt.Fprintf(w, "ABI\t%s\n", off)
	}
}
