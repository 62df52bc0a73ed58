package simulation

import (
	"fmt"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

var topicSubmitted = crypto.Keccak256Hash([]byte("DatasetSubmitted(uint256,uint256,bytes32,string,address)"))

// misplaceSubmissions has eth_getLogs alone put each submission in an earlier block, under that block's true hash and time.
func (s *simulation) misplaceSubmissions() {
	s.forgedLogs = true
	back := s.between(1, 3)
	s.injectSomewhere("moves submissions to earlier blocks", proxy.AlterLogs(proxy.WithTopics(topicSubmitted), func(log *types.Log) {
		earlier := s.head.At(min(max(log.BlockNumber, back)-back, s.head.Number))
		s.doubt(earlier.Number, log.BlockNumber)
		log.BlockNumber, log.BlockHash, log.BlockTimestamp = earlier.Number, earlier.Hash, uint64(earlier.Time.Unix())
	}))
}

// serveStaleBlock is a balancer that serves one block's logs, header and receipts from a fork that has lost.
// The block is final at once, so that no header after it is linked to it while it is indexed.
func (s *simulation) serveStaleBlock() {
	stale := s.orphanBlock(func() { s.mine(s.nextCall(s.head.Registry())) })
	height := s.head.Number + 1
	s.mine(s.nextCall(s.head.Registry()))
	s.mineEmpty(1 + int(s.confirmations))
	s.finalize(s.head.Number)
	s.inject(fmt.Sprint("serves the orphaned block ", height), stale, s.someEndpoints()...)
}

// orphanBlock mines one block that never wins, and returns the fault that serves it.
func (s *simulation) orphanBlock(mine func()) proxy.Fault {
	head, final, finals := s.head, s.final, s.finals
	mine()
	lost := s.head
	s.head, s.final, s.finals = head, final, finals
	s.chain.SetHead(s.served[head])
	s.headMoved()
	s.tell("block %d (%.3x) is orphaned", lost.Number, lost.Hash)
	s.forgedLogs, s.staleBlocks = true, true
	s.doubt(lost.Number, lost.Number)

	backend := proxy.New(s.chain.At(s.served[lost]))
	defer backend.Close()
	return backend.StaleBlock(lost.Number)
}

// Confirmations name the final block by its number alone, so only the block after it can show that it is stale.
func TestAStaleBlockWithEnoughConfirmationsIsNotHeldFinal(t *testing.T) {
	t.Parallel()
	for _, confirmations := range []uint64{2, 5} {
		play(t, setup{confirmations: confirmations}, func(s *simulation) {
			s.mine(fund(1, rewards[1]))
			s.submitNew()
			stale := s.orphanBlock(func() { s.payHonestly(1) })
			s.mineEmpty(int(confirmations))
			s.inject("serves the orphaned block", stale, s.endpoints...)
			s.steps(indexing, checking, downloading)
			s.settle()
		}).report()
	}
}
