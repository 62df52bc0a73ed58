package verifier

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// parsingMemory bounds the summed size of the long manifests that are being parsed. Nothing else holds a whole one.
const parsingMemory = manifest.MaxSize

// Artifacts checks what Arweave holds against what was committed on chain. It is safe for
// concurrent use.
type Artifacts struct {
	gateways *arweave.Client
	mapping  lineage.Mapping
	parsing  *semaphore.Weighted
}

// NewArtifacts returns a checker that asks these gateways.
func NewArtifacts(gateways *arweave.Client) *Artifacts {
	return &Artifacts{gateways: gateways, parsing: semaphore.NewWeighted(parsingMemory)}
}

// WithMapping returns a checker whose Check and Inspect also follow the manifests of a mapped format.
func (a *Artifacts) WithMapping(mapping lineage.Mapping) *Artifacts {
	mapped := *a
	mapped.mapping = mapping
	return &mapped
}

// Slice is one bounded piece of the check of an artifact.
type Slice struct {
	lineage.ArtifactTask
	// State is what the last slice left, in any process. With none, or one that does not fit, the check begins.
	State []byte
	Store Store
	// AskAgain fetches even from a gateway that has lately served a wrong body.
	AskAgain bool

	// The slice ends at Deadline, if that is set, or earlier by its Bounds.
	Deadline time.Time
	Bounds   arweave.Bounds
}

// SliceResult is how a slice ended.
type SliceResult struct {
	// Evidence is nil unless the attempt has ended.
	Evidence *lineage.ArtifactEvidence
	// State is for the next slice or the next attempt. If it is nil, the store's parts are of no more use either.
	State    []byte
	Progress lineage.DownloadProgress
	// Fetched counts the bytes that arrived. Advanced is false if the next slice must do most of this one's work again.
	Fetched  int64
	Advanced bool
	// ReachedBounds is set if the slice ended by those, and not for lack of time.
	ReachedBounds bool
	// Lacking estimates the bytes that are still to come, from the bodies that are half fetched. It may be infinite.
	Lacking float64
}

// Continue runs one slice. The only errors are those of ctx and of the store: whatever the gateways do is evidence.
func (a *Artifacts) Continue(ctx context.Context, slice Slice) (SliceResult, error) {
	bounded := ctx
	if !slice.Deadline.IsZero() {
		var cancel context.CancelFunc
		bounded, cancel = context.WithDeadline(ctx, slice.Deadline)
		defer cancel()
	}
	c := a.newCheck(slice)
	evidence, err := c.run(ctx, bounded)
	if errors.Is(err, errPartGone) {
		// Another process has ended an attempt at the same artifact.
		c.startOver()
		err = arweave.ErrSliceOver
	}
	if err != nil && !paused(bounded, err) {
		return SliceResult{}, err
	}
	if err := ctx.Err(); err != nil {
		return SliceResult{}, err
	}

	result := SliceResult{Fetched: c.meter.Fetched(), Advanced: c.meter.Advanced(), ReachedBounds: c.meter.Over()}
	if err == nil {
		result.Evidence = &evidence
		if !c.endAttempt(evidence) {
			return result, nil
		}
	}
	result.Progress, result.Lacking = c.progress()
	result.State, err = json.Marshal(&c.checkState)
	return result, err
}

// paused reports whether an error is only the end of a slice.
func paused(bounded context.Context, err error) bool {
	return errors.Is(err, arweave.ErrSliceOver) || (bounded.Err() != nil && errors.Is(err, bounded.Err()))
}

// Check makes one whole attempt at an artifact, and at every shard of a manifest that is not yet in the
// log. A nil log keeps no progress. The only errors are those of ctx and of the log. The result tells of
// this attempt alone: the ledger stamps its Time, and counts Misses as it folds it into earlier evidence.
// A caller with no ledger reads it through ArtifactEvidence.Under.
func (a *Artifacts) Check(ctx context.Context, artifact lineage.Artifact, shards ShardLog) (lineage.ArtifactEvidence, error) {
	slice := Slice{ArtifactTask: lineage.ArtifactTask{Artifact: artifact, Mapping: a.mapping}, Store: newMemoryStore(shards)}
	for {
		result, err := a.Continue(ctx, slice)
		if err != nil {
			return lineage.ArtifactEvidence{}, err
		}
		if result.Evidence != nil {
			return *result.Evidence, nil
		}
		slice.State = result.State
	}
}

// Confirmation asks whether one upload is mined and confirmed, without downloading it.
func (a *Artifacts) Confirmation(ctx context.Context, arweaveTxID string) lineage.Confirmation {
	return a.gateways.Confirmation(ctx, arweaveTxID, "")
}

// Inspect says what an artifact of up to 16 MiB is. It fetches no shard, so it verifies no manifest.
func (a *Artifacts) Inspect(ctx context.Context, artifact lineage.Artifact) (lineage.ArtifactEvidence, error) {
	text := &spool{ctx: ctx, parts: newMemoryStore(nil)}
	result, err := a.gateways.Verify(ctx, artifact, manifest.MaxSize, text)
	if err != nil || result.Evidence.Outcome != lineage.ArtifactVerified {
		return result.Evidence, err
	}
	data, err := text.read(result.Evidence.Size)
	return manifest.Read(data, a.mapping).Describe(result.Evidence), err
}

// Gateways names the gateways that it asks, with no secret.
func (a *Artifacts) Gateways() []string { return a.gateways.Gateways() }

// MaxSize is the limit on an artifact's size.
func (a *Artifacts) MaxSize() int64 { return a.gateways.MaxSize() }
