package indexer

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	fastestPoll = 200 * time.Millisecond
	slowestPoll = 2 * time.Second
	// idleStep is how often a step is made though the head stands still: the final block can move alone, and operators ask for rescans.
	idleStep = 2 * time.Second
	// voteAgain is how soon the endpoints are asked again while some have yet to agree.
	voteAgain = 500 * time.Millisecond
	// stepCalls spaces steps under a rate limit as if each cost this many calls. A step costs about half of it.
	stepCalls = 8
	// backlogStepCalls takes its place while payments wait for their checks, which then get most of the rate.
	backlogStepCalls = 60
	// longestYield keeps the ledger ready, at a rate so low that those calls take longer.
	longestYield = 30 * time.Second
	// catchUpTries is how many steps in a row may fail before CatchUp gives up.
	catchUpTries = 5
)

// CatchUp indexes up to the head as it is now, or to a halt. It gives up when several steps in a row fail without progress.
func (ix *Indexer) CatchUp(ctx context.Context) (Progress, error) {
	var target *uint64
	var indexed uint64
	var failures int
	for {
		progress, err := ix.Step(ctx)
		if err == nil {
			failures = 0
			if target == nil {
				target = &progress.Head
			}
			reachedTarget := progress.Indexed >= *target && !progress.Rescanning
			if reachedTarget || progress.CaughtUp || progress.Halted {
				return progress, nil
			}
			continue
		}

		// A step that fails may have committed some ranges first.
		if held, _ := ix.Ledger.Deployment(ctx); held.Cursor != nil && held.Cursor.Number > indexed {
			indexed = held.Cursor.Number
			failures = 0
		}
		failures++
		if !transient(err) {
			// The client has already tried this one again.
			failures++
		}
		hopeless := Fatal(err) || errors.Is(err, chain.ErrNoTag)
		if hopeless || failures >= catchUpTries || ctx.Err() != nil {
			return progress, err
		}
		ix.Logger.Warn("indexing failed; trying again", "error", err)
	}
}

// Follow keeps the ledger at the head until ctx ends or the ledger is lost.
// Only while no block has been indexed does an ABI that does not fit, or a lacking tag, end it too.
func (ix *Indexer) Follow(ctx context.Context) error {
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	f := follower{Indexer: ix}
	announced := ix.Registry.Client.Heads(ctx)
	retry := &backoff.ExponentialBackOff{InitialInterval: fastestPoll, MaxInterval: 10 * time.Second, Multiplier: 2}
	for {
		began := time.Now()
		err := f.poll(ctx)
		wrongSettings := isObstacle(err) && ix.hasIndexedNothing(ctx)
		if ctx.Err() != nil || LostLedger(err) || wrongSettings {
			return errors.Join(ctx.Err(), err)
		}
		ix.Obstacles.Note("indexing", err)
		if err != nil {
			ix.Logger.Warn("indexing failed; trying again", "error", err)
			pause(ctx, time.Until(began.Add(retry.NextBackOff())), nil)
			continue
		}

		retry.Reset()
		switch {
		case f.last.Halted:
			pause(ctx, time.Until(began.Add(slowestPoll)), nil)
		case f.last.CaughtUp:
			nextBlock := began.Add(f.untilNextBlock())
			pause(ctx, time.Until(began.Add(ix.timeForCalls(stepCalls))), nil)
			ix.yieldToChecks(ctx, began.Add(min(ix.timeForCalls(backlogStepCalls), longestYield)))
			pause(ctx, time.Until(nextBlock), announced)
		}
	}
}

// yieldToChecks waits until a deadline, for as long as any dataset waits for its first chain checks.
func (ix *Indexer) yieldToChecks(ctx context.Context, deadline time.Time) {
	for time.Now().Before(deadline) {
		updated := ix.Ledger.Updated()
		if waiting, err := ledger.Get(ctx, ix.Ledger, (*ledger.Snapshot).HasUntriedChainWork); err != nil || !waiting {
			return
		}
		pause(ctx, time.Until(deadline), updated)
	}
}

func (ix *Indexer) hasIndexedNothing(ctx context.Context) bool {
	held, err := ix.Ledger.Deployment(ctx)
	return err == nil && held.Cursor == nil
}

// timeForCalls is how long the rate limit takes to allow so many calls, or 0 if there is none.
func (ix *Indexer) timeForCalls(calls float64) time.Duration {
	if rate := ix.Registry.Client.Rate(); rate > 0 {
		return time.Duration(calls / rate * float64(time.Second))
	}
	return 0
}

// pause waits, unless ctx ends or wake, which may be nil, delivers first.
func pause(ctx context.Context, wait time.Duration, wake <-chan struct{}) {
	if wait <= 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(wait):
	}
}

// follower learns the chain's block time, so as to poll when a block is likely and not before.
type follower struct {
	*Indexer
	last    Progress
	stepped time.Time
	// head is the last one that was indexed, and headSeen when it was first seen.
	head     chain.Header
	headSeen time.Time
	// interval is a low estimate of the time between blocks.
	interval time.Duration
}

func (f *follower) poll(ctx context.Context) error {
	// The first vote waits for every endpoint, so that a backfill is final as it is read.
	question := Question{Hurried: !f.stepped.IsZero()}
	head, err := f.Registry.Client.Tagged(ctx, "latest")
	now := time.Now()
	switch {
	case err == nil && f.idle(head, now):
		return nil
	case f.Poller.Several():
		// The vote is held even if this call failed: it is how an endpoint on a fork gets to rejoin.
	case err != nil:
		return err
	default:
		question.latest = &head
	}
	if f.last, err = f.step(ctx, question); err != nil {
		return err
	}
	if head.Number > f.head.Number {
		f.noteNewBlocks(head.Number-f.head.Number, now)
	}
	f.head, f.stepped = head, now
	return nil
}

// noteNewBlocks updates the interval. Guessing low costs a poll and guessing high costs latency,
// so the estimate falls at once and rises slowly.
func (f *follower) noteNewBlocks(blocks uint64, now time.Time) {
	if !f.headSeen.IsZero() {
		sample := now.Sub(f.headSeen) / time.Duration(blocks)
		capped := min(sample, 2*f.interval+fastestPoll)
		smoothed := f.interval + (capped-f.interval)/4
		f.interval = min(sample, smoothed)
	}
	f.headSeen = now
}

// idle reports whether a step could bring nothing new.
func (f *follower) idle(head chain.Header, now time.Time) bool {
	wait := idleStep
	if f.last.AwaitingVotes {
		wait = voteAgain
	}
	return head.Hash == f.head.Hash && f.last.CaughtUp && now.Sub(f.stepped) < wait
}

func (f *follower) untilNextBlock() time.Duration {
	quiet := time.Since(f.headSeen)
	if early := f.interval - quiet; early > 0 {
		return min(max(early, fastestPoll), slowestPoll)
	}
	// A chain that has been quiet for minutes is asked less often.
	return min(max(quiet/300, fastestPoll), slowestPoll/2)
}
