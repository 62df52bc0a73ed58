package indexer

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/throttle"
)

const (
	// A settlement waits for the set only if that takes at most nearRanges ranges of logs, and for no longer than followTime.
	// A round of catching up reads up to catchUpRanges, and `sync` makes one.
	nearRanges    = 4
	catchUpRanges = 32
	followTime    = 10 * time.Second
	// certifyEvery is how often a set that has caught up is followed, and missing certificates are asked for again.
	// It also bounds a round that nothing waits for, so that its progress is stored.
	certifyEvery = time.Minute
	// A round asks for firstPage missing certificates, and for ever more while it gets any. So pruned ones cost little.
	firstPage, largestPage = 8, 512
	// staleTries is how often work is done again because another loop has followed the set meanwhile.
	staleTries = 3
)

// Certifier gets Arc's certificates for a ledger's blocks, and follows the validator set that they are judged by.
// On a chain with no known set it makes no call. An endpoint's failure is no error. It is safe for concurrent use.
type Certifier struct {
	client *chain.Client
	ledger *ledger.Ledger
	logger *slog.Logger
	// setback is active after following the set has failed, so that not every settlement waits for it to fail again.
	setback *throttle.Cooldown
	// warned is active after a warning that settlements wait, so that not every try repeats it.
	warned *throttle.Cooldown
	// triedToCompare is one above the last block at which this process has asked for the registry's state.
	triedToCompare atomic.Uint64
}

func newCertifier(config *Config) *Certifier {
	return &Certifier{
		client: config.Registry.Client, ledger: config.Ledger, logger: config.Logger,
		setback: throttle.NewCooldown(time.Second, certifyEvery),
		warned:  throttle.NewCooldown(certifyEvery, time.Hour),
	}
}

// withRound gives work the stored history of the set, if there is one, and stores what it has learnt.
func (c *Certifier) withRound(ctx context.Context, work func(*certifyRound) error) (err error) {
	for range staleTries {
		r := &certifyRound{Certifier: c, sources: c.client.Endpoints()}
		if err := c.ledger.View(ctx, r.load); err != nil || !r.history.Pinned() {
			return err
		}
		if err := work(r); err != nil {
			return err
		}
		if err = r.store(ctx); !errors.Is(err, ledger.ErrStale) {
			break
		}
	}
	return err
}

// Certify gets the certificates that these final blocks lack, and returns what all that are kept show.
//
// It costs a call for each block. If the set has not been followed that far, it costs up to two more in all: the logs and the state.
// At the head the logs have come with the registry's own, and the state is read at once only if the rules need certificates.
func (c *Certifier) Certify(ctx context.Context, heights []uint64) (finality.SignedChain, error) {
	read := func(s *ledger.Snapshot) (finality.SignedChain, error) { return s.SignedChain(heights) }
	var enabled bool
	err := c.withRound(ctx, func(r *certifyRound) error {
		enabled, r.hurried = true, !r.required
		kept, err := ledger.Get(ctx, c.ledger, read)
		lacking := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(heights))), func(height uint64) bool {
			_, isKept := kept.Signed[height]
			return isKept
		})
		if err == nil {
			r.certify(ctx, lacking)
		}
		return err
	})
	if err != nil || !enabled {
		return finality.SignedChain{}, err
	}
	return ledger.Get(ctx, c.ledger, read)
}

// FollowSet follows the set to the final block however long that takes, unless something stands in the way.
func (c *Certifier) FollowSet(ctx context.Context) error {
	for {
		if more, err := c.followFurther(ctx, certifyEvery); err != nil || !more {
			return err
		}
	}
}

// Step follows the set for a short while, and then gets the certificates that blocks were settled without.
func (c *Certifier) Step(ctx context.Context) error {
	if _, err := c.followFurther(ctx, followTime); err != nil {
		return err
	}
	return c.certifyRest(ctx)
}

// Run keeps the set and the certificates up to date, at the lowest priority, until ctx ends or the ledger is lost.
func (c *Certifier) Run(ctx context.Context) error {
	ctx = chain.WithPriority(ctx, chain.PriorityAudit)
	for ctx.Err() == nil {
		more, err := c.followFurther(ctx, certifyEvery)
		if err == nil {
			err = c.certifyRest(ctx)
		}
		if LostLedger(err) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			c.logger.Warn("following Arc's validators failed; trying again", "error", err)
		}
		if err != nil || !more {
			pause(ctx, certifyEvery, nil)
		}
	}
	return ctx.Err()
}

// followFurther makes one round of catching up, within a time limit. It reports whether another would get further.
func (c *Certifier) followFurther(ctx context.Context, limit time.Duration) (more bool, err error) {
	err = c.withRound(ctx, func(r *certifyRound) error {
		more = false
		calls, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		if r.final == 0 || !r.servesCertificates(calls) {
			return nil
		}
		before := r.history.Last().Through
		r.thorough, r.ranges = true, catchUpRanges
		r.catchUp(calls, r.final)
		through := r.history.Last().Through
		more = before < through && through < r.final
		return nil
	})
	return more, err
}

// certifyRest goes down the blocks that have no certificate, for as long as it gets any.
func (c *Certifier) certifyRest(ctx context.Context) error {
	below := uint64(math.MaxInt64)
	for size := firstPage; below > 0; size = min(2*size, largestPage) {
		var next uint64
		err := c.withRound(ctx, func(r *certifyRound) error {
			next = 0
			known := finality.Range{First: r.history.Periods[0].Pin.Block + 1, Last: min(below-1, r.history.Last().Through+1)}
			list := func(s *ledger.Snapshot) ([]uint64, error) { return s.UncertifiedBlocks(known, size) }
			heights, err := ledger.Get(ctx, c.ledger, list)
			if err != nil {
				return err
			}
			trusted := slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool { return !r.history.Trusts(height) })
			asked := trusted
			if refusal := r.history.Refusal; size == firstPage && refusal != nil && !slices.Contains(asked, refusal.Height) {
				asked = append(asked, refusal.Height)
			}
			r.certify(ctx, asked)
			if len(heights) == size && (len(r.verified) > 0 || len(trusted) == 0) {
				next = heights[size-1]
			}
			return nil
		})
		if err != nil {
			return err
		}
		below = next
	}
	return nil
}
