package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ProveTxHashes gives a reading's events the transaction hashes that the block's transactionsRoot commits to.
func (v *Chain) ProveTxHashes(ctx context.Context, reading *lineage.BlockReading) error {
	hashes, err := v.registry.Client.TransactionHashes(ctx, reading.Block)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(reading.Logs, func(log lineage.Log) bool { return log.TxIndex >= uint64(len(hashes)) }) {
		return fmt.Errorf("block %d has more receipts than its %d transactions", reading.Block.Number, len(hashes))
	}
	for i := range reading.Logs {
		reading.Logs[i].TxHash = hashes[reading.Logs[i].TxIndex]
	}
	reading.TxHashesProved = true
	return nil
}

// proveDisputedTxHashes proves the transactions of each block that names another one for a payment than the
// ledger does. The receipts root does not cover a transaction's hash, so either may be the false one.
func (v *Chain) proveDisputedTxHashes(ctx context.Context, blocks map[uint64]*lineage.BlockReport, tasks []lineage.ChainTask) {
	for i := range tasks {
		if !tasks[i].ReadPayment {
			continue
		}
		payment := tasks[i].Payment
		block := blocks[payment.Block.Number]
		if !block.DisputesTxHash(payment) {
			continue
		}
		err := v.ProveTxHashes(ctx, &block.BlockReading)
		// Where no proof can exist, the block's own list of hashes is the best that there is.
		if err != nil && !errors.Is(err, chain.ErrUnprovable) {
			block.Unproved = fmt.Errorf("the nodes name two transactions for one log of block %d: %w", block.Block.Number, err)
		}
	}
}
