// Package receiptproof ties a receipt to its block's hash with a Merkle-Patricia proof, and stores such proofs compactly.
package receiptproof

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/golang/snappy"
)

// Kept is what is stored of a block, since nodes prune receipts: its header, and the
// nodes of its receipts trie that lead to some of its transactions.
type Kept struct {
	Header []byte
	Nodes  [][]byte
}

// Keep proves the transactions at these indexes, given the nodes of the block's receipts trie by their hashes.
func Keep(header []byte, nodes map[common.Hash][]byte, indexes []uint64) (Kept, error) {
	decoded, err := decodeHeader(header)
	if err != nil {
		return Kept{}, err
	}
	kept := Kept{Header: header}
	isKept := map[common.Hash]bool{}
	for _, index := range indexes {
		_, path, err := walk(decoded.ReceiptsRoot, index, nodes)
		if err != nil {
			return Kept{}, err
		}
		for _, hash := range path {
			if !isKept[hash] {
				isKept[hash] = true
				kept.Nodes = append(kept.Nodes, nodes[hash])
			}
		}
	}
	return kept, nil
}

// Inclusion picks out the proof of one receipt. It fails if that receipt was not kept.
func (k Kept) Inclusion(txIndex uint64) (*Inclusion, error) {
	header, err := decodeHeader(k.Header)
	if err != nil {
		return nil, err
	}
	nodes := byHash(k.Nodes)
	_, path, err := walk(header.ReceiptsRoot, txIndex, nodes)
	if err != nil {
		return nil, err
	}
	inclusion := &Inclusion{Header: k.Header}
	for _, hash := range path {
		inclusion.Nodes = append(inclusion.Nodes, nodes[hash])
	}
	return inclusion, nil
}

// Encode compresses the proof: blooms and ABI words are mostly zeros.
func (k Kept) Encode() []byte { return encode(&k) }

// DecodeKept reads what Encode wrote.
func DecodeKept(stored []byte) (Kept, error) { return decode[Kept](stored) }

// KeptSome is a Kept that also says which transactions it proves, for a reader that holds no logs of the block.
type KeptSome struct {
	Kept      Kept
	TxIndexes []uint64
}

// Encode compresses it as a Kept is.
func (k KeptSome) Encode() []byte { return encode(&k) }

// DecodeKeptSome reads what Encode wrote.
func DecodeKeptSome(stored []byte) (KeptSome, error) { return decode[KeptSome](stored) }

func encode(proof any) []byte {
	// Numbers and byte strings always encode.
	encoded, _ := rlp.EncodeToBytes(proof)
	return snappy.Encode(nil, encoded)
}

func decode[Proof any](stored []byte) (proof Proof, err error) {
	encoded, err := snappy.Decode(nil, stored)
	if err == nil {
		err = rlp.DecodeBytes(encoded, &proof)
	}
	return proof, err
}
