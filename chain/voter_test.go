package chain

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestEndpointsAreToldApartWithoutTheirSecrets(t *testing.T) {
	for _, c := range []struct {
		urls, names string
		nodes       int
	}{
		{"https://a/SECRET https://b/SECRET", "https://a https://b", 2},
		{"https://a/SECRET https://A:443/SECRET/ https://b", "https://a https://b", 2},
		{"https://a/SECRET1 https://b https://a/SECRET2", "https://a#1 https://b https://a#3", 3},
		{"https://a?key=SECRET1 https://a?key=SECRET2", "https://a#1 https://a#2", 2},
		{"wss://a/SECRET https://a/SECRET", "wss://a https://a", 1},
	} {
		urls := strings.Fields(c.urls)
		var names, ids []string
		for _, e := range must(newEndpoints(&Config{URLs: urls})) {
			names, ids = append(names, e.name), append(ids, e.id)
		}
		if got, nodes := strings.Join(names, " "), must(Nodes(urls)); got != c.names || nodes != c.nodes {
			t.Errorf("%s: got %q, and %d nodes", c.urls, got, nodes)
		}
		if slices.Sort(ids); len(slices.Compact(ids)) != len(names) || strings.Contains(strings.Join(ids, " "), "SECRET") {
			t.Errorf("%s: the ids are %q", c.urls, ids)
		}
	}
}

func TestMarks(t *testing.T) {
	scenario(t, "a forked endpoint is not even a last resort", func(t *testing.T) {
		node := busyChain(10)
		forked, other := proxy.New(node), proxy.New(node)
		c := dial(t, forked, other)
		c.Mark([]Mark{{Forked: true}, {}})
		other.Add(proxy.ServerError())
		if _, err := c.Head(t.Context()); err == nil || len(forked.Calls()) > 0 {
			t.Errorf("got %v, after %v", err, forked.Calls())
		}
		must(c.Voters()[0].Head(t.Context()))
	})
	scenario(t, "one that is behind goes last", func(t *testing.T) {
		node := busyChain(10)
		c := dial(t, proxy.New(node), proxy.New(node))
		if c.Mark([]Mark{{Behind: true}, {}}); c.Name() != "http://b" {
			t.Errorf("calls go to %s", c.Name())
		}
	})
}

func TestHeadIsConfirmed(t *testing.T) {
	scenario(t, "by the endpoint that named it", func(t *testing.T) {
		node := busyChain(10)
		liar := proxy.New(node, proxy.RaiseTag("latest", 1), proxy.LagHead(1))
		c := dial(t, liar, proxy.New(node))
		if head := must(c.Head(t.Context())); head.Hash != node.Head().Hash {
			t.Errorf("the head is %s", head.BlockRef)
		}
		_, err := c.Voters()[0].Head(t.Context())
		wantError(t, err, ErrUnconfirmed)
	})
}

func TestTransactionHashes(t *testing.T) {
	bounty := genchain.CreateBounty{Target: 1}
	ask := func(t *testing.T, node *genchain.Chain, faults ...proxy.Fault) error {
		block := node.Head()
		c := dial(t, proxy.New(node, faults...))
		hashes, err := c.TransactionHashes(t.Context(), finality.BlockRef{Number: block.Number, Hash: block.Hash})
		for i, receipt := range block.Receipts() {
			if err == nil && hashes[i] != receipt.TxHash {
				t.Errorf("transaction %d is %s, want %s", i, hashes[i], receipt.TxHash)
			}
		}
		return err
	}
	replace := func(old, with string) proxy.Fault {
		return proxy.Rewrite(methodBlock, func(c proxy.Call, next proxy.Next) proxy.Answer {
			answer := next(c)
			answer.Result = bytes.ReplaceAll(answer.Result, []byte(old), []byte(with))
			return answer
		})
	}
	scenario(t, "come from the transactions' fields", func(t *testing.T) {
		node := genchain.New(genchain.Config{})
		first := node.Mine(bounty, bounty).Receipts()[0].TxHash.Hex()
		wantError(t, ask(t, node, replace(first, "0x"+strings.Repeat("ab", 32))), nil)
	})
	scenario(t, "an altered transaction misses the root", func(t *testing.T) {
		node := genchain.New(genchain.Config{})
		node.Mine(bounty, bounty)
		wantText(t, ask(t, node, replace(`"nonce":"0x1"`, `"nonce":"0x9"`)), "transactionsRoot")
	})
	scenario(t, "a foreign type cannot be proved", func(t *testing.T) {
		node := genchain.New(genchain.Config{})
		node.Mine(genchain.Deposit{}, bounty)
		wantError(t, ask(t, node), ErrUnprovable)
	})
}
