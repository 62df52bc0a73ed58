package simulation

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var readingAgain = part{"read again", func(ctx context.Context, e *app.Engine) (any, error) {
	return e.Indexer.ReadAgain(ctx, true)
}}

// forkStory has a third endpoint, which now and then goes its own way and calls all that it mines final.
type forkStory struct {
	*simulation
	// tip is the third endpoint's head while it is on its fork, or nil.
	tip *model.Block
}

func (s *forkStory) addForkingEndpoint() {
	s.hosts["node-c.test"] = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.countRequest(); s.tip == nil {
			s.chain.ServeHTTP(w, r)
		} else {
			s.chain.Forked(s.served[s.tip]).ServeHTTP(w, r)
		}
	})
	s.config.RPC.URLs = slices.Insert(s.config.RPC.URLs, s.random.IntN(3), "http://node-c.test")
	s.config.Quorum = pick(s.simulation, 0, 2)
	s.tell("the endpoints are %v, and the quorum is %d", s.config.RPC.URLs, s.config.Quorum)
	s.restart()
}

// growFork pays a dataset on the fork if there is one to pay, and mines enough blocks to make that final under any policy.
func (s *forkStory) growFork() {
	head := s.head
	switch {
	case s.tip != nil:
	case s.config.Quorum == 0 && s.chance(25):
		// Only while both honest endpoints are up can they keep a fork below the final block from halting the ledger.
		s.tip = head.At(s.between(s.deployed, head.Number))
	default:
		s.tip = head.At(s.between(max(s.final.Number, s.deployed), head.Number))
	}
	s.head = s.tip
	s.chain.SetHead(s.served[s.tip])
	registry := s.tip.Registry()
	for _, d := range registry.Datasets {
		if d.State == model.Submit && d.Honest() && registry.Balance.Cmp(d.Reward) >= 0 {
			c := s.pay(d, genchain.Pay{})
			s.tell("on the fork: %s", c)
			s.record(s.chain.Mine(c.tx), []*model.Event{c.event})
			break
		}
	}
	for range s.between(1, 4) {
		s.record(s.chain.Mine(), nil)
	}
	s.tip, s.head = s.head, head
	s.chain.SetHead(s.served[head])
	s.abandoned = append(s.abandoned, s.tip)
	s.tell("node-c.test is at block %d (%.3x), forking after %d", s.tip.Number, s.tip.Hash, forkPoint(s.tip, head).Number)
}

// forkWhileTheOthersStandStill gives the engine every chance to settle what only the fork has paid.
func (s *forkStory) forkWhileTheOthersStandStill() {
	s.growFork()
	s.step(indexing)
	s.letTimePass()
	s.growFork()
	s.steps(indexing, checking, downloading)
}

// forkWhileTheOthersLackTheTag leaves the fork as the only endpoint that can finalize. The others stand still, or go on.
func (s *forkStory) forkWhileTheOthersLackTheTag() {
	// Endpoints without the tag hold back no block that they have, so those that the fork shares must truly be final.
	s.finalize(s.head.Number)
	s.inject("lacks the tags", proxy.All(proxy.LackTag("finalized"), proxy.LackTag("safe")), s.endpoints...)
	if s.chance(50) {
		s.restart()
	}
	s.growFork()
	if s.chance(50) {
		s.mineEmpty(int(s.between(1, 8)))
	}
	s.steps(indexing, indexing)
	s.letTimePass()
	s.steps(indexing, checking, downloading)
	s.heal(s.endpoints...)
	s.step(indexing)
}

func (s *forkStory) rejoin() {
	s.tell("node-c.test rejoins")
	s.tip = nil
}

func (s *forkStory) raiseTag() {
	tag := pick(s.simulation, "latest", "safe", "finalized")
	blocks := pick[uint64](s.simulation, 1, 5, 1_000_000)
	s.injectSomewhere(fmt.Sprintf("puts %s %d blocks too high", tag, blocks), proxy.RaiseTag(tag, blocks))
}

// lagEndpoint has no balancer without a quorum. One that lacks the blocks which it names counts as down.
func (s *forkStory) lagEndpoint() {
	s.simulation.lagEndpoint()
	if s.config.Quorum > 0 {
		return
	}
	for _, e := range s.endpoints {
		e.balancer = nil
	}
	s.tell("all backends of an endpoint lag alike")
}

// inspectVote adds to what inspect holds after every step: that no block is final which never was, as a fork's.
func (s *forkStory) inspectVote() {
	for _, block := range []*finality.BlockRef{s.ledger.Cursor, s.ledger.Horizon.Final} {
		if block != nil && s.blocks[block.Hash].Number != block.Number {
			s.failf(wronglyFinal, "the ledger holds block %s, and no chain has it", block)
		}
	}
	highest := s.head.Number
	for _, tip := range s.abandoned {
		highest = max(highest, tip.Number)
	}
	if head := s.ledger.HeadBlock; head != nil && *head > highest {
		s.failf(inconsistent, "the ledger's head is block %d, and no chain is that long", *head)
	}
}

func (s *forkStory) play() {
	s.addForkingEndpoint()
	actions := slices.Concat(
		slices.Repeat([]func(){s.mineSomething}, 8),
		slices.Repeat([]func(){s.work}, 10),
		slices.Repeat([]func(){s.advanceFinality}, 4),
		[]func(){s.growFork, s.growFork, s.forkWhileTheOthersStandStill, s.forkWhileTheOthersLackTheTag},
		[]func(){s.rejoin, s.healSomething, s.healSomething},
	)
	faults := []func(){
		s.reorg, s.reorgMidStep, s.overlap, s.crash, s.askAgain, s.letTimePass,
		s.raiseTag, s.raiseTag, s.lagEndpoint, s.omitLogs, s.alterLogs, s.pruneState,
		func() { s.interrupt(s.ctx, s.somePart(), pick(s.simulation, s.growFork, s.rejoin)) },
		func() { s.step(readingAgain) },
	}
	if s.config.Quorum > 0 {
		// Without a quorum, a fork that is the only voter decides, as the only endpoint would.
		faults = append(faults, s.failEndpoint, s.failEndpoint)
	}
	for _, fault := range faults {
		actions = append(actions, slices.Repeat([]func(){fault}, pick(s.simulation, 0, 0, 1, 1, 3))...)
	}
	for range actionsPerStory {
		pick(s.simulation, actions...)()
		s.inspectVote()
	}
	s.rejoin()
	// Healing makes no second reading, and only one resolves the finding that a refused one has left.
	s.heal(s.endpoints...)
	s.steps(indexing, readingAgain)
	s.settle()
}

func TestSimulationWithAFork(t *testing.T) {
	t.Parallel()
	// A quarter of a long run, and enough of a short one to meet each policy and place.
	first, count := *firstSeed, max(*seeds/4, min(*seeds, 9))
	if *onlySeed != 0 {
		first, count = *onlySeed, 1
	}
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			setup := setupOf(seed)
			setup.postgres = seed%100 == 1
			s := play(t, setup, func(s *simulation) { (&forkStory{simulation: s}).play() })
			if s.report(); t.Failed() {
				t.Logf("to replay it: go test ./anvil/simulation -run TestSimulationWithAFork -seed %d", seed)
			} else if *onlySeed != 0 {
				t.Log(strings.Join(s.story, "\n"))
			}
		})
	}
}

// The invariants must be all that stands between a fork and a final settlement.
func TestAForkThatNeedsNoMajorityIsCaught(t *testing.T) {
	t.Parallel()
	for quorum, want := range map[int]breach{0: "", 1: wronglyFinal} {
		s := play(t, setup{policy: "finalized", instant: true}, func(s *simulation) {
			story := &forkStory{simulation: s}
			story.addForkingEndpoint()
			s.config.Quorum = quorum
			s.restart()
			s.mine(fund(1, rewards[1]))
			s.submitNew()
			story.tip = s.head
			story.forkWhileTheOthersStandStill()
			s.want(1, lineage.StatusConfirming)
		})
		var got breach
		if s.failure != nil {
			got = s.failure.breach
		}
		if got != want {
			t.Errorf("quorum %d: got the breach %q, want %q\n%s", quorum, got, want, strings.Join(s.story, "\n"))
		}
	}
}
