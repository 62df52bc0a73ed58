package anvil

import (
	"fmt"
	"math/big"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rpc"
)

// must is for steps that only set a test up.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func startTestNode(t testing.TB, opts NodeOptions) *Node {
	node := must(StartNode(opts))
	t.Cleanup(node.Close)
	return node
}

func nthSubmission(bounty uint64, n int) Submission {
	return Submission{
		BountyID:    bounty,
		DataSHA256:  crypto.Keccak256Hash(fmt.Append(nil, n)),
		ArweaveTxID: fmt.Sprintf("%043d", n),
		Contributor: common.BigToAddress(big.NewInt(int64(0xc0000 + n))),
	}
}

func TestFinalizeMakesTheHeadFinal(t *testing.T) {
	for _, slots := range []uint64{0, 3} {
		node := startTestNode(t, NodeOptions{SlotsInEpoch: slots})
		check(node.Mine(10))
		if got := must(node.Block(rpc.FinalizedBlockNumber)).Number; got != 10-2*slots {
			t.Errorf("with %d slots, block %d of 10 is final", slots, got)
		}
		head := must(node.Head())
		check(node.Finalize())
		if got := must(node.Block(rpc.FinalizedBlockNumber)); got != head {
			t.Errorf("with %d slots, %s is final, want %s", slots, got, head)
		}
	}
}

func TestNodeRestartsOnItsPortWithOtherOptions(t *testing.T) {
	first := startTestNode(t, NodeOptions{})
	first.Close()
	genesis := time.Unix(1_700_000_000, 0)
	node := startTestNode(t, NodeOptions{Port: first.Port, ChainID: 5042, Genesis: genesis})
	check(node.SetNextTimestamp(genesis.Add(time.Hour)))
	check(node.Mine(1))

	client := must(rpc.Dial(first.HTTP))
	defer client.Close()
	var (
		chainID hexutil.Uint64
		head    types.Header
	)
	check(client.Call(&chainID, "eth_chainId"))
	check(client.Call(&head, "eth_getBlockByNumber", "latest", false))
	if chainID != 5042 || head.Time != 1_700_003_600 {
		t.Errorf("chain %d has a head at time %d", chainID, head.Time)
	}
}

func TestReorgDropsTransactionsAndTheirState(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	submission := nthSubmission(must(registry.CreateBounty(big.NewInt(5), 9)), 1)
	payment := must(registry.Pay(must(registry.Submit(submission))))
	before := must(node.Head())

	check(node.Reorg(2))
	if after := must(node.Head()); after.Number != before.Number || after.Hash == before.Hash {
		t.Errorf("the head went from %s to %s", before, after)
	}
	if _, err := node.Receipt(payment); err == nil || must(node.Balance(submission.Contributor)).Sign() != 0 {
		t.Error("the payment survived")
	}
	if id := must(registry.Submit(submission)); id != 1 {
		t.Errorf("the dataset came back as %d", id)
	}
}

func TestBlocksMinedAgainGetNewHashes(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	at := time.Now().Add(time.Hour)
	seen := map[common.Hash]bool{}
	for range 3 {
		snapshot := must(node.Snapshot())
		check(node.SetNextTimestamp(at))
		check(node.Mine(1))
		seen[must(node.Head()).Hash] = true
		check(node.Reorg(1))
		seen[must(node.Head()).Hash] = true
		check(node.Revert(snapshot))
		if head := must(node.Head()); head != snapshot.Head {
			t.Fatalf("reverted to %s, want %s", head, snapshot.Head)
		}
		if node.Revert(snapshot) == nil {
			t.Fatal("a spent snapshot was accepted")
		}
	}
	if len(seen) != 6 {
		t.Errorf("six blocks at one height had %d hashes", len(seen))
	}
}

func TestTransactionsShareABlock(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	const datasets = 150
	var payment common.Hash
	check(node.InOneBlock(func() error {
		bounty := must(registry.CreateBounty(big.NewInt(5), datasets))
		for n := 1; n <= datasets; n++ {
			if id := must(registry.Submit(nthSubmission(bounty, n))); id != uint64(n) {
				t.Errorf("submission %d got id %d", n, id)
			}
		}
		payment = must(registry.Pay(datasets))
		return nil
	}))
	receipt := must(node.Receipt(payment))
	if receipt.BlockNumber.Uint64() != registry.Block+1 || receipt.TransactionIndex != datasets+1 {
		t.Errorf("the payment is transaction %d of block %s", receipt.TransactionIndex, receipt.BlockNumber)
	}
	err := node.InOneBlock(func() error {
		_, err := registry.Pay(datasets)
		return err
	})
	if err == nil {
		t.Error("a revert within the block went unnoticed")
	}
	must(node.Receipt(must(registry.Pay(1))))
}

func TestTransactionsCanBeSentAgainStraightAfterAReorg(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	registry := must(node.Deploy(Reference))
	const rounds = 30
	bounty := must(registry.CreateBounty(big.NewInt(5), rounds))
	for n := range rounds {
		submitAndPay := func() error {
			_, err := registry.Pay(must(registry.Submit(nthSubmission(bounty, n))))
			return err
		}
		snapshot := must(node.Snapshot())
		check(submitAndPay())
		if n%2 == 0 {
			check(node.Reorg(2))
		} else {
			check(node.Revert(snapshot))
		}
		check(node.InOneBlock(submitAndPay))
	}
	paid := must(registry.View("bounties", bigID(bounty)))[4].(*big.Int)
	if head := must(node.Head()); paid.Int64() != rounds || head.Number != 2+2*rounds {
		t.Errorf("%s datasets are paid at block %d", paid, head.Number)
	}
}

func TestMulticall3ReportsEachCall(t *testing.T) {
	node := startTestNode(t, NodeOptions{})
	check(node.InstallMulticall3())
	registry := must(node.Deploy(Reference))
	must(registry.CreateBounty(big.NewInt(5), 1))

	type call struct {
		Target       common.Address
		AllowFailure bool
		CallData     []byte
	}
	multicall := Contract{Address: Multicall3Address, node: node, abi: mustLoad("Multicall3").abi}
	calls := []call{{registry.Address, false, must(registry.abi.Pack("bountyCount"))}, {registry.Address, true, nil}}
	want := fmt.Sprintf("[{true %v} {false []}]", common.LeftPadBytes([]byte{1}, 32))
	if got := fmt.Sprint(must(multicall.View("aggregate3", calls))[0]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	calls[1].AllowFailure = false
	if _, err := multicall.View("aggregate3", calls); err == nil {
		t.Error("a call that must succeed failed unnoticed")
	}
}

func BenchmarkSubmitAndPay(b *testing.B) {
	registry := must(startTestNode(b, NodeOptions{}).Deploy(Reference))
	bounty := must(registry.CreateBounty(big.NewInt(5), 1_000_000))
	for n := 0; b.Loop(); n++ {
		must(registry.Pay(must(registry.Submit(nthSubmission(bounty, n)))))
	}
}
