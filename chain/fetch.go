package chain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

// batchesInFlight hides the round trip and keeps both ends busy. It also bounds memory:
// EachBlock holds the blocks of this many batches.
const batchesInFlight = 4

// batchWeight keeps the reply to a batch of full blocks within mediumReplyBytes, since larger ones are read one at a time.
const batchWeight = mediumReplyBytes / 2

// EachBlock fetches and checks the blocks at these heights, at two calls each, starting with the
// first. It calls visit exactly once for each, with a block or an error, from several goroutines.
// A block that cannot be proved is asked for again before it is handed over as Unproved.
func (c *Client) EachBlock(ctx context.Context, numbers []uint64, visit func(number uint64, block *Block, err error)) {
	queue := &blockQueue{numbers: numbers}
	var workers sync.WaitGroup
	for range min(c.blockWorkers(), len(numbers)) {
		workers.Go(func() { c.fetchFrom(ctx, queue, visit) })
	}
	workers.Wait()
}

func (c *Client) blockWorkers() int {
	// Arc's public endpoint takes calls one after another, but not side by side.
	if rate := c.Rate(); rate > 0 && rate <= arcPublicRate {
		return 1
	}
	return min(batchesInFlight, c.Concurrency())
}

// blockQueue holds the heights that no worker has taken yet.
type blockQueue struct {
	mu      sync.Mutex
	numbers []uint64
	outage  error // spares the remaining blocks the wait that the last ones had
}

func (q *blockQueue) take(most int) (chunk []uint64, outage error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	chunk = q.numbers[:min(len(q.numbers), most)]
	q.numbers = q.numbers[len(chunk):]
	return chunk, q.outage
}

func (q *blockQueue) failRest(outage error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.outage = outage
}

func (c *Client) fetchFrom(ctx context.Context, queue *blockQueue, visit func(uint64, *Block, error)) {
	for {
		chunk, outage := queue.take(c.ranked()[0].blocksPerBatch())
		if len(chunk) == 0 {
			return
		}
		if err := cmp.Or(ctx.Err(), outage); err != nil {
			for _, number := range chunk {
				visit(number, nil, err)
			}
			continue
		}
		if c.fetchChunk(ctx, chunk, visit) {
			continue
		}
		// One block can fail like an outage, so ask something else before giving up on the rest.
		if err := c.anyAlive(ctx); err != nil {
			queue.failRest(err)
		}
	}
}

func (e *endpoint) blocksPerBatch() int {
	fitting := batchWeight / max(1, e.blockWeight.Load())
	return max(1, min(e.batchSize()/2, int(fitting)))
}

// anyAlive checks each endpoint that has failed, once, and returns nil as soon as one is in order.
func (c *Client) anyAlive(ctx context.Context) (err error) {
	for _, e := range c.ranked() {
		if err = c.verify(ctx, e); err == nil {
			break
		}
	}
	return err
}

// fetchChunk visits a batch's worth of blocks. It reports false if it ended on an outage.
func (c *Client) fetchChunk(ctx context.Context, numbers []uint64, visit func(uint64, *Block, error)) bool {
	type wanted struct {
		number  uint64
		fetches map[*endpoint]*fetch
		err     error
	}
	var open []*wanted
	for _, number := range numbers {
		open = append(open, &wanted{number: number, fetches: map[*endpoint]*fetch{}})
	}
	err := c.retry(ctx, func(e *endpoint) (progress bool, err error) {
		fetches := make([]*fetch, len(open))
		for i, w := range open {
			if w.fetches[e] == nil {
				w.fetches[e] = newFetch(e, w.number)
			}
			fetches[i] = w.fetches[e]
		}
		progress = e.fetchBlocks(ctx, fetches)
		var unproved []*fetch
		open = slices.DeleteFunc(open, func(w *wanted) bool {
			f := w.fetches[e]
			switch {
			case f.block == nil:
				err = moreRetryable(err, f.err)
				w.err = errorToReport(w.err, f.err)
				return false
			case f.block.Unproved != nil:
				unproved = append(unproved, f)
			default:
				visit(f.number, f.block, nil)
			}
			progress = true
			return true
		})
		c.refetchUnproved(ctx, unproved)
		for _, f := range unproved {
			visit(f.number, f.block, nil)
		}
		return progress, err
	})
	for _, w := range open {
		if w.err == nil || failureOf(w.err).source != failureOf(err).source {
			w.err = errorToReport(w.err, err)
		}
		visit(w.number, nil, w.err)
	}
	return !kindOf(err).outage()
}

// refetchUnproved asks once on every other healthy endpoint for the unproved blocks, and last where
// they came from if the receipts were at fault. It replaces those that it can prove.
func (c *Client) refetchUnproved(ctx context.Context, unproved []*fetch) {
	if len(unproved) == 0 {
		return
	}
	source := unproved[0].source
	others := slices.DeleteFunc(slices.Clone(c.ranked()), func(e *endpoint) bool { return e == source || e.cooldown.Active() })
	for _, e := range append(others, source) {
		var doubtful, again []*fetch
		for _, f := range unproved {
			mayDiffer := f.source != e || errors.Is(f.block.Unproved, ErrReceiptsRoot)
			if f.block.Unproved != nil && mayDiffer {
				doubtful = append(doubtful, f)
				again = append(again, f.repeatOn(e))
			}
		}
		if len(again) == 0 || c.verify(ctx, e) != nil {
			continue
		}
		e.fetchBlocks(ctx, again)
		for i, f := range again {
			if f.block != nil && !errors.Is(f.block.Unproved, ErrReceiptsRoot) {
				doubtful[i].block = f.block
			}
		}
	}
}
