package verifier

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ReadTransfers is ReadBlocks with the blocks' transfers. Where those are not logged, it leaves out the blocks that no endpoint traces.
// A trace is compared with the balance unless it only repeats the block's payments, and with compareAll then too.
func (v *Chain) ReadTransfers(
	ctx context.Context, final *finality.BlockRef, heights []uint64, compareAll bool,
) ([]lineage.BlockReading, error) {
	if v.registry.Asset().Logged() {
		return v.ReadBlocks(ctx, final, heights, nil)
	}
	if !v.registry.Client.MayTrace() {
		return nil, nil
	}
	blocks := v.readBlocks(ctx, v.anchorFor(ctx, final, heights, nil), heights)
	v.trace(ctx, blocks, compareAll)
	readings, err := usableReadings(blocks, heights)
	return slices.DeleteFunc(readings, func(reading lineage.BlockReading) bool { return reading.TraceSupport == 0 }), err
}

// tracePayments traces the paying blocks, where transfers are not logged. Nodes soon drop traces,
// so a block that none traces now has the one that the ledger kept.
func (v *Chain) tracePayments(ctx context.Context, blocks map[uint64]*lineage.BlockReport, tasks []lineage.ChainTask) {
	if v.registry.Asset().Logged() {
		return
	}
	paying := maps.Clone(blocks)
	maps.DeleteFunc(paying, func(_ uint64, block *lineage.BlockReport) bool { return len(block.Receipts) == 0 })
	v.trace(ctx, paying, false)

	for i := range tasks {
		task := &tasks[i]
		if task.KeptTrace == nil {
			continue
		}
		if block := paying[task.Payment.Block.Number]; block != nil && !block.Traced {
			block.TakeTrace(task.KeptTrace.Transfers)
		}
	}
}

// trace gives each usable block the transfers of its trace, if an endpoint has that.
func (v *Chain) trace(ctx context.Context, blocks map[uint64]*lineage.BlockReport, compareAll bool) {
	var traces []*chain.Trace
	for _, height := range slices.Sorted(maps.Keys(blocks)) {
		if block := blocks[height]; block.Usable() {
			traces = append(traces, &chain.Trace{Number: height, TxHashes: block.TxHashes})
		}
	}
	v.registry.Client.ReadTraces(ctx, v.registry.Address, traces)

	var comparing errgroup.Group
	comparing.SetLimit(v.registry.Client.Concurrency())
	for _, trace := range traces {
		block := blocks[trace.Number]
		switch {
		case !trace.Read:
		case !compareAll && block.OnlyPays(trace.Transfers, v.registry.Address):
			block.TraceSupport = lineage.TraceOnlyPays
			block.TakeTrace(trace.Transfers)
		default:
			comparing.Go(func() error {
				v.takeComparedTrace(ctx, block, trace.Transfers)
				return nil
			})
		}
	}
	_ = comparing.Wait() // a balance that cannot be read leaves its trace unchecked
}

// takeComparedTrace refuses a trace that would dispute a payment against the balance. Any other that misses
// the balance may still be true, since a block's builder can send value with no call.
func (v *Chain) takeComparedTrace(ctx context.Context, block *lineage.BlockReport, transfers []lineage.Transfer) {
	disputes := !block.PaymentsAreAmong(transfers, v.registry.Address, v.rules.MaxFee)
	read := v.registry.State
	if disputes {
		read = v.registry.ConfirmedState
	}
	balanceAt := func(at finality.BlockRef) *lineage.Amount {
		state, err := read(ctx, at, chain.StateQuery{Balance: true})
		if err != nil {
			return nil
		}
		return state.Balance
	}
	parent := finality.BlockRef{Number: block.Block.Number - 1, Hash: block.Parent}
	block.TraceSupport = lineage.CompareTrace(transfers, v.registry.Address, balanceAt(parent), balanceAt(block.Block))
	if !disputes || block.TraceSupport != lineage.TraceMissesBalance {
		block.TakeTrace(transfers)
	}
}
