package chain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/trie"
	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// ErrUnprovable means that a block has a header or a transaction whose encoding we do not know.
var ErrUnprovable = errors.New("the block's transactions cannot be proved")

// TransactionHashes proves a block's transaction hashes, in order: the transactions hash to the
// header's transactionsRoot, and the header to the block's hash. It costs one call with a large reply.
func (c *Client) TransactionHashes(ctx context.Context, block finality.BlockRef) (hashes []common.Hash, err error) {
	var foreign error
	decode := func(v *fastjson.Value) (err error) {
		hashes, err = proveTransactions(v, block)
		if errors.Is(err, types.ErrTxTypeNotSupported) || errors.Is(err, ErrHeaderHash) {
			foreign = err
		}
		return err
	}
	err = c.complete(ctx, &call{method: methodBlock, params: "[" + quantity(block.Number) + ",true]", decode: decode})
	if err != nil && foreign != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnprovable, err)
	}
	return hashes, err
}

func proveTransactions(v *fastjson.Value, block finality.BlockRef) ([]common.Hash, error) {
	known, err := decodeHeader(v)
	if err != nil {
		return nil, err
	}
	if known.BlockRef != block {
		return nil, fmt.Errorf("asked for block %s, got %s", block, known.BlockRef)
	}
	header, err := decodeConsensusHeader(v, known)
	if err != nil || header.Hash() != block.Hash {
		return nil, ErrHeaderHash
	}
	items := v.GetArray("transactions")
	transactions := make(types.Transactions, len(items))
	for i, item := range items {
		transactions[i] = new(types.Transaction)
		if err := transactions[i].UnmarshalJSON(item.MarshalTo(nil)); err != nil {
			return nil, fmt.Errorf("transaction %d: %w", i, err)
		}
	}
	root := types.DeriveSha(transactions, trie.NewStackTrie(nil))
	if root != header.TxHash {
		// A system transaction may be listed, and lie outside the root.
		transactions = slices.DeleteFunc(transactions, func(tx *types.Transaction) bool { return tx.Gas() == 0 })
		root = types.DeriveSha(transactions, trie.NewStackTrie(nil))
	}
	if root != header.TxHash {
		return nil, fmt.Errorf("the transactions hash to %s, and the block's transactionsRoot is %s", root, header.TxHash)
	}
	hashes := make([]common.Hash, len(transactions))
	for i, transaction := range transactions {
		// This hashes the transaction's fields, and ignores the hash that the node put on it.
		hashes[i] = transaction.Hash()
	}
	return hashes, nil
}
