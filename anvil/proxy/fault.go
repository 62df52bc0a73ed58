package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// methodNotice is how a new head passes through the faults on its way to a WebSocket.
const methodNotice = "eth_subscription"

// Fault answers a call, most often by changing it or what next answers. Rewrite makes one of your own.
type Fault func(c Call, next Next) Answer

// Next hands a call on towards the node.
type Next func(Call) Answer

// Call is one JSON-RPC call.
type Call struct {
	Method    string
	Params    []json.RawMessage
	BatchSize int  // 0 for a single call
	Socket    bool // it came over a WebSocket

	ctx   context.Context
	proxy *Proxy
}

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

func orNull(value json.RawMessage) json.RawMessage {
	if value == nil {
		return json.RawMessage("null")
	}
	return value
}

func mustJSON(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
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

// ask calls the node, past all faults and uncounted.
func (c Call) ask(method string, params ...any) json.RawMessage {
	c.Method, c.Params = method, nil
	for _, param := range params {
		c.Params = append(c.Params, mustJSON(param))
	}
	return c.proxy.forward(c).Result
}

// Head is the node's true height.
func (c Call) Head() uint64 { return quantity(c.ask("eth_blockNumber")) }

// Range is the first and last block of an eth_getLogs call.
func (c Call) Range() (from, to uint64) {
	filter := objectOf(c.param(0))
	if filter["blockHash"] != nil {
		number := c.resolve(c.param(0))
		return number, number
	}
	return c.resolve(filter["fromBlock"]), c.resolve(filter["toBlock"])
}

// blockParams says which parameter of a method names a block.
var blockParams = map[string]int{
	"eth_getBlockByNumber": 0, "eth_getBlockReceipts": 0,
	"eth_call": 1, "eth_getCode": 1, "eth_getBalance": 1,
}

// Block is the height that a call for a block, its receipts or state is about.
func (c Call) Block() uint64 { return c.resolve(c.blockParam()) }

func (c Call) blockParam() json.RawMessage { return c.param(blockParams[c.Method]) }

func (c Call) param(i int) json.RawMessage {
	if i >= len(c.Params) {
		return nil
	}
	return c.Params[i]
}

func (c Call) withParam(i int, value any) Call {
	params := make([]json.RawMessage, max(len(c.Params), i+1))
	copy(params, c.Params)
	params[i] = mustJSON(value)
	c.Params = params
	return c
}

// resolve turns a number, tag or EIP-1898 object into a height. One that the node does not know
// counts as its head, so that the node gives its own error.
func (c Call) resolve(block json.RawMessage) uint64 {
	var header json.RawMessage
	var number hexutil.Uint64
	switch pin := objectOf(block); {
	case pin["blockNumber"] != nil:
		return c.resolve(pin["blockNumber"])
	case pin["blockHash"] != nil:
		header = c.ask("eth_getBlockByHash", pin["blockHash"], false)
	case json.Unmarshal(block, &number) == nil:
		return uint64(number)
	case block != nil:
		header = c.ask("eth_getBlockByNumber", block, false)
	}
	if height := objectOf(header)["number"]; height != nil {
		return quantity(height)
	}
	return c.Head()
}

// object is a JSON object whose values stay as they were written.
type object map[string]json.RawMessage

// objectOf gives nil for anything but an object.
func objectOf(value json.RawMessage) (o object) {
	_ = json.Unmarshal(value, &o)
	return o
}

// listOf gives nil for anything but a list.
func listOf(value json.RawMessage) (items []json.RawMessage) {
	_ = json.Unmarshal(value, &items)
	return items
}

// quantity gives 0 for anything but a hexadecimal number.
func quantity(value json.RawMessage) uint64 {
	var n hexutil.Uint64
	_ = json.Unmarshal(value, &n)
	return uint64(n)
}
