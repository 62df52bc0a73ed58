package verifier

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/internal/arweave"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Artifacts checks what Arweave holds against what was committed on chain. It is safe for
// concurrent use.
type Artifacts struct {
	gateways *arweave.Client
}

// NewArtifacts returns a checker that asks these gateways.
func NewArtifacts(gateways *arweave.Client) *Artifacts { return &Artifacts{gateways} }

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
// gateways do is evidence. Time and Misses are left for the caller.
func (a *Artifacts) Check(ctx context.Context, artifact lineage.Artifact, shards ShardLog) (lineage.ArtifactEvidence, error) {
	var glance manifestSniffer
	result, err := a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), &glance)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	var reading reading
	if glance.suspect() {
		reader := newManifestReader()
		if text, whole := glance.text(); whole {
			_, _ = reader.Write(text) // It cannot fail.
		} else if result, err = a.gateways.Verify(ctx, artifact, a.gateways.MaxSize(), reader); err != nil ||
			result.Evidence.Outcome != lineage.ArtifactVerified {
			return result.Evidence, err
		}
		reading = reader.finish()
	}

	evidence := reading.describe(result.Evidence)
	if evidence.Outcome != lineage.ArtifactVerified {
		return evidence, nil
	}
	evidence.Archived = a.gateways.Archived(ctx, artifact.ArweaveTxID, result.Bundle)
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

// Archived reports whether a plain file is mined and confirmed. Nil is unknown.
func (a *Artifacts) Archived(ctx context.Context, arweaveTxID string) *bool {
	return a.gateways.Archived(ctx, arweaveTxID, "")
}
