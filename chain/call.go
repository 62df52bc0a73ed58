package chain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"
)

const (
	methodChainID          = "eth_chainId"
	methodBlock            = "eth_getBlockByNumber"
	methodLogs             = "eth_getLogs"
	methodBlockReceipts    = "eth_getBlockReceipts"
	methodReceipt          = "eth_getTransactionReceipt"
	methodCall             = "eth_call"
	methodCode             = "eth_getCode"
	methodBalance          = "eth_getBalance"
	methodTrace            = "debug_traceBlockByNumber"
	methodTraceTransaction = "debug_traceTransaction"
)

// ampleReplyBytes is the reply size from which asking for more at once gains nothing.
const ampleReplyBytes = 16 << 20

// batchesPerSecond keeps a batch to a tenth of a second's allowance, which is the longest that
// it can hold up a call for the head. Below 20 calls a second, calls go one by one.
const batchesPerSecond = 10

// errNull is what a decoder returns for a null result: the node does not have the thing.
var errNull = errors.New("null result")

// call is one JSON-RPC call and its outcome.
type call struct {
	method string
	params string // a JSON array
	// decode must copy what it keeps: the value's memory is reused.
	decode func(result *fastjson.Value) error
	// decodeText takes the place of decode for a result that may be too large for one tree.
	decodeText func(p *parser, result jsonText) error
	// pinned marks a read of past state, for which a 429 need not be about the rate.
	pinned bool

	done    bool
	err     error
	outages int // how many requests that held this call failed as a whole
}

// run makes the calls that are not yet done, in batches of a size that the endpoint takes.
// It reports whether it got any further, and the failure that is most worth another try.
func (e *endpoint) run(ctx context.Context, calls ...*call) (progress bool, err error) {
	queue := unfinished(calls)
	asked := len(queue)
	// A call that takes its request down with it must not keep the others from going,
	// so calls whose requests have failed go last, in ever smaller batches.
	slices.SortStableFunc(queue, func(a, b *call) int { return a.outages - b.outages })
	for len(queue) > 0 {
		halvings := max(0, queue[0].outages-1)
		batchSize := max(1, e.batchSize()>>halvings)
		batch := queue[:min(len(queue), batchSize)]
		size := uint64(len(batch))
		replyBytes := e.send(ctx, batch)
		batchErr := mostRetryable(batch)
		if f := cmp.Or(oversized(batch), e.refusesBatch(ctx, batch)); f != nil {
			e.batch.refused(size, f)
			queue = append(unfinished(batch), queue[len(batch):]...)
			continue
		}
		queue = queue[len(batch):]
		k := kindOf(batchErr)
		if k.outage() || k.oneOf(kindRate, kindPostponed) || ctx.Err() != nil {
			if k.outage() {
				// The identity check's two calls say nothing about size.
				progress = size > 2 && e.batch.failed(size, k)
				for _, c := range batch {
					c.outages++
				}
			}
			for _, c := range queue {
				c.err = batchErr
			}
			break
		}
		if replyBytes < ampleReplyBytes {
			e.batch.accepted(size)
		}
	}
	return progress || len(unfinished(calls)) < asked, mostRetryable(calls)
}

func (e *endpoint) batchSize() int {
	size := float64(e.batch.current())
	if rate := e.limiter.Rate(); rate > 0 {
		size = min(size, rate/batchesPerSecond)
	}
	return max(1, int(size))
}

func unfinished(calls []*call) []*call {
	open := make([]*call, 0, len(calls))
	for _, c := range calls {
		if !c.done {
			open = append(open, c)
		}
	}
	return open
}

// oversized returns the failure that blames the size of a batch, if there is one.
func oversized(batch []*call) *CallError {
	for _, c := range batch {
		if c.err == nil || len(batch) == 1 {
			continue
		}
		if f := failureOf(c.err); f.kind == kindBatch || f.kind == kindSize {
			return f
		}
	}
	return nil
}

// refusesBatch is for a batch in which every call has failed for a reason that we do not know.
// It sends the first alone, and if that is answered it returns a failure that blames the batch.
func (e *endpoint) refusesBatch(ctx context.Context, batch []*call) *CallError {
	hasOtherOutcome := func(c *call) bool { return !kindOf(c.err).unexplained() }
	if len(batch) == 1 || slices.ContainsFunc(batch, hasOtherOutcome) {
		return nil
	}
	e.send(ctx, batch[:1])
	if answered := batch[0].done || kindOf(batch[0].err) == kindReverted; !answered {
		return nil
	}
	return failureOf(batch[1].err).as(kindBatch)
}

func mostRetryable(calls []*call) (err error) {
	for _, c := range calls {
		err = moreRetryable(err, c.err)
	}
	return err
}

// moreRetryable picks the error that gives more reason to try the same endpoint again.
func moreRetryable(a, b error) error {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	ka, kb := kindOf(a), kindOf(b)
	onlyBTransient := kb.transient() && !ka.transient()
	onlyAPermanent := ka.permanent() && !kb.permanent()
	if onlyBTransient || onlyAPermanent {
		return b
	}
	return a
}

// send makes one request, gives every call its outcome, and returns the size of the reply.
func (e *endpoint) send(ctx context.Context, batch []*call) int {
	for _, c := range batch {
		c.err = nil
	}
	if err := e.limiter.Wait(ctx, int(e.config.priorityOf(ctx)), len(batch)); err != nil {
		failRest(batch, func(*call) error { return err })
		return 0
	}
	body := e.replyPlaces.newBuffer()
	defer body.release()
	timed, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()

	firstID := e.lastID.Add(uint64(len(batch))) - uint64(len(batch)) + 1
	outer, err := e.transport.exchange(timed, encodeRequest(batch, firstID), body)
	switch {
	case err == nil:
		e.readReply(body.data, outer, batch, firstID)
	case ctx.Err() != nil:
		failRest(batch, func(*call) error { return ctx.Err() })
		return 0
	case errors.Is(err, errReplyTooLarge):
		failRest(batch, func(c *call) error { return e.fail(kindSize, c.method, err.Error()) })
	case timed.Err() != nil:
		failRest(batch, func(c *call) error { return e.fail(kindTimeout, c.method, "no answer in "+e.config.Timeout.String()) })
	default:
		failRest(batch, func(c *call) error { return e.fail(kindDown, c.method, rootCause(err).Error()) })
	}
	e.account(batch)
	return len(body.data)
}

func failRest(batch []*call, why func(*call) error) {
	for _, c := range batch {
		if !c.done && c.err == nil {
			c.err = why(c)
		}
	}
}

func encodeRequest(batch []*call, firstID uint64) []byte {
	request := make([]byte, 0, len(batch)*(80+len(batch[0].params)))
	for i, c := range batch {
		request = append(request, `,{"jsonrpc":"2.0","id":`...)
		request = strconv.AppendUint(request, firstID+uint64(i), 10)
		request = append(append(request, `,"method":"`...), c.method...)
		request = append(append(request, `","params":`...), c.params...)
		request = append(request, '}')
	}
	if len(batch) == 1 {
		return request[1:]
	}
	request[0] = '['
	return append(request, ']')
}
