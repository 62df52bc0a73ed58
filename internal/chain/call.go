package chain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/valyala/fastjson"
)

const (
	methodChainID       = "eth_chainId"
	methodBlock         = "eth_getBlockByNumber"
	methodLogs          = "eth_getLogs"
	methodBlockReceipts = "eth_getBlockReceipts"
	methodReceipt       = "eth_getTransactionReceipt"
	methodCall          = "eth_call"
	methodCode          = "eth_getCode"
)

const (
	// maxReplyValues bounds the parser's memory. Real replies spend over 30 bytes on a value.
	maxReplyValues = maxReplyBytes / 24
	// roomyReplyBytes is the reply size from which asking for more at once gains nothing.
	roomyReplyBytes = 16 << 20
	// maxMessageBytes is how much of a provider's message is read at all.
	maxMessageBytes = 4096
)

// errNull is a decoder's word for a null result: the node does not have the thing.
var errNull = errors.New("null result")

// call is one JSON-RPC call and its outcome.
type call struct {
	method string
	params string // a JSON array
	// decode must copy what it keeps: the value's memory is reused.
	decode func(result *fastjson.Value) error
	// pinned marks a read of past state, for which a 429 need not be about the rate.
	pinned bool

	done    bool
	err     error
	outages int // how many requests that held this call failed as a whole
}

// scratch is the memory for one reply.
type scratch struct {
	body   bytes.Buffer
	parser fastjson.Parser
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) parse(text []byte) (*fastjson.Value, error) {
	if len(text) > maxReplyValues && bytes.Count(text, []byte(","))+bytes.Count(text, []byte("[")) > maxReplyValues {
		return nil, errReplyTooLarge
	}
	return s.parser.ParseBytes(text)
}

// run makes the calls that are not yet done, in batches of a size that the endpoint takes.
// It reports whether it got any further, and the failure that is most worth another try.
func (e *endpoint) run(ctx context.Context, calls ...*call) (progress bool, err error) {
	queue := unfinished(calls)
	owed := len(queue)
	// A call that takes its request down with it must not keep the others from going,
	// so suspects go last and in ever smaller company.
	slices.SortStableFunc(queue, func(a, b *call) int { return a.outages - b.outages })
	for len(queue) > 0 {
		batch := queue[:min(len(queue), max(1, e.batchSize()>>max(0, queue[0].outages-1)))]
		size := uint64(len(batch))
		replyBytes := e.send(ctx, batch)
		worst := mostHopeful(batch)
		if f := oversized(batch); f != nil {
			e.batch.refused(size, f)
			queue = append(unfinished(batch), queue[len(batch):]...)
			continue
		}
		queue = queue[len(batch):]
		k := kindOf(worst)
		if k.outage() || k == kindRate || ctx.Err() != nil {
			if k.outage() {
				// The identity check's two calls say nothing about size.
				progress = size > 2 && e.batch.doubt(size)
				for _, c := range batch {
					c.outages++
				}
			}
			for _, c := range queue {
				c.err = worst
			}
			break
		}
		if replyBytes < roomyReplyBytes {
			e.batch.accepted(size)
		}
	}
	return progress || len(unfinished(calls)) < owed, mostHopeful(calls)
}

func (e *endpoint) batchSize() int {
	return min(int(e.batch.current()), e.limiter.burst())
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
func oversized(batch []*call) *failure {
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

func mostHopeful(calls []*call) (err error) {
	for _, c := range calls {
		err = moreHopeful(err, c.err)
	}
	return err
}

// moreHopeful picks the error that gives more reason to try the same endpoint again.
func moreHopeful(a, b error) error {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if ka, kb := kindOf(a), kindOf(b); kb.passing() && !ka.passing() || ka.lasting() && !kb.lasting() {
		return b
	}
	return a
}

// send makes one request, gives every call its outcome, and returns the size of the reply.
func (e *endpoint) send(ctx context.Context, batch []*call) int {
	for _, c := range batch {
		c.err = nil
	}
	if err := e.limiter.wait(ctx, len(batch)); err != nil {
		failRest(batch, func(*call) error { return err })
		return 0
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	timed, cancel := context.WithTimeout(ctx, e.config.Timeout)
	defer cancel()

	firstID := e.lastID.Add(uint64(len(batch))) - uint64(len(batch)) + 1
	outer, err := e.transport.exchange(timed, encodeRequest(batch, firstID), &s.body)
	if err == nil {
		err = e.readReply(s, outer, batch, firstID)
	}
	switch {
	case err == nil:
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
	return s.body.Len()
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

// readReply matches answers to calls by id. An error without a known id, or else the HTTP status,
// speaks for every call that has no answer of its own.
func (e *endpoint) readReply(s *scratch, outer envelope, batch []*call, firstID uint64) error {
	root, err := s.parse(s.body.Bytes())
	if errors.Is(err, errReplyTooLarge) {
		return err
	}
	answers := root.GetArray()
	single := err == nil && root.Type() == fastjson.TypeObject
	if single {
		answers = []*fastjson.Value{root}
	}
	var general *fastjson.Value
	for _, answer := range answers {
		problem, i := present(answer.Get("error")), answer.GetUint64("id")-firstID
		switch {
		case i >= uint64(len(batch)) || single && len(batch) > 1:
			general = cmp.Or(general, problem)
		case batch[i].done || batch[i].err != nil:
		case problem != nil:
			batch[i].err = e.refusal(batch[i].method, outer, problem)
		case answer.Exists("result") && outer.status < http.StatusMultipleChoices:
			e.deliver(batch[i], answer.Get("result"))
		}
	}
	failRest(batch, func(c *call) error {
		switch {
		case general != nil:
			f := e.refusal(c.method, outer, general)
			if single && len(batch) > 1 && (f.kind == kindOther || f.kind == kindParams || f.kind == kindNoMethod) {
				return f.as(kindBatch) // how a node without batches answers one
			}
			return f
		case outer.status >= http.StatusMultipleChoices:
			return e.statusFailure(c.method, outer, s.body.Bytes())
		case err != nil:
			return e.fail(kindDown, c.method, "the reply is not JSON")
		default:
			return e.fail(kindBadAnswer, c.method, "the reply does not answer this call")
		}
	})
	return nil
}

func (e *endpoint) deliver(c *call, result *fastjson.Value) {
	switch err := c.decode(result); {
	case err == nil:
		c.done = true
	case errors.Is(err, errNull):
		c.err = e.fail(kindBehind, c.method, err.Error())
	case errors.Is(err, errLogCount):
		c.err = e.fail(kindSize, c.method, err.Error())
	default:
		c.err = e.fail(kindBadAnswer, c.method, "bad answer: "+err.Error())
	}
}

// refusal reads a JSON-RPC error.
func (e *endpoint) refusal(method string, outer envelope, problem *fastjson.Value) *failure {
	code := problem.GetInt("code")
	message := clip(problem.GetStringBytes("message")) + clip(problem.GetStringBytes())
	f := e.fail(kindOther, method, message)
	f.kind, f.limit, f.wait = classify(method, outer.status, code, message)
	f.text = fmt.Sprintf("%s [%d]", f.text, code)
	backoff := min(problem.GetFloat64("data", "rate", "backoff_seconds"), longestPause.Seconds())
	f.wait = max(f.wait, outer.retryAfter, time.Duration(backoff*float64(time.Second)))
	if f.kind == kindReverted {
		data := cmp.Or(problem.Get("data", "data"), problem.Get("data"))
		f.data, _ = decodeBytes(bytes.TrimPrefix(data.GetStringBytes(), []byte("Reverted ")))
	}
	return f
}

// statusFailure reads an HTTP error that holds no JSON-RPC error. A web page is not read at all,
// since it could hold any of the words that we look for.
func (e *endpoint) statusFailure(method string, outer envelope, body []byte) *failure {
	message := clip(body)
	if bytes.ContainsRune(body, '<') {
		message = ""
	}
	f := e.fail(kindDown, method, message)
	f.kind, f.limit, _ = classify(method, outer.status, 0, message)
	f.text = fmt.Sprintf("HTTP %d %s", outer.status, cmp.Or(f.text, http.StatusText(outer.status)))
	f.wait = outer.retryAfter
	return f
}

func clip(text []byte) string { return string(text[:min(len(text), maxMessageBytes)]) }
