package verifier

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

// maxMissingShards is how many shards may be missing before an attempt ends, and how many may be
// unarchived before it stops asking. The answer is settled by then, and a manifest of 100,000
// made-up ids must not cost that many requests on every retry.
const maxMissingShards = 16

// shardsState is an attempt at a manifest's shards. Each that passes adds to the manifest's own evidence.
type shardsState struct {
	List    shardList `json:"list"`
	OwnSize int64     `json:"own_size"`
	// Paused are those that the end of a slice has interrupted.
	Paused     []*openShard  `json:"paused,omitempty"`
	Passed     int           `json:"passed"`
	Unarchived int           `json:"unarchived"`
	Failures   shardFailures `json:"failures"`
}

// openShard is a shard that has been begun.
type openShard struct {
	listedShard
	// Room is what the size limit left for it, and AskArchived whether that was still worth asking.
	Room        int64           `json:"room"`
	AskArchived bool            `json:"ask_archived"`
	Attempt     arweave.Attempt `json:"attempt,omitzero"`
	// Result is nil until its download has ended.
	Result *arweave.Result `json:"result,omitempty"`
}

// shardRun is one slice of that attempt.
type shardRun struct {
	*check
	// mu guards the check's state too.
	mu         sync.Mutex
	resuming   []*openShard
	unrecorded []lineage.ShardEvidence
	recording  bool
}

// checkShards extends a verified manifest's evidence to its shards.
// A shard is hashed and never read as a manifest, so that a dataset may ship a list of checksums of its own.
func (c *check) checkShards(ctx, bounded context.Context) (*lineage.ArtifactEvidence, error) {
	state := c.Shards
	run := &shardRun{check: c, resuming: state.Paused}
	state.Paused = nil
	workers, bounded := errgroup.WithContext(bounded)
	for range min(c.artifacts.gateways.ParallelShards(), state.List.Count) {
		workers.Go(func() error { return run.work(ctx, bounded) })
	}
	err := workers.Wait()
	state.Paused = append(state.Paused, run.resuming...)

	own := &c.Own.Evidence
	switch {
	case err != nil:
		return nil, err
	case state.Failures.conclusive():
		return state.Failures.evidence(own.Reading), nil
	case own.Size > c.artifacts.MaxSize():
		return c.shardsTooLarge(state.List.Count), nil
	case len(state.Paused) > 0, run.hasMoreToBegin():
		return nil, arweave.ErrSliceOver
	case state.Failures.Count > 0:
		worst := state.Failures.evidence(own.Reading)
		if answer := own.Confirmation(); answer.AwaitsConfirmation() { // That must be remembered until the rest is served.
			worst.SetConfirmation(answer)
		}
		return worst, nil
	}
	slices.Sort(own.Gateways)
	if own.UnprovenShards > 0 {
		own.Detail += fmt.Sprintf("; no signature ties %d of the %d to their ids", own.UnprovenShards, own.Shards)
	}
	return new(*own), nil
}

func (c *check) shardsTooLarge(count int) *lineage.ArtifactEvidence {
	detail := fmt.Sprintf("the manifest's shards are over the limit of %d bytes; raise --max-artifact-size to check them",
		c.artifacts.MaxSize())
	return &lineage.ArtifactEvidence{Outcome: lineage.ArtifactTooLarge, Shards: count, Reading: c.Own.Evidence.Reading, Detail: detail}
}

// shardProgress counts a shard that ends as progress enough, however few its bytes.
func (c *check) shardProgress() (progress lineage.DownloadProgress, lacking float64) {
	state := c.Shards
	progress = lineage.DownloadProgress{Bytes: c.Own.Evidence.Size, Shards: state.Passed, TotalShards: state.List.Count}
	if state.List.StatedSize >= 0 {
		progress.TotalBytes = new(state.OwnSize + state.List.StatedSize)
	}
	for _, shard := range state.Paused {
		size, _ := shard.Attempt.Progress()
		progress.Bytes += size
		lacking += lackingOf(&shard.Attempt)
	}
	if c.shardEnded || lacking == 0 {
		return progress, 0
	}
	left := state.List.Count - state.Passed - state.Failures.Count
	return progress, lacking * float64(left) / float64(len(state.Paused))
}

// work takes shards in order until none is left, the outcome is settled or the slice is over.
func (r *shardRun) work(ctx, bounded context.Context) error {
	for bounded.Err() == nil && !r.meter.Over() {
		shard, err := r.next(ctx)
		if shard == nil {
			return err
		}
		evidence, err := r.fetchShard(bounded, shard)
		if paused(bounded, err) {
			r.mu.Lock()
			r.Shards.Paused = append(r.Shards.Paused, shard)
			r.mu.Unlock()
			return nil
		}
		if err != nil {
			return err
		}
		r.add(shard, evidence)
		if err := r.record(ctx, shard, evidence); err != nil {
			return err
		}
	}
	return nil
}

func (r *shardRun) hasMoreToBegin() bool {
	failures := &r.Shards.Failures
	settled := r.Own.Evidence.Size > r.artifacts.MaxSize() || failures.conclusive() || failures.Count >= maxMissingShards
	return !settled && !r.Shards.List.isEmpty()
}

// next returns nil if there is none.
func (r *shardRun) next(ctx context.Context) (*openShard, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.resuming) > 0 {
		shard := r.resuming[0]
		r.resuming = r.resuming[1:]
		return shard, nil
	}
	if !r.hasMoreToBegin() {
		return nil, nil
	}
	listed, err := r.Shards.List.take(ctx, r.slice.Store)
	if err != nil {
		return nil, err
	}
	shard := &openShard{
		listedShard: listed, Attempt: r.FailedShards[listed.Index],
		Room: r.artifacts.MaxSize() - r.Own.Evidence.Size, AskArchived: r.Shards.Unarchived < maxMissingShards,
	}
	delete(r.FailedShards, listed.Index)
	if logged := listed.Logged; logged != nil {
		shard.Result = &arweave.Result{Evidence: lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Size: logged.Size}}
		if logged.Unproven {
			shard.Result.Evidence.UnprovenShards = 1
		}
	}
	return shard, nil
}

func (r *shardRun) fetchShard(bounded context.Context, shard *openShard) (lineage.ArtifactEvidence, error) {
	if shard.Result == nil {
		upload := arweave.Upload{Artifact: shard.Artifact, NoDigest: shard.NoDigest, Limit: shard.Room, AskAgain: r.slice.AskAgain}
		result, err := r.artifacts.gateways.Continue(bounded, &shard.Attempt, upload, r.meter)
		if err != nil {
			return lineage.ArtifactEvidence{}, err
		}
		shard.Result = &result
	}
	evidence := shard.CheckSize(shard.Result.Evidence)
	switch {
	case evidence.Outcome != lineage.ArtifactVerified:
	case shard.Logged != nil && shard.Logged.Archived:
		evidence.SetConfirmation(lineage.Confirmed)
	case shard.AskArchived:
		answer, err := r.confirmation(bounded, shard.ArweaveTxID, shard.Result.Bundle)
		if err != nil {
			return lineage.ArtifactEvidence{}, err
		}
		evidence.SetConfirmation(answer)
	}
	return evidence, nil
}

func (r *shardRun) add(shard *openShard, evidence lineage.ArtifactEvidence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shardEnded = true
	r.meter.Advance()
	state, own := r.Shards, &r.Own.Evidence
	if evidence.Outcome != lineage.ArtifactVerified {
		state.Failures.add(shard.Shard, shard.Index, state.List.Count, evidence)
		r.keepFailed(shard)
		return
	}
	state.Passed += shard.Times
	own.Size += evidence.Size * int64(shard.Times)
	own.UnprovenShards += evidence.UnprovenShards * shard.Times
	for _, name := range evidence.Gateways {
		if !slices.Contains(own.Gateways, name) {
			own.Gateways = append(own.Gateways, name)
		}
	}
	if !evidence.IsArchived() && !evidence.FileServer {
		state.Unarchived++
	}
	own.SetConfirmation(own.Confirmation().And(evidence.Confirmation()))
}

func (r *shardRun) keepFailed(shard *openShard) {
	if shard.Attempt.IsZero() {
		return
	}
	if r.FailedShards == nil {
		r.FailedShards = map[int]arweave.Attempt{}
	}
	r.FailedShards[shard.Index] = shard.Attempt
}

// record logs a shard that has passed. It does so at once, unless a write is under way: that writer then takes
// it along, so that many small shards share a transaction.
func (r *shardRun) record(ctx context.Context, shard *openShard, evidence lineage.ArtifactEvidence) error {
	passed := lineage.ShardEvidence{
		Index: shard.Index, Size: evidence.Size, Archived: evidence.IsArchived(), Unproven: evidence.UnprovenShards > 0,
	}
	unchanged := shard.Logged != nil && passed == *shard.Logged
	// Its signature may well be found once it is mined, so the next attempt fetches it again.
	mayYetBeProved := passed.Unproven && !passed.Archived && !evidence.FileServer
	if evidence.Outcome != lineage.ArtifactVerified || unchanged || mayYetBeProved {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unrecorded = append(r.unrecorded, passed)
	if r.recording {
		return nil
	}
	r.recording = true
	for len(r.unrecorded) > 0 {
		batch := r.unrecorded
		r.unrecorded = nil
		r.mu.Unlock()
		err := r.slice.Store.Record(ctx, batch)
		r.mu.Lock()
		if err != nil { // recording stays set, so that nothing more is written.
			return fmt.Errorf("record verified shards: %w", err)
		}
	}
	r.recording = false
	return nil
}
