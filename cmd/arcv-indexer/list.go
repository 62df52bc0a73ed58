package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	statusOption = &option[lineage.Status]{optionSpec{
		name: "status", placeholder: "STATUS", repeatable: true,
		usage: "only this STATUS: pending, confirming, verifying, final, disputed or rejected",
	}, lineage.ParseStatus}
	payableOption = &option[lineage.Answer]{optionSpec{
		name: "payable", placeholder: "ANSWER", isFilter: true,
		usage: "only pending datasets for which the ledger's ANSWER is yes (ready to pay), no or unknown",
	}, lineage.ParseAnswer}
	bountyOption = &option[lineage.Uint256]{optionSpec{
		name: "bounty", placeholder: "ID", isFilter: true,
		usage: "the bounty's ID",
	}, lineage.FindBountyID}
	contributorOption = &option[common.Address]{optionSpec{
		name: "contributor", placeholder: "ADDRESS", isFilter: true,
		usage: "the contributor's ADDRESS",
	}, lineage.FindAddress}

	filterOptions = []anyOption{statusOption, payableOption, bountyOption, contributorOption}
)

func (inv *invocation) datasetQuery() ledger.DatasetQuery {
	return ledger.DatasetQuery{
		Statuses: statusOption.all(inv), Payable: payableOption.value(inv),
		BountyID: bountyOption.given(inv), Contributor: contributorOption.given(inv),
	}
}

func init() {
	limit := &option[int]{optionSpec{name: "limit", placeholder: "N", usage: "only the newest N", shownDefault: "all"}, parseCount}
	register(&command{
		name: "list", group: groupRead, summary: "list datasets",
		about:    "With --json it prints one dataset a line.",
		examples: []string{"list --status pending --status disputed", "list --payable yes", "list --bounty 7 --json"},
		options:  options(filterOptions, []anyOption{limit}, ledgerOptions),
		run: func(inv *invocation) error {
			query := inv.datasetQuery()
			query.Limit = limit.value(inv)
			query.Descending = query.Limit > 0
			return inv.view(func(s *ledger.Snapshot) error { return inv.list(s, query) })
		},
	})
}

// listRow has fixed widths, so that a list of any length streams. An amount may have 18 decimals.
const listRow = "%-8s %-11s %-7s %-42s %-28s %s\n"

func (inv *invocation) list(s *ledger.Snapshot, query ledger.DatasetQuery) error {
	out := bufio.NewWriter(inv.stdout)
	encoder, listed := json.NewEncoder(out), 0
	err := s.EachDataset(query, func(d *lineage.Dataset) error {
		if listed++; jsonOption.value(inv) {
			return encoder.Encode(d)
		}
		if listed == 1 {
			fmt.Fprintf(out, listRow, "ID", "STATUS", "BOUNTY", "CONTRIBUTOR", "PAID", "REASON")
		}
		return writeListRow(out, d)
	})
	if listed == 0 && err == nil && !jsonOption.value(inv) {
		fmt.Fprintln(out, "No datasets.")
	}
	return errors.Join(err, out.Flush())
}

func describePayable(p *lineage.Payable) string {
	switch p.Answer {
	case lineage.Yes:
		return "ready to pay"
	case lineage.No:
		return "do not pay: " + string(p.Reason)
	}
	return "not ready: " + string(p.Reason)
}

func writeListRow(w io.Writer, d *lineage.Dataset) error {
	bounty, contributor, paid, reason := "-", "-", "-", "-"
	if d.BountyID != nil {
		bounty = d.BountyID.String()
	}
	if d.Contributor != nil {
		contributor = hexutil.Encode(d.Contributor[:])
	}
	if d.Amount != nil {
		paid = d.Currency.Format(d.Amount.Big())
	}
	if d.Reason != "" {
		reason = string(d.Reason)
	}
	if d.Payable != nil {
		reason += " (" + describePayable(d.Payable) + ")"
	}
	_, err := fmt.Fprintf(w, listRow, d.DatasetID, d.Status, bounty, contributor, paid, reason)
	return err
}
