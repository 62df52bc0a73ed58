package proxy

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
)

const methodBlock = "eth_getBlockByNumber"

// Unexplained fails every call with an error that no client knows.
func Unexplained() Fault { return Respond(Refusal(-32099, "the frobnicator is jammed")) }

// NullForNoLogs answers null where eth_getLogs has found nothing.
func NullForNoLogs() Fault {
	return editResult(func(_ Call, result json.RawMessage) json.RawMessage {
		if len(listOf(result)) == 0 {
			return mustJSON(nil)
		}
		return result
	}).On(methodLogs)
}

// PruneBlocks is PruneHistory for a node that has dropped the headers too, but for block 0, and gives this answer for them.
func PruneBlocks(first uint64, header Answer) Fault {
	isPruned := func(c Call) bool { return c.Block() > 0 && c.Block() < first }
	return All(PruneHistory(first), Respond(header).When(isPruned).On(methodBlock))
}

// Flood is a JSON list of about so many bytes, in which one item is repeated.
func Flood(item string, bytes int) json.RawMessage {
	return json.RawMessage("[" + strings.Repeat(item+",", bytes/(len(item)+1)) + item + "]")
}

// SystemReceipt ends every block with a transaction that used no gas and lies outside the block's roots, as Polygon's
// state sync did. Its receipt has these logs.
func SystemReceipt(logs ...*types.Log) Fault {
	// The transaction's hash begins with a mark, and ends with the block's number.
	mark := crypto.Keccak256([]byte("system"))[:common.HashLength-8]
	hashIn := func(number uint64) (hash common.Hash) {
		return common.Hash(binary.BigEndian.AppendUint64(slices.Clone(mark), number))
	}
	receiptIn := func(c Call, number uint64) json.RawMessage {
		block := objectOf(c.ask(methodBlock, hexutil.Uint64(number), false))
		return mustJSON(map[string]any{
			"transactionHash": hashIn(number), "blockHash": block["hash"], "blockNumber": block["number"], "type": "0x0",
			"status": "0x1", "gasUsed": "0x0", "cumulativeGasUsed": "0x0", "logsBloom": types.Bloom{},
			"logs": append([]*types.Log{}, logs...),
		})
	}
	listTransaction := func(c Call, result json.RawMessage) json.RawMessage {
		return editObject(result, func(block object) {
			var transaction any = hashIn(quantity(block["number"]))
			if string(c.param(1)) == "true" {
				transaction = types.NewTx(&types.LegacyTx{To: new(common.Address)})
			}
			block["transactions"] = mustJSON(append(listOf(block["transactions"]), mustJSON(transaction)))
		})
	}
	listReceipt := func(c Call, result json.RawMessage) json.RawMessage {
		if string(result) == "null" {
			return result
		}
		return mustJSON(append(listOf(result), receiptIn(c, c.Block())))
	}
	serveReceipt := func(c Call, next Next) Answer {
		var hash common.Hash
		if json.Unmarshal(c.param(0), &hash) != nil || !bytes.HasPrefix(hash[:], mark) {
			return next(c)
		}
		return Answer{Result: receiptIn(c, binary.BigEndian.Uint64(hash[len(mark):]))}
	}
	return All(
		editResult(listTransaction).On(methodBlock),
		editResult(listReceipt).On("eth_getBlockReceipts"),
		Rewrite("eth_getTransactionReceipt", serveReceipt),
	)
}
