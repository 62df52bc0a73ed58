package main

import (
	"io"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// questionOptions are those of a command that asks the contract and the gateways, and reads a ledger only if there is one.
var questionOptions = options(nodeOptions, gatewayOptions, databaseOptions, manifestOptions)

func (inv *invocation) withClients(ask func(*app.Clients) error) error {
	config, err := inv.nodeConfig()
	if err != nil {
		return err
	}
	return app.WithClients(inv.ctx, config, ask)
}

// answer prints a result, and ends with the exit status of its answer.
func (inv *invocation) answer(answer lineage.Answer, result any, forPeople func(io.Writer)) error {
	switch err := inv.print(result, forPeople); {
	case err != nil || answer == lineage.Yes:
		return err
	case answer == lineage.No:
		return exitFindings
	}
	return exitFailed
}
