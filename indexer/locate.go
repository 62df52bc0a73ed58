package indexer

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// repairBlooms bounds the headers that one audit reads for one gap.
	repairBlooms = 4096
	// repairBloomSeconds is the most of a rate limit that reading blooms may take.
	repairBloomSeconds = 60
)

// locateByState finds the block in which state changed, at two calls for each halving. It needs old state.
func (a *audit) locateByState(ctx context.Context, gap *lineage.Gap) ([]uint64, error) {
	if a.Registry.Client.OnlyLatest() {
		return nil, chain.ErrStateUnavailable
	}
	// In a run of submissions the last is the one most likely to be still served.
	id := gap.ID
	if first, _ := id.Uint64(); gap.More > 0 && a.memory.Failures%2 == 1 {
		id = lineage.NewUint256(first + gap.More)
	}
	happenedBy := func(height uint64) (bool, error) { return a.happenedBy(ctx, gap.Kind, id, height) }

	// A gap's bounds come from other logs, which a node may have put in the wrong blocks.
	if err := a.checkFirstBlock(gap, happenedBy); err != nil {
		return nil, err
	}
	if gap.PredatesStart {
		return nil, nil
	}
	if err := a.checkLastBlock(gap, happenedBy); err != nil {
		return nil, err
	}

	height, err := lowestWhere(gap.FirstBlock, gap.LastBlock, happenedBy)
	if err != nil {
		return nil, err
	}
	if err := confirmChangeAt(height, happenedBy); err != nil {
		return nil, err
	}
	gap.Located = &height
	return []uint64{height}, nil
}

// checkFirstBlock widens a gap to the deployment's first block if its event came earlier, and notes if it came even before that.
func (a *audit) checkFirstBlock(gap *lineage.Gap, happenedBy func(uint64) (bool, error)) error {
	for gap.FirstBlock > 0 {
		earlier, err := happenedBy(gap.FirstBlock - 1)
		if err != nil || !earlier {
			return err
		}
		if gap.FirstBlock <= a.held.FromBlock {
			gap.PredatesStart = true
			return nil
		}
		gap.FirstBlock = a.held.FromBlock
	}
	return nil
}

// checkLastBlock widens a gap to the final block if its event came later.
func (a *audit) checkLastBlock(gap *lineage.Gap, happenedBy func(uint64) (bool, error)) error {
	final := a.held.Horizon.Final.Number
	for {
		happened, err := happenedBy(gap.LastBlock)
		if err != nil || happened {
			return err
		}
		if gap.LastBlock >= final {
			// The answer that began the search was wrong.
			return errChainChanged
		}
		gap.LastBlock = final
	}
}

// confirmChangeAt asks again on both sides of a block, since one false answer sends a search by halving astray.
func confirmChangeAt(height uint64, happenedBy func(uint64) (bool, error)) error {
	if height > 0 {
		earlier, err := happenedBy(height - 1)
		if err != nil {
			return err
		}
		if earlier {
			return errChainChanged
		}
	}
	happened, err := happenedBy(height)
	if err != nil {
		return err
	}
	if !happened {
		return errChainChanged
	}
	return nil
}

// happenedBy reports whether state at a final height reflects an event of a dataset or a bounty.
func (a *audit) happenedBy(ctx context.Context, kind lineage.EventKind, id lineage.Uint256, height uint64) (bool, error) {
	headers, err := a.finalHeaders(ctx, height)
	if err != nil {
		return false, err
	}
	query := chain.StateQuery{Datasets: []lineage.Uint256{id}}
	if kind == lineage.BountyCreated {
		query = chain.StateQuery{Bounties: []lineage.Uint256{id}}
	}
	state, err := a.Registry.State(ctx, headers[0].BlockRef, query)
	if err != nil {
		return false, err
	}
	if kind == lineage.BountyCreated {
		return len(state.Bounties) > 0, nil
	}
	return state.Datasets[id].Status.Reflects(kind), nil
}

// locateByTransfer lists the blocks whose logs have more transfers to a dataset's contributor than the ledger has
// payments. That takes a call for each range of logs, where blooms take one for each block.
func (a *audit) locateByTransfer(ctx context.Context, gap *lineage.Gap, first, last uint64) ([]uint64, error) {
	asset := a.Registry.Asset()
	if gap.Kind != lineage.DatasetPaid || !asset.Logged() {
		return nil, nil
	}
	transfers := map[uint64]int{}
	for first <= last {
		logs, err := a.Registry.Client.TransfersBetween(ctx, asset, &a.Registry.Address, &gap.Contributor, first, last)
		if err != nil {
			return nil, err
		}
		for _, transfer := range logs.Items {
			transfers[transfer.Block]++
		}
		first = logs.Through + 1
	}
	heights := slices.Sorted(maps.Keys(transfers))
	payments, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (map[uint64]int, error) {
		return s.CountPayments(gap.Contributor, heights)
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(heights, func(height uint64) bool { return transfers[height] <= payments[height] }), nil
}

// bloomSteps yields the blocks whose blooms one audit reads. Under a rate limit they come a few at a time,
// so that the search can end as soon as the log is found.
func (a *audit) bloomSteps(gap *lineage.Gap) iter.Seq[[]uint64] {
	width, step := a.bloomWidth(), repairBlooms
	if a.Registry.Client.Rate() > 0 {
		step = int(width)/narrowParts + 1
	}
	// A log that was dropped from a block often shares it with a neighbour that bounds the gap.
	heights := slices.Compact([]uint64{gap.FirstBlock, gap.LastBlock})
	first, last := a.searchWindow(gap.FirstBlock, gap.LastBlock, width)
	for height := max(first, gap.FirstBlock+1); height <= last && height < gap.LastBlock; height++ {
		heights = append(heights, height)
	}
	return slices.Chunk(heights, step)
}

// bloomWidth is how many blooms one search may read.
func (a *audit) bloomWidth() uint64 {
	if rate := a.Registry.Client.Rate(); rate > 0 {
		return min(repairBlooms, uint64(rate*repairBloomSeconds)+1)
	}
	return repairBlooms
}

// locateByBloom picks the blocks whose headers admit such a log, at one call for each block.
func (a *audit) locateByBloom(ctx context.Context, gap *lineage.Gap, heights []uint64) (candidates []uint64, err error) {
	var unseen []uint64
	for _, height := range heights {
		if _, seen := a.blooms[height]; !seen {
			unseen = append(unseen, height)
		}
	}
	headers, err := a.finalHeaders(ctx, unseen...)
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		a.blooms[header.Number] = header.Bloom
	}

	topics := a.Registry.Contract.Topics(gap.Kind)
	for _, height := range heights {
		bloom := a.blooms[height]
		admits := func(topic common.Hash) bool { return bloom.Test(topic[:]) }
		if bloom.Test(a.Registry.Address[:]) && slices.ContainsFunc(topics, admits) {
			candidates = append(candidates, height)
		}
	}
	return candidates, nil
}
