package genchain

import (
	"bytes"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/bindings"
)

// How many earlier blocks' hashes the EVM remembers, and how many EIP-2935's contract does.
const (
	evmWindow     = 256
	historyWindow = 8191
)

var (
	historyStorage  = common.HexToAddress("0x0000F90827F1C53a10cb7A02335B175320002935")
	selBlockHash    = selectorOf("getBlockHash(uint256)")
	blockHashesCode = common.FromHex(bindings.BlockHashesMetaData.Bin)
)

// earlierHash is zero unless the height is one of so many below block b.
func (b *Block) earlierHash(height, window uint64) common.Hash {
	if height >= b.Number || b.Number-height > window {
		return common.Hash{}
	}
	return b.ancestor(height).Hash
}

// callHistory is EIP-2935's contract, which reverts for a height that it does not remember.
func (b *Block) callHistory(input []byte) (output words, ok bool) {
	if b.chain.config.NoHistory {
		return nil, true
	}
	hash := b.earlierHash(cursor{input, new(bool)}.uint(0), historyWindow)
	if len(input) != wordSize || hash == (common.Hash{}) {
		return nil, false
	}
	return words{}.hash(hash), true
}

// create runs contracts/BlockHashes.sol, the only contract that a call can create here.
func (b *Block) create(input []byte) (output words, ok bool) {
	arguments, ok := bytes.CutPrefix(input, blockHashesCode)
	heights := cursor{arguments, new(bool)}.follow(0)
	window := uint64(historyWindow)
	if b.chain.config.NoHistory {
		window = evmWindow
	}
	output = output.uint(heights.uint(0))
	for i := uint64(1); i <= heights.uint(0) && !*heights.bad; i++ {
		output = output.hash(b.earlierHash(heights.uint(i), window))
	}
	return output, ok && !*heights.bad
}
