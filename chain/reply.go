package chain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"
)

const (
	// maxReplyValues bounds the parser's memory. Real replies spend over 30 bytes on a value.
	maxReplyValues = maxReplyBytes / 24
	// maxMessageBytes is how much of a provider's message is read at all.
	maxMessageBytes = 4096
	// keptReplyBytes is the largest reply whose tree is kept for the next one.
	keptReplyBytes = 8 << 20
)

// parser reads one reply at a time. Its tree is several times the size of the reply and costs
// several times more again to grow, so an endpoint's requests take turns with one.
type parser struct {
	sync.Mutex
	tree fastjson.Parser
}

// parse's result is valid until the next call.
func (p *parser) parse(text []byte) (*fastjson.Value, error) {
	if len(text) <= keptReplyBytes {
		return p.tree.ParseBytes(text)
	}
	if bytes.Count(text, []byte(","))+bytes.Count(text, []byte("[")) > maxReplyValues {
		return nil, errReplyTooLarge
	}
	return fastjson.ParseBytes(text)
}

// takeItems hands over the items of a reply's result one by one, so that a long list never becomes one tree.
// It returns the reply without them, or nothing if it is not JSON.
func (p *parser) takeItems(reply []byte, take func(int, *fastjson.Value)) []byte {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(reply), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return reply
		}
		if decoder.StackDepth() == 1 && token.Kind() == '"' && token.String() == "result" && decoder.PeekKind() == '[' {
			break
		}
	}
	_, err := decoder.ReadToken()
	start := decoder.InputOffset()
	for i := 0; err == nil && decoder.PeekKind() != ']'; i++ {
		var text jsontext.Value
		var item *fastjson.Value
		if text, err = decoder.ReadValue(); err == nil {
			item, err = p.parse(text)
		}
		if err == nil {
			take(i, item)
		}
	}
	if err != nil {
		return nil
	}
	return slices.Concat(reply[:start], reply[decoder.InputOffset():])
}

// readReply matches answers to calls by id. An error without a known id, or else the HTTP status,
// speaks for every call that has no answer of its own.
func (e *endpoint) readReply(body []byte, outer envelope, batch []*call, firstID uint64) error {
	e.parser.Lock()
	defer e.parser.Unlock()
	if len(batch) == 1 && batch[0].item != nil {
		body = e.parser.takeItems(body, batch[0].item)
	}
	root, err := e.parser.parse(body)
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
			return e.statusFailure(c.method, outer, body)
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
	f.wait = min(f.wait, longestPause)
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
	f.wait = min(outer.retryAfter, longestPause)
	return f
}

func clip(text []byte) string { return string(text[:min(len(text), maxMessageBytes)]) }
