// Package geth runs go-ethereum's real node in this process, as a second opinion to anvil's on how a node behaves.
// It has no peers, listens on loopback only, and is never linked into the binary.
package geth

import (
	"errors"
	"math"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/rawdb"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/eth"
	"github.com/ethereum/go-ethereum/eth/catalyst"
	"github.com/ethereum/go-ethereum/eth/ethconfig"
	"github.com/ethereum/go-ethereum/eth/filters"
	"github.com/ethereum/go-ethereum/eth/tracers"
	_ "github.com/ethereum/go-ethereum/eth/tracers/native" // callTracer
	"github.com/ethereum/go-ethereum/node"
	"github.com/ethereum/go-ethereum/p2p"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rpc"

	"github.com/arcv-indexer/arcv-indexer/anvil"
)

const (
	// Epoch is how often the node's stand-in for a consensus client finalizes a block.
	Epoch = 32
	// KeptStates is for how many blocks below the head the node keeps state.
	KeptStates = 128

	blockGas = 100_000_000
	// cacheMiB is small, since the defaults are for a real chain.
	cacheMiB = 4
)

// Options describe a chain.
type Options struct {
	ChainID uint64
	// LogsTransfers switches on the fork with EIP-7708, which logs transfers as Arc does. Without it, the chain stops at Osaka.
	LogsTransfers bool
}

// Start returns a node that the harness can drive as it does anvil: sending, mining, finalizing and reverting.
func Start(options Options) (*anvil.Node, error) {
	modules := []string{"eth", "net", "web3", "debug", "evm", "anvil"}
	stack, err := node.New(&node.Config{
		P2P:      p2p.Config{NoDiscovery: true, NoDial: true},
		HTTPHost: "127.0.0.1", HTTPModules: modules, HTTPVirtualHosts: []string{"*"}, HTTPTimeouts: rpc.DefaultHTTPTimeouts,
		WSHost: "127.0.0.1", WSModules: modules,
		BatchRequestLimit: node.DefaultConfig.BatchRequestLimit, BatchResponseMaxSize: node.DefaultConfig.BatchResponseMaxSize,
	})
	if err != nil {
		return nil, err
	}
	if err := serve(stack, options); err != nil {
		return nil, errors.Join(err, stack.Close())
	}
	return anvil.Attach(stack.HTTPEndpoint(), stack.WSEndpoint(), Epoch, func() { _ = stack.Close() })
}

func serve(stack *node.Node, options Options) error {
	keys := newKeys()
	backend, err := eth.New(stack, chainConfig(options, keys))
	if err != nil {
		return err
	}
	miner := &miner{backend: backend}
	stack.RegisterAPIs(tracers.APIs(backend.APIBackend))
	stack.RegisterAPIs([]rpc.API{
		{Namespace: "eth", Service: filters.NewFilterAPI(filters.NewFilterSystem(backend.APIBackend, filters.Config{}))},
		{Namespace: "eth", Service: &wallet{backend: backend, keys: keys}},
		{Namespace: "evm", Service: miner},
		{Namespace: "anvil", Service: miner},
	})
	if err := stack.Start(); err != nil {
		return err
	}
	miner.beacon, err = catalyst.NewSimulatedBeacon(0, params.SystemAddress, backend)
	return err
}

func chainConfig(options Options, keys keys) *ethconfig.Config {
	rules := *params.AllDevChainProtocolChanges
	rules.ChainID = new(big.Int).SetUint64(options.ChainID)
	rules.BogotaTime = nil
	if !options.LogsTransfers {
		rules.AmsterdamTime = nil
	}
	genesis := &core.Genesis{Config: &rules, GasLimit: blockGas, Alloc: core.SystemContractAllocs()}
	for account := range keys {
		genesis.Alloc[account] = types.Account{Balance: new(big.Int).Lsh(big.NewInt(1), 128)}
	}

	config := ethconfig.Defaults
	config.Genesis, config.NetworkId = genesis, options.ChainID
	config.SyncMode, config.StateScheme = ethconfig.FullSync, rawdb.PathScheme
	config.EthDiscoveryURLs, config.SnapDiscoveryURLs = nil, nil
	config.DatabaseCache, config.TrieCleanCache, config.TrieDirtyCache, config.SnapshotCache = cacheMiB, cacheMiB, cacheMiB, cacheMiB
	config.TxPool.NoLocals = true
	config.Miner.GasCeil = blockGas
	// A block must take all that was sent, however slow the machine is.
	config.Miner.Recommit = time.Duration(math.MaxInt64)
	return &config
}
