package finality

import (
	"fmt"

	"github.com/ethereum/go-ethereum/common"
)

// BlockRef names one block. A height alone does not: a reorg gives it to another.
type BlockRef struct {
	Number uint64      `json:"number" cbor:"1,keyasint"`
	Hash   common.Hash `json:"hash" cbor:"2,keyasint"`
}

func (b BlockRef) String() string {
	return fmt.Sprintf("%d (%s)", b.Number, b.Hash.Hex())
}

// Ref makes a BlockRef a Header, and so any type that embeds one.
func (b BlockRef) Ref() BlockRef { return b }

// Contradicts reports whether the two are different blocks at one height. Nothing else shows a fork.
func (b BlockRef) Contradicts(other BlockRef) bool {
	return b.Number == other.Number && b.Hash != other.Hash
}

// TimedBlock is a block with its time, in Unix seconds.
type TimedBlock struct {
	BlockRef
	Timestamp int64
}

// Horizon is how far a ledger holds the chain to be final. The zero value holds nothing final.
type Horizon struct {
	// Final is the highest block that is both indexed and final.
	Final *BlockRef
	// Agreed is the highest final height on which several endpoints agreed, or nil.
	Agreed *uint64
	// Violation is set while a block that was held final is known to be replaced.
	Violation *Violation
}

// Violation brackets a fork below the final block. Hashes are kept for some heights only,
// so the fork lies somewhere from FirstSuspect to Replaced.
type Violation struct {
	// FirstSuspect is the height after the last block that the nodes still agree on.
	FirstSuspect uint64 `json:"first_suspect"`
	// Replaced is the lowest block that we hold and the nodes do not.
	Replaced BlockRef `json:"replaced"`
	// Replacement is the hash that the nodes now give at that height.
	Replacement common.Hash `json:"replacement"`
}

// Covers reports whether the block at this height was held final.
func (h Horizon) Covers(number uint64) bool {
	return h.Final != nil && number <= h.Final.Number
}

// NextFinal is the block to hold final, given the one that a vote made final and the last one that is indexed.
// It reports false if that is no higher than the present one: the final block never moves down by a vote.
func (h Horizon) NextFinal(voted, indexed BlockRef) (next BlockRef, rises bool) {
	next = voted
	if indexed.Number < voted.Number {
		next = indexed
	}
	return next, !h.Covers(next.Number)
}

// Revoked reports whether the block at this height was held final and may have been replaced.
func (h Horizon) Revoked(number uint64) bool {
	return h.Violation != nil && h.Covers(number) && number >= h.Violation.FirstSuspect
}

// LastAgreed is the height to rewind to.
func (v Violation) LastAgreed() uint64 { return max(v.FirstSuspect, 1) - 1 }
