package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

var (
	blockHashOption = &option[common.Hash]{optionSpec{
		name: "block-hash", placeholder: "HASH",
		usage: "the HASH of the payment's block, from a source that you trust",
	}, lineage.FindHash}
	submissionHashOption = &option[common.Hash]{optionSpec{
		name: "submission-block-hash", placeholder: "HASH",
		usage: "the HASH of the submission's block, from such a source",
	}, lineage.FindHash}
	artifactOption = &option[string]{optionSpec{
		name: "artifact", placeholder: "FILE", isPath: true,
		usage: "your copy of the artifact, a FILE to hash; a manifest's shards lie beside it",
	}, parseName}
	searchTimeOption = &option[time.Duration]{optionSpec{
		name: "search-time", placeholder: "TIME", shownDefault: "20s",
		usage: "the TIME to spend searching the node's logs for a second payment, a rejection or a duplicate",
	}, parseDuration}
)

func proofCheckCommand() *command {
	return &command{
		name: "check", summary: "derive a proof file's claims again, and list what is proved and what is only asserted",
		arguments: []string{"FILE"},
		about: "On Arc, the file's certificates anchor it with no network, under the built-in validator set or --validators.\n" +
			"--block-hash anchors the payment, and needs no network. " +
			"--submission-block-hash anchors the submission, and so the digest.\n" +
			"--rpc anchors both, and checks finality, contract state, the amount and the dataset's other logs.\n" +
			"--artifact hashes your copy. --gateway fetches one, and only that flag does: there is no default gateway here.\n" +
			"--registry, --chain-id, --abi, --status-enum, --token and --max-fee pin what would otherwise be the file's word.\n" +
			"Exits 0 if the payment is proved and nothing is contradicted, 3 if something is, " +
			"and 1 if what you asked for could not be checked.",
		examples: []string{
			"proof check dataset-42.proof.json --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3",
			"proof check dataset-42.proof.json --network arc --registry 0x5FbDB2315678afecb367f032d93F642f64180aa3 --artifact tides.csv",
			"proof check dataset-42.proof.json --network arc --gateway https://arweave.net",
			"proof check dataset-42.proof.json --block-hash 0x8c1f… --submission-block-hash 0x27d0…",
		},
		options: options(
			[]anyOption{blockHashOption, submissionHashOption, artifactOption}, manifestOptions, nodeOptions, payoutOptions,
			[]anyOption{finalityOption, validatorsOption, quorumOption, fromBlockOption, searchTimeOption}, gatewayOptions),
		run: checkProof,
	}
}

func checkProof(inv *invocation) error {
	config, err := inv.config()
	if err != nil {
		return err
	}
	trust := proof.Trust{
		PaymentBlock: blockHashOption.all(inv), SubmissionBlock: submissionHashOption.all(inv),
		ChainID: config.ChainID, Registry: registryOption.given(inv), Token: config.Token, MaxFee: config.MaxFee,
		Validators: config.Validators, Certified: config.Finality.Certified(),
	}
	if config.Spec.ABI != nil || config.Spec.Fields != nil || config.Spec.StatusEnum != nil {
		if trust.Contract, err = config.Contract(bindings.Spec{}); err != nil {
			return err
		}
		if err := trust.Contract.CheckVersions(); err != nil {
			return app.WrongSettings(err)
		}
	}
	if trust.PaymentBlock != nil || trust.Validators != nil {
		// Beside a hash or a validator set, --network only names the chain.
		config.RPC.URLs = rpcOption.all(inv)
	}
	content, err := readSmallFile(inv.arguments[0], proof.MaxFile)
	if err != nil {
		return err
	}
	file, err := proof.Parse(content)
	if err != nil {
		return err
	}
	report, err := inv.verifyProof(&config, file, trust)
	if err != nil {
		return err
	}
	if err := inv.print(report, func(w io.Writer) { writeProofReport(w, &report, file.Dataset.DatasetID) }); err != nil {
		return err
	}
	return proofExit(&report, trust.SubmissionBlock != nil || trust.Validators != nil)
}

// verifyProof opens the sources that the flags name, and holds the file to them.
func (inv *invocation) verifyProof(config *app.Config, file *proof.File, trust proof.Trust) (proof.Report, error) {
	rules := config.ReadingRules(nil)
	sources := proof.Sources{
		Trust: trust, LocalCopy: artifactOption.value(inv), ListsArePlain: rules.ListsArePlain, Mapping: rules.Mapping,
	}
	if len(config.RPC.URLs) > 0 {
		nodes, err := config.DialNodes(inv.ctx)
		if err != nil {
			return proof.Report{}, err
		}
		defer nodes.Client.Close()
		nodes.SearchTime = searchTimeOption.value(inv)
		sources.Nodes = nodes
	}
	// A gateway in a shared config file or in the environment is the indexer's, and must not start a download here.
	if inv.flags.IsSet(gatewayOption.name) {
		gateways, err := config.OpenGateways()
		if err != nil {
			return proof.Report{}, err
		}
		defer gateways.Close()
		sources.Gateways = verifier.NewArtifacts(gateways)
	}
	return proof.Verify(inv.ctx, file, sources)
}

// proofExit is nil only if all that the checker asked about is proved.
func proofExit(report *proof.Report, couldAnchorSubmission bool) error {
	switch {
	case report.Verdict == proof.Failed:
		return exitFindings
	case report.Verdict == proof.Unanchored:
		return errors.New("nothing anchors the payment's header: " +
			"give --rpc with nodes that have its block, or --block-hash from a source other than this file")
	case report.Verdict == proof.UnpinnedABI:
		return errors.New("the file's ABI reads the contract differently from the reference: " +
			"give the contract's --abi, with its --abi-field and --status-enum, from a source that you trust")
	case report.Verdict == proof.Inconclusive:
		return errors.New(strings.Join(report.Obstacles, "; "))
	case report.Artifact == proof.ArtifactUnanchored:
		return errors.New("the digest cannot be proved, so the artifact says nothing of this payment: " +
			"give --rpc, or --submission-block-hash and a proof that has the submission's receipt")
	case report.Verdict == proof.PaymentProved && couldAnchorSubmission:
		// Whoever brings the means to prove the digest must not get less by having its receipt left out.
		return errors.New("the digest cannot be proved, since the file has no receipt for the submission, " +
			"or nothing anchors its block: give --rpc, or ask for a proof that was exported with it")
	}
	return nil
}

var verdictWords = map[proof.Verdict]string{
	proof.Failed:        "the proof FAILS.",
	proof.Unanchored:    "nothing is proved. The file agrees with itself, as a forgery would.",
	proof.UnpinnedABI:   "nothing is proved. What the contract says rests on the file's own ABI.",
	proof.Inconclusive:  "the check is INCONCLUSIVE.",
	proof.PaymentProved: "the payment is proved. The submission, and so the digest, is NOT.",
	proof.Proved:        "the payment and its submission are proved.",
}

var artifactWords = map[proof.ArtifactVerdict]string{
	proof.ArtifactNotChecked:   "The artifact was NOT checked.",
	proof.ArtifactFailed:       "The artifact was checked, and is NOT what was submitted.",
	proof.ArtifactInconclusive: "The artifact could NOT be checked.",
	proof.ArtifactUnanchored:   "The artifact was NOT checked against a proved digest.",
	proof.ArtifactVerified:     "The artifact was checked, and has the submitted digest.",
}

func writeProofReport(w io.Writer, report *proof.Report, id lineage.Uint256) {
	fmt.Fprintf(w, "Dataset %s: %s %s\n", id, verdictWords[report.Verdict], artifactWords[report.Artifact])
	for _, warning := range report.Warnings {
		fmt.Fprintln(w, "Warning:", warning)
	}
	columns(w, func(w io.Writer) {
		writeClaims(w, "Failed", report.Failed)
		writeClaims(w, "Proved", report.Proved)
		writeClaims(w, "Only asserted", report.Asserted)
	})
}

func writeClaims(w io.Writer, title string, claims []proof.Claim) {
	if len(claims) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
	}
	for _, claim := range claims {
		if claim.Note != "" {
			claim.Value += " (" + claim.Note + ")"
		}
		fmt.Fprintf(w, "  %s\t%s\n", claim.Name, claim.Value)
	}
}
