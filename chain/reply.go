package chain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/valyala/fastjson"
)

// maxMessageBytes is how much of a provider's message is read at all.
const maxMessageBytes = 4096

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
	isObject := err == nil && root.Type() == fastjson.TypeObject
	answers := root.GetArray()
	if isObject {
		answers = []*fastjson.Value{root}
	}
	oneForWholeBatch := isObject && len(batch) > 1

	var general *fastjson.Value
	for _, answer := range answers {
		i := answer.GetUint64("id") - firstID
		if oneForWholeBatch || i >= uint64(len(batch)) {
			general = cmp.Or(general, present(answer.Get("error")))
			continue
		}
		e.takeAnswer(batch[i], outer, answer)
	}
	failRest(batch, func(c *call) error {
		switch {
		case general != nil && oneForWholeBatch:
			return e.batchRefusal(c.method, outer, general)
		case general != nil:
			return e.refusal(c.method, outer, general)
		case outer.failed():
			return e.statusFailure(c.method, outer, body)
		case err != nil:
			return e.fail(kindDown, c.method, "the reply is not JSON")
		default:
			return e.fail(kindBadAnswer, c.method, "the reply does not answer this call")
		}
	})
	return nil
}

// takeAnswer gives a call its outcome, unless an earlier answer had the same id.
func (e *endpoint) takeAnswer(c *call, outer envelope, answer *fastjson.Value) {
	if c.done || c.err != nil {
		return
	}
	if problem := present(answer.Get("error")); problem != nil {
		c.err = e.refusal(c.method, outer, problem)
	} else if answer.Exists("result") && !outer.failed() {
		e.deliver(c, answer.Get("result"))
	}
}

// batchRefusal reads the one error with which a whole batch was answered.
func (e *endpoint) batchRefusal(method string, outer envelope, problem *fastjson.Value) *CallError {
	f := e.refusal(method, outer, problem)
	if f.kind.oneOf(kindOther, kindParams, kindNoMethod) {
		return f.as(kindBatch) // how a node without batches answers one
	}
	return f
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
func (e *endpoint) refusal(method string, outer envelope, problem *fastjson.Value) *CallError {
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
func (e *endpoint) statusFailure(method string, outer envelope, body []byte) *CallError {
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
