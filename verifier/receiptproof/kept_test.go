package receiptproof

import (
	"bytes"
	"fmt"
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/trie"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// blockOf has receipts that differ, under the root that go-ethereum derives.
func blockOf(count int) (header []byte, nodes map[common.Hash][]byte, receipts types.Receipts) {
	for i := range count {
		logs := []*types.Log{{Address: common.Address{1}, Data: fmt.Append(nil, i)}}
		receipts = append(receipts, &types.Receipt{Type: uint8(i % 3), Status: 1, CumulativeGasUsed: uint64(i), Logs: logs})
	}
	nodes = map[common.Hash][]byte{}
	root := types.DeriveSha(receipts, trie.NewStackTrie(func(_ []byte, hash common.Hash, node []byte) { nodes[hash] = bytes.Clone(node) }))
	return must(rlp.EncodeToBytes(&types.Header{Number: big.NewInt(7), ReceiptHash: root})), nodes, receipts
}

func firstIndexes(count int) (indexes []uint64) {
	for i := range count {
		indexes = append(indexes, uint64(i))
	}
	return indexes
}

// wantEachProved keeps each receipt alone, then all together, and follows the stored nodes back to it.
func wantEachProved(t *testing.T, header []byte, nodes map[common.Hash][]byte, receipts types.Receipts) {
	t.Helper()
	all := firstIndexes(len(receipts))
	root, whole := must(decodeHeader(header)).ReceiptsRoot, must(DecodeKept(must(Keep(header, nodes, all)).Encode()))
	for _, index := range all {
		alone := must(DecodeKept(must(Keep(header, nodes, []uint64{index})).Encode()))
		for _, kept := range []Kept{alone, whole} {
			inclusion := must(kept.Inclusion(index))
			got, _, err := walk(root, index, byHash(inclusion.Nodes))
			if err != nil || !bytes.Equal(got, must(receipts[index].MarshalBinary())) {
				t.Fatalf("receipt %d is not proved: %v", index, err)
			}
			if _, err := inclusion.Open(index); err != nil || len(inclusion.Nodes) != len(alone.Nodes) {
				t.Fatalf("receipt %d needs %d nodes, and %d are kept: %v", index, len(inclusion.Nodes), len(alone.Nodes), err)
			}
		}
		if _, err := alone.Inclusion(index + 1); err == nil {
			t.Fatalf("keeping receipt %d proves the next too", index)
		}
	}
}

func TestEveryReceiptOfABlockCanBeKept(t *testing.T) {
	for _, count := range []int{1, 2, 127, 128, 129, 300} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			t.Parallel()
			header, nodes, receipts := blockOf(count)
			wantEachProved(t, header, nodes, receipts)
		})
	}
}

func TestWhatCannotBeKept(t *testing.T) {
	header, nodes, _ := blockOf(2)
	if _, err := Keep(header, nodes, []uint64{2}); err == nil {
		t.Error("a receipt beyond the block was kept")
	}
	if kept := must(Keep(header, nodes, nil)); len(kept.Nodes) > 0 || !bytes.Equal(kept.Header, header) {
		t.Errorf("a block that pays nothing keeps %+v", kept)
	}
	stored := must(Keep(header, nodes, []uint64{0})).Encode()
	if _, err := DecodeKept(stored[:len(stored)-1]); err == nil {
		t.Error("a cut proof was read")
	}
}

func BenchmarkKeep(b *testing.B) {
	for _, size := range [][2]int{{1, 1}, {10, 4}, {300, 1}, {300, 300}} {
		header, nodes, _ := blockOf(size[0])
		b.Run(fmt.Sprintf("%d_of_%d", size[1], size[0]), func(b *testing.B) {
			for b.Loop() {
				must(Keep(header, nodes, firstIndexes(size[1]))).Encode()
			}
		})
	}
}
