package proxy

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

const methodLogs = "eth_getLogs"

// LogMatch picks logs.
type LogMatch func(types.Log) bool

// AnyLog matches every log.
func AnyLog(types.Log) bool { return true }

// InBlock matches the logs of one block.
func InBlock(number uint64) LogMatch {
	return func(log types.Log) bool { return log.BlockNumber == number }
}

// InTransaction matches the logs of one transaction.
func InTransaction(hash common.Hash) LogMatch {
	return func(log types.Log) bool { return log.TxHash == hash }
}

// WithTopics matches logs whose topics begin with these.
func WithTopics(topics ...common.Hash) LogMatch {
	return func(log types.Log) bool {
		return len(log.Topics) >= len(topics) && slices.Equal(log.Topics[:len(topics)], topics)
	}
}

// OmitLogs drops logs from eth_getLogs with no error. Receipts still hold them.
func OmitLogs(match LogMatch) Fault {
	return editLogs(match, func(json.RawMessage, types.Log) json.RawMessage { return nil })
}

// AlterLogs changes logs in eth_getLogs. Receipts still hold the true ones.
func AlterLogs(match LogMatch, change func(*types.Log)) Fault {
	return editLogs(match, func(_ json.RawMessage, log types.Log) json.RawMessage {
		change(&log)
		return mustJSON(&log)
	})
}

// InventLogs adds to eth_getLogs, for each matching log, one of another event that no receipt holds.
func InventLogs(match LogMatch, event common.Hash) Fault {
	const unusedIndex = 1000
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		logs := listOf(result)
		for _, raw := range logs {
			var log types.Log
			if json.Unmarshal(raw, &log) == nil && match(log) {
				log.Topics = []common.Hash{event}
				log.Index += unusedIndex
				logs = append(logs, mustJSON(&log))
			}
		}
		if len(logs) == 0 {
			return result
		}
		return mustJSON(logs)
	}).On(methodLogs)
}

// StopLogsAt makes eth_getLogs stop short: it leaves out all blocks after last, though the head is true.
func StopLogsAt(last uint64) Fault {
	return OmitLogs(func(log types.Log) bool { return log.BlockNumber > last })
}

// HugeLogIndex gives logs in eth_getLogs the logIndex 0xffffffff.
func HugeLogIndex(match LogMatch) Fault {
	return AlterLogs(match, func(log *types.Log) { log.Index = math.MaxUint32 })
}

// NoLogTimestamps leaves blockTimestamp out of eth_getLogs, as older nodes do.
func NoLogTimestamps() Fault {
	return editLogs(AnyLog, func(raw json.RawMessage, _ types.Log) json.RawMessage {
		return editObject(raw, func(log object) { delete(log, "blockTimestamp") })
	})
}

func editLogs(match LogMatch, edit func(json.RawMessage, types.Log) json.RawMessage) Fault {
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		return editList(result, func(raw json.RawMessage) json.RawMessage {
			var log types.Log
			if json.Unmarshal(raw, &log) != nil || !match(log) {
				return raw
			}
			return edit(raw, log)
		})
	}).On(methodLogs)
}

// ReceiptNamesBlock makes one transaction's receipt claim another block hash.
func ReceiptNamesBlock(transaction, block common.Hash) Fault {
	return AlterReceipts(func(r *types.Receipt) {
		if r.TxHash == transaction {
			r.BlockHash = block
		}
	})
}

// AlterReceipts lets change see and edit every receipt, in eth_getBlockReceipts and
// eth_getTransactionReceipt. Headers stay true, so an edit of status or logs misses the root.
func AlterReceipts(change func(*types.Receipt)) Fault {
	edit := func(raw json.RawMessage) json.RawMessage {
		var receipt types.Receipt
		if json.Unmarshal(raw, &receipt) != nil {
			return raw
		}
		before := objectOf(mustJSON(&receipt))
		change(&receipt)
		receipt.Logs = append([]*types.Log{}, receipt.Logs...)
		// Only what changed is written back, which keeps the fields that go-ethereum does not know.
		return editObject(raw, func(fields object) {
			for name, value := range objectOf(mustJSON(&receipt)) {
				if !bytes.Equal(value, before[name]) {
					fields[name] = value
				}
			}
		})
	}
	return editResult(func(c Call, result json.RawMessage) json.RawMessage {
		if c.Method == "eth_getTransactionReceipt" {
			return edit(result)
		}
		return editList(result, edit)
	}).On(receiptMethods...)
}

var receiptMethods = []string{"eth_getBlockReceipts", "eth_getTransactionReceipt"}

// ForeignHeaderField moves a part of every header into a field that go-ethereum does not know.
// Block hashes stay the node's, so they still link but can no longer be recomputed.
func ForeignHeaderField() Fault {
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		return editObject(result, func(header object) {
			header["foreignField"] = header["extraData"]
			header["extraData"] = mustJSON(hexutil.Bytes("see foreignField"))
		})
	}).On("eth_getBlockByNumber", "eth_getBlockByHash", methodNotice)
}

// editResult changes results, and lets errors through.
func editResult(edit func(Call, json.RawMessage) json.RawMessage) Fault {
	return func(c Call, next Next) Answer {
		a := next(c)
		if a.Result != nil {
			a.Result = edit(c, a.Result)
		}
		return a
	}
}

// editList drops the items that edit makes nil. Like editObject, it returns the very same bytes if
// nothing changes, which is how Times knows.
func editList(raw json.RawMessage, edit func(json.RawMessage) json.RawMessage) json.RawMessage {
	edited, changed := []json.RawMessage{}, false
	for _, item := range listOf(raw) {
		after := edit(item)
		changed = changed || !bytes.Equal(item, after)
		if after != nil {
			edited = append(edited, after)
		}
	}
	if !changed {
		return raw
	}
	return mustJSON(edited)
}

func editObject(raw json.RawMessage, edit func(object)) json.RawMessage {
	edited := objectOf(raw)
	if edited == nil {
		return raw
	}
	if edit(edited); reflect.DeepEqual(edited, objectOf(raw)) {
		return raw
	}
	return mustJSON(edited)
}
