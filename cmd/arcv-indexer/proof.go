package main

import (
	"encoding/json"

	"github.com/arcv-indexer/arcv-indexer/internal/advice"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func init() {
	register(&command{
		name: "proof", group: groupVerify, summary: "export a settlement's evidence, or check it with no database",
		subcommands: []*command{{
			name: "export", summary: "write a paid dataset's evidence to stdout, as one JSON file", arguments: []string{"ID"},
			about: "The receipts of the payment and the submission come from the ledger, with no node. " +
				"One that it has not kept, as under --no-inclusion, is fetched if --rpc or --network is given.",
			examples: []string{"proof export 42 > dataset-42.proof.json"},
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
		file, err := config.ExportProof(inv.ctx, l, id)
		if err != nil {
			return err
		}
		if file.Submission == nil {
			inv.logger.Warn("the proof is not whole: it lacks the submission's receipt, so it only asserts the digest",
				"why", file.SubmissionOmitted)
		}
		if err := warnOfLackingCertificate(inv, l, id); err != nil {
			return err
		}
		encoder := json.NewEncoder(inv.stdout)
		if !jsonOption.value(inv) {
			encoder.SetIndent("", "  ")
		}
		return encoder.Encode(file)
	})
}

func warnOfLackingCertificate(inv *invocation, l *ledger.Ledger, id lineage.Uint256) error {
	return l.View(inv.ctx, func(s *ledger.Snapshot) error {
		decision, err := s.Decision(id)
		if err != nil {
			return err
		}
		lacking, err := proof.LackingCertificate(s, &decision)
		if lacking != nil {
			inv.logger.Warn("the proof lacks a certificate, so checking it takes a node or a block hash",
				"why", advice.Add(lacking).Error())
		}
		return err
	})
}
