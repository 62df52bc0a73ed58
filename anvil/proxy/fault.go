package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"
)

// methodNotice is how a new head passes through the faults on its way to a WebSocket.
const methodNotice = "eth_subscription"

// Fault answers a call, most often by changing it or what next answers. Rewrite makes one of your own.
type Fault func(c Call, next Next) Answer

// Next hands a call on towards the node.
type Next func(Call) Answer

// Answer is a result or an error, and how it is sent.
type Answer struct {
	Result json.RawMessage `json:"result"`
	Error  *Error          `json:"error"`

	Status int  `json:"-"` // the HTTP status, unless this is one item in a batch; 0 is 200
	Whole  bool `json:"-"` // it is the only answer to a whole batch, under a null id
	Hang   bool `json:"-"` // nothing is ever sent

	shuffle bool
}

// Error is a JSON-RPC error.
type Error struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// Result answers with the JSON of a value.
func Result(value any) Answer { return Answer{Result: mustJSON(value)} }

// Refusal answers with an error.
func Refusal(code int, message string) Answer {
	return Answer{Error: &Error{Code: code, Message: message}}
}

func (a Answer) encode(id json.RawMessage) []byte {
	if a.Error != nil {
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, orNull(id), mustJSON(a.Error))
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, orNull(id), orNull(a.Result))
}

// Rewrite lets change answer the calls of one method, or of all methods if that is "".
func Rewrite(method string, change func(c Call, next Next) Answer) Fault {
	return Fault(change).When(func(c Call) bool {
		return c.Method == method || method == "" && c.Method != methodNotice
	})
}

// All makes one fault of several.
func All(faults ...Fault) Fault {
	return func(c Call, next Next) Answer {
		for _, fault := range slices.Backward(faults) {
			next = fault.before(next)
		}
		return next(c)
	}
}

func (f Fault) before(next Next) Next {
	return func(c Call) Answer { return f(c, next) }
}

// When limits a fault to the calls that match.
func (f Fault) When(match func(Call) bool) Fault {
	return func(c Call, next Next) Answer {
		if match(c) {
			return f(c, next)
		}
		return next(c)
	}
}

// On limits a fault to some methods.
func (f Fault) On(methods ...string) Fault {
	return f.When(func(c Call) bool { return slices.Contains(methods, c.Method) })
}

// Every limits a fault to each nth call, like one bad backend behind a load balancer.
func (f Fault) Every(n int64) Fault {
	var calls atomic.Int64
	return f.When(func(c Call) bool { return c.Method != methodNotice && calls.Add(1)%n == 0 })
}

// Once ends a fault after the first answer that it changes.
func (f Fault) Once() Fault { return f.Times(1) }

// Times ends a fault after it has changed n answers. A call that it leaves alone does not count.
func (f Fault) Times(n int64) Fault {
	var struck atomic.Int64
	return Fault(func(c Call, next Next) Answer {
		var honest *Answer
		answer := f(c, func(passed Call) Answer {
			a := next(passed)
			if passed.Method == c.Method && bytes.Equal(mustJSON(passed.Params), mustJSON(c.Params)) {
				honest = &a
			}
			return a
		})
		if honest == nil && answer.Result != nil {
			honest = new(next(c))
		}
		unchanged := honest != nil && !answer.Hang && answer.Error == honest.Error && bytes.Equal(answer.Result, honest.Result)
		if unchanged || struck.Add(1) <= n {
			return answer
		}
		return next(c)
	}).When(func(c Call) bool { return c.Method != methodNotice && struck.Load() < n })
}
