package chain

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

type outcome struct {
	*Block
	err error
}

func fetchAll(t *testing.T, c *Client, numbers ...uint64) map[uint64]outcome {
	t.Helper()
	var mu sync.Mutex
	got := map[uint64]outcome{}
	c.EachBlock(t.Context(), numbers, func(number uint64, block *Block, err error) {
		mu.Lock()
		defer mu.Unlock()
		if _, twice := got[number]; twice || (block == nil) == (err == nil) {
			t.Errorf("block %d: visited twice, or with block %v and error %v", number, block != nil, err)
		}
		got[number] = outcome{block, err}
	})
	if len(got) != len(numbers) {
		t.Fatalf("visited %d of %d blocks", len(got), len(numbers))
	}
	return got
}

func wantProved(t *testing.T, got outcome, want *genchain.Block) {
	t.Helper()
	if got.err != nil || got.Unproved != nil || crypto.Keccak256Hash(got.RawHeader) != want.Hash {
		t.Fatalf("block %d: error %v, block %+v", want.Number, got.err, got.Block)
	}
	var logs []*types.Log
	for _, receipt := range got.Receipts {
		logs = append(logs, receipt.Logs...)
	}
	if diff := cmp.Diff(want.Logs(), logs, wholeValues); diff != "" {
		t.Fatal(diff)
	}
}

func firstBusy(node *genchain.Chain) *genchain.Block {
	return node.Block(registryLogs(node)[0].BlockNumber)
}

func failReceiptsOf(block *genchain.Block) proxy.Fault {
	return proxy.AlterReceipts(func(r *types.Receipt) {
		if r.BlockHash == block.Hash {
			r.Status = types.ReceiptStatusFailed
		}
	})
}

func TestEveryBlockIsProved(t *testing.T) {
	for name, fault := range map[string]proxy.Fault{
		"batch cap":          proxy.CapBatch(3),
		"rate limit":         proxy.RateLimit(5),
		"every third call":   proxy.TooManyRequests().Every(3),
		"Arc":                proxy.ArcPublic(2),
		"no block receipts":  proxy.LackMethods(methodBlockReceipts),
		"receipts too large": proxy.Respond(proxy.Refusal(-32003, "response too large")).On(methodBlockReceipts),
		"altered once":       proxy.AlterReceipts(func(r *types.Receipt) { r.Logs = nil }).Once(),
		"null once":          proxy.PruneReceipts(99).Once(),
		"false positions": proxy.AlterReceipts(func(r *types.Receipt) {
			for _, log := range r.Logs {
				log.Index, log.TxHash, log.BlockNumber = 77, common.Hash{1}, 9
			}
			r.TxHash = common.Hash{1}
		}),
	} {
		scenario(t, name, func(t *testing.T) {
			node := busyChain(30)
			for number, got := range fetchAll(t, dial(t, proxy.New(node, fault)), upTo(30)...) {
				wantProved(t, got, node.Block(number))
			}
		})
	}
	scenario(t, "at two calls each", func(t *testing.T) {
		node := busyChain(300)
		p := proxy.New(node)
		for number, got := range fetchAll(t, dial(t, p), upTo(300)...) {
			wantProved(t, got, node.Block(number))
		}
		if diff := cmp.Diff(map[string]int{methodBlock: 300, methodBlockReceipts: 300}, p.Calls()); diff != "" {
			t.Error(diff)
		}
	})
	scenario(t, "with a foreign transaction type", func(t *testing.T) {
		node := busyChain(5)
		block := node.Mine(genchain.Deposit{}, genchain.Pay{Dataset: 5})
		wantProved(t, fetchAll(t, dial(t, proxy.New(node)), block.Number)[block.Number], block)
	})
	scenario(t, "by another endpoint if the first lies", func(t *testing.T) {
		node := busyChain(5)
		block := firstBusy(node)
		for _, lie := range []proxy.Fault{failReceiptsOf(block), proxy.ForeignHeaderField()} {
			wantProved(t, fetchAll(t, dial(t, proxy.New(node, lie), proxy.New(node)), block.Number)[block.Number], block)
		}
	})
}

func TestOneBadBlockLeavesTheOthers(t *testing.T) {
	bad := firstBusy(busyChain(20))
	onBad := func(a proxy.Answer) proxy.Fault {
		return proxy.Respond(a).When(func(c proxy.Call) bool {
			if c.Method == methodReceipt {
				isAsked := func(r *types.Receipt) bool { return string(c.Params[0]) == `"`+r.TxHash.Hex()+`"` }
				return slices.ContainsFunc(bad.Receipts(), isAsked)
			}
			return c.Method == methodBlockReceipts && c.Block() == bad.Number
		})
	}
	failsWith := func(want error) func(outcome) bool {
		return func(o outcome) bool { return errors.Is(o.err, want) }
	}
	crash := proxy.Answer{Status: 500, Whole: true, Error: &proxy.Error{Code: -32603, Message: "panic"}}
	for name, test := range map[string]struct {
		fault proxy.Fault
		check func(outcome) bool
	}{
		"altered":             {failReceiptsOf(bad), func(o outcome) bool { return errors.Is(o.Unproved, ErrReceiptsRoot) }},
		"null":                {onBad(proxy.Result(nil)), failsWith(ErrBehind)},
		"empty":               {proxy.All(proxy.LackMethods(methodReceipt), onBad(proxy.Result([]int{}))), failsWith(ErrBehind)},
		"garbled":             {onBad(proxy.Result([]int{1})), func(o outcome) bool { return kindOf(o.err) == kindBadAnswer }},
		"pruned":              {onBad(proxy.Refusal(4444, "gone")), failsWith(ErrHistoryUnavailable)},
		"crashes the request": {onBad(crash), failsWith(ErrUnreachable)},
		"names another block": {proxy.ReceiptNamesBlock(bad.Receipts()[0].TxHash, common.Hash{1}), func(o outcome) bool {
			return o.Unproved == nil && o.Receipts[0].BlockHash == common.Hash{1} && o.Receipts[1].BlockHash == bad.Hash
		}},
	} {
		scenario(t, name, func(t *testing.T) {
			node, start := busyChain(20), time.Now()
			for number, got := range fetchAll(t, dial(t, proxy.New(node, test.fault)), upTo(20)...) {
				if number != bad.Number {
					wantProved(t, got, node.Block(number))
				} else if !test.check(got) {
					t.Errorf("got %+v, %v", got.Block, got.err)
				}
			}
			if waited := time.Since(start); waited > time.Second && name != "crashes the request" {
				t.Errorf("took %v", waited)
			}
		})
	}
}

func TestUnprovableBlocks(t *testing.T) {
	scenario(t, "a foreign header keeps its hash and says why", func(t *testing.T) {
		node := busyChain(5)
		node.ExtendHeaders(true)
		want := node.Mine(genchain.Pay{Dataset: 5})
		p := proxy.New(node)
		got := fetchAll(t, dial(t, p), want.Number)[want.Number]
		wantError(t, got.Unproved, ErrHeaderHash)
		if got.Hash != want.Hash || errors.Is(got.Unproved, ErrReceiptsRoot) || p.Calls()[methodBlock] != 1 {
			t.Errorf("got %s, %v after %v", got.Hash, got.Unproved, p.Calls())
		}
	})
	scenario(t, "null receipts long ago are pruned", func(t *testing.T) {
		node := busyChain(200)
		c, old := dial(t, proxy.New(node, proxy.PruneReceipts(100))), firstBusy(node).Number
		must(c.Tagged(t.Context(), "latest"))
		wantError(t, fetchAll(t, c, old)[old].err, ErrHistoryUnavailable)
	})
	scenario(t, "an outage is waited out once, not for each batch", func(t *testing.T) {
		p := proxy.New(busyChain(5))
		c, start := dial(t, p), time.Now()
		p.Add(proxy.ServerError())
		for _, got := range fetchAll(t, c, upTo(5000)...) {
			wantError(t, got.err, ErrUnreachable)
		}
		if waited := time.Since(start); waited > 2*defaultPatience {
			t.Errorf("took %v", waited)
		}
	})
}

func TestReceiptEncodings(t *testing.T) {
	plain := []any{uint64(1), uint64(21000), types.Bloom{}, []any{}}
	encode := func(prefix []byte, items ...any) []byte { return append(prefix, must(rlp.EncodeToBytes(items))...) }
	const deposit = `"status":"0x1","type":"0x7e","depositNonce":"0x5"`
	root := common.Hash{7}
	for fields, want := range map[string][]byte{
		`"status":"0x1"`:                           encode(nil, plain...),
		`"status":"0x1","type":"0x78"`:             encode(nil, plain...),
		`"status":"0x1","type":"0x6a"`:             encode([]byte{0x6a}, plain...),
		deposit:                                    encode([]byte{0x7e}, plain...),
		deposit + `,"depositReceiptVersion":"0x1"`: encode([]byte{0x7e}, append(plain, uint64(5), uint64(1))...),
		`"root":"` + root.Hex() + `"`:              encode(nil, append([]any{root}, plain[1:]...)...),
		`"type":"0x2"`:                             nil,
	} {
		const format = `{%s,"cumulativeGasUsed":"0x5208","logs":[],"blockHash":"%s","transactionHash":"%[2]s"}`
		text := fmt.Sprintf(format, fields, common.Hash{1}.Hex())
		got, err := new(receiptDecoder).decode(new(parser), textOf(text))
		if !bytes.Equal(got.encoded, want) || want == nil && !strings.Contains(fmt.Sprint(err), "status is missing") {
			t.Errorf("%s: got %x, %v", fields, got.encoded, err)
		}
	}
}

func TestNativeTransfers(t *testing.T) {
	node := busyChain(5)
	for transfer, backed := range map[genchain.Transfer]bool{
		genchain.TransferSystem: true, genchain.TransferLegacy: true, genchain.TransferERC20: false, genchain.TransferNone: false,
	} {
		block := node.Mine(genchain.Pay{Dataset: 5, Force: true, Transfer: transfer})
		receipt, dataset := block.Receipts()[0], block.Dataset(5)
		var want []lineage.Transfer
		if backed {
			system := receipt.Logs[slices.IndexFunc(receipt.Logs, func(l *types.Log) bool { return l.Address != node.Registry() })]
			reward := lineage.Uint256FromBytes(block.Bounty(dataset.Bounty).Reward.Bytes())
			want = []lineage.Transfer{{
				From: node.Registry(), To: dataset.Contributor, Amount: reward, TxHash: receipt.TxHash, LogIndex: uint64(system.Index),
			}}
		}
		if diff := cmp.Diff(want, Asset{ChainID: arcMainnetID}.Transfers(receipt.Logs)); diff != "" {
			t.Errorf("format %d: %s", transfer, diff)
		}
	}
}
