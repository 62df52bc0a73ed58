package indexer

import (
	"context"
	"errors"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/bindings"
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
	// stepCalls spaces steps under a rate limit as if each cost this many calls. A step costs about
	// half of it, and the other half is left to verification.
	stepCalls = 8
	// catchUpTries is how many steps in a row may fail before CatchUp gives up.
	catchUpTries = 5
)

// Fatal reports whether an error needs the operator, so that trying again is of no use.
func Fatal(err error) bool {
	for _, fatal := range []error{bindings.ErrWrongABI, bindings.ErrWrongEnum, chain.ErrOtherChain, ledger.ErrScopeChanged, ledger.ErrNoLedger} {
		if errors.Is(err, fatal) {
			return true
		}
	}
	return false
}

// unsteady reports whether an error came of a chain or a ledger that changed, so that the next step may well succeed.
func unsteady(err error) bool {
	return errors.Is(err, errUnsteady) || errors.Is(err, errForked) || errors.Is(err, chain.ErrUnconfirmed) || errors.Is(err, ledger.ErrStale)
}

// CatchUp indexes up to the head as it is now, or to a halt. It gives up when several steps in a row fail without progress.
func (ix *Indexer) CatchUp(ctx context.Context) (Progress, error) {
	var target *uint64
	var indexed uint64
	for failures := 0; ; {
		progress, err := ix.Step(ctx)
		if err != nil {
			if held, _ := ix.Ledger.Deployment(ctx); held.Cursor != nil && held.Cursor.Number > indexed {
				indexed, failures = held.Cursor.Number, 0
			}
			failures++
			if !unsteady(err) {
				// The client has already been patient with this one.
				failures++
			}
			if failures >= catchUpTries || Fatal(err) || errors.Is(err, chain.ErrNoTag) || ctx.Err() != nil {
				return progress, err
			}
			ix.Logger.Warn("indexing failed; trying again", "error", err)
			continue
		}
		if failures = 0; target == nil {
			target = &progress.Head
		}
		if progress.Halted || progress.CaughtUp || progress.Indexed >= *target && !progress.Rescanning {
			return progress, nil
		}
	}
}

// Follow keeps the ledger at the head until ctx ends or an error needs the operator.
func (ix *Indexer) Follow(ctx context.Context) error {
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	f := follower{Indexer: ix}
	announced := ix.Registry.Client.Heads(ctx)
	retry := &backoff.ExponentialBackOff{InitialInterval: fastestPoll, MaxInterval: 10 * time.Second, Multiplier: 2}
	for {
		began := time.Now()
		err := f.poll(ctx)
		// A node that has served the tag before may just have a backend that is starting up.
		if ctx.Err() != nil || Fatal(err) || errors.Is(err, chain.ErrNoTag) && f.stepped.IsZero() {
			return errors.Join(ctx.Err(), err)
		}
		var least, most time.Duration
		switch {
		case err != nil:
			ix.Logger.Warn("indexing failed; trying again", "error", err)
			least = retry.NextBackOff()
		case f.last.Halted:
			least = slowestPoll
		case f.last.CaughtUp:
			least, most = f.rateShare(), f.untilNextBlock()
		}
		if err == nil {
			retry.Reset()
		}
		pause(ctx, time.Until(began.Add(least)), nil)
		pause(ctx, time.Until(began.Add(most)), announced)
	}
}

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

// follower learns the chain's rhythm, so as to poll when a block is likely and not before.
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
		// Guessing low costs a poll and guessing high costs latency, so the estimate falls at once and rises slowly.
		if sample := now.Sub(f.headSeen) / time.Duration(head.Number-f.head.Number); !f.headSeen.IsZero() {
			f.interval = min(sample, f.interval+(min(sample, 2*f.interval+fastestPoll)-f.interval)/4)
		}
		f.headSeen = now
	}
	f.head, f.stepped = head, now
	return nil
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

func (f *follower) rateShare() time.Duration {
	if rate := f.Registry.Client.Rate(); rate > 0 {
		return time.Duration(stepCalls / rate * float64(time.Second))
	}
	return 0
}
