package proxy

import (
	"encoding/json"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// RaiseTag adds to the number of the block that a tag names. The node has no such block.
func RaiseTag(tag string, blocks uint64) Fault {
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		return editObject(result, func(header object) {
			header["number"] = mustJSON(hexutil.Uint64(quantity(header["number"]) + blocks))
		})
	}).When(asksForTag(tag))
}

// TagNamesHead answers for a tag, such as finalized, with the latest block.
func TagNamesHead(tag string) Fault {
	return Fault(func(c Call, next Next) Answer { return next(c.withParam(0, "latest")) }).When(asksForTag(tag))
}

func asksForTag(tag string) func(Call) bool {
	return func(c Call) bool { return c.Method == "eth_getBlockByNumber" && string(c.param(0)) == `"`+tag+`"` }
}
