package simulation

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/chain"
)

// abi is the reference ABI without the parts that the story's contract lacks, or nil if it lacks none.
func (s *simulation) abi() []byte {
	lacks := slices.Clone(s.lacksGetters)
	if s.node.NoRejectionEvent {
		lacks = append(lacks, "DatasetRejected")
	}
	if len(lacks) == 0 {
		return nil
	}
	return anvil.Reference.ABIWithout(lacks...)
}

// The words of datasets(id) and bounties(id).
const (
	bountyWord, digestWord, contributorWord, statusWord = 0, 1, 3, 4
	rewardWord, pendingWord, paidWord                   = 1, 3, 4
)

var (
	anyDataset = proxy.Getter("datasets(uint256)")
	anyBounty  = proxy.Getter("bounties(uint256)")
	theCount   = proxy.Getter("datasetCount()")
)

func (s *simulation) someFalseAnswer() (string, proxy.Fault) {
	datasets := anyDataset
	if s.chance(50) {
		datasets = proxy.Getter("datasets(uint256)", s.between(0, 4))
	}
	step := pick[uint64](s, 1, 1, 2, 1000)
	raise := func(n uint64) uint64 { return n + step }
	lower := func(n uint64) uint64 { return max(n, step) - step }
	shift := pick(s, raise, lower)
	switch s.random.IntN(9) {
	case 0, 1, 2:
		status := s.between(0, uint64(genchain.StatusRejected)+1)
		return fmt.Sprint("gives the status ", status), proxy.SetWord(datasets, statusWord, status)
	case 3:
		return "alters a record", proxy.AlterWord(datasets, pick(s, bountyWord, digestWord, contributorWord), raise)
	case 4:
		return "alters a counter", proxy.AlterWord(anyBounty, pick(s, pendingWord, paidWord), shift)
	case 5:
		return "alters the count", proxy.AlterWord(theCount, 0, shift)
	case 6:
		return "gives a false reward", proxy.SetWord(anyBounty, rewardWord, pick[uint64](s, 5, wrongAmount))
	case 7:
		return "names another block", proxy.AlterWord(proxy.Getter("getBlockNumber()"), 0, shift)
	}
	return "returns nothing", proxy.AlterReads(pick(s, datasets, anyBounty, theCount), func([]byte) []byte { return nil })
}

// answerFalsely makes one of the next few eth_calls false. Two false answers that agree would be believed,
// so a new one replaces any that is still to come.
func (s *simulation) answerFalsely() {
	what, lie := s.someFalseAnswer()
	s.falseAnswers++
	turn, honest := s.falseAnswers, pick(s, 0, 0, 0, 1, 2, 3, 6)
	due := func(proxy.Call) bool {
		honest--
		return turn == s.falseAnswers && honest < 0
	}
	s.inject(fmt.Sprintf("%s once, after %d calls", what, honest), lie.Once().When(due).On("eth_call"), s.someEndpoints()...)
}

// misreadState is a false answer that lasts, of the kinds that accuse no payment.
func (s *simulation) misreadState() {
	s.falseAnswers++
	if s.node.NoRejectionEvent && s.chance(60) {
		s.injectSomewhere("calls pending datasets rejected", rejectPending())
		return
	}
	s.injectSomewhere("miscounts", proxy.AlterWord(anyBounty, pick(s, pendingWord, paidWord), func(n uint64) uint64 { return n ^ 1 }))
}

func (s *simulation) misreadBalance() {
	s.balanceWithheld = true
	s.falseAnswers++
	shift := big.NewInt(pick[int64](s, -5000, -1, 1, 5000))
	s.injectSomewhere(fmt.Sprintf("gives balances that are off by %s", shift), proxy.ShiftBalance(shift))
}

func rejectPending() proxy.Fault {
	return proxy.AlterWord(anyDataset, statusWord, func(status uint64) uint64 {
		if status == uint64(genchain.StatusPending) {
			return uint64(genchain.StatusRejected)
		}
		return status
	})
}

// forgetEndpointLimits stands in for the minutes after which a process tries again to read state by block.
func (s *simulation) forgetEndpointLimits() {
	if slices.ContainsFunc(s.engine.Indexer.Registry.Client.Endpoints(), (*chain.Client).OnlyLatest) {
		s.restart()
	}
}
