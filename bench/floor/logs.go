package main

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
	"golang.org/x/sync/errgroup"
)

// Short ranges let one be decoded while the database copies another.
const (
	rangeBlocks    = 2_600
	parallelRanges = 8
)

var (
	topicSubmitted = crypto.Keccak256Hash([]byte("DatasetSubmitted(uint256,uint256,bytes32,string,address)"))
	topicPaid      = crypto.Keccak256Hash([]byte("DatasetPaid(uint256,address,uint256)"))
)

// eventLog holds the fields of types.Log that the rows need. That type's own
// UnmarshalJSON would scan each log twice more.
type eventLog struct {
	Topics      []common.Hash  `json:"topics"`
	Data        hexutil.Bytes  `json:"data"`
	BlockNumber hexutil.Uint64 `json:"blockNumber"`
	TxHash      common.Hash    `json:"transactionHash"`
	Index       hexutil.Uint   `json:"logIndex"`
}

// artifact reads a submission's data.
func (l *eventLog) artifact() (digest common.Hash, arweaveID string) {
	idLength := common.Hash(l.Data[64:96]).Big().Int64()
	return common.Hash(l.Data[:32]), string(l.Data[96:][:idLength])
}

// eachRange calls visit from several goroutines.
func (n node) eachRange(visit func([]eventLog) error) error {
	var head hexutil.Uint64
	if err := n.call(&head, "eth_blockNumber"); err != nil {
		return err
	}
	var ranges errgroup.Group
	ranges.SetLimit(parallelRanges)
	for from := hexutil.Uint64(0); from <= head; from += rangeBlocks {
		ranges.Go(func() error {
			filter := map[string]any{"address": n.registry, "fromBlock": from, "toBlock": min(from+rangeBlocks-1, head)}
			var logs []eventLog
			if err := n.call(&logs, "eth_getLogs", filter); err != nil {
				return err
			}
			return visit(logs)
		})
	}
	return ranges.Wait()
}
