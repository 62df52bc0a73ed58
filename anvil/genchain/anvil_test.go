package genchain

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum"
	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/rpc"

	"github.com/arcv-indexer/arcv-indexer/anvil"
)

const aggregate3ABI = `[{"type":"function","name":"aggregate3","inputs":[{"type":"tuple[]","components":[
	{"name":"target","type":"address"},{"name":"allowFailure","type":"bool"},{"name":"callData","type":"bytes"}]}]}]`

type call3 struct {
	Target       common.Address
	AllowFailure bool
	CallData     []byte
}

// The compiled contract on anvil gets the generated chain's own calldata, one transaction to a block.
func TestAnvilAgrees(t *testing.T) {
	node := must(anvil.StartNode(anvil.NodeOptions{}))
	defer node.Close()
	must(0, node.InstallMulticall3())
	registry := must(node.Deploy(anvil.Reference))
	contract := must(abi.JSON(strings.NewReader(string(anvil.Reference.ABI()))))
	c := New(Config{ChainID: node.ChainID, Registry: registry.Address, DeployBlock: registry.Block, Transfer: TransferNone})
	actual, generated := must(ethclient.Dial(node.HTTP)), dial(t, "http", c)
	defer actual.Close()

	spoil := func(change func(*Submit)) Submit {
		s := submit(9)
		change(&s)
		return s
	}
	for _, tx := range []Tx{
		submit(1), CreateBounty{Reward: reward, Target: 3}, submit(1), submit(2),
		spoil(func(s *Submit) { s.Contributor = registry.Address }),
		spoil(func(s *Submit) { s.Digest = common.Hash{} }),
		spoil(func(s *Submit) { s.ArweaveID = strings.Repeat("+", 43) }),
		spoil(func(s *Submit) { s.Digest = submit(1).Digest }),
		spoil(func(s *Submit) { s.ArweaveID = submit(1).ArweaveID }),
		submit(3), submit(4), Pay{Dataset: 1}, Pay{Dataset: 1}, Reject{Dataset: 2}, Reject{Dataset: 7}, submit(2), submit(4),
		TopUp{Bounty: 2, Amount: reward}, TopUp{Bounty: 1, Amount: new(big.Int)}, Refund{Bounty: 2},
		TopUp{Bounty: 1, Amount: new(big.Int).Sub(reward, common.Big1)}, submit(5), TopUp{Bounty: 1, Amount: times(reward, 2)},
		TopUp{Bounty: 1, Amount: common.Big3}, submit(5), Refund{Bounty: 1}, submit(6), TopUp{Bounty: 1, Amount: reward},
		Reject{Dataset: 3}, submit(6), Refund{Bounty: 1}, Refund{Bounty: 1}, Pay{Dataset: 4},
	} {
		m, b := tx.message(registry.Address), c.Mine(tx)
		_, err := node.Send(anvil.Message{From: m.from, To: &m.to, Data: m.input, Value: (*hexutil.Big)(m.value)})
		if revert, ok := errors.AsType[*anvil.RevertError](err); ok {
			name := must(contract.ErrorByID([4]byte(revert.Data))).Name
			if !strings.HasSuffix(fmt.Sprint(b.Err()), name) {
				t.Fatalf("%+v: anvil reverts with %s, we with %v", tx, name, b.Err())
			}
			c.Reorg(b.Number - 1) // anvil mined nothing
			continue
		}
		must(0, errors.Join(err, b.Err()))
		equal(t, fmt.Sprintf("receipt of %+v", tx), receiptEncoding(t, generated, b.Number), receiptEncoding(t, actual, b.Number))
		equal(t, fmt.Sprintf("trace of %+v", tx), traceOf(generated, b.Number), traceOf(actual, b.Number))
		balance := must(generated.BalanceAt(t.Context(), registry.Address, nil))
		equal(t, "balance", balance.String(), must(node.Balance(registry.Address)).String())
	}

	views := []call3{{registry.Address, false, must(contract.Pack("datasetCount"))}, {registry.Address, true, []byte("no such function")}}
	for n := range 6 {
		id := big.NewInt(int64(n))
		for _, input := range [][]byte{
			must(contract.Pack("datasets", id)), must(contract.Pack("bounties", id)),
			must(contract.Pack("usedHashes", submit(n).Digest)), must(contract.Pack("usedArweaveTxIds", keccak(submit(n).ArweaveID))),
		} {
			views = append(views, call3{registry.Address, false, input})
		}
	}
	multicall := must(abi.JSON(strings.NewReader(aggregate3ABI)))
	views = append(views,
		call3{multicall3, false, selEthBalance.words().address(registry.Address)},
		call3{multicall3, false, must(multicall.Pack("aggregate3", views))},
		call3{multicall3, false, must(multicall.Pack("aggregate3", []call3{{registry.Address, false, []byte("must fail")}}))})
	for height := registry.Block; height <= c.Head().Number; height++ {
		for _, view := range views {
			message, at := ethereum.CallMsg{To: &view.Target, Data: view.CallData}, new(big.Int).SetUint64(height)
			got, gotErr := generated.CallContract(t.Context(), message, at)
			want, wantErr := actual.CallContract(t.Context(), message, at)
			equal(t, fmt.Sprintf("call %.36x at %d", view.CallData, height), []any{got, gotErr != nil}, []any{want, wantErr != nil})
		}
	}

	equal(t, "log fields", logFields(generated), logFields(actual))
}

// receiptEncoding is the consensus encoding of a block's one receipt, but for the gas, which we do not meter.
func receiptEncoding(t *testing.T, client *ethclient.Client, height uint64) []byte {
	receipt := must(client.BlockReceipts(t.Context(), rpc.BlockNumberOrHashWithNumber(rpc.BlockNumber(height))))[0]
	receipt.CumulativeGasUsed = 0
	return must(receipt.MarshalBinary())
}

// frame is what a callTracer frame says of value.
type frame struct {
	Type, Value string
	From, To    common.Address
	Calls       []frame
}

// traceOf is the trace of a block's one transaction.
func traceOf(client *ethclient.Client, height uint64) string {
	var traces []struct{ Result frame }
	must(0, client.Client().Call(&traces, "debug_traceBlockByNumber", hexutil.Uint64(height), map[string]string{"tracer": "callTracer"}))
	return fmt.Sprintf("%+v", traces[0].Result)
}

func logFields(client *ethclient.Client) []string {
	var logs []map[string]json.RawMessage
	must(0, client.Client().Call(&logs, "eth_getLogs", map[string]any{}))
	return slices.Sorted(maps.Keys(logs[0]))
}
