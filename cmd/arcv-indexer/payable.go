package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func init() {
	wait := newSwitch("wait", "ask again until the answer is yes or no")
	timeout := &option[time.Duration]{optionSpec{
		name: "timeout", placeholder: "TIME",
		usage:        "the TIME after which the answer is: not known yet",
		shownDefault: "none",
	}, parseDuration}
	// The variable and the key are preflight's, whose sender is a bundler.
	sender := &option[common.Address]{optionSpec{
		name: "sender", placeholder: "ADDRESS", flagOnly: true,
		usage: "the validator's ADDRESS; with it, the payment itself is simulated",
	}, lineage.FindAddress}
	register(&command{
		name: "payable", group: groupVerify, summary: "for validators: may this dataset be paid?", arguments: []string{"ID"},
		about: "Yes (exit 0) takes a Pending record in the newest state, an artifact that is verified and archived, " +
			"and a balance that covers the reward. No is exit 3.\n" +
			"Not known yet is exit 1, and no reason to reject. " +
			"It needs no ledger, but uses one to save the download and to find conflicts.",
		examples: []string{"payable 42 --config arcv.toml", "payable 42 --sender 0xf39F… --wait --timeout 2h --config arcv.toml"},
		options:  options([]anyOption{wait, timeout, sender, tokenOption}, questionOptions),
		run: func(inv *invocation) error {
			id, err := inv.datasetID()
			if err != nil {
				return err
			}
			ctx := inv.ctx
			if limit := timeout.given(inv); limit != nil {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, *limit)
				defer cancel()
			}
			return inv.withClients(func(c *app.Clients) error {
				checker := payable.Checker{
					Registry: c.Registry, Artifacts: c.Artifacts, Store: c.Store, Ledger: c.Ledger, Rules: c.Rules, Logger: inv.logger,
				}
				p, err := checker.Check(ctx, payable.NewQuestion(id, sender.given(inv)), wait.value(inv))
				if errors.Is(err, payable.ErrNoSimulation) {
					return usagef("--sender: %w", err)
				} else if err != nil {
					return err
				}
				return inv.answer(p.Answer, p, func(w io.Writer) { writePayability(w, &p) })
			})
		},
	})
}

var payableWords = map[lineage.Answer]string{
	lineage.Yes:     "Yes, dataset %s may be paid",
	lineage.No:      "No, do not pay dataset %s",
	lineage.Unknown: "Not known yet for dataset %s",
}

func writePayability(w io.Writer, p *payable.Result) {
	fmt.Fprintf(w, payableWords[p.Answer]+": %s.\n", p.DatasetID, p.Detail)
	if p.Answer == lineage.Yes && !p.Ledger {
		fmt.Fprintln(w, "There is no ledger, so it was not compared with other datasets.")
	}
}
