package main

import (
	"context"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "sync", group: groupIndex, summary: "catch up, audit, try each open check once, and exit",
		about: "Prints what status prints. Exits 3 if a finding is open and unacknowledged, and 4 if indexing is halted.",
		examples: []string{
			"sync --network arc --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3",
			"sync --config arcv.toml --json",
		},
		options: indexingOptions,
		run: func(inv *invocation) error {
			status, err := inv.sync()
			if err != nil {
				return err
			}
			return inv.printStatus(&status)
		},
	})
}

func (inv *invocation) sync() (ledger.Status, error) {
	config, err := inv.nodeConfig()
	if err != nil {
		return ledger.Status{}, err
	}
	engine, err := app.Open(inv.ctx, config)
	if err != nil {
		return ledger.Status{}, err
	}
	defer engine.Close()

	watching, stopWatching := context.WithCancel(inv.ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { inv.watch(watching, engine.Ledger) })
	err = engine.Sync(inv.ctx)
	stopWatching()
	watcher.Wait()
	if err != nil {
		return ledger.Status{}, err
	}
	return ledger.Get(inv.ctx, engine.Ledger, (*ledger.Snapshot).Status)
}
