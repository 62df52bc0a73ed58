package genchain

import (
	"encoding/binary"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

// The ABI is encoded by hand. That is many times faster than reflection, and
// shares no mistake with the bindings under test.

const wordSize = 32

func keccak(text string) common.Hash { return crypto.Keccak256Hash([]byte(text)) }

type selector [4]byte

func selectorOf(signature string) selector { return selector(keccak(signature).Bytes()) }

func (s selector) words() words { return s[:] }

var (
	selCreateBounty = selectorOf("createBounty(uint256,uint256)")
	selTopUp        = selectorOf("topUp(uint256)")
	selRefund       = selectorOf("refund(uint256)")
	selSweep        = selectorOf("sweep(address,uint256,bool)")
	selSubmit       = selectorOf("submitDataset(uint256,bytes32,string,address)")
	selPay          = selectorOf("validateAndDisburse(uint256)")
	selReject       = selectorOf("rejectDataset(uint256)")
	selDatasetCount = selectorOf("datasetCount()")
	selDatasets     = selectorOf("datasets(uint256)")
	selBounties     = selectorOf("bounties(uint256)")
	selUsedHashes   = selectorOf("usedHashes(bytes32)")
	selUsedIDs      = selectorOf("usedArweaveTxIds(bytes32)")
	selAggregate3   = selectorOf("aggregate3((address,bool,bytes)[])")
	selBlockNumber  = selectorOf("getBlockNumber()")
	selEthBalance   = selectorOf("getEthBalance(address)")
	selParentHash   = selectorOf("getLastBlockHash()")
)

func uintWord(n uint64) (word common.Hash) {
	binary.BigEndian.PutUint64(word[wordSize-8:], n)
	return word
}

func addressWord(a common.Address) common.Hash { return common.BytesToHash(a[:]) }

// words is ABI-encoded data. Its methods append to it.
type words []byte

func (w words) hash(h common.Hash) words { return append(w, h[:]...) }

func (w words) uint(n uint64) words { return w.hash(uintWord(n)) }

func (w words) address(a common.Address) words { return w.hash(addressWord(a)) }

func (w words) amount(n *big.Int) words {
	var word common.Hash
	if n != nil {
		n.FillBytes(word[:])
	}
	return w.hash(word)
}

func (w words) bool(b bool) words {
	if b {
		return w.uint(1)
	}
	return w.uint(0)
}

func (w words) bytes(b []byte) words {
	w = append(w.uint(uint64(len(b))), b...)
	return append(w, make([]byte, -len(b)&(wordSize-1))...)
}

// A cursor reads ABI-encoded data. A read outside the data gives zeros and
// sets *bad, so a decoder needs only one check, at its end.
type cursor struct {
	data []byte
	bad  *bool
}

func (c cursor) slice(offset, size uint64) []byte {
	if length := uint64(len(c.data)); offset > length || size > length-offset {
		*c.bad = true
		return nil
	}
	return c.data[offset : offset+size]
}

func (c cursor) word(i uint64) common.Hash { return common.BytesToHash(c.slice(i*wordSize, wordSize)) }

func (c cursor) address(i uint64) common.Address { return common.BytesToAddress(c.word(i).Bytes()) }

// uint reads word i, and saturates: no id or offset is that large.
func (c cursor) uint(i uint64) uint64 {
	word := c.word(i)
	n := binary.BigEndian.Uint64(word[wordSize-8:])
	if word != uintWord(n) {
		return ^uint64(0)
	}
	return n
}

func (c cursor) skip(offset uint64) cursor {
	return cursor{c.slice(offset, uint64(len(c.data))-offset), c.bad}
}

// follow moves to where word i points.
func (c cursor) follow(i uint64) cursor { return c.skip(c.uint(i)) }

func (c cursor) bytes() []byte { return c.slice(wordSize, c.uint(0)) }
