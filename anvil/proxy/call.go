package proxy

import (
	"context"
	"encoding/json"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// Call is one JSON-RPC call.
type Call struct {
	Method    string
	Params    []json.RawMessage
	BatchSize int  // 0 for a single call
	Socket    bool // it came over a WebSocket

	ctx   context.Context
	proxy *Proxy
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

// CreatesContract reports whether an eth_call names no account to call.
func (c Call) CreatesContract() bool { return objectOf(c.param(0))["to"] == nil }

// blockParams says which parameter of a method names a block.
var blockParams = map[string]int{
	"eth_getBlockByNumber": 0, "eth_getBlockReceipts": 0, methodTrace: 0,
	"eth_call": 1, "eth_getCode": 1, "eth_getBalance": 1,
}

// Block is the height that a call for a block, its receipts, trace or state is about.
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
