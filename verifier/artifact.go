package verifier

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// manifestRoom bounds the summed size of the manifests over sniffedHead that are being checked.
// Hundreds of checks run at once, and each holds its manifest's text and then its list of shards.
const manifestRoom = 8 * maxManifestSize

// Artifacts checks what Arweave holds against what was committed on chain. It is safe for
// concurrent use.
type Artifacts struct {
	gateways *arweave.Client
	room     *semaphore.Weighted
}

// NewArtifacts returns a checker that asks these gateways.
func NewArtifacts(gateways *arweave.Client) *Artifacts {
	return &Artifacts{gateways, semaphore.NewWeighted(manifestRoom)}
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
// gateways do is evidence. Time and Misses are left for the caller, and so is ArtifactEvidence.Under.
func (a *Artifacts) Check(ctx context.Context, artifact lineage.Artifact, shards ShardLog) (lineage.ArtifactEvidence, error) {
	var glance manifestSniffer
	result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), &glance)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	switch {
	case !glance.suspect():
		return a.follow(ctx, artifact, result, glance.start.read(), shards)
	case glance.keptWhole():
		reader := newManifestReader()
		glance.replay(reader)
		return a.follow(ctx, artifact, result, reader.finish(), shards)
	}
	return a.checkLarge(ctx, artifact, glance.size, shards)
}

// checkLarge downloads again a possible manifest that was too long to keep.
func (a *Artifacts) checkLarge(ctx context.Context, artifact lineage.Artifact, size int64, shards ShardLog) (lineage.ArtifactEvidence, error) {
	if size > maxManifestSize || !a.room.TryAcquire(size) {
		// An outline takes no room, and spares a plain file the wait. It decides all that is over the limit.
		reader := newOutlineReader()
		result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), reader)
		if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
			return result.Evidence, err
		}
		if found, decided := reader.byOutline(); decided {
			return a.follow(ctx, artifact, result, found, shards)
		}
		if err := a.room.Acquire(ctx, size); err != nil {
			return lineage.ArtifactEvidence{}, err
		}
	}
	defer a.room.Release(size)
	reader := newManifestReader()
	result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), reader)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	return a.follow(ctx, artifact, result, reader.finish(), shards)
}

// follow completes the check of an artifact that has its digest.
func (a *Artifacts) follow(ctx context.Context, artifact lineage.Artifact, result arweave.Result, reading reading, shards ShardLog) (evidence lineage.ArtifactEvidence, err error) {
	evidence = reading.describe(result.Evidence)
	if !evidence.HasDigest() {
		return evidence, nil
	}
	evidence.SetConfirmation(a.gateways.Confirmation(ctx, artifact.ArweaveTxID, result.Bundle))
	if reading.shards != nil {
		evidence, err = checkShards(ctx, a.gateways, reading.shards, shards, evidence)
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
	reader := newManifestReader()
	result, err := a.gateways.Verify(ctx, artifact, maxManifestSize, reader)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	return reader.finish().describe(result.Evidence), nil
}
