// Package anvil is the local world for tests, the demo and benchmarks: Foundry's real node, and
// registries deployed on it. It is never linked into the binary. A node listens on loopback only
// and ends with the process that started it.
package anvil

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/rpc"

	"github.com/arcv-indexer/arcv-indexer/anvil/tools"
)

// DefaultChainID is anvil's own.
const DefaultChainID = 31337

// callTimeout turns a stuck node into an error. Mining thousands of blocks on a busy machine fits.
const callTimeout = 5 * time.Minute

// NodeOptions describe a node. The zero value is ready to use.
type NodeOptions struct {
	// ChainID is DefaultChainID if 0.
	ChainID uint64
	// SlotsInEpoch puts the finalized block twice this far behind the head, and the safe block
	// once. With 0, a block is final as soon as it is mined, as on Arc.
	SlotsInEpoch uint64
	// Port is a free one if 0. A new node on a closed node's port starts a new chain.
	Port int
	// Genesis is the time of block 0, from which the node's clock runs on. It is now if zero.
	Genesis time.Time
	// PruneHistory keeps only the newest state, as a full node does, and mines faster for it.
	PruneHistory bool
}

// Node is a running anvil. It mines a block for each transaction, except within InOneBlock.
type Node struct {
	HTTP, WS string
	Port     int
	ChainID  uint64
	// Accounts are unlocked and rich. The first sends the harness's transactions.
	Accounts []common.Address

	finalityDepth uint64
	stop          func()
	client        *rpc.Client

	// mu orders transactions, and guards the fields below.
	mu sync.Mutex
	// open is the block that is being filled, or nil.
	open  *unminedBlock
	forks int64
}

var listening = regexp.MustCompile(`Listening on 127\.0\.0\.1:(\d+)\n`)

// StartNode starts anvil, installing it first if need be.
func StartNode(opts NodeOptions) (*Node, error) {
	binary, err := tools.Anvil()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "arcv-anvil-")
	if err != nil {
		return nil, err
	}
	command := []string{
		binary, "--host=127.0.0.1", fmt.Sprint("--port=", opts.Port), "--cache-path=" + scratch,
		fmt.Sprint("--chain-id=", cmp.Or(opts.ChainID, DefaultChainID)), fmt.Sprint("--slots-in-an-epoch=", opts.SlotsInEpoch),
		// Later forks write to storage in every block, which slows mining.
		"--hardfork=cancun", "--order=fifo", "--gas-limit=2000000000", "--balance=1000000000000", "--color=never",
	}
	if !opts.Genesis.IsZero() {
		command = append(command, fmt.Sprint("--timestamp=", opts.Genesis.Unix()))
	}
	if opts.PruneHistory {
		command = append(command, "--prune-history")
	}
	var port int
	server, err := tools.StartServer(tools.ServerOptions{
		Command: command,
		Scratch: scratch,
		Signal:  "KILL",
		Ready: func(output []byte) bool {
			if match := listening.FindSubmatch(output); match != nil {
				port, _ = strconv.Atoi(string(match[1]))
			}
			return port != 0
		},
	})
	if err != nil {
		return nil, err
	}
	n, err := Attach(fmt.Sprint("http://127.0.0.1:", port), fmt.Sprint("ws://127.0.0.1:", port), 2*opts.SlotsInEpoch, server.Stop)
	if err != nil {
		return nil, err
	}
	n.Port = port
	if err := n.Call(nil, "anvil_setLoggingEnabled", false); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Attach drives a running node that has anvil's methods for sending and mining. A block is final there
// once finalityDepth more are mined. stop is called when the node is closed, or cannot be reached.
func Attach(httpURL, wsURL string, finalityDepth uint64, stop func()) (n *Node, err error) {
	n = &Node{HTTP: httpURL, WS: wsURL, finalityDepth: finalityDepth, stop: stop}
	if n.client, err = rpc.Dial(wsURL); err != nil {
		stop()
		return nil, err
	}
	if err := cmp.Or(n.Call(&n.Accounts, "eth_accounts"), n.Call((*hexutil.Uint64)(&n.ChainID), "eth_chainId")); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Close stops the node and frees its port. It may be called again.
func (n *Node) Close() {
	n.client.Close()
	n.stop()
}

// Call makes any JSON-RPC call. result may be nil.
func (n *Node) Call(result any, method string, args ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	if err := n.client.CallContext(ctx, result, method, args...); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}

// Balance is an account's native value at the head.
func (n *Node) Balance(account common.Address) (*big.Int, error) {
	var balance hexutil.Big
	err := n.Call(&balance, "eth_getBalance", account, rpc.LatestBlockNumber)
	return balance.ToInt(), err
}

// SetBalance changes an account's native value with no transaction, so no log or trace shows it.
// anvil writes it into the head's state: the head's balance changes too, and no block is mined.
func (n *Node) SetBalance(account common.Address, balance *big.Int) error {
	return n.Call(nil, "anvil_setBalance", account, (*hexutil.Big)(balance))
}

// ForceValue gives value to an account by selfdestruct, which runs none of the account's code.
// It returns the transaction's hash.
func (n *Node) ForceValue(recipient common.Address, amount *big.Int) (common.Hash, error) {
	creation := slices.Concat(mustLoad("ForcedValue").bytecode, common.LeftPadBytes(recipient[:], common.HashLength))
	return n.Send(Message{From: n.Accounts[0], Data: creation, Value: (*hexutil.Big)(amount)})
}

// Multicall3Address is where Arc, like most chains, has Multicall3.
var Multicall3Address = common.HexToAddress("0xcA11bde05977b3631167028862bE2a173976CA11")

// InstallMulticall3 places a contract with aggregate3 at Multicall3Address, from the head's state on.
func (n *Node) InstallMulticall3() error { return n.install("Multicall3", Multicall3Address) }

// install places a contract's code at any address, with empty storage.
func (n *Node) install(name string, address common.Address) error {
	// Creation code, when called, returns the code that it would deploy.
	var code hexutil.Bytes
	creation := Message{From: n.Accounts[0], Data: mustLoad(name).bytecode}
	if err := n.Call(&code, "eth_call", creation, rpc.LatestBlockNumber); err != nil {
		return err
	}
	return n.Call(nil, "anvil_setCode", address, code)
}
