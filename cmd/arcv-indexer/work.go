package main

import "github.com/arcv-indexer/arcv-indexer/internal/app"

func init() {
	register(&command{
		name: "work", group: groupIndex, summary: "only download artifacts, for a run on the same PostgreSQL",
		about: "Start any number, on any machines. Each works for every deployment in the database, " +
			"unless --registry or --chain-id narrows that.",
		examples: []string{"work --db postgres://arcv@db.internal/arcv"},
		options:  options(ledgerOptions, gatewayOptions, []anyOption{downloadsOption, leaseOption, unpaidBudgetOption}),
		run: func(inv *invocation) error {
			config, err := inv.config()
			if err != nil {
				return err
			}
			return inv.untilStopped(app.Work(inv.ctx, config, inv.selector(&config)))
		},
	})
}
