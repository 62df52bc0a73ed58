package main

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
)

func init() {
	register(&command{
		name: "run", group: groupIndex, summary: "follow the chain, verify, and serve the API and dashboard",
		about: "Runs until SIGTERM or Ctrl-C. A second run on the same deployment stands by, and takes over when the first dies.",
		examples: []string{
			"run --network arc --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3",
			"run --config arcv.toml --db postgres://arcv@db.internal/arcv",
			"run --config arcv.toml --webhook 'https://hooks.slack.com/services/T…/B…/…#events=alerts,settlement.final'",
		},
		options: options(indexingOptions, servingOptions, webhookOptions, []anyOption{
			leaseOption, refetchBudgetOption, refetchEveryOption,
		}),
		run: func(inv *invocation) error {
			config, err := inv.nodeConfig()
			if err != nil {
				return err
			}
			webhooks, err := inv.webhooks()
			if err != nil {
				return err
			}
			return inv.untilStopped(app.Run(inv.ctx, config, inv.apiConfig(), webhooks, inv.watch))
		},
	})
}

// untilStopped makes a signal the clean end of a command that has no other.
func (inv *invocation) untilStopped(err error) error {
	if inv.ctx.Err() != nil && (err == nil || errors.Is(err, context.Canceled)) {
		inv.logger.Info("stopped")
		return nil
	}
	return err
}
