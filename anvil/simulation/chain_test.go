package simulation

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
)

// truth is the chain as it really is, kept both as a node serves it and as the model knows it.
type truth struct {
	chain  *genchain.Chain
	blocks map[common.Hash]*model.Block
	served map[*model.Block]*genchain.Block
	head   *model.Block
	// final is the highest canonical block that the policy has made final. Only a violation replaces it.
	final *model.Block
	// finals has every block that was ever that, and abandoned every head that a reorg left.
	finals, abandoned []*model.Block
}

// record tells the model of a block that the chain has just mined.
func (s *simulation) record(mined *genchain.Block, events []*model.Event) {
	b := &model.Block{Parent: s.head, Number: mined.Number, Hash: mined.Hash, Time: mined.Time(), Events: events}
	for _, event := range events {
		event.Block, event.TxHash = b, mined.Receipts()[event.TxIndex].TxHash
	}
	events = slices.DeleteFunc(slices.Clone(events), func(d *model.Event) bool { return d.Silent })
	for _, log := range mined.Logs() {
		if log.Address == s.chain.Registry() {
			events[0].LogIndex = uint64(log.Index)
			events = events[1:]
		}
	}
	if mined.Err() != nil || len(events) > 0 || mined.Balance().Cmp(b.Registry().Balance) != 0 {
		s.failf(brokenStory, "block %d did not do as the model says: %v", b.Number, mined.Err())
	}
	s.blocks[b.Hash], s.served[b], s.head = b, mined, b
}

func (s *simulation) mineEmpty(blocks int) {
	for range blocks {
		s.mine()
	}
}

// finalize moves the policy's tag up to a height, and keeps the other tag where it would give a wrong answer.
// Where confirmations count, the head alone decides.
func (s *simulation) finalize(height uint64) {
	if s.confirmations > 0 {
		height = max(s.head.Number+1, s.confirmations) - s.confirmations
	}
	if height > s.final.Number {
		s.final = s.head.At(height)
		s.tell("block %d is final", s.final.Number)
	}
	if !slices.Contains(s.finals, s.final) {
		s.finals = append(s.finals, s.final)
	}
	switch s.policy {
	case "finalized":
		s.chain.SetFinality(s.final.Number, s.final.Number+2)
	case "safe":
		s.chain.SetFinality(s.final.Number/2, s.final.Number)
	}
}

// headMoved lets finality follow the head, where it does so by itself.
func (s *simulation) headMoved() {
	if s.instant {
		s.finalize(s.head.Number)
	} else {
		s.finalize(0)
	}
}

func (s *simulation) advanceFinality() { s.finalize(s.between(s.final.Number, s.head.Number)) }

func (s *simulation) wasFinal(b *model.Block) bool {
	return slices.ContainsFunc(s.finals, func(final *model.Block) bool { return final.Includes(b) })
}

func forkPoint(a, b *model.Block) *model.Block {
	for a = a.At(b.Number); !b.Includes(a); {
		a = a.Parent
	}
	return a
}

// switchTo makes any mined block the head.
func (s *simulation) switchTo(head *model.Block) {
	fork := forkPoint(s.head, head)
	if s.stepping {
		// The step may join one branch's headers to the other's logs.
		s.doubt(fork.Number+1, max(s.head.Number, head.Number))
	}
	s.tell("reorg from block %d to block %d (%.3x), forking after %d", s.head.Number, head.Number, head.Hash, fork.Number)
	if !head.Includes(s.final) {
		s.tell("that violates finality")
		s.final, s.violated, s.unaware = fork, true, true
	}
	s.abandoned, s.head = append(s.abandoned, s.head), head
	s.chain.SetHead(s.served[head])
	s.headMoved()
}

// replace forks after a height, and mines a branch that repeats some of what it replaces.
func (s *simulation) replace(height uint64, blocks int) {
	s.switchTo(s.head.At(height))
	for range blocks {
		s.mineSomething()
	}
}

func (s *simulation) reorg() {
	if lowest := max(s.final.Number, s.deployed); lowest < s.head.Number {
		height := s.between(lowest, s.head.Number-1)
		s.replace(height, s.random.IntN(min(int(s.head.Number-height), 4)+2))
	}
}

func (s *simulation) violateFinality() {
	if s.final.Number > s.deployed {
		height := s.between(max(s.deployed+4, s.final.Number)-4, s.final.Number-1)
		old := s.head.Number
		s.replace(height, 2)
		if s.chance(70) {
			s.mineEmpty(int(max(old, s.head.Number) - s.head.Number))
		}
	}
}

// returnToBranch takes up an abandoned branch again. After a violation it may be one that undoes it.
func (s *simulation) returnToBranch() {
	open := slices.DeleteFunc(slices.Clone(s.abandoned), func(b *model.Block) bool {
		return s.head.Includes(b) || !s.violated && !b.Includes(s.final)
	})
	if len(open) > 0 {
		s.switchTo(pick(s, open...))
	}
}
