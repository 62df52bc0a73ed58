package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// BlockReading is the registry's logs in one final, canonical block, as its receipts give them.
type BlockReading struct {
	Block finality.BlockRef
	Logs  []Log
	// Time is in Unix seconds.
	Time int64
	// Transfers go to or from the registry. They are from the block's trace if Traced is set, and else from its logs.
	Transfers []Transfer
	Traced    bool
	// TraceSupport is set if a node has just traced the block, even if that trace was refused.
	TraceSupport TraceSupport
	// Proof holds the header and the trie nodes of the payments' and submissions' receipts. It is nil if the receipts
	// were taken without proof, and then they do not outrank what the ledger holds.
	Proof    []byte
	Endpoint string
	// TxHashesProved is set if the events' transaction hashes are proved by the transactions root.
	TxHashesProved bool
	// Tied is set if the final block's own state names this block as its ancestor.
	Tied bool
}

// ShowsStale reports whether the ledger holds another block at this height than the final block descends from.
// That is no violation: the final chain is as it was, and the ledger took that block from a stale fork.
func (r *BlockReading) ShowsStale(known map[uint64]KnownBlock) bool { return r.Tied && !r.Fits(known) }

// RenamesTransaction reports whether the reading gives another transaction's hash for any of these logs.
func (r *BlockReading) RenamesTransaction(held []Log) bool {
	return slices.ContainsFunc(Differences(held, r.Logs, r.Endpoint), func(d Difference) bool { return d.TxHash })
}

// BlockReport is what an endpoint gave for the canonical block at one height.
// It keeps the little that the checks need, since a block's receipts may be megabytes.
type BlockReport struct {
	// Unread says why the block could not be read. Then nothing else is set.
	Unread error
	BlockReading
	// Unproved says why the receipts cannot be taken. It is nil if the inclusion check is off.
	Unproved error
	// Receipts has those that hold a payment, by the index of their transaction.
	Receipts map[uint64]Receipt
	// Parent and TxHashes are the block's own, to check a trace by.
	Parent   common.Hash
	TxHashes []common.Hash
	// BalanceChanges has what the registry, and then its DoubtfulRecipients, gained in a block that could not be traced.
	BalanceChanges map[common.Address]Amount
}

// Receipt is what a transaction's receipt says beside the registry's events.
type Receipt struct {
	Succeeded bool
	// BlockHash is the one that the node put on the receipt. The receipts root does not cover it.
	BlockHash common.Hash
	// Transfers are in the registry's currency, and OtherTokens in any other.
	Transfers   []Transfer
	OtherTokens []TokenTransfer
}

// Usable reports whether the ledger may take the block's events.
func (r *BlockReport) Usable() bool { return r.Unread == nil && r.Unproved == nil }

// Conclusive reports whether asking another endpoint could add nothing.
func (r *BlockReport) Conclusive() bool {
	for _, receipt := range r.Receipts {
		if receipt.BlockHash != r.Block.Hash {
			return false
		}
	}
	return r.Usable()
}

// Replaces reports whether this report should stand in for an earlier endpoint's, which was not conclusive.
func (r *BlockReport) Replaces(earlier *BlockReport) bool {
	firstToBeRead := r.Unread == nil && earlier.Unread != nil
	return r.Usable() || firstToBeRead
}

// DisputesTxHash reports whether proved receipts hold a payment under another transaction's hash, which is not proved yet.
func (r *BlockReport) DisputesTxHash(payment *Event) bool {
	if !r.Usable() || r.Proof == nil || r.TxHashesProved {
		return false
	}
	return slices.ContainsFunc(r.Logs, func(log Log) bool { return payment.DiffersOnlyInTxHash(log.Event) })
}

// obstacle says why this is not a proved reading of the wanted block, or is empty.
func (r *BlockReport) obstacle(wanted finality.BlockRef) string {
	switch {
	case r.Unread != nil:
		return r.Unread.Error()
	case r.Block != wanted:
		return fmt.Sprintf("the canonical block %d is %s, not %s", wanted.Number, r.Block.Hash.Hex(), wanted.Hash.Hex())
	case r.Unproved != nil:
		return r.Unproved.Error()
	}
	return ""
}
