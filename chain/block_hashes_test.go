package chain

import (
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestStateNamesTheBlocksThatTheChainRemembers(t *testing.T) {
	const head = 600
	noCreations := proxy.Respond(proxy.Refusal(-32602, "missing field `to`")).When(proxy.Call.CreatesContract).On(methodCall)
	for name, test := range map[string]struct {
		config genchain.Config
		fault  proxy.Fault
		oldest uint64
		calls  int
	}{
		"Multicall3 and EIP-2935": {genchain.Config{}, proxy.All(), 1, 1},
		"Multicall3":              {genchain.Config{NoHistory: true}, proxy.All(), head - 256, 1},
		// The first call looks for Multicall3.
		"EIP-2935":     {genchain.Config{NoMulticall: true}, proxy.All(), 1, 4},
		"neither":      {genchain.Config{NoMulticall: true, NoHistory: true}, proxy.All(), head - 256, 4},
		"no creations": {genchain.Config{NoMulticall: true}, noCreations, head, 4},
	} {
		scenario(t, name, func(t *testing.T) {
			node := genchain.New(test.config)
			node.MineEmpty(head)
			want := finality.Hashes{}
			for height := test.oldest; height < head; height++ {
				want[height] = node.Block(height).Hash
			}
			p := proxy.New(node, test.fault)
			registry := Registry{Client: dial(t, p), Address: node.Registry(), Contract: must(bindings.Fit(bindings.Spec{}))}
			state := must(registry.State(t.Context(), refOf(node.Head()), StateQuery{Count: true, Hashes: upTo(head)}))
			if diff := cmp.Diff(want, state.Hashes); diff != "" || state.Count == nil {
				t.Errorf("the count is %v, and the hashes differ:\n%s", state.Count, diff)
			}
			if calls := p.Calls()[methodCall]; calls != test.calls {
				t.Errorf("it took %d calls, want %d", calls, test.calls)
			}
		})
	}
}

func TestAnvilNamesRecentBlocksWithAndWithoutMulticall3(t *testing.T) {
	t.Parallel()
	node := must(anvil.StartNode(anvil.NodeOptions{}))
	t.Cleanup(node.Close)
	for _, prepare := range []func() error{func() error { return nil }, node.InstallMulticall3} {
		if err := prepare(); err != nil {
			t.Fatal(err)
		}
		earlier := must(node.Head())
		if err := node.Mine(2); err != nil {
			t.Fatal(err)
		}
		client := must(Dial(t.Context(), Config{URLs: []string{node.HTTP}}))
		defer client.Close()
		registry := Registry{Client: client, Address: common.Address{1}, Contract: must(bindings.Fit(bindings.Spec{}))}
		reading := must(registry.Latest(t.Context(), StateQuery{Balance: true, Hashes: []uint64{earlier.Number, earlier.Number + 2}}))
		if diff := cmp.Diff(finality.Hashes{earlier.Number: earlier.Hash}, reading.Hashes); diff != "" {
			t.Error(diff)
		}
	}
}
