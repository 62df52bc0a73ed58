package main

import (
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// request records work for the indexer. Given a node, it also does that work now, and otherwise leaves it to `run` or `sync`.
func (inv *invocation) request(write func(*ledger.Tx) (result map[string]any, what string, err error)) error {
	config, err := inv.config()
	hasNode := len(config.RPC.URLs) > 0 && registryOption.given(inv) != nil
	var result map[string]any
	var what string
	if err == nil {
		err = inv.update(func(tx *ledger.Tx) (err error) {
			result, what, err = write(tx)
			return err
		})
	}
	if err != nil {
		return err
	}
	if result["done"] = hasNode; !hasNode {
		return inv.say(result, "Asked to %s. A running indexer does it now; otherwise the next run or sync will.", what)
	}
	status, err := inv.sync()
	if err != nil {
		return err
	}
	if err := inv.say(result, "Asked to %s, and synced: %d open finding(s).", what, status.OpenFindings); err != nil {
		return err
	}
	return exitFor(&status)
}
