package indexer

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// readAhead is how many ranges are fetched while another is written.
	readAhead = 3
	// commitEvery bounds the work that a restart repeats. Ranges with few logs share a commit, since each commit costs two headers.
	commitEvery = 10 * time.Second
	// passLimit ends a long backfill's pass, so that the head and the choice of endpoint stay fresh.
	passLimit = time.Minute
)

// stretch is some ranges in a row, ready to commit.
type stretch struct {
	reading
	end chain.Header
	err error
}

// indexBulk indexes up to a block that the node has finalized, and holds it final if the vote has too. These blocks
// do not change, so their logs need no headers here: the verifier reads the canonical header of each one that holds a payment.
func (p *pass) indexBulk(ctx context.Context, target chain.Header, voted bool) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	ranges, stretches := make(chan chan stretch, readAhead-1), make(chan stretch)
	scan := p.resume()
	first, cursor := scan.FirstBlock, scan.Prior
	running.Go(func() { p.fetchRanges(ctx, first, target.Number, ranges, &running) })
	running.Go(func() { p.joinRanges(ctx, cursor, target, ranges, stretches) })

	began := time.Now()
	for s := range stretches {
		if s.err != nil {
			return s.err
		}
		p.pace.note(s.through-scan.FirstBlock+1, time.Since(began))
		began = time.Now()
		advance := ledger.Advance{Sighting: s.sighting(scan), Blocks: []finality.BlockRef{s.end.BlockRef}}
		if voted {
			advance.Final = new(blockOf(s.end))
		}
		if err := p.commit(ctx, advance); err != nil {
			return err
		}
		p.notify(p.progress())
		// Within a pass, one range begins where the last ended.
		scan = lineage.Scan{Scope: scan.Scope, Prior: p.held.Cursor, FirstBlock: s.through + 1}
	}
	return ctx.Err()
}

// fetchRanges starts the reading of each range, and hands on its future result in block order. It stops at a failure.
func (p *pass) fetchRanges(ctx context.Context, first, last uint64, ranges chan<- chan stretch, running *sync.WaitGroup) {
	defer close(ranges)
	inFlight := make(chan struct{}, p.node.Concurrency())
	var failed atomic.Bool
	for began := time.Now(); first <= last && time.Since(began) < passLimit; {
		inFlight <- struct{}{}
		if failed.Load() {
			return
		}
		result := make(chan stretch, 1)
		select {
		case ranges <- result:
		case <-ctx.Done():
			return
		}
		from, to := first, min(last, first+max(min(p.span.Load(), p.node.LogSpan()), 2*overlap)-1)
		first = to + 1
		running.Go(func() {
			s := p.fetchRange(ctx, from, to)
			if s.err != nil {
				failed.Store(true)
			}
			result <- s
			<-inFlight
		})
	}
}

func (p *pass) fetchRange(ctx context.Context, first, last uint64) (s stretch) {
	s.reading, s.err = p.readAll(ctx, p.node, first, last)
	if errors.Is(s.err, chain.ErrHistoryUnavailable) {
		s.reading, s.err = p.readAroundPruned(ctx, p.Registry.Client, first, last)
	}
	if s.err == nil {
		s.err = fillTimes(ctx, p.node, s.events)
	}
	return s
}

// joinRanges gathers ranges into stretches, and gives each the header that becomes the cursor.
func (p *pass) joinRanges(ctx context.Context, cursor *finality.BlockRef, target chain.Header, ranges <-chan chan stretch, stretches chan<- stretch) {
	defer close(stretches)
	var open *stretch
	began := time.Now()
	send := func(s stretch) bool {
		if s.err == nil {
			s.end, s.err = p.endOf(ctx, s.through, cursor, target)
		}
		cursor, open, began = &s.end.BlockRef, nil, time.Now()
		select {
		case stretches <- s:
			return s.err == nil
		case <-ctx.Done():
			return false
		}
	}
	for result := range ranges {
		next := <-result
		if next.err != nil {
			// What was read before the failure is kept.
			if open == nil || send(*open) {
				send(next)
			}
			return
		}
		if open != nil {
			next.events = append(open.events, next.events...) //nolint:gocritic // The joined stretch replaces both.
		}
		if open = &next; len(open.events) >= rangeLogs/4 || time.Since(began) >= commitEvery {
			if !send(*open) {
				return
			}
		}
	}
	if open != nil {
		send(*open)
	}
}

// endOf reads the header that ends a stretch, and then makes sure that the cursor before it is on the same chain.
func (p *pass) endOf(ctx context.Context, height uint64, cursor *finality.BlockRef, target chain.Header) (chain.Header, error) {
	var heights []uint64
	if height != target.Number {
		heights = append(heights, height)
	}
	linked := cursor == nil || height == target.Number && target.Parent == cursor.Hash
	if !linked {
		heights = append(heights, cursor.Number)
	}
	if len(heights) == 0 {
		return target, nil
	}
	headers, err := p.headersUnderVote(ctx, target.BlockRef, heights)
	switch {
	case err != nil:
		return target, err
	case !linked && headers[len(headers)-1].Hash != cursor.Hash:
		return target, errForked
	case height != target.Number:
		return headers[0], nil
	}
	return target, nil
}

// headersUnderVote makes sure that the node has not left for a fork since the others agreed with it on a block.
func (p *pass) headersUnderVote(ctx context.Context, block finality.BlockRef, heights []uint64) ([]chain.Header, error) {
	if !p.Poller.Several() {
		return p.node.Headers(ctx, heights)
	}
	return p.node.HeadersUnder(ctx, block, heights)
}
