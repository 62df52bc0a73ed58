package chain

import (
	"bytes"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/trie"
)

// receiptsTrie keeps the nodes that were hashed on the way to its root, so that a proof costs no second hashing.
type receiptsTrie struct {
	receipts []encodedReceipt
	root     common.Hash
	nodes    map[common.Hash][]byte
}

func trieOf(receipts []encodedReceipt) receiptsTrie {
	t := receiptsTrie{receipts: receipts, nodes: make(map[common.Hash][]byte, len(receipts))}
	keep := func(_ []byte, hash common.Hash, node []byte) { t.nodes[hash] = bytes.Clone(node) }
	t.root = types.DeriveSha(trieValues(receipts), trie.NewStackTrie(keep))
	return t
}

type trieValues []encodedReceipt

func (v trieValues) Len() int                           { return len(v) }
func (v trieValues) EncodeIndex(i int, w *bytes.Buffer) { w.Write(v[i].encoded) }
