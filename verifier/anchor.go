package verifier

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// anchor is what ties the blocks that are read to one chain. Behind a balancer, any call may reach a backend on a stale fork.
type anchor struct {
	// final is nil if any chain will do.
	final *finality.BlockRef
	// ancestors are the final block and those of its ancestors that state has named. stateFrom is the ID of the endpoint that served that.
	ancestors finality.Hashes
	stateFrom string
	// logged are the blocks that logs have named, and that nothing has put in doubt.
	logged finality.Hashes
}

// newAnchor takes a reading of state, which may be nil or have failed.
func newAnchor(final *finality.BlockRef, state *stateReading, logged finality.Hashes) *anchor {
	a := &anchor{final: final, ancestors: finality.Hashes{}, logged: logged}
	if state != nil && state.err == nil {
		maps.Copy(a.ancestors, state.Hashes)
		a.stateFrom = state.endpointID
	}
	if final != nil {
		a.ancestors[final.Number] = final.Hash
	}
	return a
}

// anchorFor reads the hashes at some heights from state, if any is recent enough. Without them, only headers tie the blocks.
func (v *Chain) anchorFor(ctx context.Context, final *finality.BlockRef, heights []uint64, logged finality.Hashes) *anchor {
	var state *stateReading
	if recent := v.remembered(final, heights); len(recent) > 0 {
		state = v.readState(ctx, final, nil, recent)
	}
	return newAnchor(final, state, logged)
}

// remembered picks the heights below the final block whose hashes state may tell.
// A chain whose headers cannot be proved may give other hashes to contracts than to us.
func (v *Chain) remembered(final *finality.BlockRef, heights []uint64) []uint64 {
	if final == nil || !v.rules.Applies(lineage.CheckInclusion) {
		return nil
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(heights)))
	return slices.DeleteFunc(distinct, func(height uint64) bool {
		return height >= final.Number || final.Number-height > chain.RememberedBlocks
	})
}

// fetchUnder reads blocks from one endpoint, and leaves unread any that is seen to be off the anchor's chain.
// Unless state has named them all, it checks the final block before and after, since a node may come off a fork,
// or go onto one, while it is read.
func (v *Chain) fetchUnder(
	ctx context.Context, endpoint *chain.Client, a *anchor, heights []uint64,
) (map[uint64]*lineage.BlockReport, error) {
	if a.final == nil {
		return v.fetch(ctx, endpoint, heights), nil
	}
	checkFinal := func() error {
		if a.ancestors.Covers(heights) {
			return nil
		}
		_, err := endpoint.HeadersUnder(ctx, *a.final, nil)
		return err
	}

	// Serving the final chain's state was such a check.
	if endpoint.ID() != a.stateFrom {
		if err := checkFinal(); err != nil {
			return nil, err
		}
	}
	blocks := v.fetch(ctx, endpoint, heights)
	for _, height := range v.dropStale(ctx, endpoint, a, blocks) {
		if block := v.fetchAncestor(ctx, endpoint, a, height); block != nil {
			blocks[height] = block
		}
	}
	return blocks, checkFinal()
}

// fetchAncestor asks by its hash for the block that state names at a height, or returns nil. Its child must name it too,
// so that no false answer from state alone can put an orphaned block in the place of a true one.
func (v *Chain) fetchAncestor(ctx context.Context, endpoint *chain.Client, a *anchor, height uint64) *lineage.BlockReport {
	hash, named := a.ancestors[height]
	if !named || height == a.final.Number {
		return nil
	}
	children, err := endpoint.Headers(ctx, []uint64{height + 1})
	if err != nil || children[0].Parent != hash {
		return nil
	}
	fetched, err := endpoint.BlockByHash(ctx, finality.BlockRef{Number: height, Hash: hash})
	if err != nil || fetched.Unproved != nil || v.signed.Check(fetched.BlockRef) != nil {
		return nil
	}
	block := v.reportOn(fetched)
	block.Tied = true
	return block
}

// dropStale compares each block with the hash that a certificate or state gives for its height, or else with its child's parent hash.
// The child's header costs a call, which is spared if a log has named the block too. It lists the heights that differ.
func (v *Chain) dropStale(
	ctx context.Context, endpoint *chain.Client, a *anchor, blocks map[uint64]*lineage.BlockReport,
) (stale []uint64) {
	heights := slices.Sorted(maps.Keys(blocks))
	witnessed := finality.Hashes{}
	for height, block := range blocks {
		if block.Unread == nil && height > 0 {
			witnessed[height-1] = block.Parent
		}
	}
	maps.Copy(witnessed, a.ancestors)
	maps.Copy(witnessed, v.signed.Signed)

	var children []uint64
	for _, height := range heights {
		_, hasWitness := witnessed[height]
		if block := blocks[height]; block.Usable() && !block.Tied && !hasWitness && !a.logged.Has(block.Block) {
			children = append(children, height+1)
		}
	}
	headers, err := endpoint.Headers(ctx, children)
	for i, child := range children {
		if err != nil {
			blocks[child-1] = &lineage.BlockReport{Unread: err}
		} else {
			witnessed[child-1] = headers[i].Parent
		}
	}

	for _, height := range heights {
		switch block := blocks[height]; {
		case block.Unread != nil:
		case witnessed.Contradicts(block.Block):
			err := fmt.Errorf("%s has another block at the final height %d: it serves %s, and the final chain has %s",
				block.Endpoint, height, block.Block.Hash.Hex(), witnessed[height].Hex())
			blocks[height] = &lineage.BlockReport{Unread: err}
			stale = append(stale, height)
		case a.ancestors.Has(block.Block):
			block.Tied = true
		}
	}
	return stale
}

// dropStaleUnpaid asks for the child of each older block whose payment the contract has no record of. A payment on a stale
// fork looks like that, and must not be disputed.
func (v *Chain) dropStaleUnpaid(
	ctx context.Context, blocks map[uint64]*lineage.BlockReport, state *stateReading, tasks []lineage.ChainTask,
) {
	if state.err != nil {
		return
	}
	unpaid := map[uint64]*lineage.BlockReport{}
	for i := range tasks {
		if task := &tasks[i]; task.ReadPayment && state.Datasets[task.DatasetID].Status != lineage.RecordPaid {
			unpaid[task.Payment.Block.Number] = blocks[task.Payment.Block.Number]
		}
	}
	v.dropStale(ctx, v.registry.Client, &anchor{}, unpaid)
	maps.Copy(blocks, unpaid)
}
