package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/ethclient"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

const allLogs = `{"fromBlock":"0x0","toBlock":"latest"}`

// newChain has one log, in block 200 of 210.
func newChain() *genchain.Chain {
	node := genchain.New(genchain.Config{DeployBlock: 199})
	node.Mine(genchain.CreateBounty{Target: 1})
	node.MineEmpty(10)
	return node
}

func call(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":[%s]}`, id, method, params)
}

// post returns the status and the body as one line.
func post(ctx context.Context, p *proxy.Proxy, body string) string {
	response, err := p.RoundTrip(httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(body)))
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, reply)
}

func TestEachFaultShows(t *testing.T) {
	node := newChain()
	tx := `"` + node.Block(200).Receipts()[0].TxHash.Hex() + `"`
	code := `"` + node.Registry().Hex() + `",`
	pinned := code + `{"blockHash":"` + node.Block(200).Hash.Hex() + `"}`
	for _, test := range []struct {
		fault                proxy.Fault
		method, params, want string
	}{
		{proxy.OmitLogs(proxy.InBlock(200)), "eth_getLogs", allLogs, `"result":[]`},
		{proxy.OmitLogs(proxy.InTransaction(node.Block(200).Logs()[0].TxHash)), "eth_getLogs", allLogs, `"result":[]`},
		{proxy.OmitLogs(proxy.WithTopics(node.Block(200).Logs()[0].Topics[0])), "eth_getLogs", allLogs, `"result":[]`},
		{proxy.StopLogsAt(199), "eth_getLogs", allLogs, `"result":[]`},
		{proxy.PruneLogsSilently(201), "eth_getLogs", allLogs, `"result":[]`},
		{proxy.AlterLogs(proxy.AnyLog, func(l *types.Log) { l.Data = []byte{0xab} }), "eth_getLogs", allLogs, `"data":"0xab"`},
		{proxy.PruneHistory(1), "eth_getLogs", allLogs, "4444"},
		{proxy.PruneHistory(201), "eth_getTransactionReceipt", tx, "4444"},
		{proxy.PruneReceipts(201), "eth_getTransactionReceipt", tx, `"result":null`},
		{proxy.AlterReceipts(func(r *types.Receipt) { r.Status = 0 }), "eth_getTransactionReceipt", tx, `"status":"0x0"`},
		{proxy.PruneState(9), "eth_getCode", pinned, "#200 is pruned"},
		{proxy.NoBlockHashParams(), "eth_getCode", pinned, "-32602"},
		{proxy.LagHead(20), "eth_getCode", code + `"latest"`, `"result":"0x"`},
		{proxy.LagHead(20), "eth_getTransactionReceipt", tx, `"result":null`},
		{proxy.LagHead(20), "eth_blockNumber", "", `"0xbe"`},
		{proxy.FreezeHead(7), "eth_getBlockByNumber", `"finalized",false`, `"number":"0x7"`},
		{proxy.ServerError(), "eth_chainId", "", "500 {"},
		{proxy.ArcPublic(1000), "eth_getCode", code + `"0x1"`, "429 {"},
		{proxy.ArcPublic(1000), "eth_getLogs", `{"fromBlock":"0x0","toBlock":"0x2710"}`, "-32012"},
		{proxy.ArcPublic(1000), "eth_getLogs", `{"topics":[[` + strings.Repeat(tx+",", 8) + tx + `]]}`, "-32012"},
	} {
		p, request := proxy.New(node), call(1, test.method, test.params)
		honest := post(t.Context(), p, request)
		heal := p.Add(test.fault)
		if got := post(t.Context(), p, request); !strings.Contains(got, test.want) || strings.Contains(honest, test.want) {
			t.Errorf("%s: want %s from the fault alone; got %s, and without it %s", request, test.want, got, honest)
		}
		if heal(); post(t.Context(), p, request) != honest || p.Calls()[test.method] != 3 {
			t.Errorf("%s: not healed, or counted as %v", request, p.Calls())
		}
	}
}

func TestEachFaultAboutMoneyShows(t *testing.T) {
	arc, plain := genchain.New(genchain.Config{}), genchain.New(genchain.Config{Transfer: genchain.TransferNone})
	for _, node := range []*genchain.Chain{arc, plain} {
		node.Mine(genchain.CreateBounty{Reward: big.NewInt(0x50), Target: 1}, genchain.Sweep{Amount: big.NewInt(0x10)})
		node.MineEmpty(5)
	}
	balance := fmt.Sprintf(`%q,"0x1"`, arc.Registry())
	getEthBalance := fmt.Sprintf(`{"to":%q,"data":"%#x%064x"}`,
		anvil.Multicall3Address, proxy.Getter("getEthBalance(address)"), arc.Registry().Big())
	const trace, traceParams = "debug_traceBlockByNumber", `"0x1",{"tracer":"callTracer"}`
	for _, test := range []struct {
		node                   *genchain.Chain
		fault                  proxy.Fault
		method, params, hidden string
	}{
		{arc, proxy.OmitLogs(proxy.SystemLogIn(1)), "eth_getLogs", allLogs, "0xfffffffffffffffffffffffffffffffffffffffe"},
		{arc, proxy.OnlyLatestState(), "eth_getBalance", balance, `"0x40"`},
		{arc, proxy.PruneState(2), "eth_getBalance", balance, `"0x40"`},
		{arc, proxy.ShiftBalance(big.NewInt(-1)), "eth_getBalance", balance, `"0x40"`},
		{arc, proxy.ShiftBalance(big.NewInt(1)), "eth_call", getEthBalance, `0040"`},
		{plain, proxy.NoTraces(), trace, traceParams, `"0x10"`},
		{plain, proxy.PruneState(2), trace, traceParams, `"0x10"`},
		{plain, proxy.OmitInnerCalls(), trace, traceParams, `"0x10"`},
	} {
		request := call(1, test.method, test.params)
		honest := post(t.Context(), proxy.New(test.node), request)
		got := post(t.Context(), proxy.New(test.node, test.fault), request)
		if strings.Contains(got, test.hidden) || !strings.Contains(honest, test.hidden) {
			t.Errorf("%s: want the fault to hide %s; got %s, and without it %s", request, test.hidden, got, honest)
		}
	}
}

func TestOnceWaitsForItsChance(t *testing.T) {
	p := proxy.New(newChain(), proxy.OmitLogs(proxy.AnyLog).Once())
	post(t.Context(), p, call(1, "eth_chainId", ""))
	post(t.Context(), p, call(1, "eth_getLogs", `{"fromBlock":"0x0","toBlock":"0x9"}`))
	for i, wantLog := range []bool{false, true} {
		if got := post(t.Context(), p, call(1, "eth_getLogs", allLogs)); strings.Contains(got, "logIndex") != wantLog {
			t.Errorf("call %d gave %s", i, got)
		}
	}
}

func TestRateLimitRefusesItemsOfAShuffledBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := proxy.New(newChain(), proxy.RateLimit(2))
		got := post(t.Context(), p, "["+call(1, "eth_chainId", "")+","+call(2, "eth_chainId", "")+","+call(3, "eth_chainId", "")+"]")
		var answers []struct {
			ID    int
			Error *proxy.Error
		}
		err := json.Unmarshal([]byte(strings.TrimPrefix(got, "200 ")), &answers)
		if err != nil || answers[0].ID != 3 || strings.Count(got, "-32011") != 1 {
			t.Errorf("got %s", got)
		}
	})
}

func TestHangLastsUntilTheClientGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if got := post(ctx, proxy.New(newChain(), proxy.Hang()), call(1, "eth_chainId", "")); got != context.DeadlineExceeded.Error() {
			t.Errorf("got %s", got)
		}
	})
}

func TestGoEthereumSubscribesThroughTheProxy(t *testing.T) {
	node := newChain()
	upstream := httptest.NewServer(node)
	defer upstream.Close()
	p := proxy.To(upstream.URL)
	defer p.Close()
	client, err := ethclient.Dial(p.SocketURL())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	heads := make(chan *types.Header, 1)
	if _, err := client.SubscribeNewHead(t.Context(), heads); err != nil {
		t.Fatal(err)
	}
	mined := node.MineEmpty(1)
	select {
	case head := <-heads:
		if head.Hash() != mined.Hash {
			t.Errorf("got head %s, want %s", head.Hash(), mined.Hash)
		}
	case <-time.After(time.Minute):
		t.Error("no head was announced")
	}
}
