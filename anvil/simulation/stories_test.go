package simulation

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stories are faults that the engine once had, written out so that they outlive the seeds that found them.
// Each starts with one bounty, is held to the same invariants as a seed, and must heal in the same way.
var stories = map[string]func(s *simulation){
	"state from a lost fork disputes nothing": func(s *simulation) {
		s.submitNew()
		lost := s.loseBranch(s.mineEmpty)
		s.payHonestly(1)
		s.finalizeAndIndex()
		s.stick(s.endpoints[0], lost)
		s.steps(checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"state from a lost fork settles nothing": func(s *simulation) {
		s.submitNew()
		lost := s.loseBranch(func(int) { s.payHonestly(1) })
		s.mine(s.pay(s.head.Registry().Dataset(1), genchain.Pay{LeavePending: true}))
		s.finalizeAndIndex()
		s.stick(s.endpoints[0], lost)
		s.steps(checking, downloading, checking)
		s.want(1, lineage.StatusDisputed)
	},
	"a head on a lost fork is not read where old state is pruned": func(s *simulation) {
		s.submitNew()
		lost := s.loseBranch(s.mineEmpty)
		s.payHonestly(1)
		s.finalizeAndIndex()
		s.mineEmpty(1)
		s.stick(s.endpoints[0], lost)
		s.inject("has pruned its state", proxy.PruneState(0), s.endpoints...)
		s.steps(checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"a node that leaves its fork while it is read proves nothing from it": func(s *simulation) {
		s.submitNew()
		lost := s.loseBranch(s.mineEmpty)
		s.payHonestly(1)
		s.mineEmpty(2)
		s.finalizeAndIndex()
		s.stick(s.endpoints[0], lost)
		catchUp := func(c proxy.Call, next proxy.Next) proxy.Answer {
			defer func() { s.endpoints[0].stuckAt = nil }()
			return next(c)
		}
		s.inject("catches up after serving receipts", proxy.Rewrite("eth_getBlockReceipts", catchUp), s.endpoints[0])
		s.steps(checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"one endpoint on a lost fork halts nothing": func(s *simulation) {
		lost := s.loseBranch(s.mineEmpty)
		s.mineEmpty(3)
		s.finalizeAndIndex()
		s.mineEmpty(1)
		s.stick(s.endpoints[0], lost)
		s.step(indexing)
	},
	"a false halt clears while the first endpoint is still on its fork": func(s *simulation) {
		lost := s.loseBranch(s.mineEmpty)
		s.mineEmpty(3)
		s.finalizeAndIndex()
		s.submitNew()
		s.stick(s.endpoints[0], lost)
		s.inject("is down", proxy.ServerError(), s.endpoints[1])
		s.step(indexing)
		if !s.ledger.Halted() {
			s.failf(brokenStory, "the only endpoint that answers has replaced a final block, and indexing goes on")
		}
		s.heal(s.endpoints[1])
		s.step(indexing)
		s.want(1, lineage.StatusPending)
	},
	"a gap is not sought on a lost fork": func(s *simulation) {
		s.submitNew()
		lost := s.loseBranch(func(blocks int) { s.payHonestly(1); s.mineEmpty(blocks) })
		s.mineEmpty(1)
		s.hide(s.payHonestly(1))
		s.finalizeAndIndex()
		s.stick(s.endpoints[0], lost)
		s.steps(auditing, checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"a submission that is served too late does not blame the ABI": func(s *simulation) {
		s.hide(s.submitNew())
		submitted := s.served[s.head].Logs()[0]
		s.hide(s.payHonestly(1))
		s.mineEmpty(2)
		submitted.BlockNumber = s.head.Number
		s.inject("serves the submission in another block", s.serveAlso(*submitted), s.endpoints...)
		s.finalizeAndIndex()
		s.steps(auditing, checking, checking, auditing, checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"a gap that the verifier closes during the search does not blame the ABI": func(s *simulation) {
		s.submitNew()
		b := s.mine(reject(1, false), submit(2, 1, contributors[0], s.upload(model.Wrong)))
		isRejection := func(log types.Log) bool { return log.BlockNumber == b.Number && len(log.Data) == 0 }
		s.inject("omits the rejection", proxy.OmitLogs(isRejection), s.endpoints...)
		s.finalizeAndIndex()
		s.step(downloading)
		s.inject("lets the verifier go first", proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
			_ = s.run(s.ctx, checking)
			return next(c)
		}), s.endpoints[0])
		s.step(auditing)
		s.want(1, lineage.StatusRejected)
	},
	"a payment that left state alone does not cover for a missing one": func(s *simulation) {
		s.submitNew()
		s.submitNew()
		s.mine(s.pay(s.head.Registry().Dataset(1), genchain.Pay{LeavePending: true}))
		s.hide(s.payHonestly(2))
		s.mineEmpty(20)
		s.misbehaviour = 100
		s.finalizeAndIndex()
		s.steps(auditing, checking, checking, auditing, checking, downloading)
		s.want(2, lineage.StatusFinal)
	},
	"a log under a proved hash at another height is not proved": func(s *simulation) {
		s.mineEmpty(1)
		s.submitNew()
		s.payHonestly(1)
		paid := s.head.Number
		s.mineEmpty(2)
		s.doubt(paid, paid+1)
		s.inject("serves the payment again, a block later", proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
			var logs []*types.Log
			s.must(json.Unmarshal(next(c).Result, &logs))
			if len(logs) == 0 {
				return proxy.Result(logs)
			}
			again := *logs[len(logs)-1]
			again.BlockNumber++
			return proxy.Result(append(logs, &again))
		}), s.endpoints...)
		s.finalizeAndIndex()
		s.steps(checking, checking, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"unproved receipts do not clear a failed transaction": func(s *simulation) {
		s.payNothingInAFailedTransaction()
		s.finalizeAndIndex()
		s.steps(checking, checking, downloading)
		s.inject("makes the receipt look sound", proxy.AlterReceipts(s.forgeSoundReceipt), s.endpoints...)
		s.steps(retrying, checking)
		s.want(1, lineage.StatusDisputed)
	},
	"a false payment before a false submission disputes nothing": func(s *simulation) {
		s.mineEmpty(1)
		s.finalize(s.head.Number)
		s.submitNew()
		payment := s.logOf(s.pay(s.head.Registry().Dataset(1), genchain.Pay{}))
		payment.BlockNumber = s.final.Number
		s.doubt(s.head.Number, s.head.Number)
		s.inject("invents a payment, and alters the digest", proxy.All(
			s.serveAlso(payment),
			proxy.AlterLogs(proxy.InBlock(s.head.Number), func(log *types.Log) { flip(log.Data, 31) }),
		), s.endpoints...)
		s.steps(indexing, downloading)
	},
	"one false log is not blamed on the ABI while an upgrade cannot be ruled out": func(s *simulation) {
		s.submitNew()
		s.doubt(s.head.Number, s.head.Number)
		alterDigest := func(log *types.Log) { flip(log.Data, 31) }
		s.inject("alters the digest", proxy.AlterLogs(proxy.InBlock(s.head.Number), alterDigest), s.endpoints...)
		s.finalizeAndIndex()
		s.mineEmpty(1)
		s.inject("fails eth_getLogs", proxy.ServerError().Times(3).On("eth_getLogs"), s.endpoints...)
		s.step(checking)
	},
	"a twin behind a refuted submission is found": func(s *simulation) {
		s.submitNew()
		forged := s.logOf(submit(2, 1, contributors[0], s.upload(model.Right)))
		s.mineEmpty(1)
		forged.BlockNumber = s.head.Number
		s.mine(submit(2, 1, contributors[0], s.artifacts[0]))
		s.payHonestly(2)
		s.inject("invents an earlier submission", s.serveAlso(forged), s.endpoints...)
		s.finalizeAndIndex()
		s.steps(checking, checking, downloading, checking)
		s.want(2, lineage.StatusDisputed)
	},
	"a submission that the logs move to an earlier block is put back": func(s *simulation) {
		s.mineEmpty(2)
		s.submitNew()
		s.payHonestly(1)
		s.mineEmpty(300)
		s.misplaceSubmissions()
		s.finalizeAndIndex()
		s.steps(checking, downloading, proving)
	},
	"a payment that a balancer serves from a stale fork is final in its true block": func(s *simulation) {
		s.submitNew()
		s.inject("serves the orphaned block", s.orphanBlock(func() { s.payHonestly(1) }), s.endpoints...)
		s.payHonestly(1)
		s.mineEmpty(1)
		s.finalizeAndIndex()
		s.steps(checking, downloading, checking, auditing)
		s.want(1, lineage.StatusFinal)
	},
	"a stale block below the final one does not turn a reorg into a halt": func(s *simulation) {
		s.mineEmpty(8)
		s.submitNew()
		stale := s.orphanBlock(func() { s.mineEmpty(1) })
		s.payHonestly(1)
		s.submitNew()
		s.finalizeAndIndex()
		s.steps(checking)
		s.submitNew()
		s.steps(indexing)
		s.inject("serves the orphaned block", stale, s.endpoints...)
		s.replace(s.final.Number, 1)
		s.steps(indexing)
		s.steps(indexing, downloading)
		s.want(1, lineage.StatusFinal)
	},
	"a top-up whose event is omitted is still its bounty's": func(s *simulation) {
		s.mine(topUp(1, outsider, big.NewInt(500)))
		s.inject("omits the top-up's event", proxy.OmitLogs(proxy.WithTopics(topicToppedUp)), s.endpoints...)
		s.refundAfterAnAudit()
	},
	"a top-up whose event names another bounty is still its own": func(s *simulation) {
		s.mine(fund(2, rewards[1]))
		s.mine(topUp(1, outsider, big.NewInt(500)))
		toTheOther := func(log *types.Log) { log.Topics[1][31] = 2 }
		s.inject("alters the top-up's bounty", proxy.AlterLogs(proxy.WithTopics(topicToppedUp), toTheOther), s.endpoints...)
		s.refundAfterAnAudit()
	},
}

// refundAfterAnAudit takes all of the first bounty's escrow, which is a refund only if the books have all its funding.
func (s *simulation) refundAfterAnAudit() {
	// A step reads the newest blocks again, so the top-up must lie far behind when the fault stops.
	s.mineEmpty(200)
	s.finalizeAndIndex()
	s.mineEmpty(1)
	s.finalizeAndIndex()
	s.step(auditing)
	s.mine(refund(s.head.Registry(), genchain.Refund{Bounty: 1}))
}

func TestStories(t *testing.T) {
	t.Parallel()
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, setup{policy: "finalized"}, func(s *simulation) {
				s.mine(fund(1, rewards[1]))
				story(s)
				s.settle()
			}).report()
		})
	}
}

func (s *simulation) submitNew() *model.Block {
	return s.mine(submit(uint64(len(s.head.Registry().Datasets))+1, 1, contributors[0], s.upload(model.Right)))
}

func (s *simulation) payHonestly(id uint64) *model.Block {
	return s.mine(s.pay(s.head.Registry().Dataset(id), genchain.Pay{}))
}

// loseBranch grows a branch of a few blocks, abandons it, and returns its head.
func (s *simulation) loseBranch(grow func(blocks int)) *model.Block {
	fork := s.head
	grow(3)
	lost := s.head
	s.switchTo(fork)
	return lost
}

func (s *simulation) hide(b *model.Block) {
	s.doubt(b.Number, b.Number)
	s.inject("omits that block's logs", proxy.OmitLogs(proxy.InBlock(b.Number)), s.endpoints...)
}

func (s *simulation) finalizeAndIndex() {
	s.finalize(s.head.Number)
	s.step(indexing)
}

func (s *simulation) steps(parts ...part) {
	for _, p := range parts {
		s.step(p)
	}
}

func (s *simulation) want(id uint64, status lineage.Status) {
	for _, shown := range s.ledger.datasets {
		if number(shown.DatasetID) == id && shown.Status == status {
			return
		}
	}
	s.failf(neverHealed, "dataset %d is not %s: %q", id, status, s.shownLines(s.ledger))
}
