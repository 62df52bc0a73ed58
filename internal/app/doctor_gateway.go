package app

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
	// gatewayPatience is shorter than a download's, since a person is waiting.
	gatewayPatience = 15 * time.Second
	// artifactPatience bounds all the requests about the one artifact that is read.
	artifactPatience = time.Minute
	// trialBytes is enough to see that a gateway serves an artifact.
	trialBytes = 1 << 20
)

func examineGateways(ctx context.Context, settings *Config, found *sample) []Observation {
	config := settings.Gateways
	observations := make([]Observation, len(config.Gateways))
	submission := found.first(lineage.DatasetSubmitted)
	works := make([]bool, len(config.Gateways))
	var all sync.WaitGroup
	for i := range config.Gateways {
		alone := config
		alone.Gateways, alone.Stall = config.Gateways[i:i+1], min(config.Stall, gatewayPatience)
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
		observations = append(observations, examineArtifact(ctx, settings, submission)...)
	}
	return observations
}

// examineArtifact asks all the gateways together about one dataset, as the ledger will. The first
// dataset shows the registry's manifest format, and is the likeliest to be confirmed.
func examineArtifact(ctx context.Context, settings *Config, submission *lineage.Event) []Observation {
	config := settings.Gateways
	config.Stall = min(config.Stall, gatewayPatience)
	client, err := arweave.New(config)
	if err != nil {
		return nil // examineGateway has reported it.
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, artifactPatience)
	defer cancel()

	artifacts, notes := verifier.NewArtifacts(client), notebook{subject: "artifact", target: "of dataset " + submission.DatasetID.String()}
	found, err := artifacts.Inspect(ctx, lineage.Artifact{ArweaveTxID: submission.ArweaveTxID, DataSHA256: submission.DataSHA256})
	switch evidence := found.Under(lineage.Rules{ListsArePlain: settings.ListsArePlain}); {
	case err != nil, evidence.Outcome == lineage.ArtifactTooLarge:
		notes.note("format", GradeSkipped, "it is too large or too slow to read here: `arcv-indexer verify` reads a copy")
	case evidence.Outcome == lineage.ArtifactVerified && evidence.Shards > 0:
		notes.note("format", GradeOK, "it is a valid manifest of %d shard(s), which were not fetched", evidence.Shards)
	case evidence.Outcome == lineage.ArtifactVerified:
		notes.note("format", GradeOK, "%s", evidence.Detail)
	case evidence.Outcome == lineage.ArtifactManifestUnsupported, evidence.Outcome == lineage.ArtifactManifestInvalid:
		notes.note("format", GradeWarn, "it cannot become final (%s): %s", evidence.Outcome, evidence.Detail)
	default:
		notes.note("format", GradeSkipped, "it could not be read: %s", evidence.Detail)
		return notes.observations
	}
	noteConfirmation(&notes, artifacts.Confirmation(ctx, submission.ArweaveTxID), settings.RequireArchived)
	return notes.observations
}

func noteConfirmation(notes *notebook, confirmation lineage.Confirmation, required bool) {
	const name = "archived"
	switch {
	case confirmation == lineage.Confirmed:
		notes.note(name, GradeOK, "a gateway says that Arweave has confirmed it")
	case confirmation == lineage.Unconfirmed:
		notes.note(name, GradeWarn, "a gateway says that Arweave has not confirmed it, so it cannot be final yet: wait, or check the upload")
	case confirmation == lineage.ConfirmationUnknown:
		notes.note(name, GradeWarn, "no gateway could say whether Arweave has confirmed it, so it cannot be final yet: add a full --gateway")
	case required:
		notes.note(name, GradeFail, "a plain file server cannot confirm it, so under --require-archived nothing becomes final: add a full --gateway")
	default:
		notes.note(name, GradeWarn, "a plain file server cannot confirm it, so it can become final without being archived: add a full --gateway")
	}
}

func examineGateway(ctx context.Context, config arweave.Config, submission *lineage.Event) notebook {
	notes := notebook{subject: "gateway"}
	client, err := arweave.New(config)
	if err != nil {
		notes.note("reachable", GradeFail, "%v", err)
		return notes
	}
	defer client.Close()
	health := client.Probe(ctx)[0]
	switch notes.target = health.Name; {
	case health.Err == nil:
		notes.note("reachable", GradeOK, "it answers as an Arweave gateway")
	case submission != nil && serves(ctx, client, submission):
		notes.note("reachable", GradeWarn, "it serves dataset %s but not /info, so it may be unable to say what is archived: add a full --gateway", submission.DatasetID)
	default:
		notes.note("reachable", GradeFail, "/info: %v: check --gateway, or give another", health.Err)
	}
	return notes
}

func serves(ctx context.Context, client *arweave.Client, submission *lineage.Event) bool {
	result, _ := client.Verify(ctx, lineage.Artifact{ArweaveTxID: submission.ArweaveTxID, DataSHA256: submission.DataSHA256}, trialBytes, nil)
	return result.Evidence.Outcome == lineage.ArtifactVerified || result.Evidence.Outcome == lineage.ArtifactTooLarge
}
