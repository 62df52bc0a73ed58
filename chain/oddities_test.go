package chain

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/google/go-cmp/cmp"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

func refuse(code int, message string) proxy.Fault { return proxy.Respond(proxy.Refusal(code, message)) }

func unavailable(message string) proxy.Fault {
	return proxy.Respond(proxy.Answer{Status: 503, Whole: true, Error: &proxy.Error{Code: -32000, Message: message}})
}

func TestAPassingErrorIsSoonForgotten(t *testing.T) {
	empty := proxy.Respond(proxy.Result([]int{})).On(methodLogs)
	for name, test := range map[string]struct {
		fault     proxy.Fault
		mostCalls int
	}{
		"out of range":          {refuse(-32603, "index out of range").Once(), 3},
		"out of range, 4 times": {refuse(-32603, "index out of range").Times(4), 8},
		"a true range error":    {refuse(-32012, "requested range too large").Times(12), 16},
		"a stated cap":          {refuse(-32600, "up to a 10 block range").Once(), 4},
		"a stated cap, twice":   {proxy.CapRangeNamingIt(10).Times(2), 22},
		"too many results":      {refuse(-32005, "too many results").Times(13), 40},
		"a 503 about archives":  {unavailable("no archive node is up").Times(3), 7},
		"pruned, once":          {refuse(4444, "pruned history unavailable").Once(), 3},
		"a hint of pruning":     {refuse(-32000, "pruning is under way").Times(3), 8},
	} {
		scenario(t, name, func(t *testing.T) {
			p := proxy.New(busyChain(5), test.fault.On(methodLogs), empty)
			c := dial(t, p)
			must(c.Tagged(t.Context(), "latest"))
			for from := uint64(0); from < 20_000; {
				from = must(c.Logs(t.Context(), common.Address{}, from, 19_999)).Through + 1
			}
			if calls := p.Calls()[methodLogs]; calls > test.mostCalls {
				t.Errorf("took %d calls, want at most %d", calls, test.mostCalls)
			}
		})
	}
	scenario(t, "a method that was lacking", func(t *testing.T) {
		p := proxy.New(busyChain(10), proxy.LackMethods(methodBlockReceipts).Once())
		c := dial(t, p)
		fetchAll(t, c, 5)
		time.Sleep(firstLesson)
		p.ResetCalls()
		if fetchAll(t, c, upTo(10)...); p.Calls()[methodReceipt] > 0 {
			t.Errorf("took %v", p.Calls())
		}
	})
	scenario(t, "block hashes that were not understood", func(t *testing.T) {
		node := busyChain(10)
		c := dial(t, proxy.New(node, proxy.NoBlockHashParams().Once()))
		must(c.Calls(t.Context(), refOf(node.Head()), node.Registry(), datasetReads(1)))
		learnt := c.all[0].noBlockHashes.Active()
		if time.Sleep(firstLesson); !learnt || c.all[0].noBlockHashes.Active() {
			t.Errorf("learnt: %v, and still acted on: %v", learnt, c.all[0].noBlockHashes.Active())
		}
	})
	scenario(t, "a genesis that was missing", func(t *testing.T) {
		node := genchain.New(genchain.Config{ChainID: 7})
		if c := dial(t, proxy.New(node, withoutGenesis().Once())); c.Identity().Genesis != node.Block(0).Hash {
			t.Errorf("got %v", c.Identity())
		}
	})
}

func TestPruningInOtherWordsIsTested(t *testing.T) {
	scenario(t, "only old blocks fail", func(t *testing.T) {
		node := busyChain(20)
		old := func(c proxy.Call) bool { from, _ := c.Range(); return from < 15 }
		c := dial(t, proxy.New(node, refuse(-32000, "ask an archive").When(old).On(methodLogs)))
		must(c.Tagged(t.Context(), "latest"))
		_, err := c.Logs(t.Context(), node.Registry(), 0, 20)
		wantError(t, err, ErrHistoryUnavailable)
	})
	scenario(t, "the newest fails too", func(t *testing.T) {
		node := busyChain(20)
		c := dial(t, proxy.New(node, refuse(-32000, "ask an archive").On(methodLogs)))
		must(c.Tagged(t.Context(), "latest"))
		if _, err := c.Logs(t.Context(), node.Registry(), 0, 20); err == nil || errors.Is(err, ErrHistoryUnavailable) {
			t.Errorf("got %v", err)
		}
	})
}

func TestNullIsAnEmptyListOnceRepeated(t *testing.T) {
	scenario(t, "for logs", func(t *testing.T) {
		node := busyChain(20)
		p := proxy.New(node, proxy.NullForNoLogs())
		c := dial(t, p)
		for range 5 {
			if logs := must(c.Logs(t.Context(), common.Address{1}, 0, 20)); len(logs.Items) > 0 || logs.Through != 20 {
				t.Fatalf("got %+v", logs)
			}
		}
		if calls := p.Calls()[methodLogs]; calls != 6 {
			t.Errorf("took %d calls", calls)
		}
	})
}

// methodFaults are ways in which one method can keep failing.
func methodFaults() map[string]proxy.Fault {
	return map[string]proxy.Fault{
		"an unknown error": proxy.Unexplained(),
		"invalid params":   refuse(-32602, "invalid params"),
		"nonsense":         proxy.Respond(proxy.Result(7.5)),
		"null":             proxy.Respond(proxy.Result(nil)),
		"HTTP 500":         proxy.ServerError(),
		"HTTP 403":         proxy.Respond(proxy.Answer{Status: 403, Whole: true, Error: &proxy.Error{Code: -32000, Message: "no"}}),
		"a hang":           proxy.Hang(),
	}
}

func TestTheOtherMethodGivesTheReceipts(t *testing.T) {
	for name, fault := range methodFaults() {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(10)
			p := proxy.New(node)
			c := dial(t, p)
			heal := p.Add(fault.On(methodBlockReceipts))
			for _, numbers := range [][]uint64{{firstBusy(node).Number}, upTo(10)} {
				p.ResetCalls()
				for number, got := range fetchAll(t, c, numbers...) {
					wantProved(t, got, node.Block(number))
				}
			}
			if calls := p.Calls()[methodBlockReceipts]; calls > 0 {
				t.Errorf("the failing method was called %d more times", calls)
			}

			heal()
			p.Add(fault.On(methodReceipt))
			for number, got := range fetchAll(t, c, upTo(10)...) {
				wantProved(t, got, node.Block(number))
			}
		})
	}
}

func TestTheOtherMethodGivesTheState(t *testing.T) {
	toMulticall := func(c proxy.Call) bool {
		var call struct{ To common.Address }
		return json.Unmarshal(c.Params[0], &call) == nil && call.To == Multicall3
	}
	namesBlock := func(c proxy.Call) bool { return string(c.Params[1]) != latest }
	for name, fault := range methodFaults() {
		scenario(t, "Multicall3 gives "+name, func(t *testing.T) {
			node := busyChain(10)
			want := must(dial(t, proxy.New(node)).Calls(t.Context(), refOf(node.Head()), node.Registry(), datasetReads(9)))
			c := dial(t, proxy.New(node, fault.When(toMulticall).On(methodCall)))
			if diff := cmp.Diff(want, must(c.Calls(t.Context(), refOf(node.Head()), node.Registry(), datasetReads(9)))); diff != "" {
				t.Error(diff)
			}
		})
		if name == "a hang" {
			continue
		}
		scenario(t, "a named block gives "+name, func(t *testing.T) {
			node := busyChain(10)
			c := dial(t, proxy.New(node, fault.When(namesBlock).On(methodCall)))
			results, span, err := c.LatestCalls(t.Context(), 0, node.Registry(), datasetReads(9))
			if err != nil || len(results) != 9 || span.Block.Hash != node.Head().Hash {
				t.Errorf("got %d results at %v: %v", len(results), span.Block.BlockRef, err)
			}
		})
	}
	scenario(t, "eth_getBalance fails", func(t *testing.T) {
		node := busyChain(10)
		balance := func(faults ...proxy.Fault) []CallResult {
			return must(dial(t, proxy.New(node, faults...)).Calls(t.Context(), refOf(node.Head()), node.Registry(), [][]byte{nil}))
		}
		if diff := cmp.Diff(balance(), balance(proxy.Unexplained().On(methodBalance))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestSingleCallsStandInForBatches(t *testing.T) {
	scenario(t, "each item fails", func(t *testing.T) {
		c := dial(t, proxy.New(busyChain(10), proxy.Unexplained().When(func(c proxy.Call) bool { return c.BatchSize > 0 })))
		must(c.Headers(t.Context(), upTo(10)))
	})
}

func TestASystemReceiptOutsideTheRootIsLeftOut(t *testing.T) {
	node := busyChain(10)
	forged := proxy.SystemReceipt(firstBusy(node).Logs()...)
	listsFirst := proxy.Rewrite(methodBlockReceipts, func(c proxy.Call, next proxy.Next) proxy.Answer {
		var receipts []json.RawMessage
		if err := json.Unmarshal(next(c).Result, &receipts); err != nil {
			panic(err)
		}
		last := len(receipts) - 1
		return proxy.Result(append(receipts[last:], receipts[:last]...))
	})
	systemFails := proxy.Rewrite(methodReceipt, func(c proxy.Call, next proxy.Next) proxy.Answer {
		if a := next(c); fastjson.GetString(a.Result, "gasUsed") != "0x0" {
			return a
		}
		return proxy.Refusal(-32000, "block has less receipts than expected")
	})
	for name, fault := range map[string]proxy.Fault{
		"in both lists":       forged,
		"among receipts only": forged.On(methodBlockReceipts),
		"among hashes only":   forged.On(methodBlock),
		"first":               proxy.All(listsFirst, forged.On(methodBlockReceipts)),
		"by transaction":      proxy.All(proxy.LackMethods(methodBlockReceipts), forged),
		"whose receipt fails": proxy.All(proxy.Unexplained().On(methodBlockReceipts), systemFails, forged),
		"with the gas before it": proxy.All(proxy.AlterReceipts(func(r *types.Receipt) {
			if r.GasUsed == 0 {
				r.CumulativeGasUsed = node.Block(r.BlockNumber.Uint64()).Header().GasUsed
			}
		}), forged),
	} {
		scenario(t, name, func(t *testing.T) {
			c := dial(t, proxy.New(node, fault))
			for number, got := range fetchAll(t, c, upTo(10)...) {
				wantProved(t, got, node.Block(number))
			}
			busy := firstBusy(node)
			if hashes := must(c.TransactionHashes(t.Context(), refOf(busy))); len(hashes) != len(busy.Receipts()) {
				t.Errorf("got %d transactions", len(hashes))
			}
		})
	}
	scenario(t, "it excuses no other fault", func(t *testing.T) {
		bad := firstBusy(node)
		got := fetchAll(t, dial(t, proxy.New(node, forged, failReceiptsOf(bad))), bad.Number)[bad.Number]
		wantError(t, got.Unproved, ErrReceiptsRoot)
	})
}

func TestPrunedHeaders(t *testing.T) {
	for name, answer := range map[string]proxy.Answer{"4444": proxy.Refusal(4444, "gone"), "null": proxy.Result(nil)} {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(5)
			node.MineEmpty(300)
			other := proxy.New(node, proxy.PruneBlocks(100, answer))
			c := dial(t, other, proxy.New(node, proxy.PruneBlocks(100, answer)))
			for _, endpoint := range c.Endpoints() {
				must(endpoint.Tagged(t.Context(), "latest"))
			}
			_, err := c.HeadersUnder(t.Context(), refOf(node.Head()), []uint64{5})
			wantError(t, err, ErrHistoryUnavailable)

			other.Add(proxy.ServerError())
			_, err = c.HeadersUnder(t.Context(), refOf(node.Head()), []uint64{5})
			wantError(t, err, ErrUnreachable)
		})
	}
}

func TestDialForAKnownChain(t *testing.T) {
	node, other := genchain.New(genchain.Config{ChainID: 7}), genchain.New(genchain.Config{ChainID: 8})
	config := Config{Chain: &Identity{ChainID: 7, Genesis: node.Block(0).Hash}}
	scenario(t, "sets aside even a majority on another, and needs no block 0", func(t *testing.T) {
		c := must(connect(t, config, proxy.New(other), proxy.New(other), proxy.New(node, withoutGenesis())))
		if aside, all := c.SetAside(); len(aside) != 2 || all || c.Name() != "http://c" || c.Identity() != *config.Chain {
			t.Errorf("on %s as %v, with %v set aside", c.Name(), c.Identity(), aside)
		}
	})
	scenario(t, "fails if none is on it", func(t *testing.T) {
		_, err := connect(t, config, proxy.New(other))
		wantError(t, err, ErrOtherChain)
	})
}
