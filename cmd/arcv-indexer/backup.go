package main

import (
	"github.com/dustin/go-humanize"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "backup", group: groupOperate, summary: "copy a SQLite ledger, also while it is in use",
		about:     "The copy is one whole file, and never replaces another. To restore, give it as --db. PostgreSQL has pg_dump.",
		arguments: []string{"FILE"},
		examples:  []string{"backup arcv-2026-03-31.db"},
		options:   databaseOptions,
		run: func(inv *invocation) error {
			config, err := inv.config()
			if err != nil {
				return err
			}
			path := inv.arguments[0]
			size, err := ledger.Backup(inv.ctx, config.Store, path)
			if err != nil {
				return err
			}
			return inv.say(map[string]any{"file": path, "bytes": size}, "Copied the ledger to %s (%s).", path, humanize.Bytes(uint64(size)))
		},
	})
}
