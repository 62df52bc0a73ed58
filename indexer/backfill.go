package indexer

import (
	"context"
	"fmt"
	"iter"
	"slices"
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
	// commitEvery bounds the work that a restart repeats. Ranges with few logs share a commit, since each commit costs three headers.
	commitEvery = 10 * time.Second
	// passLimit ends a long backfill's pass, so that the head and the choice of endpoint stay fresh.
	passLimit = time.Minute
)

// batch is the logs of one range, or of several in a row.
type batch struct {
	reading
	// last is the last block that was asked for. The reading ends before it if the range has many logs.
	last uint64
	// end is the header of its last block. It is set once the batch is ready to commit.
	end chain.Header
	err error
}

// indexRanges indexes up to a block that the node has finalized, and holds it final if the vote has too. These blocks
// do not change, so their logs need no headers here: the verifier reads the canonical header of each one that holds a payment.
//
// It is a pipeline: fetchRanges reads ranges side by side, joinRanges makes batches of them in order, and this commits each.
func (p *pass) indexRanges(ctx context.Context, first uint64, target chain.Header, voted bool) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	ranges := make(chan chan batch, readAhead-1)
	batches := make(chan batch)
	scan := p.resume()
	cursor := scan.Prior
	if cursor != nil && p.isPrunedCursor(cursor) {
		cursor = nil
	}
	p.leastCommit = first + leastSpan - 1
	running.Go(func() { p.fetchRanges(ctx, first, target.Number, ranges, &running) })
	running.Go(func() { p.joinRanges(ctx, cursor, target, ranges, batches) })

	began := time.Now()
	for b := range batches {
		if b.err != nil {
			return b.err
		}
		p.speed.note(b.through-scan.FirstBlock+1, time.Since(began))
		began = time.Now()
		advance := ledger.Advance{Sighting: b.sighting(scan), Blocks: []finality.BlockRef{b.end.BlockRef}}
		if voted {
			advance.Final = new(blockOf(b.end))
		}
		if err := p.commit(ctx, advance); err != nil {
			return err
		}
		p.notify(p.progress())
		// Within a pass, one range begins where the last ended.
		scan = lineage.Scan{Scope: scan.Scope, Prior: p.held.Cursor, FirstBlock: b.through + 1}
	}
	return ctx.Err()
}

// fetchRanges starts the reading of each range, and hands on its future result in block order. It stops at a failure.
func (p *pass) fetchRanges(ctx context.Context, first, last uint64, ranges chan<- chan batch, running *sync.WaitGroup) {
	defer close(ranges)
	inFlight := make(chan struct{}, p.node.Concurrency())
	if p.logsFailure != nil {
		last = min(last, first+maxTail-1)
	}
	var failed atomic.Bool
	began := time.Now()
	for first <= last && time.Since(began) < passLimit {
		inFlight <- struct{}{}
		if failed.Load() {
			return
		}
		result := make(chan batch, 1)
		select {
		case ranges <- result:
		case <-ctx.Done():
			return
		}
		from, to := first, min(last, first+p.rangeWidth()-1)
		first = to + 1
		running.Go(func() {
			b := p.fetchRange(ctx, from, to, to == last)
			if b.err != nil {
				failed.Store(true)
			}
			result <- b
			<-inFlight
		})
	}
}

func (p *pass) rangeWidth() uint64 { return max(min(p.span.Load(), p.node.LogSpan()), leastSpan) }

// inParts gives the ranges in order, and fetches the rest of any that was read only in part. It ends with the first failure.
func (p *pass) inParts(ctx context.Context, ranges <-chan chan batch) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		for result := range ranges {
			part := <-result
			for last := part.last; ; {
				if !yield(part) || part.err != nil {
					return
				}
				if part.through == last {
					break
				}
				part = p.fetchRange(ctx, part.through+1, min(last, part.through+p.rangeWidth()), false)
			}
		}
	}
}

// fetchRange leaves out the pruned start of a range. If all of it is pruned, a search finds the end of that sooner than more ranges would.
func (p *pass) fetchRange(ctx context.Context, first, last uint64, isLast bool) batch {
	logs, err := p.readLogs(ctx, first, last)
	if pruned := err; isPruned(pruned) {
		logs, err = p.readAroundPruned(ctx, p.Registry.Client, first, last)
		if err == nil && logs.from > last && !isLast {
			return batch{err: prunedError{error: pruned, next: last + 1}}
		}
	}
	if err == nil {
		err = p.fillTimesFromAny(ctx, logs.events)
	}
	return batch{reading: logs, last: last, err: err}
}

// fillTimesFromAny asks the other endpoints for the headers that the pass's node has pruned.
func (p *pass) fillTimesFromAny(ctx context.Context, events []lineage.Log) error {
	err := fillTimes(ctx, p.node, events)
	if isPruned(err) {
		return fillTimes(ctx, p.Registry.Client, events)
	}
	return err
}

// joinRanges gathers ranges into batches, and gives each the header that becomes the cursor.
func (p *pass) joinRanges(
	ctx context.Context, cursor *finality.BlockRef, target chain.Header, ranges <-chan chan batch, batches chan<- batch,
) {
	defer close(batches)
	var open *batch
	began := time.Now()
	// send reports whether to go on.
	send := func(b batch) bool {
		if b.err == nil {
			b.end, b.err = p.endOf(ctx, b.through, cursor, target)
		}
		cursor = &b.end.BlockRef
		open = nil
		began = time.Now()
		select {
		case batches <- b:
			return b.err == nil
		case <-ctx.Done():
			return false
		}
	}
	for next := range p.inParts(ctx, ranges) {
		if next.err != nil {
			// What was read before the failure is kept.
			if open == nil || send(*open) {
				send(next)
			}
			return
		}
		if open != nil {
			next.events = append(open.events, next.events...) //nolint:gocritic // The joined batch replaces both.
		}
		open = &next
		due := len(open.events) >= rangeLogs/4 || time.Since(began) >= commitEvery
		if due && !send(*open) {
			return
		}
	}
	if open != nil {
		send(*open)
	}
}

// endOf reads the header that ends a batch, and then makes sure that the cursor before it is on the same chain.
func (p *pass) endOf(ctx context.Context, height uint64, cursor *finality.BlockRef, target chain.Header) (chain.Header, error) {
	heights := []uint64{height}
	if height < p.head.Number {
		heights = append(heights, height+1)
	}
	headers := map[uint64]chain.Header{p.head.Number: p.head, target.Number: target}
	heights = slices.DeleteFunc(heights, func(h uint64) bool { return h == p.head.Number || h == target.Number })
	linked := cursor == nil || (height == target.Number && target.Parent == cursor.Hash)
	if !linked {
		heights = append(heights, cursor.Number)
	}
	read, err := p.headersUnderVote(ctx, target.BlockRef, heights)
	if err != nil {
		return chain.Header{}, err
	}
	for _, header := range read {
		headers[header.Number] = header
	}

	if !linked && headers[cursor.Number].Contradicts(*cursor) {
		return chain.Header{}, errForked
	}
	return headers[height], p.checkNextBuildsOn(height, headers)
}

// checkNextBuildsOn finds a block that a balancer has served from a fork that lost. The head has no next block to show that.
func (p *pass) checkNextBuildsOn(height uint64, headers map[uint64]chain.Header) error {
	next, exists := headers[height+1]
	if !exists || next.Parent == headers[height].Hash {
		return nil
	}
	return fmt.Errorf("%w: block %d of %s does not build on its block %d", errChainChanged, height+1, p.node.Name(), height)
}

// headersUnderVote makes sure that the node has not left for a fork since the others agreed with it on a block.
func (p *pass) headersUnderVote(ctx context.Context, block finality.BlockRef, heights []uint64) ([]chain.Header, error) {
	if len(heights) == 0 {
		return nil, nil
	}
	if !p.Poller.Several() {
		return p.node.Headers(ctx, heights)
	}
	headers, err := p.node.HeadersUnder(ctx, block, heights)
	if isPruned(err) {
		return p.Registry.Client.HeadersUnder(ctx, block, heights)
	}
	return headers, err
}
