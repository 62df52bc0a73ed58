package indexer

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// These bound one audit's search. The next audit takes other gaps and other blocks.
const (
	repairRanges = 16
	repairGaps   = 16
	repairBlooms = 4096
	// repairBloomSeconds is the most of a rate limit that reading blooms may take.
	repairBloomSeconds = 60
	// narrowParts is how many pieces a range is cut into, for nodes that cut long replies short.
	narrowParts = 8
)

// repair looks for missing logs, the cheapest way first, and reports whether it changed the ledger.
// What it learns of the others is left in their gaps.
func (a *audit) repair(ctx context.Context, gaps []*gap) (repaired bool, err error) {
	first, last := gaps[0].firstBlock, gaps[0].lastBlock
	for _, g := range gaps {
		first, last = min(first, g.firstBlock), max(last, g.lastBlock)
	}
	first, last = a.slice(first, last, a.logsWidth())
	for _, parts := range [...]uint64{1, narrowParts} {
		if repaired, err := a.askAgain(ctx, first, last, parts); repaired || err != nil {
			return repaired, err
		}
	}

	for _, g := range inTurn(gaps, a.memory.Failures) {
		found, err := a.search(ctx, g, last)
		if err != nil {
			return false, err
		}
		repaired = repaired || found
	}
	return repaired, nil
}

// inTurn picks as many as one audit searches, and others after each failed audit.
func inTurn[T any](all []T, failures uint64) []T {
	start := int(failures*repairGaps) % len(all)
	return slices.Concat(all[start:], all[:start])[:min(len(all), repairGaps)]
}

// slice picks at most width blocks of a range, and later ones after each failed audit. It counts from the
// start, since the end moves with the chain. Every other audit leaves out what an earlier one found complete.
func (a *audit) slice(first, last, width uint64) (uint64, uint64) {
	if complete := a.held.Complete(); complete != nil && *complete < last && a.memory.Failures%2 == 0 {
		first = max(first, *complete+1)
	}
	first += a.memory.Failures / 2 % ((last-first)/width + 1) * width
	return first, min(last, first+width-1)
}

func (a *audit) logsWidth() uint64 {
	return repairRanges * min(a.span.Load(), a.Registry.Client.LogSpan())
}

// askAgain reads a range from each endpoint, in so many parts. An endpoint's failure is no error: it only finds nothing.
func (a *audit) askAgain(ctx context.Context, first, last, parts uint64) (repaired bool, err error) {
	for _, endpoint := range a.Registry.Client.Endpoints() {
		// An endpoint on a fork would bring logs from blocks whose hashes the ledger may not hold.
		_, err = endpoint.HeadersUnder(ctx, *a.held.Horizon.Final, nil)
		width := (last-first)/parts + 1
		for from := first; err == nil && from <= last; {
			var logs reading
			if logs, err = a.read(ctx, endpoint, from, min(last, from+min(width, a.span.Load())-1)); err == nil {
				err = fillTimes(ctx, endpoint, logs.events)
			}
			if err == nil && len(logs.events) > 0 {
				err = a.Ledger.Update(ctx, func(tx *ledger.Tx) error {
					changed, err := tx.Reobserve(a.held.Epoch, logs.sighting(lineage.Scan{Scope: tx.Digest(), FirstBlock: from}))
					repaired = repaired || changed
					return err
				})
			}
			from = logs.through + 1
		}
		if mustStop(ctx, err) {
			return repaired, err
		}
		if repaired {
			break
		}
	}
	return repaired, nil
}

// search finds one gap's block by state, and reads its receipts. Logs have just been asked for again up to askedThrough.
func (a *audit) search(ctx context.Context, g *gap, askedThrough uint64) (repaired bool, err error) {
	heights, err := a.locateByState(ctx, g)
	switch {
	case err == nil:
		repaired, err = a.examine(ctx, g, heights)
	case !mustStop(ctx, err):
		repaired, err = a.searchWithoutState(ctx, g, askedThrough)
	}
	if mustStop(ctx, err) {
		return repaired, err
	}
	if errors.Is(err, chain.ErrHistoryUnavailable) {
		g.pruned = err
	}
	if repaired || g.predatesStart || err != nil {
		return repaired, nil //nolint:nilerr // A node's failure leaves the gap open, for the next audit.
	}
	return false, a.blame(g)
}

// searchWithoutState tries the gap's own range of logs, then a payment's transfer, and then blooms.
func (a *audit) searchWithoutState(ctx context.Context, g *gap, askedThrough uint64) (repaired bool, err error) {
	first, last := a.slice(g.firstBlock, g.lastBlock, a.logsWidth())
	if first > askedThrough {
		if repaired, err := a.askAgain(ctx, first, last, 1); repaired || err != nil {
			return repaired, err
		}
	}
	heights, err := a.locateByTransfer(ctx, g, first, last)
	if err == nil {
		repaired, err = a.examine(ctx, g, heights)
	}
	if repaired || mustStop(ctx, err) {
		return repaired, err
	}

	var obstacle error
	for heights := range a.bloomSteps(g) {
		if heights, err = a.locateByBloom(ctx, g, heights); err != nil {
			return false, err
		}
		if repaired, err = a.examine(ctx, g, heights); repaired || mustStop(ctx, err) {
			return repaired, err
		}
		obstacle = cmp.Or(obstacle, err)
	}
	return false, obstacle
}

// examine reads the blocks that may hold a gap's log. Its error says why one could not be proved.
func (a *audit) examine(ctx context.Context, g *gap, heights []uint64) (bool, error) {
	if g.predatesStart {
		return false, nil
	}
	repaired, unproved := a.prove(ctx, heights)
	if repaired || unproved == nil || mustStop(ctx, unproved) {
		return repaired, unproved
	}
	// The block's logs may be served though its receipts are not.
	for _, height := range heights[:min(len(heights), repairGaps)] {
		if repaired, err := a.askAgain(ctx, height, height, 1); repaired || err != nil {
			return repaired, err
		}
	}
	return false, unproved
}

// blame explains a search that met no obstacle and found nothing.
func (a *audit) blame(g *gap) error {
	switch {
	case g.firstOfKind && g.located != nil:
		return &UnloggedChangeError{Block: *g.located, Log: g.subject()}
	case g.firstOfKind && g.kind == lineage.DatasetSubmitted && a.sawUnknownEvent.Load():
		return &NoSubmissionsError{FromBlock: a.held.FromBlock}
	}
	g.predatesStart = g.mayPredateStart && g.located == nil
	return nil
}

// locateByState finds the block in which state changed, at two calls for each halving. It needs old state.
func (a *audit) locateByState(ctx context.Context, g *gap) ([]uint64, error) {
	if a.Registry.Client.OnlyLatest() {
		return nil, chain.ErrStateUnavailable
	}
	// In a run of submissions the last is the one most likely to be still served.
	id := g.id
	if first, _ := id.Uint64(); g.more > 0 && a.memory.Failures%2 == 1 {
		id = lineage.NewUint256(first + g.more)
	}
	happened := func(height uint64) (bool, error) { return a.happenedBy(ctx, g.kind, id, height) }
	// A gap's bounds come from other logs, which a node may have put in the wrong blocks.
	for g.firstBlock > 0 {
		if earlier, err := happened(g.firstBlock - 1); err != nil {
			return nil, err
		} else if !earlier {
			break
		}
		if g.predatesStart = g.firstBlock <= a.held.FromBlock; g.predatesStart {
			return nil, nil
		}
		g.firstBlock = a.held.FromBlock
	}
	for {
		if done, err := happened(g.lastBlock); err != nil {
			return nil, err
		} else if done {
			break
		}
		if g.lastBlock >= a.held.Horizon.Final.Number {
			// The answer that began the search was wrong.
			return nil, errChainChanged
		}
		g.lastBlock = a.held.Horizon.Final.Number
	}
	height, err := lowestWhere(g.firstBlock, g.lastBlock, happened)
	if err != nil {
		return nil, err
	}
	if err := changesAt(height, happened); err != nil {
		return nil, err
	}
	g.located = &height
	return []uint64{height}, nil
}

// changesAt asks again on both sides of a block, since one false answer sends a search by halving astray.
func changesAt(height uint64, happened func(uint64) (bool, error)) error {
	if height > 0 {
		if earlier, err := happened(height - 1); err != nil || earlier {
			return cmp.Or(err, errChainChanged)
		}
	}
	if done, err := happened(height); err != nil || !done {
		return cmp.Or(err, errChainChanged)
	}
	return nil
}

func (a *audit) happenedBy(ctx context.Context, kind lineage.EventKind, id lineage.Uint256, height uint64) (bool, error) {
	headers, err := a.finalHeaders(ctx, height)
	if err != nil {
		return false, err
	}
	query := chain.StateQuery{Datasets: []lineage.Uint256{id}}
	if kind == lineage.BountyCreated {
		query = chain.StateQuery{Bounties: query.Datasets}
	}
	state, err := a.Registry.State(ctx, headers[0].BlockRef, query)
	if err != nil {
		return false, err
	}
	switch status := state.Datasets[id].Status; kind {
	case lineage.BountyCreated:
		return len(state.Bounties) > 0, nil
	case lineage.DatasetPaid:
		return status == lineage.RecordPaid, nil
	case lineage.DatasetRejected:
		return status == lineage.RecordRejected, nil
	default:
		return status != lineage.RecordNone, nil
	}
}

// locateByTransfer lists the blocks in which Arc logs more transfers to a dataset's contributor than the ledger has
// payments. That takes a call for each range of logs, where blooms take one for each block.
func (a *audit) locateByTransfer(ctx context.Context, g *gap, first, last uint64) ([]uint64, error) {
	if g.kind != lineage.DatasetPaid || !chain.IsArc(a.held.ChainID) {
		return nil, nil
	}
	transfers, err := a.Registry.Client.CountTransfers(ctx, a.Registry.Address, g.contributor, first, last)
	if err != nil {
		return nil, err
	}
	heights := slices.Sorted(maps.Keys(transfers))
	payments, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (map[uint64]int, error) {
		return s.CountPayments(g.contributor, heights)
	})
	heights = slices.DeleteFunc(heights, func(height uint64) bool { return transfers[height] <= payments[height] })
	return heights, err
}

// bloomSteps yields the blocks whose blooms one audit reads. Under a rate limit they come a few at a time,
// so that the search can end as soon as the log is found.
func (a *audit) bloomSteps(g *gap) iter.Seq[[]uint64] {
	width, step := uint64(repairBlooms), repairBlooms
	if rate := a.Registry.Client.Rate(); rate > 0 {
		width = min(width, uint64(rate*repairBloomSeconds)+1)
		step = int(width)/narrowParts + 1
	}
	// A log that was dropped from a block often shares it with a neighbour that bounds the gap.
	heights := slices.Compact([]uint64{g.firstBlock, g.lastBlock})
	first, last := a.slice(g.firstBlock, g.lastBlock, width)
	for height := max(first, g.firstBlock+1); height <= last && height < g.lastBlock; height++ {
		heights = append(heights, height)
	}
	return slices.Chunk(heights, step)
}

// locateByBloom picks the blocks whose headers admit such a log, at one call for each block.
func (a *audit) locateByBloom(ctx context.Context, g *gap, heights []uint64) (candidates []uint64, err error) {
	unseen := slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool { _, seen := a.blooms[height]; return seen })
	headers, err := a.finalHeaders(ctx, unseen...)
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		a.blooms[header.Number] = header.Bloom
	}
	topic, _ := a.Registry.Contract.Topic(g.kind)
	return slices.DeleteFunc(heights, func(height uint64) bool {
		bloom := a.blooms[height]
		return !bloom.Test(a.Registry.Address[:]) || !bloom.Test(topic[:])
	}), nil
}

// prove corrects the ledger by the receipts of final blocks that it has not taken yet. Its error says why one could not be read.
func (a *audit) prove(ctx context.Context, heights []uint64) (repaired bool, err error) {
	if len(heights) == 0 {
		return false, nil
	}
	if heights, err = ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]uint64, error) { return s.Unproved(heights) }); err != nil {
		return false, err
	}
	readings, unread := a.Blocks.ReadBlocks(ctx, a.held.Horizon.Final, heights)
	if len(readings) > 0 {
		err = a.Ledger.Update(ctx, func(tx *ledger.Tx) (err error) {
			repaired, err = tx.TakeReceipts(a.held.Epoch, readings)
			return err
		})
	}
	return repaired, errors.Join(err, unread)
}

// mendBounties does what it can for bounties' logs. No verdict rests on them alone, so a failure is no finding.
func (a *audit) mendBounties(ctx context.Context, found *discrepancies) error {
	if _, err := a.prove(ctx, found.alteredBounties); mustStop(ctx, err) {
		return err
	}
	gaps := slices.DeleteFunc(found.missingBounties, func(g *gap) bool { return a.soughtBounties[g.id] || g.firstBlock > g.lastBlock })
	if len(gaps) == 0 {
		return nil
	}
	for _, g := range gaps {
		a.soughtBounties[g.id] = true
	}
	_, err := a.repair(ctx, gaps)
	return err
}
