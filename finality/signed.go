package finality

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Signed is the hash that Arc's validators signed at some heights. Package validators has checked each.
type Signed = Hashes

// SignedChain is what certificates show of the chain that a ledger follows. The zero value shows nothing.
type SignedChain struct {
	Signed
	// ForkedAt is the lowest height at which the ledger holds another block than the signed one, or nil.
	ForkedAt *uint64
}

// Check says why a block that a node served must not be believed. A node that was on a fork is on it at later heights too.
func (c SignedChain) Check(block BlockRef) error {
	switch {
	case c.Contradicts(block):
		return fmt.Errorf("the node is on a fork: it has block %s, and Arc's validators signed %s", block, c.Signed[block.Number].Hex())
	case c.ForkedAt != nil && block.Number > *c.ForkedAt && !c.Has(block):
		return fmt.Errorf("the node was on a fork at block %d, and block %d has no certificate", *c.ForkedAt, block.Number)
	}
	return nil
}

// FirstDifference is the lowest height at which two endpoints gave different blocks, whether or not one side has a majority.
func (v Verdict) FirstDifference() (height uint64, found bool) {
	seen := map[uint64]common.Hash{}
	for _, ballot := range v.Ballots {
		for number, hash := range ballot.Hashes {
			other, known := seen[number]
			if known && other != hash && (!found || number < height) {
				height, found = number, true
			}
			seen[number] = hash
		}
	}
	return height, found
}

// HighestFinal is how far any endpoint that is not on a fork has finalized.
func (v Verdict) HighestFinal() (highest uint64) {
	for i, ballot := range v.Ballots {
		if ballot.Final != nil && v.Standings[i] != Forked {
			highest = max(highest, *ballot.Final)
		}
	}
	return highest
}

// applyCertificates marks the endpoints that contradict a signed block, and clears the marks that one refutes.
func (t *tally) applyCertificates() {
	for _, height := range slices.Sorted(maps.Keys(t.signed)) {
		block := BlockRef{Number: height, Hash: t.signed[height]}
		for i := range t.ballots {
			ballot, record := &t.ballots[i], &t.records[i]
			markedByThen := record.ForkedAt != nil && *record.ForkedAt <= height
			if ballot.contradicts(block) && !markedByThen {
				record.ForkedAt = &block.Number
			}
			if ballot.Has(block) && markedByThen {
				record.ForkedAt = nil
			}
		}
	}
}

// raiseFinalToSigned takes the highest signed block that an endpoint can be read for.
func (t *tally) raiseFinalToSigned() {
	for height, hash := range t.signed {
		block := BlockRef{Number: height, Hash: hash}
		isHigher := t.Final == nil || height > t.Final.Number
		belowSplit := t.Split == nil || height < *t.Split
		isServed := slices.ContainsFunc(t.Witnesses(), func(i int) bool { return t.ballots[i].Has(block) })
		if isHigher && belowSplit && isServed {
			t.Final = &block
		}
	}
}
