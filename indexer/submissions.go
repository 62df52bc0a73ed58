package indexer

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// The first batch is small, since it is all that a node which has pruned the blocks is asked for.
	// Later ones grow to spread a batch's fixed calls, up to a size that bounds memory and the work that a restart repeats.
	firstProofBatch   = 16
	largestProofBatch = 512
	// The wait between tries at blocks that no endpoint has served doubles from the first of these to the second.
	proofFirstWait   = time.Second
	proofLongestWait = 10 * time.Minute
	// proofPoll is how soon another process's work is noticed.
	proofPoll = time.Second
	// A backfill's downloads go first for at most backfillYield, and only while one ends every backfillPace.
	backfillYield = 10 * time.Minute
	backfillPace  = 5 * time.Second
)

// submissionProver is one walk down the blocks that hold paid datasets' submissions.
type submissionProver struct {
	*Indexer
	// retry includes the blocks that were tried in vain.
	retry bool
	// yields ends the walk as soon as a payment waits for its chain checks.
	yields bool

	// below is where the next batch ends, and missed counts the blocks in a row that no endpoint has served.
	below         uint64
	batch, missed int
	announced     time.Time

	// corrected is set once a settlement event has come or gone, failed once a block was left unproved,
	// and yielded if the walk has given way.
	corrected, failed, yielded bool
	// obstacle says why a block was left unproved, if an endpoint's failure was the cause.
	obstacle error
}

// ProveSubmissions proves the block of each paid dataset's submission by its receipts, corrects the ledger by them, and
// keeps the proof. It goes from the newest block down, at the lowest priority, and costs two calls for each block that
// was not read already. With retry it also tries the blocks that earlier calls could not prove.
// What no endpoint serves is no error. It reports whether any settlement event came or went.
func (ix *Indexer) ProveSubmissions(ctx context.Context, retry bool) (corrected bool, err error) {
	p := &submissionProver{Indexer: ix, retry: retry}
	err = p.walk(ctx)
	p.warnIfFailed()
	return p.corrected, err
}

// KeepProvingSubmissions proves submissions whenever indexing has caught up and no payment waits for its chain checks,
// until ctx ends or the ledger is lost.
func (ix *Indexer) KeepProvingSubmissions(ctx context.Context, caughtUp func() bool) error {
	waits := &backoff.ExponentialBackOff{InitialInterval: proofFirstWait, MaxInterval: proofLongestWait, Multiplier: 2}
	var retryAt time.Time
	ix.awaitBackfilledSettlements(ctx)
	for ctx.Err() == nil {
		updated := ix.Ledger.Updated()
		if !caughtUp() {
			pause(ctx, proofPoll, updated)
			continue
		}
		p := &submissionProver{Indexer: ix, retry: time.Now().After(retryAt), yields: true}
		err := p.walk(ctx)
		if LostLedger(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			ix.Logger.Warn("proving submissions failed; trying again", "error", err)
			updated = nil
		}
		switch {
		case p.failed && !p.retry:
			p.warnIfFailed()
			waits.Reset()
			retryAt = time.Now().Add(waits.NextBackOff())
		case p.retry && (p.failed || !p.yielded):
			p.warnIfFailed()
			retryAt = time.Now().Add(waits.NextBackOff())
		}
		pause(ctx, proofPoll, updated)
	}
	return ctx.Err()
}

// awaitBackfilledSettlements leaves the machine to the work that makes a backfill's payments final.
func (ix *Indexer) awaitBackfilledSettlements(ctx context.Context) {
	var position uint64
	began, moved := time.Now(), time.Now()
	for time.Since(began) < backfillYield && time.Since(moved) < backfillPace {
		var untried bool
		err := ix.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
			if s.FeedPosition != position {
				position, moved = s.FeedPosition, time.Now()
			}
			untried, err = s.HasUntriedWork()
			return err
		})
		if err != nil || !untried {
			return
		}
		pause(ctx, proofPoll, nil)
	}
}

func (p *submissionProver) warnIfFailed() {
	if p.failed {
		p.Logger.Warn("some paid datasets' submissions cannot be proved now, so their proof files are not whole; their statuses stand",
			"error", p.obstacle)
	}
}

func (p *submissionProver) walk(ctx context.Context) error {
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	p.below, p.batch, p.announced = math.MaxInt64, firstProofBatch, time.Now()
	more, err := p.step(ctx)
	for more && err == nil {
		more, err = p.step(ctx)
	}
	if errors.Is(err, ledger.ErrStale) {
		return nil
	}
	return err
}

// step proves one batch, and reports whether to go on.
func (p *submissionProver) step(ctx context.Context) (more bool, err error) {
	held, heights, err := p.nextBatch(ctx)
	if err != nil || len(heights) == 0 {
		return false, err
	}
	// A proof file needs the block's certificate too.
	if _, err := p.Certifier.Certify(ctx, heights); err != nil {
		return false, err
	}
	proof, err := p.takeReceiptsOf(ctx, &held, receiptQuery{heights: heights, undoubted: true})
	if err != nil {
		return false, err
	}
	p.corrected = p.corrected || proof.corrected
	p.below = slices.Min(heights)

	// History is pruned from the start, and an outage is of all blocks, so after either no older block is asked for.
	isOfOneBlock := isAny(proof.obstacle, chain.ErrHeaderHash, chain.ErrReceiptsRoot)
	if proof.taken > 0 || isOfOneBlock {
		p.missed = 0
	} else {
		p.missed += len(proof.undecided)
	}
	servesNone := p.missed >= firstProofBatch
	var lacking []uint64
	err = p.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
		if lacking, err = tx.TriedProofs(heights); err != nil || !servesNone {
			return err
		}
		return tx.PostponeProofs(p.below)
	})
	if len(lacking) > 0 {
		p.failed, p.obstacle = true, proof.obstacle
		p.batch = firstProofBatch
	} else {
		p.batch = min(4*p.batch, largestProofBatch)
	}
	if time.Since(p.announced) >= announceEvery {
		p.announced = time.Now()
		p.Logger.Info("proving submissions, from the newest down", "block", p.below, "from_block", held.FromBlock)
	}
	return !servesNone, err
}

func (p *submissionProver) nextBatch(ctx context.Context) (held ledger.Deployment, heights []uint64, err error) {
	err = p.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		held = s.Deployment
		if held.Halted() || !held.Rules.Applies(lineage.CheckInclusion) {
			return nil
		}
		if p.yields {
			if p.yielded, err = s.HasUntriedChainWork(); err != nil || p.yielded {
				return err
			}
		}
		heights, err = s.WantedProofs(p.below, p.batch, p.retry)
		return err
	})
	return held, heights, err
}
