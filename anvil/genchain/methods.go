package genchain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rpc"
)

// A refusal is a JSON-RPC error. Codes and wording follow reth and Arc's public endpoint.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

var (
	errNoBlock     = &refusal{-32001, "block not found"}
	errNoMethod    = &refusal{-32601, "Method not found"}
	errReverted    = &refusal{3, "execution reverted"}
	errPastHead    = &refusal{-32602, "block range extends beyond current head block"}
	errBackwards   = &refusal{-32602, "invalid block range params"}
	errRangeTooBig = &refusal{-32012, "requested range too large"}
)

type params []json.RawMessage

// scan decodes the parameters into targets. All but the first may be left out.
func (p params) scan(targets ...any) *refusal {
	if len(p) == 0 || len(p) > len(targets) {
		return &refusal{-32602, fmt.Sprintf("invalid params: got %d, want 1 to %d", len(p), len(targets))}
	}
	for i, param := range p {
		if err := json.Unmarshal(param, targets[i]); err != nil {
			return &refusal{-32602, "invalid params: " + err.Error()}
		}
	}
	return nil
}

// answer appends the result of one call to t.
func (n *Node) answer(t text, method string, p params) (text, *refusal) {
	n.chain.mu.RLock()
	defer n.chain.mu.RUnlock()
	switch method {
	case "web3_clientVersion":
		return t.raw(`"genchain"`), nil
	case "net_version":
		return strconv.AppendQuote(t, strconv.FormatUint(n.chain.config.ChainID, 10)), nil
	case "eth_chainId":
		return t.quantity("", n.chain.config.ChainID), nil
	case "eth_syncing":
		return t.raw("false"), nil
	case "eth_blockNumber":
		return t.quantity("", n.tip().Number), nil
	case "eth_getBlockByNumber", "eth_getBlockByHash":
		return n.getBlock(t, p)
	case "eth_getBlockReceipts":
		return n.getBlockReceipts(t, p)
	case "eth_getTransactionByHash":
		return n.getTransaction(t, p, text.transaction)
	case "eth_getTransactionReceipt":
		return n.getTransaction(t, p, func(t text, b *Block, i int) text { return t.receipt(b, b.Receipts()[i]) })
	case "eth_getLogs":
		return n.getLogs(t, p)
	case "eth_getCode":
		return n.getCode(t, p)
	case "eth_getBalance":
		return n.getBalance(t, p)
	case "debug_traceBlockByNumber":
		return n.traceBlock(t, p)
	case "eth_call":
		return n.call(t, p)
	case "eth_getStorageAt":
		return n.getStorageAt(t, p)
	case "arc_getCertificate":
		return n.getCertificate(t, p)
	default:
		return nil, errNoMethod
	}
}

func (n *Node) getBlock(t text, p params) (text, *refusal) {
	var ref rpc.BlockNumberOrHash
	var full bool
	if err := p.scan(&ref, &full); err != nil {
		return nil, err
	}
	if b := n.byReference(ref); b != nil {
		return t.block(b, full), nil
	}
	return t.raw("null"), nil
}

func (n *Node) getBlockReceipts(t text, p params) (text, *refusal) {
	var ref rpc.BlockNumberOrHash
	if err := p.scan(&ref); err != nil {
		return nil, err
	}
	if b := n.byReference(ref); b != nil {
		return t.receipts(b), nil
	}
	return t.raw("null"), nil
}

func (n *Node) getTransaction(t text, p params, render func(text, *Block, int) text) (text, *refusal) {
	var hash common.Hash
	if err := p.scan(&hash); err != nil {
		return nil, err
	}
	if b, i := n.findTransaction(hash); b != nil {
		return render(t, b, i), nil
	}
	return t.raw("null"), nil
}

// stateParams decodes a call's subject and the block whose state it asks about.
func (n *Node) stateParams(p params, subject any) (*Block, *refusal) {
	var ref rpc.BlockNumberOrHash
	if err := p.scan(subject, &ref); err != nil {
		return nil, err
	}
	if b := n.byReference(ref); b != nil {
		return b, nil
	}
	return nil, &refusal{errNoBlock.Code, errNoBlock.Message + ": " + ref.String()}
}

func (n *Node) getCode(t text, p params) (text, *refusal) {
	var address common.Address
	b, err := n.stateParams(p, &address)
	if err != nil {
		return nil, err
	}
	if b.hasCode(address) {
		return t.data("", placeholderCode), nil
	}
	return t.data("", nil), nil
}

func (n *Node) getBalance(t text, p params) (text, *refusal) {
	var address common.Address
	b, err := n.stateParams(p, &address)
	if err != nil {
		return nil, err
	}
	return t.amount("", b.balanceOf(address)), nil
}

func (n *Node) call(t text, p params) (text, *refusal) {
	var args struct {
		To    *common.Address `json:"to"`
		Data  hexutil.Bytes   `json:"data"`
		Input hexutil.Bytes   `json:"input"`
	}
	b, err := n.stateParams(p, &args)
	if err != nil {
		return nil, err
	}
	if args.Input == nil {
		args.Input = args.Data
	}
	var output words
	var ok bool
	if args.To == nil {
		output, ok = b.create(args.Input)
	} else {
		output, ok = b.call(*args.To, args.Input)
	}
	if !ok {
		return nil, errReverted
	}
	return t.data("", output), nil
}

func (n *Node) getLogs(t text, p params) (text, *refusal) {
	f := logFilter{From: rpc.LatestBlockNumber, To: rpc.LatestBlockNumber}
	if err := p.scan(&f); err != nil {
		return nil, err
	}
	if f.BlockHash != nil {
		b := n.byHash(*f.BlockHash, false)
		if b == nil {
			return nil, errNoBlock
		}
		return t.raw("[").logs(b, &f).raw("]"), nil
	}

	config, tip := &n.chain.config, n.tip()
	from, to := n.byNumber(f.From), n.byNumber(f.To)
	if to == nil && config.ClampLogs {
		to = tip
	}
	switch {
	case from == nil || to == nil:
		return nil, errPastHead
	case from.Number > to.Number:
		return nil, errBackwards
	case config.MaxRange > 0 && to.Number-from.Number >= config.MaxRange:
		return nil, errRangeTooBig
	}
	t = t.raw("[")
	for height := from.Number; height <= to.Number; height++ {
		t = t.logs(tip.ancestor(height), &f)
	}
	return t.raw("]"), nil
}

type logFilter struct {
	From      rpc.BlockNumber       `json:"fromBlock"`
	To        rpc.BlockNumber       `json:"toBlock"`
	BlockHash *common.Hash          `json:"blockHash"`
	Address   anyOf[common.Address] `json:"address"`
	Topics    []anyOf[common.Hash]  `json:"topics"`
}

func (f *logFilter) matches(log *types.Log) bool {
	if !f.Address.allows(log.Address) || len(f.Topics) > len(log.Topics) {
		return false
	}
	for i, topic := range f.Topics {
		if !topic.allows(log.Topics[i]) {
			return false
		}
	}
	return true
}

// anyOf is one position of a filter: null, a value or a list of values.
type anyOf[T comparable] []T

func (a *anyOf[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*a = make([]T, 1)
		return json.Unmarshal(data, &(*a)[0])
	}
	return json.Unmarshal(data, (*[]T)(a))
}

func (a *anyOf[T]) allows(value T) bool { return len(*a) == 0 || slices.Contains(*a, value) }
