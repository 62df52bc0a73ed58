package verifier

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
	"github.com/arcv-indexer/arcv-indexer/verifier/manifest"
)

// maxMissingShards is how many shards may be missing before an attempt ends, and how many may be
// unarchived before it stops asking. The answer is settled by then, and a manifest of 100,000
// made-up ids must not cost that many requests on every retry.
const maxMissingShards = 16

// shardRun is one attempt at a manifest's shards.
type shardRun struct {
	gateways *arweave.Client
	shards   []manifest.Shard
	log      ShardLog
	logged   map[int]lineage.ShardEvidence

	mu         sync.Mutex
	next       int
	passed     lineage.ArtifactEvidence // the manifest's own evidence, to which each shard adds
	failures   shardFailures
	unarchived int
	unrecorded []lineage.ShardEvidence
	recording  bool
}

// checkShards extends a verified manifest's evidence to its shards.
func checkShards(
	ctx context.Context, gateways *arweave.Client, shards []manifest.Shard, log ShardLog, own lineage.ArtifactEvidence,
) (lineage.ArtifactEvidence, error) {
	run := &shardRun{gateways: gateways, shards: shards, log: log, passed: own, logged: map[int]lineage.ShardEvidence{}}
	room := gateways.MaxSize() - own.Size
	for _, s := range shards {
		if s.Size > room {
			return run.tooLarge(), nil
		}
		room -= max(s.Size, 0)
	}
	if log != nil {
		logged, err := log.Verified(ctx)
		if err != nil {
			return lineage.ArtifactEvidence{}, fmt.Errorf("read the verified shards: %w", err)
		}
		for _, evidence := range logged {
			run.logged[evidence.Index] = evidence
		}
	}

	workers, ctx := errgroup.WithContext(ctx)
	for range min(gateways.ParallelShards(), len(shards)) {
		workers.Go(func() error { return run.work(ctx) })
	}
	switch err := workers.Wait(); {
	case err != nil:
		return lineage.ArtifactEvidence{}, err
	case run.failures.conclusive():
		return run.failures.worst, nil
	case run.passed.Size > gateways.MaxSize():
		return run.tooLarge(), nil
	case run.failures.count > 0:
		if answer := run.passed.Confirmation(); answer.AwaitsConfirmation() { // That must be remembered until the rest is served.
			run.failures.worst.SetConfirmation(answer)
		}
		return run.failures.worst, nil
	}
	slices.Sort(run.passed.Gateways)
	return run.passed, nil
}

func (r *shardRun) tooLarge() lineage.ArtifactEvidence {
	detail := fmt.Sprintf("the manifest's shards are over the limit of %d bytes; raise --max-artifact-size to check them",
		r.gateways.MaxSize())
	return lineage.ArtifactEvidence{Outcome: lineage.ArtifactTooLarge, Shards: len(r.shards), Detail: detail}
}

// work takes shards in order until none is left or the outcome is settled.
func (r *shardRun) work(ctx context.Context) error {
	for {
		r.mu.Lock()
		index, room, askArchived := r.next, r.gateways.MaxSize()-r.passed.Size, r.unarchived < maxMissingShards
		settled := room < 0 || r.failures.conclusive() || r.failures.count >= maxMissingShards
		done := settled || index == len(r.shards)
		if !done {
			r.next++
		}
		r.mu.Unlock()
		if done {
			return nil
		}
		if err := r.check(ctx, index, room, askArchived); err != nil {
			return err
		}
	}
}

func (r *shardRun) check(ctx context.Context, index int, room int64, askArchived bool) error {
	s := r.shards[index]
	before, logged := r.logged[index]
	result := arweave.Result{Evidence: lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified, Size: before.Size}}
	if s.NoDigest {
		result.Evidence = lineage.ArtifactEvidence{Outcome: lineage.ArtifactInconclusive, Detail: "it has no digest to be checked by"}
	} else if !logged {
		var err error
		if result, err = r.gateways.Verify(ctx, s.Artifact, room, nil); err != nil {
			return err
		}
	}
	evidence := s.CheckSize(result.Evidence)
	if evidence.Outcome == lineage.ArtifactVerified {
		if before.Archived {
			evidence.SetConfirmation(lineage.Confirmed)
		} else if askArchived {
			evidence.SetConfirmation(r.gateways.Confirmation(ctx, s.ArweaveTxID, result.Bundle))
		}
	}
	r.add(index, evidence)
	now := lineage.ShardEvidence{Index: index, Size: evidence.Size, Archived: evidence.IsArchived()}
	unchanged := logged && now == before
	if r.log == nil || evidence.Outcome != lineage.ArtifactVerified || unchanged {
		return ctx.Err()
	}
	return r.record(ctx, now)
}

func (r *shardRun) add(index int, evidence lineage.ArtifactEvidence) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if evidence.Outcome != lineage.ArtifactVerified {
		r.failures.add(r.shards, index, evidence)
		return
	}
	r.passed.Size += evidence.Size
	for _, name := range evidence.Gateways {
		if !slices.Contains(r.passed.Gateways, name) {
			r.passed.Gateways = append(r.passed.Gateways, name)
		}
	}
	if !evidence.IsArchived() && !evidence.FileServer {
		r.unarchived++
	}
	r.passed.SetConfirmation(r.passed.Confirmation().And(evidence.Confirmation()))
}

// record logs a shard at once, unless a write is under way: that writer then takes it along, so
// that many small shards share a transaction.
func (r *shardRun) record(ctx context.Context, evidence lineage.ShardEvidence) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unrecorded = append(r.unrecorded, evidence)
	if r.recording {
		return nil
	}
	r.recording = true
	for len(r.unrecorded) > 0 {
		batch := r.unrecorded
		r.unrecorded = nil
		r.mu.Unlock()
		err := r.log.Record(ctx, batch)
		r.mu.Lock()
		if err != nil { // recording stays set, so that nothing more is written.
			return fmt.Errorf("record verified shards: %w", err)
		}
	}
	r.recording = false
	return nil
}

// shardFailures keeps the most severe failure, and of equals the first in the manifest, so that the
// result does not depend on which download ended first.
type shardFailures struct {
	count int
	index int
	worst lineage.ArtifactEvidence
}

// severity orders the outcomes of shards. All that fail are equal, and above any that is only pending.
func severity(outcome lineage.ArtifactOutcome) int {
	pending := []lineage.ArtifactOutcome{lineage.ArtifactInconclusive, lineage.ArtifactMismatchUnproven, lineage.ArtifactTooLarge}
	if outcome.Fails() {
		return len(pending)
	}
	return slices.Index(pending, outcome)
}

func (f *shardFailures) add(shards []manifest.Shard, index int, evidence lineage.ArtifactEvidence) {
	f.count++
	added, worst := severity(evidence.Outcome), severity(f.worst.Outcome)
	if added > worst || (added == worst && index < f.index) {
		evidence.Detail = shards[index].Name(index, len(shards)) + ": " + evidence.Detail
		evidence.Shards = len(shards)
		f.index, f.worst = index, evidence
	}
}

// conclusive reports whether the manifest has failed, whatever the other shards hold.
func (f *shardFailures) conclusive() bool { return f.worst.Outcome.Fails() }
