package simulation

import (
	"math/big"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// onlyCaughtBy has, for each check, a fault that no other check catches. Each starts with one bounty.
var onlyCaughtBy = map[lineage.CheckName]func(s *simulation){
	lineage.CheckLineage: func(s *simulation) {
		s.submitNew()
		s.mine(submit(2, 1, contributors[0], s.artifacts[0]))
		s.payHonestly(2)
	},
	lineage.CheckFinality: func(s *simulation) {
		submitted := s.submitNew()
		s.payHonestly(1)
		s.finalizeAndIndex()
		s.steps(checking, downloading)
		s.switchTo(submitted)
		s.mineEmpty(3)
	},
	lineage.CheckReceipt: (*simulation).payNothingInAFailedTransaction,
	lineage.CheckInclusion: func(s *simulation) {
		s.payNothingInAFailedTransaction()
		s.inject("makes the receipt look sound", proxy.AlterReceipts(s.forgeSoundReceipt), s.endpoints...)
	},
	lineage.CheckState:    func(s *simulation) { s.submitAndPay(genchain.Pay{LeavePending: true}) },
	lineage.CheckTransfer: func(s *simulation) { s.submitAndPay(genchain.Pay{Transfer: genchain.TransferNone}) },
	lineage.CheckAmount:   func(s *simulation) { s.submitAndPay(genchain.Pay{Amount: big.NewInt(wrongAmount)}) },
	lineage.CheckArtifact: func(s *simulation) {
		s.mine(submit(1, 1, contributors[0], s.upload(model.Wrong)))
		s.payHonestly(1)
	},
}

func (s *simulation) submitAndPay(tx genchain.Pay) {
	s.submitNew()
	s.mine(s.pay(s.head.Registry().Dataset(1), tx))
}

// payNothingInAFailedTransaction leaves the receipt's status as the only thing wrong, since no transfer is due.
func (s *simulation) payNothingInAFailedTransaction() {
	s.mine(fund(2, rewards[0]), submit(1, 2, contributors[0], s.upload(model.Right)))
	s.mine(s.payAndFail(s.head.Registry().Dataset(1)))
}

// Each check must be all that stands between some story and a wrongly final settlement.
func TestSwitchingOffAnyCheckIsCaught(t *testing.T) {
	t.Parallel()
	for _, check := range lineage.CheckNames {
		t.Run(string(check), func(t *testing.T) {
			t.Parallel()
			story := func(s *simulation) {
				s.mine(fund(1, rewards[1]))
				onlyCaughtBy[check](s)
				s.finalizeAndIndex()
				s.steps(checking, checking, downloading, checking)
			}
			s := play(t, setup{policy: "finalized", off: check}, story)
			if s.failure == nil || s.failure.breach != wronglyFinal {
				t.Errorf("%s\n\nwithout the check, nothing is wrongly final: %+v", strings.Join(s.story, "\n"), s.failure)
			}
			// The same story must pass with the check on, or the failure is of another making.
			play(t, setup{policy: "finalized"}, story).report()
		})
	}
}
