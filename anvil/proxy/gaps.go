package proxy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

var (
	stateMethods = []string{"eth_call", "eth_getCode", "eth_getBalance"}
	notThereYet  = Refusal(-32014, "requested data not available")
)

// Respond gives every call the same answer, without asking the node.
func Respond(a Answer) Fault {
	return func(Call, Next) Answer { return a }
}

// Hang accepts requests and never answers. WebSockets go quiet too.
func Hang() Fault { return Respond(Answer{Hang: true}) }

// QuietSockets keeps WebSockets open but sends nothing on them. HTTP still works.
func QuietSockets() Fault { return Hang().When(func(c Call) bool { return c.Socket }) }

// ServerError answers every request with HTTP 500.
func ServerError() Fault {
	return Respond(Answer{Status: http.StatusInternalServerError, Whole: true, Error: &Error{Code: -32603, Message: "internal error"}})
}

// NotAvailable answers every call as Arc's public endpoint does when a backend is behind: with -32014.
func NotAvailable() Fault { return Respond(notThereYet) }

// LackMethods refuses methods as unknown.
func LackMethods(methods ...string) Fault {
	return Respond(Refusal(-32601, "Method not found")).On(methods...)
}

// LackTag refuses a block tag, such as finalized.
func LackTag(tag string) Fault {
	return Respond(Refusal(-32000, tag+" block not found")).When(func(c Call) bool {
		return slices.ContainsFunc(c.Params, func(param json.RawMessage) bool { return string(param) == `"`+tag+`"` })
	})
}

// NoBlockHashParams refuses state reads that name their block by an EIP-1898 object.
func NoBlockHashParams() Fault {
	refusal := Refusal(-32602, "invalid argument 1: json: cannot unmarshal object into Go value of type string")
	return Respond(refusal).When(func(c Call) bool { return objectOf(c.blockParam()) != nil }).On(stateMethods...)
}

// PruneLogsSilently leaves the blocks before first out of eth_getLogs, with no error.
func PruneLogsSilently(first uint64) Fault {
	return OmitLogs(func(log types.Log) bool { return log.BlockNumber < first })
}

// PruneHistory refuses logs and receipts from before block first. Headers remain.
func PruneHistory(first uint64) Fault {
	pruned := Refusal(4444, "pruned history unavailable")
	return All(
		Respond(pruned).When(func(c Call) bool {
			from, _ := c.Range()
			return from < first
		}).On(methodLogs),
		replaceReceipts(func(number uint64) bool { return number < first }, pruned),
	)
}

// PruneReceipts answers null for receipts from before block first.
func PruneReceipts(first uint64) Fault {
	return replaceReceipts(func(number uint64) bool { return number < first }, Result(nil))
}

func replaceReceipts(match func(number uint64) bool, instead Answer) Fault {
	return Fault(func(c Call, next Next) Answer {
		a := next(c)
		number := objectOf(a.Result)["blockNumber"]
		if c.Method == "eth_getBlockReceipts" && match(c.Block()) || number != nil && match(quantity(number)) {
			return instead
		}
		return a
	}).On(receiptMethods...)
}

// PruneState refuses state that is more than keep blocks behind the head, with reth's error.
// That includes traces, which run on their block's state.
func PruneState(keep uint64) Fault {
	return onOldState(keep, func(c Call, _ Next) Answer {
		return Refusal(-32603, fmt.Sprintf("state at block #%d is pruned", c.Block()))
	})
}

// PruneStateAs429 refuses the same state in the words of Arc's public endpoint: as a rate limit that never ends.
func PruneStateAs429(keep uint64) Fault { return onOldState(keep, Respond(tooManyRequests)) }

// OnlyLatestState answers 429 to every read of state that names a block, even the head, and not the tag latest.
func OnlyLatestState() Fault {
	return Respond(tooManyRequests).When(func(c Call) bool { return string(c.blockParam()) != `"latest"` }).On(stateMethods...)
}

func onOldState(keep uint64, fault Fault) Fault {
	return fault.When(func(c Call) bool {
		head := c.Head()
		return c.Block()+keep < head
	}).On(slices.Concat(stateMethods, []string{methodTrace})...)
}

// LagHead shows the chain as a node that is so many blocks behind would.
func LagHead(blocks uint64) Fault {
	return showHead(func(c Call) uint64 { return max(c.Head(), blocks) - blocks })
}

// FreezeHead shows the chain as a node that stopped at this height would. See Proxy.Head.
func FreezeHead(height uint64) Fault {
	return showHead(func(c Call) uint64 { return min(c.Head(), height) })
}

func showHead(shown func(Call) uint64) Fault {
	return func(c Call, next Next) Answer {
		head := shown(c)
		if i, ok := blockParams[c.Method]; ok {
			switch tag := string(c.blockParam()); {
			case c.Block() <= head:
				return next(c)
			case slices.Contains([]string{"", `"latest"`, `"safe"`, `"finalized"`}, tag):
				return next(c.withParam(i, hexutil.Uint64(head)))
			case slices.Contains(stateMethods, c.Method):
				return notThereYet
			default:
				return Result(nil)
			}
		}
		switch c.Method {
		case "eth_blockNumber":
			return Result(hexutil.Uint64(head))
		case methodLogs:
			if _, to := c.Range(); to > head {
				return notThereYet
			}
		}
		a := next(c)
		if found := objectOf(a.Result); max(quantity(found["number"]), quantity(found["blockNumber"])) <= head {
			return a
		}
		return Answer{} // null, or no notice
	}
}
