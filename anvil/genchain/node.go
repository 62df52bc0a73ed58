package genchain

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/rpc"
)

// Node is one backend's view of a chain. It serves JSON-RPC over HTTP and
// WebSocket on the same URL.
type Node struct {
	chain          *Chain
	tip            func() *Block // called under the chain's lock
	seesForks      bool          // knows abandoned blocks by hash, as a node that followed them does
	finalizesAlone bool          // calls its own head final, whatever the chain does
}

// Head returns the node's latest block.
func (n *Node) Head() *Block { return n.lockedBlock(rpc.LatestBlockNumber) }

// Finalized returns the block that the node calls finalized.
func (n *Node) Finalized() *Block { return n.lockedBlock(rpc.FinalizedBlockNumber) }

// Block returns the node's canonical block at height, or nil above its head.
func (n *Node) Block(height uint64) *Block { return n.lockedBlock(rpc.BlockNumber(height)) }

func (n *Node) lockedBlock(number rpc.BlockNumber) *Block {
	n.chain.mu.RLock()
	defer n.chain.mu.RUnlock()
	return n.byNumber(number)
}

func (n *Node) byNumber(number rpc.BlockNumber) *Block {
	switch number {
	case rpc.LatestBlockNumber:
		return n.tip()
	case rpc.FinalizedBlockNumber:
		return n.agreedAt(n.chain.finalized)
	case rpc.SafeBlockNumber:
		return n.agreedAt(n.chain.safe)
	case rpc.EarliestBlockNumber:
		return n.tip().ancestor(0)
	case rpc.PendingBlockNumber:
		return nil
	default:
		return n.tip().ancestor(uint64(number))
	}
}

// agreedAt returns the highest block, up to the height that rule gives, that
// both this node and the chain hold canonical.
func (n *Node) agreedAt(rule func(head uint64) uint64) *Block {
	tip, head := n.tip(), n.chain.head
	if n.finalizesAlone {
		return tip
	}
	b := tip.ancestor(min(rule(tip.Number), rule(head.Number)))
	for !head.includes(b) {
		b = b.parent
	}
	return b
}

func (n *Node) byHash(hash common.Hash, canonical bool) *Block {
	b := n.chain.byHash[hash]
	if b == nil || (canonical || !n.seesForks) && !n.tip().includes(b) {
		return nil
	}
	return b
}

// byReference takes a number, a tag or an EIP-1898 hash. No reference is the head.
func (n *Node) byReference(ref rpc.BlockNumberOrHash) *Block {
	if hash, ok := ref.Hash(); ok {
		return n.byHash(hash, ref.RequireCanonical)
	}
	if number, ok := ref.Number(); ok {
		return n.byNumber(number)
	}
	return n.tip()
}

// findTransaction searches back from the head. An index would cost memory
// for a look-up that indexers seldom make.
func (n *Node) findTransaction(hash common.Hash) (*Block, int) {
	for b := n.tip(); b != nil; b = b.parent {
		txs := b.transactions()
		for i := range txs {
			if txs[i].hash == hash {
				return b, i
			}
		}
	}
	return nil, 0
}
