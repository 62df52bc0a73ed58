package simulation

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
)

var (
	seeds     = flag.Uint64("seeds", 12, "how many seeds to simulate")
	firstSeed = flag.Uint64("first-seed", 1, "the seed to start from")
	onlySeed  = flag.Uint64("seed", 0, "simulate only this seed, and with -v tell its story")
)

// actionsPerStory keeps a failure short enough to read.
const actionsPerStory = 45

func setupOf(seed uint64) setup {
	random := rand.New(rand.NewPCG(seed, 0))
	s := setup{
		seed: seed,
		// A few of the quick set, and then one in a hundred: PostgreSQL takes longer to create than a story to tell.
		postgres: seed <= 3 || seed%100 == 0,
		node: genchain.Config{
			DeployBlock:    random.Uint64N(6),
			NoMulticall:    random.IntN(4) == 0,
			NoLogTimestamp: random.IntN(4) == 0,
			ClampLogs:      random.IntN(2) == 0,
		},
		fromDeploy:   random.IntN(2) == 0,
		misbehaviour: []int{0, 15, 40}[random.IntN(3)],
	}
	switch random.IntN(4) {
	case 0:
		s.node.ChainID, s.node.Transfer = 31337, genchain.TransferNone
	case 1:
		s.node.Transfer = genchain.TransferLegacy
	}
	s.node.NoRejectionEvent = random.IntN(3) == 0
	for _, getter := range []string{"bounties", "datasetCount"} {
		if random.IntN(5) == 0 {
			s.lacksGetters = append(s.lacksGetters, getter)
		}
	}
	s.treasury = []int{0, 20, 50}[random.IntN(3)]
	switch seed % 3 {
	case 0:
		s.policy, s.instant = "finalized", random.IntN(3) == 0
	case 1:
		s.policy = "safe"
	case 2:
		s.confirmations = 1 + random.Uint64N(4)
	}
	return s
}

// randomActions mixes work with a choice of faults. Leaving some out of each story lets the others go deeper.
func (s *simulation) randomActions() {
	actions := slices.Concat(
		slices.Repeat([]func(){s.mineSomething}, 8),
		slices.Repeat([]func(){s.work}, 10),
		slices.Repeat([]func(){s.advanceFinality}, 4),
		[]func(){s.healSomething, s.healSomething, s.rewind},
	)
	for _, fault := range []func(){
		s.reorg, s.reorg, s.returnToBranch, s.reorgMidStep, s.overlap, s.crash, s.askAgain, s.letTimePass,
		s.omitLogs, s.alterLogs, s.alterLogs, s.inventLog, s.alterReceipts, s.answerFalsely, s.answerFalsely, s.misreadState,
		s.stickEndpoint, s.recoverMidStep, s.lagEndpoint, s.failEndpoint, s.pruneState, s.failGateway,
		s.misplaceSubmissions, s.serveStaleBlock,
		s.hideTransfers, s.alterTransfers, s.misreadBalance,
	} {
		actions = append(actions, slices.Repeat([]func(){fault}, pick(s, 0, 0, 0, 1, 1, 3))...)
	}
	if s.treasury > 0 {
		// The books move only at an audit, so stories about money have more of them.
		actions = append(actions, slices.Repeat([]func(){s.auditFinal}, pick(s, 0, 4, 8))...)
	}
	if s.chance(20) {
		actions = append(actions, pick(s, s.violateFinality, s.violateMidStep), s.rewind)
	}
	for range actionsPerStory {
		pick(s, actions...)()
	}
}

func (s *simulation) wholeStory() {
	s.randomActions()
	s.settle()
}

func TestSimulation(t *testing.T) {
	t.Parallel()
	first, count := *firstSeed, *seeds
	if *onlySeed != 0 {
		first, count = *onlySeed, 1
	}
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := play(t, setupOf(seed), (*simulation).wholeStory)
			if s.report(); t.Failed() {
				t.Logf("to replay it: go test ./anvil/simulation -run TestSimulation -seed %d", seed)
			} else if *onlySeed != 0 {
				t.Log(strings.Join(s.story, "\n"))
			}
		})
	}
}

// Too few seeds tell these stories for a quick run to meet one.
func TestRareStories(t *testing.T) {
	t.Parallel()
	for name, seed := range map[string]uint64{
		"a misplaced submission goes when a reorg takes the true one":   1240,
		"a bounty whose creation a stale block hid is looked for again": 3575,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(t, setupOf(seed), (*simulation).wholeStory).report()
		})
	}
}

func TestASeedReplaysTheSameStory(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed + 3; seed < *firstSeed+3+max(*seeds/6, 1); seed++ {
		first, second := play(t, setupOf(seed), (*simulation).randomActions), play(t, setupOf(seed), (*simulation).randomActions)
		if diff := cmp.Diff(first.story, second.story); diff != "" {
			t.Errorf("seed %d told two stories:\n%s", seed, diff)
		}
	}
}
