package chain

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

// These benchmarks are the reason for fastjson. They read the same replies with it, as the client does, and with
// encoding/json, into structs that hold only the fields that we use.

type plainLogContent struct {
	Address common.Address `json:"address"`
	Topics  []common.Hash  `json:"topics"`
	Data    hexutil.Bytes  `json:"data"`
}

type plainLog struct {
	plainLogContent
	BlockNumber    hexutil.Uint64 `json:"blockNumber"`
	BlockHash      common.Hash    `json:"blockHash"`
	BlockTimestamp hexutil.Uint64 `json:"blockTimestamp"`
	TxHash         common.Hash    `json:"transactionHash"`
	TxIndex        hexutil.Uint64 `json:"transactionIndex"`
	Index          hexutil.Uint64 `json:"logIndex"`
	Removed        bool           `json:"removed"`
}

type plainReceipt struct {
	Type              hexutil.Uint64    `json:"type"`
	Status            hexutil.Uint64    `json:"status"`
	CumulativeGasUsed hexutil.Uint64    `json:"cumulativeGasUsed"`
	TxHash            common.Hash       `json:"transactionHash"`
	BlockHash         common.Hash       `json:"blockHash"`
	Bloom             types.Bloom       `json:"logsBloom"`
	Logs              []plainLogContent `json:"logs"`
}

func BenchmarkReplyLogs(b *testing.B) {
	node := busyChain(9000)
	compareDecoders[plainLog](b, logsResult(node), func() *call {
		list := logList{addresses: []common.Address{node.Registry()}, to: math.MaxInt64}
		return list.call("[]")
	})
}

// The client's side also encodes each receipt for the trie, which the other would still have to do.
func BenchmarkReplyReceipts(b *testing.B) {
	node := busyChain(10)
	logs := registryLogs(node)
	receipts := result(node, methodBlockReceipts, "["+quantity(logs[len(logs)-1].BlockNumber)+"]")
	compareDecoders[plainReceipt](b, receipts, func() *call {
		return &call{method: methodBlockReceipts, decodeText: func(p *parser, result jsonText) error {
			_, err := new(receiptDecoder).decodeList(p, result)
			return err
		}}
	})
}

func compareDecoders[Item any](b *testing.B, result []byte, newCall func() *call) {
	body := slices.Concat([]byte(`{"jsonrpc":"2.0","id":1,"result":`), result, []byte("}"))
	b.Run("fastjson", func(b *testing.B) {
		e := must(newEndpoint("http://node", &Config{}))
		b.SetBytes(int64(len(body)))
		b.ReportAllocs()
		for b.Loop() {
			c := newCall()
			if e.readReply(body, envelope{status: http.StatusOK}, []*call{c}, 1); !c.done {
				b.Fatal(c.err)
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.SetBytes(int64(len(body)))
		b.ReportAllocs()
		for b.Loop() {
			var reply struct{ Result []Item }
			if err := json.Unmarshal(body, &reply); err != nil || len(reply.Result) == 0 {
				b.Fatal(err, len(reply.Result))
			}
		}
	})
	// In a batch, a result's type is known only once its id is, so it is read twice.
	b.Run("encoding-json-by-id", func(b *testing.B) {
		b.SetBytes(int64(len(body)))
		b.ReportAllocs()
		for b.Loop() {
			var reply struct{ Result json.RawMessage }
			if err := json.Unmarshal(body, &reply); err != nil {
				b.Fatal(err)
			}
			var items []Item
			if err := json.Unmarshal(reply.Result, &items); err != nil || len(items) == 0 {
				b.Fatal(err, len(items))
			}
		}
	})
}
