package verifier

import (
	"context"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// logsTransfers reports whether the chain has a system log for each transfer. On any other, only a trace shows one.
func (v *Chain) logsTransfers() bool { return chain.IsArc(v.registry.Client.Identity().ChainID) }

// ReadTransfers is ReadBlocks, and leaves out the blocks whose transfers cannot all be told for want of a trace.
func (v *Chain) ReadTransfers(ctx context.Context, anchor *finality.BlockRef, heights []uint64) ([]lineage.BlockReading, error) {
	if v.logsTransfers() {
		return v.ReadBlocks(ctx, anchor, heights)
	}
	if !v.registry.Client.MayTrace() {
		return nil, nil
	}
	blocks := v.readBlocks(ctx, anchor, heights)
	v.trace(ctx, blocks, func(*lineage.BlockReport) bool { return true })
	readings, err := usableReadings(blocks, heights)
	return slices.DeleteFunc(readings, func(reading lineage.BlockReading) bool { return !reading.Traced }), err
}

// trace gives the wanted blocks the transfers of their traces, where the chain does not log them and an endpoint has traces.
func (v *Chain) trace(ctx context.Context, blocks map[uint64]*lineage.BlockReport, wanted func(*lineage.BlockReport) bool) {
	if v.logsTransfers() {
		return
	}
	var traces []*chain.Trace
	for _, height := range slices.Sorted(maps.Keys(blocks)) {
		if block := blocks[height]; block.Usable() && wanted(block) {
			traces = append(traces, &chain.Trace{Number: height, TxHashes: block.TxHashes})
		}
	}
	v.registry.Client.ReadTraces(ctx, v.registry.Address, traces)

	for _, trace := range traces {
		if !trace.Read {
			continue
		}
		// Nothing proves a trace, so one that would dispute a payment must agree with the balance.
		block := blocks[trace.Number]
		if block.PaymentsAreAmong(trace.Transfers, v.registry.Address) || !v.balanceContradicts(ctx, block, trace.Transfers) {
			block.TakeTrace(trace.Transfers)
		}
	}
}

// balanceContradicts reports whether the registry's balance changed in a block by other than these transfers.
// It is false where that state is refused.
func (v *Chain) balanceContradicts(ctx context.Context, block *lineage.BlockReport, transfers []lineage.Transfer) bool {
	parent := finality.BlockRef{Number: block.Block.Number - 1, Hash: block.Parent}
	before, after := v.balanceAt(ctx, parent), v.balanceAt(ctx, block.Block)
	if before == nil || after == nil {
		return false
	}
	return !after.Minus(*before).Equal(lineage.NetInflow(v.registry.Address, transfers))
}

func (v *Chain) balanceAt(ctx context.Context, block finality.BlockRef) *lineage.Amount {
	state, err := v.registry.ConfirmedState(ctx, block, chain.StateQuery{Balance: true})
	if err != nil {
		return nil
	}
	return state.Balance
}
