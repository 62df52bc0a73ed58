// Package genchain is an in-memory chain that runs the reference registry's
// logic in Go and answers JSON-RPC like an Arc node.
//
// Headers hash to their hashes, and transactions and receipts to their roots.
// The same Config and the same calls give the same chain, byte for byte. No
// block is ever forgotten, so state can be read on any branch. Transactions' signatures
// and state roots are only shaped like real ones.
//
// Every method is safe for concurrent use.
package genchain

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// ArcChainID is the chain ID of Arc's mainnet.
const ArcChainID = 5042

// BlockTime is Arc's: two blocks share each whole-second timestamp.
const BlockTime = 500 * time.Millisecond

// Config describes a chain and the nodes that serve it. The zero value is
// Arc's mainnet, final at its head, behind a node with no limits.
type Config struct {
	ChainID     uint64         // default ArcChainID
	Registry    common.Address // default: where anvil puts its first contract
	DeployBlock uint64         // New mines this far; the registry has no code below it
	Genesis     time.Time      // default 2026-01-01; another time gives another genesis hash
	Transfer    Transfer       // the log of moved value; default TransferSystem. With TransferNone, nodes serve traces

	NoMulticall    bool // leave Multicall3 undeployed
	NoHistory      bool // leave EIP-2935's contract of block hashes undeployed
	NoLogTimestamp bool // leave blockTimestamp out of logs

	NoRejectionEvent bool // reject in state alone, with no log

	Validators []Validator // the genesis set, which signs every final block; without one, nodes serve no certificates

	MaxRange  uint64        // most blocks in one eth_getLogs; 0 is no limit
	MaxBatch  int           // most calls in one batch; 0 is no limit
	ClampLogs bool          // cut a range at the head in silence, as anvil does, rather than refuse it
	Latency   time.Duration // added to each request, and once to a batch
}

// Chain is a tree of blocks with one canonical head. It is also the Node that
// follows that head, so it can be handed to an HTTP server as it is.
type Chain struct {
	*Node

	config Config

	mu        sync.RWMutex
	head      *Block
	moved     chan struct{} // closed and replaced when the head moves
	byHash    map[common.Hash]*Block
	registry  registry
	finalized func(head uint64) uint64
	safe      func(head uint64) uint64
	extended  bool

	calls callCounter
}

// New returns a chain whose head is the registry's deployment block.
func New(config Config) *Chain {
	config.ChainID = cmp.Or(config.ChainID, ArcChainID)
	config.Registry = cmp.Or(config.Registry, common.HexToAddress("0x5FbDB2315678afecb367f032d93F642f64180aa3"))
	config.Transfer = cmp.Or(config.Transfer, TransferSystem)
	if config.Genesis.IsZero() {
		config.Genesis = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	c := &Chain{
		config:   config,
		moved:    make(chan struct{}),
		byHash:   map[common.Hash]*Block{},
		registry: newRegistry(config.Registry),
		calls:    callCounter{byMethod: map[string]int{}},
	}
	c.Node = &Node{chain: c, tip: func() *Block { return c.head }, seesForks: true}
	c.SetFinalityLag(0)
	c.MineEmpty(int(config.DeployBlock) + 1)
	return c
}

// ChainID returns the chain's ID.
func (c *Chain) ChainID() uint64 { return c.config.ChainID }

// Registry returns the registry's address.
func (c *Chain) Registry() common.Address { return c.config.Registry }

// Mine appends a block that holds txs. A transaction that the registry would
// revert gets a failed receipt and no logs, and Block.Err says why.
func (c *Chain) Mine(txs ...Tx) *Block {
	c.mu.Lock()
	defer c.mu.Unlock()

	b := &Block{chain: c, serial: uint64(len(c.byHash)), extended: c.extended, millis: c.config.Genesis.UnixMilli()}
	b.balance, b.seats = common.Big0, genesisSeats(c.config.Validators)
	if parent := c.head; parent != nil {
		b.Number = parent.Number + 1
		b.millis = parent.millis + BlockTime.Milliseconds()
		b.totals, b.balance, b.seats = parent.totals, parent.balance, parent.seats
	}
	b.graft(c.head)
	b.execute(txs)
	b.seal()
	c.byHash[b.Hash] = b
	c.moveHead(b)
	return b
}

// MineEmpty appends n empty blocks and returns the head.
func (c *Chain) MineEmpty(n int) *Block {
	for range n {
		c.Mine()
	}
	return c.Head()
}

// Reorg makes the canonical block at height the head, and returns the head
// that it abandons. Blocks mined from here get new hashes, whatever they hold.
// It does not spare finalized blocks.
func (c *Chain) Reorg(height uint64) (abandoned *Block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	abandoned = c.head
	if height > abandoned.Number {
		panic(fmt.Sprintf("genchain: reorg to block %d, above the head %d", height, abandoned.Number))
	}
	c.moveHead(abandoned.ancestor(height))
	return abandoned
}

// SetHead makes any block that this chain ever mined the head.
func (c *Chain) SetHead(b *Block) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.moveHead(b)
}

func (c *Chain) moveHead(b *Block) {
	c.head = b
	close(c.moved)
	c.moved = make(chan struct{})
}

// SetFinalityLag keeps the finalized and safe blocks lag below the head.
func (c *Chain) SetFinalityLag(lag uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finalized = func(head uint64) uint64 { return head - min(lag, head) }
	c.safe = c.finalized
}

// SetFinality holds the finalized and safe blocks at these heights, or at the
// head while that is lower.
func (c *Chain) SetFinality(finalized, safe uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finalized = func(head uint64) uint64 { return min(finalized, head) }
	c.safe = func(head uint64) uint64 { return min(safe, head) }
}

// ExtendHeaders gives the blocks mined from now on a 22nd header field,
// timestampMillisPart, that counts in their hash and is unknown to go-ethereum.
func (c *Chain) ExtendHeaders(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.extended = on
}

// At returns a node stuck at head: a backend that has stopped, perhaps on a
// fork that has since lost. It knows only head's ancestors, and calls none of
// them final that the chain has abandoned.
func (c *Chain) At(head *Block) *Node {
	return &Node{chain: c, tip: func() *Block { return head }}
}

// Forked returns a node that has gone its own way to head, and calls all its blocks final.
func (c *Chain) Forked(head *Block) *Node {
	return &Node{chain: c, tip: func() *Block { return head }, finalizesAlone: true}
}

// Behind returns a node that stays lag blocks below the canonical head.
func (c *Chain) Behind(lag uint64) *Node {
	return &Node{chain: c, tip: func() *Block {
		return c.head.ancestor(c.head.Number - min(lag, c.head.Number))
	}}
}
