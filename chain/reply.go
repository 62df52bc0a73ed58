package chain

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/valyala/fastjson"
)

const (
	// maxMessageBytes is how much of a provider's message is read at all.
	maxMessageBytes = 4096
	// spareAnswers is how many answers beyond the calls are read, such as an error about the whole batch.
	spareAnswers = 10
)

var errTooManyAnswers = errors.New("it has far more answers than there were calls")

// answer is one JSON-RPC response.
type answer struct{ id, result, problem member }

// cutAnswers returns the answers of a reply, or none if it is not whole.
func cutAnswers(reply jsonText, most int) (answers []answer, err error) {
	take := func(object jsonText) error {
		if len(answers) == most {
			return errTooManyAnswers
		}
		var a answer
		err := object.members(map[string]*member{"id": &a.id, "result": &a.result, "error": &a.problem})
		answers = append(answers, a)
		return err
	}
	if reply.isList() {
		err = reply.eachItem(take)
	} else {
		err = take(reply)
	}
	if err != nil {
		return nil, err
	}
	return answers, nil
}

func (a *answer) failed() bool { return a.problem.exists() && !a.problem.isNull() }

// readReply matches answers to calls by id. An error without a known id, or else the HTTP status,
// speaks for every call that has no answer of its own.
func (e *endpoint) readReply(body []byte, outer envelope, batch []*call, firstID uint64) {
	e.parser.Lock()
	defer e.parser.Unlock()
	reply := jsonText{text: body}
	answers, malformed := cutAnswers(reply, len(batch)+spareAnswers)
	oneForWholeBatch := !reply.isList() && len(batch) > 1

	var general *answer
	for _, a := range answers {
		id, _ := strconv.ParseUint(clip(a.id.text), 10, 64)
		if i := id - firstID; i < uint64(len(batch)) && !oneForWholeBatch {
			e.takeAnswer(batch[i], outer, &a)
		} else if a.failed() {
			general = cmp.Or(general, &a)
		}
	}
	var problem *fastjson.Value
	if general != nil {
		problem = e.parseProblem(general)
	}
	failRest(batch, func(c *call) error {
		switch {
		case general != nil && oneForWholeBatch:
			return e.batchRefusal(c.method, outer, problem)
		case general != nil:
			return e.refusal(c.method, outer, problem)
		case outer.failed():
			return e.statusFailure(c.method, outer, body)
		case malformed != nil:
			return e.fail(kindDown, c.method, "the reply is not JSON-RPC")
		default:
			return e.fail(kindBadAnswer, c.method, "the reply does not answer this call")
		}
	})
	if f := failureOf(batch[0].err); len(batch) == 1 && f.kind == kindBatch {
		batch[0].err = f.as(kindOther) // it speaks of some batch of the provider's own
	}
}

// takeAnswer gives a call its outcome, unless an earlier answer had the same id.
func (e *endpoint) takeAnswer(c *call, outer envelope, a *answer) {
	if c.done || c.err != nil {
		return
	}
	if a.failed() {
		c.err = e.refusal(c.method, outer, e.parseProblem(a))
	} else if a.result.exists() && !outer.failed() {
		e.deliver(c, a.result.jsonText)
	}
}

// parseProblem puts the reason in the place of an error that cannot be parsed.
func (e *endpoint) parseProblem(a *answer) *fastjson.Value {
	problem, err := e.parser.parse(a.problem.jsonText)
	if err != nil {
		return new(fastjson.Arena).NewString("an error that cannot be read, since " + err.Error())
	}
	return problem
}

// batchRefusal reads the one error with which a whole batch was answered.
func (e *endpoint) batchRefusal(method string, outer envelope, problem *fastjson.Value) *CallError {
	f := e.refusal(method, outer, problem)
	if f.kind.oneOf(kindOther, kindParams, kindNoMethod) {
		return f.as(kindBatch) // how a node without batches answers one
	}
	return f
}

func (e *endpoint) deliver(c *call, result jsonText) {
	switch err := c.take(&e.parser, result); {
	case err == nil:
		c.done = true
	case errors.Is(err, errNull):
		c.err = e.fail(kindBehind, c.method, err.Error())
	case errors.Is(err, errPostponed):
		c.err = e.fail(kindPostponed, c.method, err.Error())
	case errors.Is(err, errLogCount), errors.Is(err, errValueTooLarge):
		c.err = e.fail(kindSize, c.method, err.Error())
	default:
		c.err = e.fail(kindBadAnswer, c.method, "bad answer: "+err.Error())
	}
}

func (c *call) take(p *parser, result jsonText) error {
	if c.decodeText != nil {
		return c.decodeText(p, result)
	}
	tree, err := p.parse(result)
	if err != nil {
		return err
	}
	return c.decode(tree)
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
