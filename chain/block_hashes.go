package chain

import (
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

const (
	// RememberedBlocks is how far back a block's state can tell hashes, where the chain has EIP-2935.
	RememberedBlocks = 8191
	// evmRememberedBlocks is how far back it can on any chain.
	evmRememberedBlocks = 256
	// hashesPerRead keeps an answer below the 24 KiB that a contract's creation may return.
	hashesPerRead = 512
)

// historyStorage is EIP-2935's contract. Its calldata is a height.
var historyStorage = common.HexToAddress("0x0000F90827F1C53a10cb7A02335B175320002935")

var blockHashes = sync.OnceValue(bindings.NewBlockHashes)

// hashQuery makes a read one of the hashes of earlier blocks. Its result is a word for each height, which is zero if the
// chain does not remember it. In a call to Multicall3 it adds no call. Elsewhere it is one eth_call, which creates a contract.
type hashQuery struct {
	heights []uint64
	// evmFrom is the lowest height that the EVM itself may remember.
	evmFrom uint64
	// companions are the other reads of the same state.
	companions []*read
}

// hashReads asks for the hashes at some heights beside other reads, of which there must be at least one.
func hashReads(heights []uint64, companions []*read) (reads []*read) {
	if len(heights) == 0 {
		return nil
	}
	highest := slices.Max(heights)
	evmFrom := highest - min(highest, evmRememberedBlocks)
	for part := range slices.Chunk(heights, hashesPerRead) {
		reads = append(reads, &read{hashes: &hashQuery{heights: part, evmFrom: evmFrom, companions: companions}})
	}
	return reads
}

// hashesOf gathers what answered reads have told.
func hashesOf(reads []*read) finality.Hashes {
	hashes := finality.Hashes{}
	for _, r := range reads {
		if r.result.Reverted {
			continue
		}
		for i, height := range r.hashes.heights {
			if hash := common.Hash(r.result.Data[i*common.HashLength:]); hash != (common.Hash{}) {
				hashes[height] = hash
			}
		}
	}
	return hashes
}

// aggregated is the query as calls within one to Multicall3.
func (q *hashQuery) aggregated() (calls []bindings.Multicall3Call3) {
	for _, height := range q.heights {
		number := new(big.Int).SetUint64(height)
		calls = append(calls, innerCall(historyStorage, common.BigToHash(number).Bytes()))
		if height >= q.evmFrom {
			calls = append(calls, innerCall(Multicall3, multicall3().PackGetBlockHash(number)))
		}
	}
	return calls
}

// join makes one result of the answers to the aggregated calls, and returns the answers that follow those.
func (q *hashQuery) join(answers []CallResult) (joined CallResult, rest []CallResult) {
	for _, height := range q.heights {
		sources := 1
		if height >= q.evmFrom {
			sources = 2
		}
		var hash common.Hash
		for _, answer := range answers[:sources] {
			if answer.isWord() && common.Hash(answer.Data) != (common.Hash{}) {
				hash = common.Hash(answer.Data)
			}
		}
		joined.Data = append(joined.Data, hash[:]...)
		answers = answers[sources:]
	}
	return joined, answers
}

// hashesCall runs the constructor of contracts/BlockHashes.sol.
func (r *read) hashesCall(block string) *call {
	heights := make([]*big.Int, len(r.hashes.heights))
	for i, height := range r.hashes.heights {
		heights[i] = new(big.Int).SetUint64(height)
	}
	params := fmt.Sprintf(`[{"data":"%s%x"},%s]`, bindings.BlockHashesMetaData.Bin, blockHashes().PackConstructor(heights), block)
	return &call{method: methodCall, params: params, decode: func(v *fastjson.Value) error {
		data, err := decodeBytes(v.GetStringBytes())
		r.result = &CallResult{Reverted: true}
		if err == nil && len(data) == (1+len(heights))*common.HashLength {
			r.result = &CallResult{Data: data[common.HashLength:]}
		}
		return nil
	}}
}

// isRefused reports whether a failure means that the node, which serves this state, takes no call that creates a contract.
func (q *hashQuery) isRefused(failure kind) bool {
	servesState := len(unanswered(q.companions)) < len(q.companions)
	return servesState && failure.oneOf(kindOther, kindParams, kindNoMethod, kindSize)
}
