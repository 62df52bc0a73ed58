package app

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/internal/arweave"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// gatewayPatience is shorter than a download's, since a person is waiting.
	gatewayPatience = 15 * time.Second
	// trialBytes is enough to see that a gateway serves an artifact.
	trialBytes = 1 << 20
)

func examineGateways(ctx context.Context, config arweave.Config, found *sample) []Observation {
	observations := make([]Observation, len(config.Gateways))
	works := make([]bool, len(config.Gateways))
	var all sync.WaitGroup
	for i := range config.Gateways {
		alone := config
		alone.Gateways, alone.Stall = config.Gateways[i:i+1], min(config.Stall, gatewayPatience)
		all.Go(func() {
			notes := examineGateway(ctx, alone, found.first(lineage.DatasetSubmitted))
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
	return observations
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
