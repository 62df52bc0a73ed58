package indexer_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
)

// These tests run on synctest's clock. A lagging endpoint makes the vote ask the others for the block at its head.
const head, laggingHead = 20, 15

func chainToHead() *genchain.Chain {
	c := genchain.New(genchain.Config{})
	c.MineEmpty(int(head - c.Head().Number))
	return c
}

func endpoint(t *testing.T, node http.Handler, faults ...proxy.Fault) *proxy.Proxy {
	p := proxy.New(node, faults...)
	t.Cleanup(p.Close)
	return p
}

func onBlock(height uint64, fault proxy.Fault) proxy.Fault {
	return fault.When(func(c proxy.Call) bool { return c.Method == "eth_getBlockByNumber" && c.Block() == height })
}

// slowness is longer than a vote waits at first, and shorter than the RPC timeout.
const slowness = 5 * time.Second

func answerSlowly(c proxy.Call, next proxy.Next) proxy.Answer {
	time.Sleep(slowness)
	return next(c)
}

func pollerOf(t *testing.T, policy finality.Policy, quorum int, endpoints ...*proxy.Proxy) *indexer.Poller {
	t.Helper()
	hosts := gateway.Transport{}
	config := chain.Config{Transport: hosts}
	for i, e := range endpoints {
		host := fmt.Sprintf("node%d.test", i)
		hosts[host] = e
		config.URLs = append(config.URLs, "http://"+host)
	}
	client := world.Must(chain.Dial(t.Context(), config))(t)
	t.Cleanup(client.Close)
	return indexer.NewPoller(client, policy, quorum)
}

func hurriedVote(t *testing.T, poller *indexer.Poller) (vote *indexer.VoteResult, took time.Duration) {
	t.Helper()
	began := time.Now()
	vote = world.Must(poller.Vote(t.Context(), indexer.Question{Now: began, Hurried: true}))(t)
	return vote, time.Since(began)
}

func wantFinal(t *testing.T, vote *indexer.VoteResult, height uint64) {
	t.Helper()
	if vote.Final == nil || vote.Final.Number != height {
		t.Errorf("the final block is %v, want %d", vote.Final, height)
	}
}

func TestAnEndpointThatStallsAfterItsTagsDoesNotHoldUpAVote(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := chainToHead()
		stalling := endpoint(t, c, onBlock(laggingHead, proxy.Hang()))
		poller := pollerOf(t, finality.Policy{}, 0, stalling, endpoint(t, c), endpoint(t, c, proxy.FreezeHead(laggingHead)))
		vote, took := hurriedVote(t, poller)
		if took > time.Second {
			t.Errorf("the vote took %s", took)
		}
		wantFinal(t, vote, head)
		if sources := vote.Readable(); !slices.Equal(sources, []int{1}) {
			t.Errorf("the endpoints %v would be read from, want only the one that is well", sources)
		}
	})
}

func TestAnEndpointThatIsAlwaysSlowIsNeitherOutvotedNorLeftOutForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := chainToHead()
		slow := endpoint(t, c, onBlock(laggingHead, answerSlowly))
		poller := pollerOf(t, finality.Policy{}, 0, slow, endpoint(t, c, proxy.FreezeHead(laggingHead)))
		if vote, _ := hurriedVote(t, poller); vote.Final != nil || vote.Voters != 2 {
			t.Errorf("before the slow one has agreed, %v is final among %d voters", vote.Final, vote.Voters)
		}
		time.Sleep(slowness)
		vote, _ := hurriedVote(t, poller)
		wantFinal(t, vote, laggingHead)
	})
}

func TestAVoteWaitsWhileNoEndpointCouldBeReadFrom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const confirmations = 10
		const final, laggingFinal = head - confirmations + 1, laggingHead - confirmations + 1
		c := chainToHead()
		leading := endpoint(t, c, onBlock(laggingFinal, answerSlowly))
		lagging := endpoint(t, c, proxy.FreezeHead(laggingHead), onBlock(final, answerSlowly))
		policy := world.Must(finality.ParsePolicy(fmt.Sprint("confirmations:", confirmations)))(t)
		vote, _ := hurriedVote(t, pollerOf(t, policy, 0, leading, lagging))
		wantFinal(t, vote, laggingFinal)
	})
}

func TestAnEndpointThatStallsKeepsTheDissentThatItHasShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const confirmations, lastShared = 10, 8
		const final = head - confirmations + 1
		c := chainToHead()
		fork := c.Forked(c.Block(laggingHead))
		c.Reorg(lastShared)
		c.MineEmpty(head - lastShared)
		dissenting := endpoint(t, fork, onBlock(final, proxy.Hang()))
		policy := world.Must(finality.ParsePolicy(fmt.Sprint("confirmations:", confirmations)))(t)
		vote, _ := hurriedVote(t, pollerOf(t, policy, 1, endpoint(t, c), dissenting))
		if vote.Split == nil || (vote.Final != nil && vote.Final.Number > lastShared) {
			t.Errorf("the endpoints part after block %d, but the split is %v and %v is final", lastShared, vote.Split, vote.Final)
		}
	})
}

func TestAVoteWaitsForAnEndpointWhoseDissentIsRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := chainToHead()
		fork, abandoned := c.Forked(c.Block(head-1)), c.Block(laggingHead)
		c.Reorg(laggingHead - 1)
		c.MineEmpty(head - laggingHead + 1)
		rejoined := endpoint(t, c, onBlock(laggingHead, answerSlowly))
		poller := pollerOf(t, finality.Policy{}, 0, rejoined, endpoint(t, c), endpoint(t, fork))
		first, _ := hurriedVote(t, poller)
		dissent := finality.Record{Dissent: &finality.BlockRef{Number: laggingHead, Hash: abandoned.Hash}}
		memory := finality.Memory{Endpoints: map[string]finality.Record{first.Ballots[0].Endpoint: dissent}}

		vote := world.Must(poller.Vote(t.Context(), indexer.Question{Now: time.Now(), Hurried: true, Memory: memory}))(t)
		wantFinal(t, vote, head)
		if want := []finality.Standing{finality.Voting, finality.Voting, finality.Forked}; !slices.Equal(vote.Standings, want) {
			t.Errorf("the endpoints are %q, want %q", vote.Standings, want)
		}
	})
}

func TestASplitIsNarrowedThoughAnEndpointIsSlowOnOldBlocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lastShared = 8
		c := chainToHead()
		fork := c.Forked(c.Head())
		c.Reorg(lastShared)
		c.MineEmpty(head - lastShared)
		slow := endpoint(t, fork, onBlock(lastShared, answerSlowly))
		vote, _ := hurriedVote(t, pollerOf(t, finality.Policy{}, 0, endpoint(t, c), slow))
		wantFinal(t, vote, lastShared)
	})
}
