// Package receiptproof ties a receipt to its block's hash with a Merkle-Patricia proof, and stores such proofs compactly.
package receiptproof

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/trie"
	"github.com/golang/snappy"
)

// Kept is what is stored of a block, since nodes prune receipts: its header, and the
// nodes of its receipts trie that lead to some of its transactions.
type Kept struct {
	Header []byte
	Nodes  [][]byte
}

// Keep proves the transactions at these indexes, given every receipt of the block in its consensus encoding.
func Keep(header []byte, receipts [][]byte, indexes []uint64) (Kept, error) {
	kept := Kept{Header: header}
	if len(indexes) == 0 {
		return kept, nil
	}
	// A node leads to a receipt if its path, in nibbles, starts that receipt's key.
	wanted := map[string]bool{"": true}
	for _, index := range indexes {
		if index >= uint64(len(receipts)) {
			return Kept{}, fmt.Errorf("the block has %d receipts, and none at index %d", len(receipts), index)
		}
		var path []byte
		for _, b := range rlp.AppendUint64(nil, index) {
			path = append(path, b>>4, b&0xf)
			wanted[string(path[:len(path)-1])], wanted[string(path)] = true, true
		}
	}
	receiptsTrie := trie.NewStackTrie(func(path []byte, _ common.Hash, node []byte) {
		if wanted[string(path)] {
			kept.Nodes = append(kept.Nodes, bytes.Clone(node))
		}
	})
	for _, index := range inKeyOrder(len(receipts)) {
		if err := receiptsTrie.Update(rlp.AppendUint64(nil, index), receipts[index]); err != nil {
			return Kept{}, fmt.Errorf("receipt %d: %w", index, err)
		}
	}
	receiptsTrie.Hash()
	return kept, nil
}

// inKeyOrder lists transaction indexes as their RLP sorts, which puts 0 (0x80) after 127.
func inKeyOrder(count int) []uint64 {
	indexes := make([]uint64, 0, count)
	for i := 1; i < count; i++ {
		indexes = append(indexes, uint64(i))
	}
	return slices.Insert(indexes, min(len(indexes), 127), 0)
}

// Inclusion picks out the proof of one receipt. It fails if that receipt was not kept.
func (k Kept) Inclusion(txIndex uint64) (*Inclusion, error) {
	header, err := decodeHeader(k.Header)
	if err != nil {
		return nil, err
	}
	_, path, err := walk(header.ReceiptsRoot, txIndex, k.Nodes)
	if err != nil {
		return nil, err
	}
	return &Inclusion{Header: k.Header, Nodes: path}, nil
}

// Encode compresses the proof: blooms and ABI words are mostly zeros.
func (k Kept) Encode() []byte {
	// Byte strings always encode.
	encoded, _ := rlp.EncodeToBytes(&k)
	return snappy.Encode(nil, encoded)
}

// DecodeKept reads what Encode wrote.
func DecodeKept(stored []byte) (kept Kept, err error) {
	encoded, err := snappy.Decode(nil, stored)
	if err == nil {
		err = rlp.DecodeBytes(encoded, &kept)
	}
	return kept, err
}
