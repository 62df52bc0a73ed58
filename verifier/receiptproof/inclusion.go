package receiptproof

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/trie"
)

// Inclusion shows that a block holds a receipt.
type Inclusion struct {
	// Header is the block's, in RLP.
	Header hexutil.Bytes `json:"header"`
	// Nodes lead from the root of the receipts trie to the receipt.
	Nodes []hexutil.Bytes `json:"nodes"`
}

// header is the start of a block header, which every fork has kept as it was.
type header struct {
	Parent, Uncles                            common.Hash
	Miner                                     common.Address
	StateRoot, TransactionsRoot, ReceiptsRoot common.Hash
	Bloom, Difficulty                         rlp.RawValue
	Number, GasLimit, GasUsed, Time           uint64
	Later                                     []rlp.RawValue `rlp:"tail"`
}

func decodeHeader(encoded []byte) (h header, err error) {
	if err := rlp.DecodeBytes(encoded, &h); err != nil {
		return h, fmt.Errorf("the header is not a block header: %w", err)
	}
	return h, nil
}

// Receipt is a receipt that its header commits to. Nothing says yet that the header is of a real block.
type Receipt struct {
	// BlockHash, Parent, Number and Time are the header's.
	BlockHash, Parent common.Hash
	Number, Time      uint64
	Succeeded         bool
	Logs              []*types.Log
}

// Open follows the nodes from the header to the receipt of one transaction.
func (in *Inclusion) Open(txIndex uint64) (*Receipt, error) {
	h, err := decodeHeader(in.Header)
	if err != nil {
		return nil, err
	}
	nodes := byHash(in.Nodes)
	encoded, path, err := walk(h.ReceiptsRoot, txIndex, nodes)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(path, in.Nodes, func(hash common.Hash, node hexutil.Bytes) bool { return bytes.Equal(nodes[hash], node) }) {
		return nil, errors.New("the nodes are not exactly those from the root to the receipt, in that order")
	}
	const firstListByte = 0xc0
	if encoded[0] < firstListByte {
		// The transaction's type, which changes nothing that is read here.
		encoded = encoded[1:]
	}
	var receipt struct {
		Status     []byte
		Gas, Bloom rlp.RawValue
		Logs       []*types.Log
		Later      []rlp.RawValue `rlp:"tail"`
	}
	if err := rlp.DecodeBytes(encoded, &receipt); err != nil {
		return nil, fmt.Errorf("the nodes lead to something that is not a receipt: %w", err)
	}
	return &Receipt{
		BlockHash: crypto.Keccak256Hash(in.Header), Parent: h.Parent, Number: h.Number, Time: h.Time,
		Succeeded: bytes.Equal(receipt.Status, []byte{1}), Logs: receipt.Logs,
	}, nil
}

func byHash[Node ~[]byte](nodes []Node) map[common.Hash][]byte {
	hashed := make(map[common.Hash][]byte, len(nodes))
	for _, node := range nodes {
		hashed[crypto.Keccak256Hash(node)] = node
	}
	return hashed
}

// walk finds a transaction's receipt under a root, and the hashes of the nodes on the way to it.
func walk(root common.Hash, txIndex uint64, nodes map[common.Hash][]byte) (receipt []byte, path []common.Hash, err error) {
	t := &recordingNodes{nodes: nodes}
	if receipt, err = trie.VerifyProof(root, rlp.AppendUint64(nil, txIndex), t); err != nil || len(receipt) == 0 {
		return nil, nil, fmt.Errorf("the nodes do not lead from the header's receiptsRoot to the receipt of transaction %d", txIndex)
	}
	return receipt, t.visited, nil
}

// recordingNodes serves trie nodes by their hash, and remembers which were asked for.
type recordingNodes struct {
	nodes   map[common.Hash][]byte
	visited []common.Hash
}

func (t *recordingNodes) Has(hash []byte) (bool, error) {
	return t.nodes[common.BytesToHash(hash)] != nil, nil
}

func (t *recordingNodes) Get(hash []byte) ([]byte, error) {
	t.visited = append(t.visited, common.BytesToHash(hash))
	return t.nodes[common.BytesToHash(hash)], nil
}
