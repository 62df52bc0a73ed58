package proxy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// StaleBlock records what the node has at one height now. Once that block is orphaned, the fault goes on serving its
// logs, header and receipts, as a balancer does with one backend or cache on a stale fork. State stays true.
func (p *Proxy) StaleBlock(number uint64) Fault {
	node, height := Call{ctx: p.life, proxy: p}, hexutil.Uint64(number)
	header := node.ask("eth_getBlockByNumber", height, false)
	whole := node.ask("eth_getBlockByNumber", height, true)
	receipts := node.ask("eth_getBlockReceipts", height)
	logs := listOf(node.ask(methodLogs, map[string]any{"fromBlock": height, "toBlock": height}))

	return func(c Call, next Next) Answer {
		asksForIt := bytes.Equal(c.param(0), mustJSON(height))
		switch {
		case c.Method == "eth_getBlockByNumber" && asksForIt && string(c.param(1)) == "true":
			return Answer{Result: whole}
		case c.Method == "eth_getBlockByNumber" && asksForIt:
			return Answer{Result: header}
		case c.Method == "eth_getBlockReceipts" && asksForIt:
			return Answer{Result: receipts}
		case c.Method == methodLogs:
			return withStaleLogs(c, next(c), number, logs)
		}
		return next(c)
	}
}

func withStaleLogs(c Call, answer Answer, number uint64, stale []json.RawMessage) Answer {
	if from, to := c.Range(); answer.Result == nil || number < from || number > to {
		return answer
	}
	heightOf := func(log json.RawMessage) uint64 { return quantity(objectOf(log)["blockNumber"]) }
	logs := slices.DeleteFunc(listOf(answer.Result), func(log json.RawMessage) bool { return heightOf(log) == number })
	for _, log := range stale {
		if passesFilter(objectOf(log), objectOf(c.param(0))) {
			logs = append(logs, log)
		}
	}
	slices.SortStableFunc(logs, func(a, b json.RawMessage) int { return cmp.Compare(heightOf(a), heightOf(b)) })
	return Result(logs)
}

func passesFilter(log, filter object) bool {
	topics := listOf(log["topics"])
	for i, wanted := range listOf(filter["topics"]) {
		if i >= len(topics) || !allows(wanted, topics[i]) {
			return false
		}
	}
	return allows(filter["address"], log["address"])
}

// allows takes one position of a filter: null, a value or a list of values.
func allows(wanted, value json.RawMessage) bool {
	return string(orNull(wanted)) == "null" || bytes.Contains(bytes.ToLower(wanted), bytes.ToLower(value))
}
