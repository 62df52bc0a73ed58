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
	if slices.ContainsFunc(reading.Events, func(e lineage.Event) bool { return e.TxIndex >= uint64(len(hashes)) }) {
		return fmt.Errorf("block %d has more receipts than its %d transactions", reading.Block.Number, len(hashes))
	}
	for i := range reading.Events {
		reading.Events[i].TxHash = hashes[reading.Events[i].TxIndex]
	}
	reading.TxHashesProved = true
	return nil
}

// settleTxHashes proves the transactions of each block that names another one for a payment than the
// ledger does. The receipts root does not cover a transaction's hash, so either may be the false one.
func (v *Chain) settleTxHashes(ctx context.Context, blocks map[uint64]*block, tasks []lineage.ChainTask) {
	for i := range tasks {
		if !tasks[i].ReadPayment {
			continue
		}
		payment := *tasks[i].Payment
		b := blocks[payment.Block.Number]
		if b.Proof == nil || !b.usable() || b.TxHashesProved || !slices.ContainsFunc(b.Events, payment.DiffersOnlyInTxHash) {
			continue
		}
		err := v.ProveTxHashes(ctx, &b.BlockReading)
		if errors.Is(err, chain.ErrUnprovable) {
			// The block's own list of hashes is then the best that there is.
			continue
		} else if err != nil {
			b.unproved = fmt.Errorf("the nodes name two transactions for one log of block %d: %w", b.Block.Number, err)
			continue
		}
		for j := range b.payments {
			paid := &b.payments[j].Event
			at := slices.IndexFunc(b.Events, func(e lineage.Event) bool { return e.Position == paid.Position })
			*paid = b.Events[at]
		}
	}
}
