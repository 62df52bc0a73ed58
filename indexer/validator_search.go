package indexer

import (
	"context"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// A search reads up to searchedHeaders headers for each range of logs, and under a rate limit those of searchSeconds.
const (
	searchedHeaders = 100
	searchSeconds   = 2
)

// search looks for an event of the validator registry that the logs left out up to a block, and reports whether it took one.
// It tries old state first, and then goes down the chain from where the last search stopped.
func (r *certifyRound) search(ctx context.Context, top uint64) bool {
	last := r.history.Last()
	if r.history.Search == nil {
		for _, source := range r.sources {
			if height, found := r.bisectState(ctx, source, top); found && r.takeAny(ctx, []uint64{height}) {
				return true
			}
		}
		r.history.Search = &validators.Search{Logs: top, Headers: top}
	}

	// The stored history shares the search, so this works on a copy.
	search := *r.history.Search
	for ; r.ranges > 0 && ctx.Err() == nil; r.ranges-- {
		if r.searchLogs(ctx, &search) || r.searchHeaders(ctx, &search) {
			return true
		}
		if search.Logs <= last.Pin.Block && search.Headers <= last.Pin.Block {
			// The next search starts again from the top.
			r.history.Search = nil
			return false
		}
		if ctx.Err() == nil {
			r.history.Search = new(search)
		}
	}
	return false
}

// searchUndone looks for missed events that later ones undid, such as a validator that came and went.
// The present state does not show them. A refused certificate does, if the state before its block has other voters too.
func (r *certifyRound) searchUndone(ctx context.Context) {
	refusal := r.history.Refusal
	if !refusal.MayBeMissedEvent || r.history.MayHaveMissedEvent() || r.setback.Active() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, followTime)
	defer cancel()
	before := refusal.Height - 1
	differs := func(source *chain.Client) bool { return r.stateDiffersAt(ctx, source, before) }
	r.ranges = 2 * nearRanges
	for slices.ContainsFunc(r.sources, differs) {
		if !r.search(ctx, before) {
			r.setback.Failed()
			return
		}
		// The events that undid it are missing too, so state has borne out nothing.
		r.history.Compared = min(r.history.Compared, r.history.Last().Pin.Block)
	}
}

// stateDiffersAt reports whether an endpoint serves the state at the end of a block, and that has other voters than ours.
func (r *certifyRound) stateDiffersAt(ctx context.Context, source *chain.Client, height uint64) bool {
	active, err := source.ActiveValidators(ctx, &height)
	if err != nil {
		return false
	}
	ours, err := r.history.At(height + 1)
	return err == nil && !ours.Voters().Equal(active)
}

// bisectState finds a block before which an endpoint's state has our voters, and after which it has not.
// Pruned state is taken to agree, which leads to the oldest block that is kept.
func (r *certifyRound) bisectState(ctx context.Context, source *chain.Client, top uint64) (height uint64, found bool) {
	low, high := r.history.Last().Pin.Block, top
	if low >= high || !r.stateDiffersAt(ctx, source, high) {
		return 0, false
	}
	for low+1 < high {
		if middle := low + (high-low)/2; r.stateDiffersAt(ctx, source, middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high, true
}

// searchLogs reads one more range again, from every endpoint.
func (r *certifyRound) searchLogs(ctx context.Context, search *validators.Search) bool {
	pinned := r.history.Last().Pin.Block
	if search.Logs <= pinned {
		return false
	}
	first := search.Logs - min(search.Logs-pinned, r.client.LogSpan()) + 1
	for from := first; from <= search.Logs; {
		heights, through, err := r.blocksWithEvents(ctx, from, search.Logs, true)
		if err != nil {
			break
		}
		if r.takeAny(ctx, heights) {
			return true
		}
		from = through + 1
	}
	search.Logs = first - 1
	return false
}

// searchHeaders reads one more batch of headers, and the receipts of those whose blooms admit an event.
func (r *certifyRound) searchHeaders(ctx context.Context, search *validators.Search) bool {
	count := searchedHeaders
	if rate := r.sources[0].Rate(); rate > 0 {
		count = min(count, 1+int(rate*searchSeconds))
	}
	var heights []uint64
	for search.Headers > r.history.Last().Pin.Block && len(heights) < count {
		heights = append(heights, search.Headers)
		search.Headers--
	}
	slices.Reverse(heights)
	headers, _ := r.sources[0].HeadersKept(ctx, heights)
	var suspects []uint64
	for _, header := range headers {
		if validators.MayHaveEvent(header.Bloom) {
			suspects = append(suspects, header.Number)
		}
	}
	return r.takeAny(ctx, suspects)
}

// takeAny takes the changes in these blocks, lowest first, and reports whether one was new.
// A block that cannot be proved is passed over: it may follow another change that is still missing.
func (r *certifyRound) takeAny(ctx context.Context, heights []uint64) (took bool) {
	for _, height := range heights {
		if r.history.HasChange(height) || height > r.history.Last().Through {
			continue
		}
		if found, _ := r.takeChange(ctx, height); found {
			r.logger.Warn("an endpoint's logs left out a change of the validator set, which was found", "block", height)
			took = true
		}
	}
	return took
}
