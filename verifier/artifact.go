package verifier

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// manifestMemory bounds the summed size of the manifests over 64 KiB that are being checked.
// Hundreds of checks run at once, and each holds its manifest's text and then its list of shards.
const manifestMemory = 8 * manifest.MaxSize

// Artifacts checks what Arweave holds against what was committed on chain. It is safe for
// concurrent use.
type Artifacts struct {
	gateways *arweave.Client
	memory   *semaphore.Weighted
	mapping  lineage.Mapping
}

// NewArtifacts returns a checker that asks these gateways.
func NewArtifacts(gateways *arweave.Client) *Artifacts {
	return &Artifacts{gateways: gateways, memory: semaphore.NewWeighted(manifestMemory)}
}

// WithMapping is the same checker, which also follows manifests in the mapped formats.
func (a *Artifacts) WithMapping(mapping lineage.Mapping) *Artifacts {
	mapped := *a
	mapped.mapping = mapping
	return &mapped
}

// ShardLog keeps a manifest's progress. It is touched only if the artifact is a manifest, and by
// one call at a time. An error from it ends the attempt.
type ShardLog interface {
	// Verified returns what was recorded for this artifact.
	Verified(ctx context.Context) ([]lineage.ShardEvidence, error)
	// Record adds shards, replacing any with the same Index.
	Record(ctx context.Context, shards []lineage.ShardEvidence) error
}

// Check makes one attempt at an artifact, and at every shard of a manifest that is not yet in the
// log. A nil log keeps no progress. The only errors are those of ctx and of the log: whatever the
// gateways do is evidence. The result tells of this attempt alone: the ledger stamps its Time, and counts
// Misses as it folds it into earlier evidence. A caller with no ledger reads it through ArtifactEvidence.Under.
func (a *Artifacts) Check(ctx context.Context, artifact lineage.Artifact, shards ShardLog) (lineage.ArtifactEvidence, error) {
	sniffer := manifest.NewSniffer(a.mapping)
	for {
		result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), sniffer)
		if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
			return result.Evidence, err
		}
		switch contents, next := sniffer.Finish(); next {
		case manifest.Decided:
			return a.complete(ctx, artifact, result, contents, shards)
		case manifest.NeedsText:
			return a.checkLarge(ctx, artifact, result.Evidence.Size, shards)
		}
	}
}

// checkLarge downloads again a possible manifest that was too long to keep.
func (a *Artifacts) checkLarge(
	ctx context.Context, artifact lineage.Artifact, size int64, shards ShardLog,
) (lineage.ArtifactEvidence, error) {
	if err := a.memory.Acquire(ctx, size); err != nil {
		return lineage.ArtifactEvidence{}, err
	}
	defer a.memory.Release(size)
	reader := manifest.NewReader(a.mapping)
	result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), reader)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	return a.complete(ctx, artifact, result, reader.Finish(), shards)
}

// complete asks whether an artifact that has its digest is archived, and checks its shards if it has any.
func (a *Artifacts) complete(
	ctx context.Context, artifact lineage.Artifact, result arweave.Result, contents manifest.Contents, shards ShardLog,
) (evidence lineage.ArtifactEvidence, err error) {
	evidence = contents.Describe(result.Evidence)
	if !evidence.HasDigest() {
		return evidence, nil
	}
	evidence.SetConfirmation(a.gateways.Confirmation(ctx, artifact.ArweaveTxID, result.Bundle))
	if contents.Shards != nil {
		reading := evidence.Reading
		evidence, err = checkShards(ctx, a.gateways, contents.Shards, shards, evidence)
		evidence.Reading = reading
	}
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return lineage.ArtifactEvidence{}, err
	}
	return evidence, nil
}

// Confirmation asks whether one upload is mined and confirmed, without downloading it.
func (a *Artifacts) Confirmation(ctx context.Context, arweaveTxID string) lineage.Confirmation {
	return a.gateways.Confirmation(ctx, arweaveTxID, "")
}

// Inspect says what an artifact of up to 16 MiB is. It fetches no shard, so it verifies no manifest.
func (a *Artifacts) Inspect(ctx context.Context, artifact lineage.Artifact) (lineage.ArtifactEvidence, error) {
	reader := manifest.NewReader(a.mapping)
	result, err := a.gateways.Verify(ctx, artifact, manifest.MaxSize, reader)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	return reader.Finish().Describe(result.Evidence), nil
}
