package chain

import (
	"bytes"
	"fmt"
	"math/big"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

var countRead = [][]byte{proxy.Getter("datasetCount()")}

// submitBeforeEachCall makes the count of datasets tell the block that it was read at.
func submitBeforeEachCall(node *genchain.Chain) proxy.Fault {
	node.Mine(genchain.CreateBounty{Target: 1 << 20})
	return proxy.Rewrite("", func(c proxy.Call, next proxy.Next) proxy.Answer {
		n := node.Head().Number
		digest := common.BigToHash(new(big.Int).SetUint64(n))
		node.Mine(genchain.Submit{Bounty: 1, Digest: digest, ArweaveID: fmt.Sprintf("%043d", n), Contributor: common.Address{1}})
		return next(c)
	})
}

func TestLatestCallsKnowTheirBlocks(t *testing.T) {
	for name, test := range map[string]struct {
		config   genchain.Config
		fault    proxy.Fault
		reads    int
		oneBlock bool
	}{
		"an archive":             {genchain.Config{}, proxy.All(), 1200, true},
		"only the tag":           {genchain.Config{}, proxy.OnlyLatestState(), 1, true},
		"only the head":          {genchain.Config{}, proxy.PruneStateAs429(0), 400, true},
		"only the head, in text": {genchain.Config{}, proxy.PruneState(0), 400, true},
		"several calls":          {genchain.Config{}, proxy.OnlyLatestState(), 1200, false},
		"no Multicall3":          {genchain.Config{NoMulticall: true}, proxy.OnlyLatestState(), 3, false},
	} {
		scenario(t, name, func(t *testing.T) {
			node := genchain.New(test.config)
			c := dial(t, proxy.New(node, submitBeforeEachCall(node), test.fault))
			var reads [][]byte
			for range test.reads {
				reads = append(reads, countRead...)
			}
			results, span, err := c.LatestCalls(t.Context(), 0, node.Registry(), reads)
			if err != nil || (span.Block == span.Last) != test.oneBlock || span.Bracketed != test.config.NoMulticall {
				t.Fatalf("blocks %d to %d, bracketed %t, %v", span.Block.Number, span.Last.Number, span.Bracketed, err)
			}
			first, last := node.Block(span.Block.Number), node.Block(span.Last.Number)
			if span.Block.Hash != first.Hash || span.Last.Hash != last.Hash {
				t.Fatal("the blocks are not the chain's")
			}
			for _, result := range results {
				if count := new(big.Int).SetBytes(result.Data).Uint64(); count < first.DatasetCount() || count > last.DatasetCount() {
					t.Fatalf("read %d, outside %d to %d", count, first.DatasetCount(), last.DatasetCount())
				}
			}
		})
	}
}

func TestLatestCalls(t *testing.T) {
	latestBlock := func(t *testing.T, c *Client, node *genchain.Chain, lowest uint64) (uint64, error) {
		_, span, err := c.LatestCalls(t.Context(), lowest, node.Registry(), countRead)
		return span.Block.Number, err
	}
	scenario(t, "the limit is learnt once, and forgotten in time", func(t *testing.T) {
		node := busyChain(20)
		p := proxy.New(node)
		lift := p.Add(proxy.OnlyLatestState())
		c := dial(t, p)
		must(latestBlock(t, c, node, 0))

		p.ResetCalls()
		must(latestBlock(t, c, node, 0))
		_, err := c.Calls(t.Context(), refOf(node.Block(5)), node.Registry(), countRead)
		wantError(t, err, ErrStateUnavailable)
		_, err = c.HasCode(t.Context(), node.Registry(), new(uint64(5)))
		wantError(t, err, ErrStateUnavailable)
		if calls := p.Calls(); len(calls) != 2 || calls[methodCall] != 1 || calls[methodBlock] != 1 || c.Rate() != 0 {
			t.Errorf("took %v, and left the rate at %v", calls, c.Rate())
		}

		lift()
		time.Sleep(firstLesson)
		must(c.Calls(t.Context(), refOf(node.Block(5)), node.Registry(), countRead))
	})
	scenario(t, "a backend that lags is not read", func(t *testing.T) {
		node := busyChain(20)
		p := proxy.New(node, proxy.OnlyLatestState())
		c, head := dial(t, p), node.Head().Number
		must(latestBlock(t, c, node, 0))
		p.Add(proxy.LagHead(2).On(methodCall).Once())
		if got := must(latestBlock(t, c, node, head)); got != head {
			t.Errorf("read block %d", got)
		}
		p.Add(proxy.LagHead(2).On(methodCall))
		_, err := latestBlock(t, c, node, head)
		wantError(t, err, ErrBehind)
	})
	scenario(t, "a backend on a fork is not read", func(t *testing.T) {
		node := busyChain(20)
		height := node.Head().Number
		fork := proxy.New(node.At(node.Reorg(height - 2)))
		node.MineEmpty(2)
		c := dial(t, proxy.New(node, proxy.OnlyLatestState(), fork.Instead().On(methodCall)))
		_, err := latestBlock(t, c, node, 0)
		wantError(t, err, errOffChain)
	})
	for _, number := range []uint64{3, 1_000_000, 1 << 63} {
		scenario(t, fmt.Sprint("the false block number ", number), func(t *testing.T) {
			node := busyChain(20)
			c := dial(t, proxy.New(node, proxy.OnlyLatestState(), proxy.SetWord(proxy.Getter("getBlockNumber()"), 0, number).Once()))
			if got := must(latestBlock(t, c, node, 0)); got != node.Head().Number {
				t.Errorf("read block %d", got)
			}
		})
	}
}

func TestLatestCallsOnAnvil(t *testing.T) {
	node := must(anvil.StartNode(anvil.NodeOptions{}))
	defer node.Close()
	if err := node.InstallMulticall3(); err != nil {
		t.Fatal(err)
	}
	registry := must(node.Deploy(anvil.Reference))
	p := proxy.To(node.HTTP, proxy.OnlyLatestState())
	defer p.Close()
	c := must(Dial(t.Context(), Config{URLs: []string{p.URL()}, Timeout: time.Minute}))
	defer c.Close()
	results, span, err := c.LatestCalls(t.Context(), 0, registry.Address, countRead)
	if err != nil || span.Bracketed || span.Block.BlockRef != must(node.Head()) || !bytes.Equal(results[0].Data, make([]byte, 32)) {
		t.Fatalf("read %+v at block %d, bracketed %t: %v", results, span.Block.Number, span.Bracketed, err)
	}
}
