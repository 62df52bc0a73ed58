package anvil

import (
	"fmt"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/rpc"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Block names the block at a height or tag.
func (n *Node) Block(number rpc.BlockNumber) (finality.BlockRef, error) {
	var block *struct {
		Number hexutil.Uint64
		Hash   common.Hash
	}
	if err := n.Call(&block, "eth_getBlockByNumber", number, false); err != nil {
		return finality.BlockRef{}, err
	}
	if block == nil {
		return finality.BlockRef{}, fmt.Errorf("there is no block %s", number)
	}
	return finality.BlockRef{Number: uint64(block.Number), Hash: block.Hash}, nil
}

// Head names the newest block.
func (n *Node) Head() (finality.BlockRef, error) { return n.Block(rpc.LatestBlockNumber) }

// Mine adds empty blocks.
func (n *Node) Mine(blocks uint64) error { return n.Call(nil, "anvil_mine", hexutil.Uint64(blocks)) }

// Finalize mines until the present head is the finalized block.
func (n *Node) Finalize() error { return n.Mine(n.finalityDepth) }

// SetNextTimestamp sets the time of the next block, from which the node's clock runs on.
func (n *Node) SetNextTimestamp(at time.Time) error {
	return n.Call(nil, "evm_setNextBlockTimestamp", at.Unix())
}

// Snapshot is a point that the chain can go back to, once.
type Snapshot struct {
	Head finality.BlockRef
	id   string
}

// Snapshot remembers the chain as it is.
func (n *Node) Snapshot() (Snapshot, error) {
	head, err := n.Head()
	if err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{Head: head}
	err = n.Call(&snapshot.id, "evm_snapshot")
	return snapshot, err
}

// Revert drops the blocks after a snapshot, and spends it and all later snapshots. Blocks mined
// afterwards never have the hashes of those dropped, even with the same content.
func (n *Node) Revert(snapshot Snapshot) error {
	var known bool
	if err := n.Call(&known, "evm_revert", snapshot.id); err != nil {
		return err
	}
	if !known {
		return fmt.Errorf("the snapshot at block %s is spent", snapshot.Head)
	}
	return n.branch()
}

// Reorg replaces the newest blocks with as many empty ones. It fails if a hash did not change.
func (n *Node) Reorg(depth uint64) error {
	head, err := n.Head()
	if err != nil {
		return err
	}
	if depth == 0 || depth > head.Number {
		return fmt.Errorf("cannot replace %d blocks of %d", depth, head.Number)
	}
	// Every later hash depends on the first.
	first := rpc.BlockNumber(head.Number - depth + 1)
	before, err := n.Block(first)
	if err != nil {
		return err
	}
	if err := n.branch(); err != nil {
		return err
	}
	if err := n.Call(nil, "anvil_reorg", depth, []any{}); err != nil {
		return err
	}
	after, err := n.Block(first)
	if err == nil && after == before {
		return fmt.Errorf("the reorg left block %s in place", before)
	}
	return err
}

// branch gives later blocks a new beneficiary. Without it, a block mined again within the same
// second would come out identical, and a test of a reorg would pass without one.
func (n *Node) branch() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.forks++
	return n.Call(nil, "anvil_setCoinbase", common.BigToAddress(big.NewInt(0xf0_0000_0000+n.forks)))
}
