package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

const (
	// gatewayStall is shorter than a download's, since a person is waiting.
	gatewayStall = 15 * time.Second
	// artifactTimeout bounds all the requests about the one artifact that is read.
	artifactTimeout = time.Minute
	// trialBytes is enough to see that a gateway serves an artifact.
	trialBytes = 1 << 20
)

func (d *doctor) examineGateways(ctx context.Context, found *sample) []Observation {
	config := d.config.Gateways
	observations := make([]Observation, len(config.Gateways))
	submission := found.first(lineage.DatasetSubmitted)
	works := make([]bool, len(config.Gateways))
	var all sync.WaitGroup
	for i := range config.Gateways {
		alone := config
		alone.Gateways, alone.Stall = config.Gateways[i:i+1], min(config.Stall, gatewayStall)
		all.Go(func() {
			notes := examineGateway(ctx, alone, submission)
			observations[i], works[i] = notes.observations[0], notes.observations[0].Result != GradeFail
		})
	}
	all.Wait()
	for i := range observations {
		// One gateway is enough to work with.
		if !works[i] && slices.Contains(works, true) {
			observations[i].Result = GradeWarn
		}
	}
	if submission != nil && slices.Contains(works, true) {
		observations = append(observations, d.examineArtifact(ctx, submission)...)
	}
	return observations
}

// examineArtifact asks all the gateways together about one dataset, as the ledger will. The first
// dataset shows the registry's manifest format, and is the likeliest to be confirmed.
func (d *doctor) examineArtifact(ctx context.Context, submission *lineage.Event) []Observation {
	config := d.config.Gateways
	config.Stall = min(config.Stall, gatewayStall)
	client, err := arweave.New(config)
	if err != nil {
		return nil // examineGateway has reported it.
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, artifactTimeout)
	defer cancel()

	artifacts := verifier.NewArtifacts(client).WithMapping(d.options.Mapping)
	notes := section{subject: "artifact", target: "of dataset " + submission.DatasetID.String()}
	found, err := artifacts.Inspect(ctx, lineage.Artifact{ArweaveTxID: submission.ArweaveTxID, DataSHA256: submission.DataSHA256})
	switch evidence := found.Under(lineage.Rules{ListsArePlain: d.options.ListsArePlain, Mapping: d.options.Mapping}); {
	case err != nil, evidence.Outcome == lineage.ArtifactTooLarge:
		notes.skip("format", "it is too large or too slow to read here: `arcv-indexer verify` reads a copy")
	case evidence.Outcome == lineage.ArtifactVerified && evidence.Shards > 0:
		notes.ok("format", "it is a valid manifest of %d shard(s), which were not fetched", evidence.Shards)
	case evidence.Outcome == lineage.ArtifactVerified:
		notes.ok("format", "%s", evidence.Detail)
	case evidence.Outcome == lineage.ArtifactManifestUnsupported, evidence.Outcome == lineage.ArtifactManifestInvalid:
		notes.warn("format", "it cannot become final (%s): %s", evidence.Outcome, evidence.Detail)
	default:
		notes.skip("format", "it could not be read: %s", evidence.Detail)
		return notes.observations
	}
	noteConfirmation(&notes, artifacts.Confirmation(ctx, submission.ArweaveTxID), d.options.RequireArchived)
	return notes.observations
}

func noteConfirmation(notes *section, confirmation lineage.Confirmation, required bool) {
	const name = "archived"
	switch {
	case confirmation == lineage.Confirmed:
		notes.ok(name, "a gateway says that Arweave has confirmed it")
	case confirmation == lineage.Unconfirmed:
		notes.warn(name, "a gateway says that Arweave has not confirmed it, so it cannot be final yet: wait, or check the upload")
	case confirmation == lineage.Unlisted:
		notes.warn(name, "no gateway lists it, so it cannot be final yet: check the upload, or add a --gateway that indexes bundled items")
	case confirmation != lineage.FileServerOnly:
		notes.warn(name, "no gateway could say whether Arweave has confirmed it, so it cannot be final yet: add a full --gateway")
	case required:
		notes.fail(name, "a plain file server cannot confirm it, so under --require-archived nothing becomes final: add a full --gateway")
	default:
		notes.warn(name, "a plain file server cannot confirm it, so it can become final without being archived: add a full --gateway")
	}
}

func examineGateway(ctx context.Context, config arweave.Config, submission *lineage.Event) section {
	notes := section{subject: "gateway"}
	client, err := arweave.New(config)
	if err != nil {
		notes.fail("reachable", "%v", err)
		return notes
	}
	defer client.Close()
	health := client.Probe(ctx)[0]
	switch notes.target = health.Name; {
	case health.Err == nil:
		notes.ok("reachable", "it answers as an Arweave gateway")
	case submission != nil && serves(ctx, client, submission):
		notes.warn("reachable", "it serves dataset %s but not /info, so it may be unable to say what is archived: add a full --gateway",
			submission.DatasetID)
	default:
		notes.fail("reachable", "/info: %v: check --gateway, or give another", health.Err)
	}
	return notes
}

func serves(ctx context.Context, client *arweave.Client, submission *lineage.Event) bool {
	artifact := lineage.Artifact{ArweaveTxID: submission.ArweaveTxID, DataSHA256: submission.DataSHA256}
	result, _ := client.Verify(ctx, artifact, trialBytes, nil)
	return result.Evidence.Outcome == lineage.ArtifactVerified || result.Evidence.Outcome == lineage.ArtifactTooLarge
}
