package chain

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

// wholeValues spares cmp from comparing byte by byte, which is slow.
var wholeValues = cmp.Options{cmpopts.EquateComparable(common.Hash{}, common.Address{}), cmp.Comparer(bytes.Equal)}

func scan(t *testing.T, c *Client, node *genchain.Chain) (all []types.Log) {
	t.Helper()
	for from, head := uint64(0), node.Head().Number; from <= head; {
		logs, err := c.Logs(t.Context(), node.Registry(), from, head)
		if err != nil {
			t.Fatal(err)
		}
		all, from = append(all, logs.Items...), logs.Through+1
	}
	return all
}

func registryLogs(node *genchain.Chain) (all []types.Log) {
	for _, number := range upTo(node.Head().Number) {
		for _, log := range node.Block(number).Logs() {
			if log.Address == node.Registry() {
				all = append(all, *log)
			}
		}
	}
	return all
}

func TestBackfillFinishes(t *testing.T) {
	want := func() (*genchain.Chain, []types.Log) {
		node := busyChain(100)
		node.MineEmpty(2000)
		return node, registryLogs(node)
	}
	for name, test := range map[string]struct {
		fault     proxy.Fault
		mostCalls int
	}{
		"no limit":                  {proxy.All(), 1},
		"unnamed cap":               {proxy.CapRange(100), 34},
		"named cap":                 {proxy.CapRangeNamingIt(100), 25},
		"cap by hanging":            {proxy.CapRangeByHanging(100), 50},
		"cap with changing errors":  {proxy.CapRangeWithChangingErrors(100), 50},
		"advice to repeat the call": {proxy.CapRangeSuggestingItself(100), 50},
		"result cap":                {proxy.CapResults(110), 15},
		"backend behind":            {proxy.NotAvailable().On(methodLogs).Times(2), 3},
		"rate limit":                {proxy.TooManyRequests().On(methodLogs).Times(4), 5},
		"null result":               {proxy.Respond(proxy.Result(nil)).On(methodLogs).Once(), 2},
	} {
		scenario(t, name, func(t *testing.T) {
			node, logs := want()
			p := proxy.New(node, test.fault)
			if diff := cmp.Diff(logs, scan(t, dial(t, p), node), wholeValues); diff != "" {
				t.Error(diff)
			}
			if calls := p.Calls()[methodLogs]; calls > test.mostCalls {
				t.Errorf("took %d calls, want at most %d", calls, test.mostCalls)
			}
		})
	}
}

func TestSpanAdaptsBothWays(t *testing.T) {
	empty := proxy.Respond(proxy.Result([]int{})).On(methodLogs)
	read := func(t *testing.T, c *Client, times int) {
		for range times {
			must(c.Logs(t.Context(), common.Address{}, 0, math.MaxInt64))
		}
	}
	scenario(t, "grows", func(t *testing.T) {
		c := dial(t, proxy.New(busyChain(5), empty))
		if first := c.LogSpan(); first != 10_000 {
			t.Errorf("starts at %d", first)
		}
		if read(t, c, 8); c.LogSpan() != maxSpan {
			t.Errorf("span is %d", c.LogSpan())
		}
	})
	scenario(t, "leaves a known cap alone, but not for ever", func(t *testing.T) {
		p := proxy.New(busyChain(5))
		c := dial(t, p)
		heal := p.Add(proxy.CapRange(10_000))
		p.Add(empty)
		if read(t, c, 500); p.Calls()[methodLogs] > 510 || c.LogSpan() != 10_000 {
			t.Errorf("%d calls, span %d", p.Calls()[methodLogs], c.LogSpan())
		}
		heal()
		if read(t, c, longestHold); c.LogSpan() != maxSpan {
			t.Errorf("span is %d", c.LogSpan())
		}
	})
	scenario(t, "recovers from an outage", func(t *testing.T) {
		p := proxy.New(busyChain(5), proxy.ServerError().On(methodLogs).Times(3), empty)
		c := dial(t, p)
		if read(t, c, 30); c.LogSpan() < 10_000 {
			t.Errorf("span is %d", c.LogSpan())
		}
	})
}

func TestLogsRefusals(t *testing.T) {
	alter := func(change func(*types.Log)) proxy.Fault { return proxy.AlterLogs(proxy.AnyLog, change) }
	for name, test := range map[string]struct {
		fault proxy.Fault
		want  string
	}{
		"pruned":             {proxy.PruneHistory(15), ErrHistoryUnavailable.Error()},
		"full block":         {proxy.CapResults(1), ErrTooManyLogs.Error()},
		"behind":             {proxy.LagHead(10), ErrBehind.Error()},
		"endless rate limit": {proxy.TooManyRequests(), "request limit reached"},
		"no list":            {proxy.Respond(proxy.Result("none")), "not a list"},
		"outside the range":  {alter(func(l *types.Log) { l.BlockNumber = 99 }), "outside"},
		"no block hash":      {alter(func(l *types.Log) { l.BlockHash = common.Hash{} }), "blockHash"},
		"index too wide":     {alter(func(l *types.Log) { l.Index = math.MaxUint32; l.Index *= 2 }), "logIndex"},
	} {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(20)
			c := dial(t, proxy.New(node, test.fault.On(methodLogs)))
			_, err := c.Logs(t.Context(), node.Registry(), registryLogs(node)[0].BlockNumber, 20)
			wantText(t, err, test.want)
		})
	}
	scenario(t, "history is unavailable only if it is pruned everywhere", func(t *testing.T) {
		node := busyChain(20)
		archive := proxy.New(node)
		c := dial(t, proxy.New(node, proxy.PruneHistory(15)), archive)
		if logs := must(c.Logs(t.Context(), node.Registry(), 0, 20)); logs.Endpoint != "http://b" {
			t.Errorf("read from %s", logs.Endpoint)
		}
		archive.Add(proxy.ServerError())
		_, err := c.Logs(t.Context(), node.Registry(), 0, 20)
		wantText(t, err, "http://b")
		wantError(t, err, ErrUnreachable)
	})
}

func TestOddLogs(t *testing.T) {
	for name, test := range map[string]struct {
		fault proxy.Fault
		want  func(*types.Log) // nil if the logs are dropped
	}{
		"removed":       {proxy.AlterLogs(proxy.AnyLog, func(l *types.Log) { l.Removed = true }), nil},
		"other emitter": {proxy.AlterLogs(proxy.AnyLog, func(l *types.Log) { l.Address[0]++ }), nil},
		"huge index":    {proxy.HugeLogIndex(proxy.AnyLog), func(l *types.Log) { l.Index = math.MaxUint32 }},
		"no timestamp":  {proxy.NoLogTimestamps(), func(l *types.Log) { l.BlockTimestamp = 0 }},
	} {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(5)
			var want []types.Log
			for _, log := range registryLogs(node) {
				if test.want != nil {
					test.want(&log)
					want = append(want, log)
				}
			}
			if diff := cmp.Diff(want, scan(t, dial(t, proxy.New(node, test.fault)), node)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestHugeReplyNarrowsTheRange(t *testing.T) {
	node := busyChain(5)
	foreignLog := `{"address":"` + common.Address{}.Hex() + `","topics":[],"data":"0x"}`
	for name, flood := range map[string]string{
		"bytes": strings.Repeat(" ", maxReplyBytes+1),
		"logs":  "[" + strings.Repeat(foreignLog+",", maxLogs) + foreignLog + "]",
	} {
		t.Run(name, func(t *testing.T) {
			p := proxy.New(node, proxy.Respond(proxy.Answer{Result: json.RawMessage(flood)}).On(methodLogs).Once())
			server := httptest.NewServer(p)
			defer server.Close()
			c := must(Dial(t.Context(), Config{URLs: []string{server.URL}, Timeout: time.Minute}))
			defer c.Close()
			if logs := must(c.Logs(t.Context(), node.Registry(), 0, 3)); logs.Through != 1 {
				t.Errorf("read through block %d, want 1", logs.Through)
			}
		})
	}
}
