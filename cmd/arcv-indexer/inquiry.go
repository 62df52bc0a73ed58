package main

import (
	"io"

	"github.com/arcv-indexer/arcv-indexer/internal/app"
)

// inquiryOptions are those of a command that asks the contract and the gateways, and reads a ledger only if there is one.
var inquiryOptions = options(nodeOptions, gatewayOptions, databaseOptions, []anyOption{manifestFormatOption})

func (inv *invocation) inquire(ask func(*app.Inquiry) error) error {
	config, err := inv.nodeConfig()
	if err != nil {
		return err
	}
	return app.Inquire(inv.ctx, config, ask)
}

// answer prints a result, and ends with the exit status of its answer.
func (inv *invocation) answer(answer app.Answer, result any, forPeople func(io.Writer)) error {
	switch err := inv.print(result, forPeople); {
	case err != nil || answer == app.Yes:
		return err
	case answer == app.No:
		return exitFindings
	}
	return exitFailed
}
