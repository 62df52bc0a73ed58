package main

import (
	"encoding/json"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

func init() {
	register(&command{
		name: "proof", group: groupVerify, summary: "export a settlement's evidence, or check it with no database",
		subcommands: []*command{{
			name: "export", summary: "write a paid dataset's evidence to stdout, as one JSON file", arguments: []string{"ID"},
			about: "The payment's receipt comes from the ledger. The submission's is fetched from --rpc; " +
				"without it, the file only asserts the digest.",
			examples: []string{"proof export 42 --network arc > dataset-42.proof.json"},
			options:  options(ledgerOptions, endpointOptions),
			run:      exportProof,
		}, proofCheckCommand()},
	})
}

func exportProof(inv *invocation) error {
	id, err := inv.datasetID()
	if err != nil {
		return err
	}
	config, err := inv.config()
	if err != nil {
		return err
	}
	return inv.withLedger(ledger.Read, func(l *ledger.Ledger) error {
		exporter, done := config.Exporter()
		defer done()
		file, err := exporter.Export(inv.ctx, l, id)
		if err != nil {
			return err
		}
		if file.Submission == nil {
			inv.logger.Warn("the proof lacks the submission's receipt, so it only asserts the digest", "why", file.SubmissionOmitted)
		}
		encoder := json.NewEncoder(inv.stdout)
		if !jsonOption.value(inv) {
			encoder.SetIndent("", "  ")
		}
		return encoder.Encode(file)
	})
}
