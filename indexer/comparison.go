package indexer

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// comparison is what an endpoint gave at the other endpoints' heights. A height that could not be read is in neither list.
type comparison struct {
	endpoint int
	kept     []chain.Header
	pruned   []uint64
}

// compare may run on any goroutine.
func (p *Poller) compare(ctx context.Context, endpoint int, heights []uint64) comparison {
	v := p.voters[endpoint]
	began := time.Now()
	kept, pruned := v.HeadersKept(chain.WithPriority(ctx, chain.PriorityHead), heights)
	v.comparisonTook.Store(int64(time.Since(began)))
	return comparison{endpoint: endpoint, kept: kept, pruned: pruned}
}

// compareAll waits for every endpoint that has answered.
func (p *Poller) compareAll(ctx context.Context, result *VoteResult, heights []uint64) {
	var asking errgroup.Group
	asking.SetLimit(p.client.Concurrency())
	for i := range p.voters {
		if missing := missingHeights(&result.Ballots[i], heights); len(missing) > 0 {
			asking.Go(func() error {
				result.addComparison(p.compare(ctx, i, missing))
				return nil
			})
		}
	}
	_ = asking.Wait() // none of them fails
}

// compareInHurry goes on without an endpoint that stalls, once another has given all that it was asked for.
// The one that stalls is then silent: it keeps its vote and the blocks that it has named, and is not read from.
func (p *Poller) compareInHurry(ctx context.Context, result *VoteResult, heights []uint64) {
	comparisons := make(chan comparison, len(p.voters))
	awaited := map[int]bool{}
	for i := range p.voters {
		if missing := missingHeights(&result.Ballots[i], heights); len(missing) > 0 {
			awaited[i] = true
			// It outlasts the vote, so that the next one knows how long this endpoint needs.
			p.client.Go(func(ctx context.Context) { comparisons <- p.compare(ctx, i, missing) })
		}
	}
	for len(awaited) > 0 {
		var deadline <-chan time.Time
		if p.hasWholeBallot(result, awaited) {
			deadline = time.After(p.comparisonWait(awaited))
		}
		select {
		case c := <-comparisons:
			result.addComparison(c)
			delete(awaited, c.endpoint)
		case <-deadline:
			for i := range awaited {
				result.Ballots[i].Reply = finality.Silent
			}
			return
		case <-ctx.Done():
			return
		}
	}
}

func (p *Poller) hasWholeBallot(result *VoteResult, awaited map[int]bool) bool {
	for i, v := range p.voters {
		if result.Ballots[i].Reply == finality.Answered && !awaited[i] && !v.forked {
			return true
		}
	}
	return false
}

// comparisonWait allows for twice what the endpoints took last time. One that is always slow would otherwise never
// be compared, and finality could wait for it for ever.
func (p *Poller) comparisonWait(awaited map[int]bool) time.Duration {
	var longest time.Duration
	for i := range awaited {
		longest = max(longest, time.Duration(p.voters[i].comparisonTook.Load()))
	}
	return answerWait + 2*longest
}

// missingHeights picks those that an endpoint that has answered has reached, and not yet given.
func missingHeights(ballot *finality.Ballot, heights []uint64) (missing []uint64) {
	if ballot.Reply != finality.Answered {
		return nil
	}
	for _, height := range heights {
		if _, known := ballot.Hashes[height]; !known && height <= ballot.Head {
			missing = append(missing, height)
		}
	}
	return missing
}
