package verifier

import (
	"context"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stateReadFunc is chain.Registry's State or ConfirmedState.
type stateReadFunc func(chain.Registry, context.Context, finality.BlockRef, chain.StateQuery) (*chain.State, error)

// readBalanceChanges stands in for the traces of blocks with a payment, where transfers are not logged and none was had.
// State is pruned from the oldest block on, so it goes from the newest down to the first that is refused.
func (v *Chain) readBalanceChanges(ctx context.Context, blocks map[uint64]*lineage.BlockReport) {
	if v.registry.Asset().Logged() {
		return
	}
	registry := v.registry.Address
	for _, height := range slices.Backward(slices.Sorted(maps.Keys(blocks))) {
		block := blocks[height]
		if !block.Usable() || block.Traced || len(block.Receipts) == 0 {
			continue
		}
		change, known := v.balanceChange(ctx, chain.Registry.State, block, registry)
		if !known {
			return
		}
		block.BalanceChanges = map[common.Address]lineage.Amount{registry: change}
		if doubtful := block.DoubtfulRecipients(registry); len(doubtful) > 0 {
			block.BalanceChanges = v.confirmedChanges(ctx, block, append(doubtful, registry))
		}
	}
}

// confirmedChanges may dispute a payment, so it takes no single answer. It is nil unless all could be read.
func (v *Chain) confirmedChanges(
	ctx context.Context, block *lineage.BlockReport, accounts []common.Address,
) map[common.Address]lineage.Amount {
	changes := map[common.Address]lineage.Amount{}
	for _, account := range accounts {
		change, known := v.balanceChange(ctx, chain.Registry.ConfirmedState, block, account)
		if !known {
			return nil
		}
		changes[account] = change
	}
	return changes
}

// balanceChange is what an account gained in a block. It is not known where that state is refused.
func (v *Chain) balanceChange(
	ctx context.Context, read stateReadFunc, block *lineage.BlockReport, account common.Address,
) (change lineage.Amount, known bool) {
	holder := v.registry
	holder.Address = account
	parent := finality.BlockRef{Number: block.Block.Number - 1, Hash: block.Parent}
	before, err := read(holder, ctx, parent, chain.StateQuery{Balance: true})
	if err != nil || before.Balance == nil {
		return change, false
	}
	after, err := read(holder, ctx, block.Block, chain.StateQuery{Balance: true})
	if err != nil || after.Balance == nil {
		return change, false
	}
	return after.Balance.Minus(*before.Balance), true
}
