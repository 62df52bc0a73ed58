package finality

import "github.com/ethereum/go-ethereum/common"

// Fork is where a node's chain leaves the ledger's. The ledger holds the hashes of some blocks only.
type Fork struct {
	// Ancestor is the highest held block that the node has too, or nil. A reorg goes back to it.
	Ancestor *BlockRef
	// Replaced is the lowest held block that the node has not, or nil if it has them all.
	Replaced *BlockRef
	// Replacement is the node's hash at that height.
	Replacement common.Hash
}

// FirstUnshared is the lowest height at which the two chains may differ.
func (f Fork) FirstUnshared() uint64 {
	if f.Ancestor == nil {
		return 0
	}
	return f.Ancestor.Number + 1
}

// Violation describes a fork that replaces a final block.
func (f Fork) Violation() Violation {
	return Violation{FirstSuspect: f.FirstUnshared(), Replaced: *f.Replaced, Replacement: f.Replacement}
}

// ForkKind is what a fork means for a ledger.
type ForkKind uint8

// The kinds of fork.
const (
	// NoFork means that the node has every held block.
	NoFork ForkKind = iota
	// Reorg replaces only blocks that are not final. The ledger goes back to the ancestor, and follows the node.
	Reorg
	// FinalBlockReplaced halts the ledger, once Verdict.FateOf has confirmed it.
	FinalBlockReplaced
)

// Judge says what a fork means for a ledger with this horizon.
func (h Horizon) Judge(fork Fork) ForkKind {
	switch {
	case fork.Replaced == nil:
		return NoFork
	case h.Covers(fork.Replaced.Number):
		return FinalBlockReplaced
	}
	return Reorg
}

// DeeperSearch looks for a fork below the violation, on a node with this head. It is done at once if no block lies below.
func (v Violation) DeeperSearch(head uint64) *ForkSearch {
	if v.FirstSuspect == 0 {
		return &ForkSearch{}
	}
	return NewForkSearch(min(v.LastAgreed(), head))
}

// ForkSearch chooses which held blocks to compare with a node's. It goes down in growing strides,
// since most forks are shallow, and then by halves.
//
// Until it is done, its user looks up the highest held block at or below Probe.
// If Wants that block, the user passes it to Compare with the node's hash, and otherwise calls Skip.
type ForkSearch struct {
	// Fork is the result once the search is done.
	Fork Fork
	// Held blocks below low agree, and those from high on do not.
	low, high uint64
	// stride is how far below high to look next. It is 0 once the search goes by halves.
	stride uint64
}

// NewForkSearch searches the blocks up to and including a height.
func NewForkSearch(top uint64) *ForkSearch { return &ForkSearch{high: top + 1, stride: 1} }

// NewForkSearchAbove searches the blocks after one that the node is known to have, up to and including a height.
func NewForkSearchAbove(shared BlockRef, top uint64) *ForkSearch {
	return &ForkSearch{Fork: Fork{Ancestor: &shared}, low: shared.Number + 1, high: top + 1, stride: 1}
}

// Done reports whether no held block is left between the ancestor and the replaced block.
func (s *ForkSearch) Done() bool { return s.low >= s.high }

// Probe is the next height to look at.
func (s *ForkSearch) Probe() uint64 {
	middle := s.low + (s.high-s.low)/2
	if s.stride > 0 && s.stride < s.high-middle {
		return s.high - s.stride
	}
	return middle
}

// Wants reports whether a held block, which may be nil, is still in doubt.
func (s *ForkSearch) Wants(held *BlockRef) bool { return held != nil && held.Number >= s.low }

// Skip notes that no block up to the probe is in doubt.
func (s *ForkSearch) Skip() {
	s.low = s.Probe() + 1
	s.stride = 0
}

// Compare notes the node's hash at the height of the highest held block at or below the probe.
func (s *ForkSearch) Compare(held BlockRef, nodeHash common.Hash) {
	if nodeHash == held.Hash {
		s.Fork.Ancestor = &held
		s.Skip()
		return
	}
	s.Fork.Replaced = &held
	s.Fork.Replacement = nodeHash
	s.high = held.Number
	s.stride = min(2*s.stride, s.high)
}
