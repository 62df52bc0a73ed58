package main

import "github.com/arcv-indexer/arcv-indexer/internal/app"

func init() {
	register(&command{
		name: "migrate", group: groupOperate, summary: "create the database, or bring it up to this release",
		about:    "run and sync do this too. Use it to migrate under another role, or before starting serve and work.",
		examples: []string{"migrate --db postgres://owner@db.internal/arcv"},
		options:  databaseOptions,
		run: func(inv *invocation) error {
			config, err := inv.config()
			if err != nil {
				return err
			}
			name, err := app.Migrate(inv.ctx, config.Store)
			if err != nil {
				return err
			}
			return inv.say(map[string]any{"db": name}, "%s is up to date.", name)
		},
	})
}
