package genchain

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/ethereum/go-ethereum/rpc"
	"github.com/ethereum/go-ethereum/trie"
	"github.com/google/go-cmp/cmp"
	"github.com/holiman/uint256"
)

var (
	alice  = common.HexToAddress("0xa11ce00000000000000000000000000000000001")
	reward = new(big.Int).Mul(big.NewInt(25), big.NewInt(1e18))
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func dial(t *testing.T, scheme string, node http.Handler) *ethclient.Client {
	server := httptest.NewServer(node)
	t.Cleanup(server.Close)
	client := must(ethclient.Dial(strings.Replace(server.URL, "http", scheme, 1)))
	t.Cleanup(client.Close)
	return client
}

func post(node http.Handler, body string) string {
	reply := httptest.NewRecorder()
	node.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
	return reply.Body.String()
}

func ask(node http.Handler, method, params string) string {
	return post(node, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":[%s]}`, method, params))
}

func submit(n int) Submit {
	return Submit{Bounty: 1, Digest: keccak(fmt.Sprint(n)), ArweaveID: fmt.Sprintf("%042dA", n), Contributor: alice}
}

// withPending returns a chain whose block 1 holds a bounty and three pending datasets.
func withPending(config Config) *Chain {
	c := New(config)
	must(0, c.Mine(CreateBounty{Reward: reward, Target: 10}, submit(1), submit(2), submit(3)).Err())
	return c
}

func TestGoEthereumReproducesEveryHashAndRoot(t *testing.T) {
	c := withPending(Config{})
	c.Mine(Bundle{Pay{Dataset: 1}, Pay{Dataset: 2}}, Pay{Dataset: 1}, Failed{Reject{Dataset: 3}}, Emit{{Address: alice}})
	c.Mine()
	many := []Tx{CreateBounty{Reward: reward, Target: 1}}
	for n := range 200 { // trie keys change length at 128
		many = append(many, submit(10+n))
	}
	c.Mine(many...)

	client := dial(t, "http", c)
	for b := c.Head(); b != nil; b = b.Parent() {
		block := must(client.BlockByHash(t.Context(), b.Hash))
		receipts := types.Receipts(must(client.BlockReceipts(t.Context(), rpc.BlockNumberOrHashWithHash(b.Hash, true))))
		equal(t, "hash", block.Hash(), b.Hash)
		equal(t, "transactions root", types.DeriveSha(block.Transactions(), trie.NewStackTrie(nil)), block.TxHash())
		equal(t, "receipts root", types.DeriveSha(receipts, trie.NewStackTrie(nil)), block.ReceiptHash())
		equal(t, "bloom", types.MergeBloom(receipts), block.Bloom())
		for i, tx := range block.Transactions() {
			equal(t, "transaction hash", receipts[i].TxHash, tx.Hash())
			equal(t, "receipt's bloom", receipts[i].Bloom, types.CreateBloom(receipts[i]))
			equal(t, "receipt by hash", must(client.TransactionReceipt(t.Context(), tx.Hash())).TransactionIndex, uint(i))
		}
	}
}

func TestExtendedHeaderHashesItsExtraField(t *testing.T) {
	c := New(Config{})
	c.ExtendHeaders(true)
	b := c.Mine()
	var fields []rlp.RawValue
	must(0, rlp.DecodeBytes(must(rlp.EncodeToBytes(must(dial(t, "http", c).HeaderByHash(t.Context(), b.Hash)))), &fields))
	equal(t, "known fields", len(fields), 21)
	fields = append(fields, must(rlp.EncodeToBytes(uint64(500))))
	equal(t, "hash", b.Hash, crypto.Keccak256Hash(must(rlp.EncodeToBytes(fields))))
	equal(t, "served", strings.Contains(ask(c, "eth_getBlockByNumber", `"0x1",false`), `"timestampMillisPart":"0x1f4"`), true)
}

func TestDepositDefeatsGoEthereumsBlockDecoder(t *testing.T) {
	c := withPending(Config{})
	b := c.Mine(Deposit{}, Pay{Dataset: 1})
	client := dial(t, "http", c)
	if _, err := client.BlockByHash(t.Context(), b.Hash); err == nil || !strings.Contains(err.Error(), "type not supported") {
		t.Errorf("got %v", err)
	}
	var encoded encodedList
	for _, r := range must(client.BlockReceipts(t.Context(), rpc.BlockNumberOrHashWithHash(b.Hash, true))) {
		encoded = append(encoded, must(r.MarshalBinary()))
	}
	equal(t, "type", encoded[0][0], 0x7e)
	equal(t, "receipts root", types.DeriveSha(encoded, trie.NewStackTrie(nil)), b.Header().ReceiptHash)
}

func TestTransferLogs(t *testing.T) {
	c := withPending(Config{})
	show := func(log *types.Log) string { return fmt.Sprintf("%x %x %x", log.Address, log.Topics, log.Data) }
	system := func(from, to common.Address, amount *big.Int) *types.Log {
		return types.EthTransferLog(from, to, uint256.MustFromBig(amount))
	}
	legacy, token := system(c.Registry(), alice, reward), system(c.Registry(), alice, reward)
	legacy.Address = common.HexToAddress("0x1800000000000000000000000000000000000000")
	legacy.Topics[0] = common.HexToHash("0x62f084c00a442dcf51cdbb51beed2839bf42a268da8474b0e98f38edb7db5a22")
	token.Address = usdcToken
	for transfer, want := range map[Transfer]*types.Log{
		TransferSystem:         system(c.Registry(), alice, reward),
		TransferLegacy:         legacy,
		TransferERC20:          token,
		TransferWrongAmount:    system(c.Registry(), alice, new(big.Int).Add(reward, common.Big1)),
		TransferWrongRecipient: system(c.Registry(), stranger, reward),
		TransferWrongSender:    system(stranger, alice, reward),
	} {
		logs := c.Mine(Pay{Dataset: 1, Transfer: transfer, LeavePending: true}).Logs()
		equal(t, fmt.Sprint("transfer ", transfer), show(logs[0]), show(want))
	}
	equal(t, "two payments on one log", len(c.Mine(Bundle{Pay{Dataset: 1}, Pay{Dataset: 2, Transfer: TransferNone}}).Logs()), 3)
}

func TestFaultsPartLogsFromState(t *testing.T) {
	c := withPending(Config{Transfer: TransferNone})
	b := c.Mine(
		Pay{Dataset: 1, LeavePending: true},
		Failed{Pay{Dataset: 2, Amount: big.NewInt(7), Contributor: stranger}},
		Pay{Dataset: 9, Force: true},
	)
	statuses := []Status{b.Dataset(1).Status, b.Dataset(2).Status, b.Dataset(9).Status}
	equal(t, "statuses", statuses, []Status{StatusPending, StatusPaid, StatusNone})
	equal(t, "logs", len(b.Logs()), 3)
	failed := b.Receipts()[1]
	equal(t, "status", failed.Status, types.ReceiptStatusFailed)
	equal(t, "recipient", failed.Logs[0].Topics[2], addressWord(stranger))
	equal(t, "amount", common.Hash(failed.Logs[0].Data), uintWord(7))

	twin := submit(1)
	twin.AllowDuplicate = true
	equal(t, "duplicate", c.Mine(twin).Dataset(4).Digest, twin.Digest)
}

func TestTheBalanceFollowsTheSystemLogs(t *testing.T) {
	for _, format := range []Transfer{TransferSystem, TransferLegacy} {
		c := withPending(Config{Transfer: format})
		logged := times(reward, 10)
		for _, tx := range []Tx{
			TopUp{Bounty: 1, Amount: big.NewInt(7)}, Pay{Dataset: 1}, Pay{Dataset: 2, Transfer: TransferNone},
			Pay{Dataset: 1, Force: true, Transfer: TransferWrongAmount}, Pay{Dataset: 1, Force: true, NoValue: true},
			Bundle{Sweep{To: alice, Amount: common.Big2, WithEvent: true}, Sweep{To: c.Registry(), Amount: common.Big1}},
			Refund{Bounty: 1}, ForceValue{Amount: common.Big3, Logged: true}, Pay{Dataset: 3, Amount: times(reward, 99)},
		} {
			b := c.Mine(tx)
			must(0, b.Err())
			for _, log := range b.Logs() {
				if log.Address != c.Registry() && log.Topics[1] == addressWord(c.Registry()) {
					logged.Sub(logged, new(big.Int).SetBytes(log.Data))
				}
				if log.Address != c.Registry() && log.Topics[2] == addressWord(c.Registry()) {
					logged.Add(logged, new(big.Int).SetBytes(log.Data))
				}
			}
			equal(t, fmt.Sprintf("balance after %+v", tx), b.Balance().String(), logged.String())
		}
		equal(t, "sweeping an empty registry reverts", c.Mine(Sweep{To: alice, Amount: common.Big1}).Err() != nil, true)
		forced := c.Mine(ForceValue{Amount: common.Big3})
		equal(t, "forced value and its logs", fmt.Sprint(forced.Balance(), forced.Logs()), "3 []")
	}
}

func TestStateFollowsEachBranch(t *testing.T) {
	c := withPending(Config{})
	first := c.Mine(Pay{Dataset: 1}, submit(4))
	c.Reorg(1)
	second := c.Mine(Reject{Dataset: 1}, submit(5), submit(4))
	must(0, second.Err())
	stateAt := func(b *Block) []any { return []any{b.Dataset(1).Status, b.Dataset(4).Digest, b.Bounty(1).Paid} }
	equal(t, "first", stateAt(first), []any{StatusPaid, submit(4).Digest, uint64(1)})
	equal(t, "second", stateAt(second), []any{StatusRejected, submit(5).Digest, uint64(0)})

	count := func(canonical bool) string {
		call := fmt.Sprintf(`{"to":%q,"data":"%#x"}`, c.Registry(), selDatasetCount)
		block := fmt.Sprintf(`{"blockHash":%q,"requireCanonical":%t}`, first.Hash, canonical)
		return ask(c, "eth_call", call+","+block)
	}
	equal(t, "orphan's state", strings.Contains(count(false), uintWord(4).Hex()), true)
	equal(t, "orphan refused", strings.Contains(count(true), "block not found"), true)

	c.SetHead(first)
	equal(t, "back on the first", c.Mine(submit(5)).Dataset(5).Digest, submit(5).Digest)
	empty := c.Mine()
	c.Reorg(empty.Number - 1)
	equal(t, "twins differ", c.Mine().Hash != empty.Hash, true)
}

func TestNodesThatLagOrSitOnAStaleFork(t *testing.T) {
	c := New(Config{})
	c.MineEmpty(10)
	stale := c.At(c.Reorg(4))
	head := c.MineEmpty(8)
	heights := func(n *Node) [2]uint64 { return [2]uint64{n.Head().Number, n.Finalized().Number} }
	equal(t, "stale", heights(stale), [2]uint64{10, 4})
	byHash := ask(stale, "eth_getBlockByHash", `"`+head.Hash.Hex()+`",false`)
	equal(t, "stale knows the new head", byHash, `{"jsonrpc":"2.0","id":1,"result":null}`)
	c.SetFinalityLag(2)
	equal(t, "lagging", heights(c.Behind(3)), [2]uint64{9, 7})
	c.SetFinality(5, 99)
	equal(t, "held", heights(c.Node), [2]uint64{12, 5})
	equal(t, "safe", must(dial(t, "http", c).HeaderByNumber(t.Context(), big.NewInt(int64(rpc.SafeBlockNumber)))).Hash(), head.Hash)
}

func TestLogFilters(t *testing.T) {
	c := withPending(Config{})
	b := c.Mine(Pay{Dataset: 1}, Reject{Dataset: 2})
	client := dial(t, "http", c)
	for _, test := range []struct {
		query ethereum.FilterQuery
		want  int
	}{
		{ethereum.FilterQuery{}, 8},
		{ethereum.FilterQuery{Addresses: []common.Address{c.Registry()}}, 6},
		{ethereum.FilterQuery{Topics: [][]common.Hash{{topicPaid, topicRejected}}}, 2},
		{ethereum.FilterQuery{Topics: [][]common.Hash{nil, {uintWord(2)}}}, 2},
		{ethereum.FilterQuery{BlockHash: &b.Hash}, 3},
		{ethereum.FilterQuery{FromBlock: common.Big1, ToBlock: common.Big1}, 5},
	} {
		equal(t, fmt.Sprint(test.query), len(must(client.FilterLogs(t.Context(), test.query))), test.want)
	}
}

func TestConfigShapesAnswers(t *testing.T) {
	logs := func(from, to int) string {
		return fmt.Sprintf(`{"method":"eth_getLogs","params":[{"fromBlock":"%#x","toBlock":"%#x"}]}`, from, to)
	}
	code := func(address common.Address, block string) string {
		return fmt.Sprintf(`{"method":"eth_getCode","params":[%q,%q]}`, address, block)
	}
	const chainID = `{"method":"eth_chainId"}`
	for _, test := range []struct {
		config     Config
		body, want string
	}{
		{Config{ChainID: 1}, chainID, `"0x1"`},
		{Config{MaxRange: 2}, logs(0, 1), `"blockTimestamp"`},
		{Config{MaxRange: 1}, logs(0, 1), "range too large"},
		{Config{}, logs(0, 2), "beyond current head"},
		{Config{ClampLogs: true, NoLogTimestamp: true}, logs(0, 2), `"transactionIndex":"0x0","transactionHash"`},
		{Config{MaxBatch: 2}, "[" + chainID + "," + chainID + "]", `"0x13b2"}]`},
		{Config{MaxBatch: 1}, "[" + chainID + "," + chainID + "]", "batch size 2 exceeds limit of 1"},
		{Config{Registry: stranger, DeployBlock: 5}, code(stranger, "0x4"), `"0x"`},
		{Config{Registry: stranger, DeployBlock: 5}, code(stranger, "0x5"), `"0x60`},
		{Config{NoMulticall: true}, code(multicall3, "latest"), `"0x"`},
		{Config{}, "{", "Parse error"},
	} {
		if got := post(withPending(test.config), test.body); !strings.Contains(got, test.want) {
			t.Errorf("%+v, %s: no %s in %.200s", test.config, test.body, test.want, got)
		}
	}
}

func TestNewHeadsFollowAReorg(t *testing.T) {
	c := New(Config{})
	heads := make(chan *types.Header)
	subscription := must(dial(t, "ws", c).SubscribeNewHead(t.Context(), heads))
	expect := func(b *Block) {
		select {
		case head := <-heads:
			equal(t, "head", head.Hash(), b.Hash)
		case err := <-subscription.Err():
			t.Fatal(err)
		}
	}
	first, second := c.Mine(), c.Mine()
	expect(first)
	expect(second)
	c.Reorg(0)
	expect(c.Mine())
	subscription.Unsubscribe()
	equal(t, "calls", c.Calls(), map[string]int{"eth_subscribe": 1, "eth_unsubscribe": 1})
}

func TestWorkloadIsRepeatableAndPrerenderingChangesNothing(t *testing.T) {
	plain, prerendered := New(Config{}), New(Config{})
	NewWorkload(plain, Shape{}).Grow(50)
	NewWorkload(prerendered, Shape{}).Grow(50)
	prerendered.Prerender()
	for _, call := range [][2]string{
		{"eth_getLogs", `{"fromBlock":"0x0","address":"` + plain.Registry().Hex() + `"}`},
		{"eth_getBlockByNumber", `"latest",true`},
		{"eth_getBlockByNumber", `"latest",false`},
		{"eth_getBlockReceipts", `"latest"`},
	} {
		equal(t, call[0], ask(prerendered, call[0], call[1]), ask(plain, call[0], call[1]))
	}

	head, statuses := plain.Head(), map[Status]int{}
	for id := range head.DatasetCount() {
		d := head.Dataset(id + 1)
		content, _ := Artifact(d.ArweaveID)
		equal(t, "digest", sha256.Sum256(content), d.Digest)
		statuses[d.Status]++
	}
	equal(t, "statuses", statuses, map[Status]int{StatusPaid: 40, StatusPending: 10})
	equal(t, "blocks", head.Number, 50)
}

func FuzzAnyRequestGetsJSON(f *testing.F) {
	c := withPending(Config{})
	f.Add(`[{"id":"a","method":"eth_getLogs","params":[{"topics":[null,[]],"address":null}]}]`, []byte(selDatasets.words().uint(1)))
	f.Add(`{"method":"eth_getBlockByNumber","params":[null]}`, []byte(selAggregate3.words().uint(32).uint(1<<62)))
	f.Fuzz(func(t *testing.T, body string, input []byte) {
		if reply := post(c, body); !json.Valid([]byte(reply)) {
			t.Errorf("reply %q", reply)
		}
		c.Head().call(multicall3, input)
		c.Head().call(c.Registry(), input)
	})
}

func BenchmarkMineBusyBlock(b *testing.B) {
	w := NewWorkload(New(Config{}), Shape{})
	for b.Loop() {
		w.MineBusy()
	}
}
