package finality

import (
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Reply is how an endpoint took part in a vote.
type Reply uint8

// The replies.
const (
	// Silent is an endpoint that is up, but whose answer is late or was not confirmed. It has not agreed yet.
	Silent Reply = iota
	// Down is an endpoint that cannot be reached.
	Down
	// Answered is an endpoint whose head and final block are known.
	Answered
)

// Ballot is what one endpoint says of the chain.
type Ballot struct {
	// Endpoint names it from one vote to the next.
	Endpoint string
	// Node is the same for endpoints that reach one node, as by http and by ws. They share a vote.
	Node  string
	Reply Reply
	Head  uint64
	// Final is the height that it has finalized under the policy, or nil.
	Final *uint64
	// LacksTag is set if it does not offer the policy's tag. It finalizes nothing, and its hashes still count.
	LacksTag bool
	// TagFailed is set if it gave its head, and has only just begun to fail on the tag. It has not agreed yet.
	TagFailed bool
	// Hashes are its blocks at the heights that it was asked for, and Pruned those that it no longer has.
	Hashes map[uint64]common.Hash
	Pruned map[uint64]bool

	// recalled is set if Hashes has only a remembered dissent. Final may then be of another chain, so the ballot finalizes nothing.
	recalled bool
}

// Has reports whether the endpoint gave this block at its height.
func (b *Ballot) Has(block BlockRef) bool {
	hash, known := b.Hashes[block.Number]
	return known && hash == block.Hash
}

func (b *Ballot) contradicts(block BlockRef) bool {
	hash, known := b.Hashes[block.Number]
	return known && hash != block.Hash
}

func (b *Ballot) finalized(height uint64) bool {
	return !b.recalled && b.Final != nil && *b.Final >= height
}

func (b *Ballot) withoutTag() bool { return b.LacksTag || b.TagFailed }

// reached is how far the endpoint has come: its final block or, if it can name none, its head.
func (b *Ballot) reached() uint64 {
	switch {
	case b.LacksTag:
		return b.Head
	case b.Final != nil:
		return *b.Final
	}
	return 0
}

// Heights lists, in rising order, where endpoints must be compared: at each one's head and final
// block, and around the place where they last parted.
func Heights(ballots []Ballot, memory Memory) []uint64 {
	heights := map[uint64]bool{}
	for _, ballot := range ballots {
		if ballot.Reply == Answered {
			heights[ballot.Head] = true
		}
		if ballot.Final != nil {
			heights[*ballot.Final] = true
		}
		if dissent := memory.Endpoints[ballot.Endpoint].Dissent; dissent != nil {
			heights[dissent.Number] = true
			heights[max(dissent.Number, 1)-1] = true
		}
	}
	return slices.Sorted(maps.Keys(heights))
}

// Fate is what the endpoints say of a block that a ledger holds final.
type Fate uint8

// The fates.
const (
	// Undecided means that too few endpoints could say.
	Undecided Fate = iota
	// Upheld means that at least as many endpoints have the block as have another.
	Upheld
	// Replaced means that most of those that could say have another.
	Replaced
)

// FateOf judges a final block by the hashes that the witnesses give at its height. While the
// endpoints are split, one side does not replace it just because the other is silent.
func (v Verdict) FateOf(block BlockRef, hashes []common.Hash) Fate {
	others := len(slices.DeleteFunc(slices.Clone(hashes), func(hash common.Hash) bool { return hash == block.Hash }))
	switch {
	case len(hashes) == 0:
		return Undecided
	case 2*others <= len(hashes):
		return Upheld
	case v.Split != nil && 2*others <= len(v.Witnesses()):
		return Undecided
	}
	return Replaced
}

// Decisive reports whether the endpoints that have answered need not wait for the others, since
// a majority of all, and any quorum, name the same final block. finals has each node's, or nil.
func Decisive(finals map[string]*BlockRef, quorum int) bool {
	counts := map[BlockRef]int{}
	for _, final := range finals {
		if final == nil {
			continue
		}
		counts[*final]++
		if count := counts[*final]; 2*count > len(finals) && count >= quorum {
			return true
		}
	}
	return false
}
