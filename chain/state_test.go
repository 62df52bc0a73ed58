package chain

import (
	"bytes"
	"context"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Calls reads any contract as of one block, as a Registry reads its own.
func (c *Client) Calls(ctx context.Context, at finality.BlockRef, to common.Address, calldata [][]byte) ([]CallResult, error) {
	return c.results(ctx, at, newReads(to, calldata))
}

func calldata(signature string, id uint64) []byte {
	return append(crypto.Keccak256([]byte(signature))[:4], common.BigToHash(new(big.Int).SetUint64(id)).Bytes()...)
}

func datasetReads(count uint64) (reads [][]byte) {
	for _, id := range upTo(count) {
		reads = append(reads, calldata("datasets(uint256)", id))
	}
	return reads
}

func refOf(block *genchain.Block) finality.BlockRef {
	return finality.BlockRef{Number: block.Number, Hash: block.Hash}
}

func TestCalls(t *testing.T) {
	onLarge := func(a proxy.Answer) proxy.Fault {
		return proxy.Respond(a).When(func(c proxy.Call) bool { return len(c.Params[0]) > 50_000 }).On(methodCall)
	}
	for name, test := range map[string]struct {
		config    genchain.Config
		fault     proxy.Fault
		mostCalls int
	}{
		"Multicall3":      {genchain.Config{}, proxy.All(), 3},
		"batches":         {genchain.Config{NoMulticall: true}, proxy.CapBatch(30), 900},
		"by number":       {genchain.Config{}, proxy.NoBlockHashParams(), 4},
		"gas cap":         {genchain.Config{}, onLarge(proxy.Refusal(-32003, "out of gas")), 14},
		"gas as a revert": {genchain.Config{}, onLarge(proxy.Refusal(3, "execution reverted")), 14},
		"size cap":        {genchain.Config{}, onLarge(proxy.Answer{Status: 413, Error: &proxy.Error{}}), 14},
		"rate limit":      {genchain.Config{NoMulticall: true}, proxy.RateLimit(100), 1200},
	} {
		scenario(t, name, func(t *testing.T) {
			node := genchain.New(test.config)
			genchain.NewWorkload(node, genchain.Shape{}).Grow(600)
			at := node.Head()
			node.Mine(genchain.Pay{Dataset: 5})
			p := proxy.New(node, test.fault)
			c := dial(t, p)
			results := must(c.Calls(t.Context(), refOf(at), node.Registry(), append(datasetReads(600), []byte("no such function"))))
			if calls := p.Calls()[methodCall]; calls > test.mostCalls {
				t.Errorf("took %d calls, want at most %d", calls, test.mostCalls)
			}
			for i, result := range results[:600] {
				if result.Reverted || !bytes.Contains(result.Data, at.Dataset(uint64(i+1)).Digest.Bytes()) {
					t.Fatalf("read %d gave %+v", i, result)
				}
			}
			now := must(c.Simulate(t.Context(), common.Address{}, node.Registry(), datasetReads(5)[4]))
			if bytes.Equal(now.Data, results[4].Data) {
				t.Error("the read was not pinned: it shows a later payment")
			}
			if !results[600].Reverted {
				t.Error("an unknown function did not revert")
			}
		})
	}
	scenario(t, "by number, another block at that height is not read", func(t *testing.T) {
		node := busyChain(10)
		replaced := node.Reorg(8)
		node.MineEmpty(5)
		_, err := dial(t, proxy.New(node, proxy.NoBlockHashParams())).Calls(t.Context(), refOf(replaced), node.Registry(), datasetReads(3))
		wantError(t, err, ErrBehind)
	})
}

func TestReadThatRanOutOfGasIsNotARevert(t *testing.T) {
	group := []*read{{}, {}, {}, {}}
	takeResults(group, []CallResult{{Reverted: true}, {Data: []byte{1}}, {Reverted: true, Data: []byte{2}}, {Reverted: true}})
	if open := unanswered(group); len(open) != 1 || open[0] != group[3] {
		t.Errorf("%d reads are left, want only the last", len(open))
	}
}

func TestPrunedState(t *testing.T) {
	for name, fault := range map[string]proxy.Fault{"an error": proxy.PruneState(10), "429": proxy.PruneStateAs429(10)} {
		for _, rate := range []float64{0, 2} {
			scenario(t, name, func(t *testing.T) {
				node := busyChain(50)
				p := proxy.New(node, fault)
				c := must(connect(t, Config{Rate: rate}, p))
				_, err := c.Calls(t.Context(), refOf(node.Block(20)), node.Registry(), datasetReads(9))
				wantError(t, err, ErrStateUnavailable)
				_, err = c.HasCode(t.Context(), node.Registry(), new(uint64(10)))
				wantError(t, err, ErrStateUnavailable)
				if calls := p.Calls(); calls[methodCall]+calls[methodCode] > 5 || c.Rate() != rate {
					t.Errorf("took %v, and left the rate at %v", calls, c.Rate())
				}
				must(c.Calls(t.Context(), refOf(node.Head()), node.Registry(), datasetReads(9)))
			})
		}
	}
	for _, limit := range []float64{1, 2, 3, 10} {
		scenario(t, "a real rate limit is not pruned state", func(t *testing.T) {
			node := busyChain(100)
			c := dial(t, proxy.New(node, proxy.RateLimit(limit)))
			for _, number := range upTo(100) {
				must(c.Calls(t.Context(), refOf(node.Block(number)), node.Registry(), datasetReads(2)))
			}
		})
	}
	for _, message := range []string{"requested data not available", "no can do"} {
		scenario(t, message+", long ago", func(t *testing.T) {
			node := busyChain(200)
			c := dial(t, proxy.New(node, proxy.Respond(proxy.Refusal(-32014, message)).On(methodCall, methodCode)))
			must(c.Tagged(t.Context(), "latest"))
			_, err := c.Calls(t.Context(), refOf(node.Block(20)), node.Registry(), datasetReads(9))
			wantError(t, err, ErrStateUnavailable)
			_, err = c.HasCode(t.Context(), node.Registry(), new(uint64(20)))
			wantError(t, err, ErrStateUnavailable)
		})
	}
	scenario(t, "an archive beside it answers", func(t *testing.T) {
		node := busyChain(50)
		c := dial(t, proxy.New(node, proxy.PruneStateAs429(10)), proxy.New(node))
		must(c.Calls(t.Context(), refOf(node.Block(20)), node.Registry(), datasetReads(9)))
	})
}

func TestOnAnvil(t *testing.T) {
	node := must(anvil.StartNode(anvil.NodeOptions{}))
	defer node.Close()
	registry := must(node.Deploy(anvil.Reference))
	bounty := must(registry.CreateBounty(big.NewInt(5), 2))
	dataset := must(registry.Submit(anvil.Submission{
		BountyID: bounty, DataSHA256: common.Hash{7}, ArweaveTxID: strings.Repeat("A", 43), Contributor: node.Accounts[1],
	}))
	must(registry.Pay(dataset))
	before := must(node.Head())
	if err := node.Mine(1); err != nil {
		t.Fatal(err)
	}
	if err := node.InstallMulticall3(); err != nil {
		t.Fatal(err)
	}
	must(registry.CreateBounty(big.NewInt(5), 2))

	var c *Client
	for _, url := range []string{node.WS, node.HTTP} {
		c = must(Dial(t.Context(), Config{URLs: []string{url}, Timeout: time.Minute}))
		defer c.Close()
		head := must(c.Tagged(t.Context(), "finalized"))
		logs := must(c.Logs(t.Context(), registry.Address, before.Number, before.Number))
		blocks := fetchAll(t, c, append(upTo(head.Number), 0)...)
		for number, got := range blocks {
			if got.err != nil || got.Unproved != nil {
				t.Fatalf("block %d: %v, %+v", number, got.err, got.Block)
			}
		}
		if diff := cmp.Diff(logs.Items[0], *blocks[before.Number].Receipts[0].Logs[0]); diff != "" {
			t.Error(diff)
		}

		reads := append(datasetReads(3), []byte("no such function"))
		plain := must(c.Calls(t.Context(), before, registry.Address, reads))
		bulk := must(c.Calls(t.Context(), head.BlockRef, registry.Address, reads))
		for i := range reads {
			if !bytes.Equal(plain[i].Data, bulk[i].Data) || plain[i].Reverted != (i == 3) || bulk[i].Reverted != (i == 3) {
				t.Errorf("read %d is %+v before Multicall3 and %+v with it", i, plain[i], bulk[i])
			}
		}
		if e := c.all[0]; e.multicallFrom.Load() != before.Number+1 || e.noBlockHashes.Active() {
			t.Errorf("Multicall3 from block %d; pinned by number: %v", e.multicallFrom.Load(), e.noBlockHashes.Active())
		}
		_, err := c.Calls(t.Context(), finality.BlockRef{Number: head.Number, Hash: common.Hash{1}}, registry.Address, reads)
		wantError(t, err, ErrBehind)

		result := must(c.Simulate(t.Context(), node.Accounts[0], registry.Address, calldata("rejectDataset(uint256)", dataset)))
		if !result.Reverted || len(result.Data) < 4 {
			t.Errorf("rejecting a paid dataset gave %+v", result)
		}
		if must(c.HasCode(t.Context(), registry.Address, new(registry.Block-1))) || !must(c.HasCode(t.Context(), registry.Address, nil)) {
			t.Error("the registry must have code now, and none before its deployment")
		}
	}

	node.Close()
	restarted := must(anvil.StartNode(anvil.NodeOptions{Port: node.Port, Genesis: time.Unix(1e9, 0), PruneHistory: true}))
	defer restarted.Close()
	wantError(t, c.CheckIdentity(t.Context()), ErrOtherChain)

	if err := restarted.Mine(5); err != nil {
		t.Fatal(err)
	}
	c = must(Dial(t.Context(), Config{URLs: []string{restarted.HTTP}, Timeout: time.Minute}))
	defer c.Close()
	_, err := c.Calls(t.Context(), must(restarted.Block(1)), registry.Address, datasetReads(2))
	wantError(t, err, ErrStateUnavailable)
}
