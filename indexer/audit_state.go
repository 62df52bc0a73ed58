package indexer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// refusalMemory is how many audits go straight to the head after old state was refused.
	refusalMemory = 20
	// termsPerAudit is how many bounties have their terms read in turn, since terms can change without a log.
	termsPerAudit = 20
)

// stateSource reads state at block lowest or above.
type stateSource func(lowest uint64, query chain.StateQuery) (chain.Reading, error)

// stateReader is a stateSource whose lowest block is fixed.
type stateReader = func(chain.StateQuery) (chain.Reading, error)

func (source stateSource) from(lowest uint64) stateReader {
	return func(query chain.StateQuery) (chain.Reading, error) { return source(lowest, query) }
}

// finalState returns state at blocks that are indexed and final, or nil if it must wait for them.
// Where old state is refused, it reads state now and keeps that until its blocks are final.
func (a *audit) finalState(ctx context.Context) (*lineage.ContractState, error) {
	if kept := a.memory.HeadState; kept != nil && a.held.Horizon.Covers(kept.Last.Number) {
		canonical, err := a.areFinal(ctx, kept.Sources)
		if err != nil {
			return nil, err
		}
		if canonical {
			return kept, nil
		}
		a.memory.HeadState = nil
	}

	a.refusals = max(a.refusals-1, 0)
	if a.refusals == 0 {
		state, err := a.stateAtFinal(ctx)
		if !errors.Is(err, chain.ErrStateUnavailable) {
			return state, err
		}
		a.refusals = refusalMemory
	}

	if a.memory.HeadState != nil {
		return nil, nil
	}
	state, err := a.stateAtHead(ctx)
	if err != nil {
		return nil, err
	}
	if slices.Equal(state.Sources, []finality.BlockRef{*a.held.Horizon.Final}) {
		return state, nil
	}
	a.memory.HeadState = state
	return nil, a.Ledger.Update(ctx, a.saveMemory)
}

func (a *audit) stateAtFinal(ctx context.Context) (*lineage.ContractState, error) {
	held := a.held.FinalBlock()
	final := chain.Header{BlockRef: held.BlockRef, Timestamp: held.Timestamp}
	if final.Timestamp == 0 {
		// A rewind leaves the final block without its time.
		headers, err := a.finalHeaders(ctx, final.Number)
		if err != nil {
			return nil, err
		}
		final.Timestamp = headers[0].Timestamp
	}
	return a.readState(ctx, final.Number, func(_ uint64, query chain.StateQuery) (chain.Reading, error) {
		return a.Registry.At(ctx, final, query)
	})
}

func (a *audit) stateAtHead(ctx context.Context) (*lineage.ContractState, error) {
	// The head's state will soon be old too, so these calls must not queue.
	urgent := chain.WithPriority(ctx, chain.PriorityHead)
	return a.readState(ctx, a.held.Cursor.Number, func(lowest uint64, query chain.StateQuery) (chain.Reading, error) {
		return a.Registry.LatestFrom(urgent, lowest, query)
	})
}

func (a *audit) areFinal(ctx context.Context, blocks []finality.BlockRef) (bool, error) {
	heights := make([]uint64, len(blocks))
	for i, block := range blocks {
		heights[i] = block.Number
	}
	headers, err := a.finalHeaders(ctx, heights...)
	if err != nil {
		return false, err
	}
	same := func(header chain.Header, block finality.BlockRef) bool { return header.BlockRef == block }
	return slices.EqualFunc(headers, blocks, same), nil
}

// finalHeaders reads headers of the chain that the ledger holds final, whatever fork some endpoint is on.
func (a *audit) finalHeaders(ctx context.Context, heights ...uint64) ([]chain.Header, error) {
	if len(heights) == 0 {
		return nil, nil
	}
	return a.Registry.Client.HeadersUnder(ctx, *a.held.Horizon.Final, heights)
}

// readState reads the counters first, and datasets only in the bounties whose counters differ from the ledger's.
// What differs from the ledger as of the height is read again, so that one false answer starts nothing.
func (a *audit) readState(ctx context.Context, height uint64, source stateSource) (*lineage.ContractState, error) {
	if a.misfit != nil {
		return readBalance(source.from(height))
	}
	holdings, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (*lineage.Holdings, error) {
		return s.Holdings(height, a.memory.Watched)
	})
	if err != nil {
		return nil, err
	}
	inTurn, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]lineage.Uint256, error) { return s.BountiesToRead(termsPerAudit) })
	if err != nil {
		return nil, err
	}
	state, unheld, err := readCounters(source.from(height), holdings, inTurn)
	if err != nil {
		return nil, err
	}

	open, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]lineage.OpenDataset, error) {
		return openDatasets(s, state, holdings)
	})
	if err != nil {
		return nil, err
	}
	ids := slices.Clone(unheld)
	for _, dataset := range open {
		ids = append(ids, dataset.Submission.DatasetID)
	}
	if err := a.readStatuses(source.from(state.CountersThrough), state, ids); err != nil {
		return nil, err
	}
	state.CountUnheld(unheld)
	return state, a.findUnusedIDs(ctx, source.from(state.CountersThrough), state, holdings)
}

func openDatasets(s *ledger.Snapshot, state *lineage.ContractState, holdings *lineage.Holdings) ([]lineage.OpenDataset, error) {
	return s.OpenDatasets(holdings, func(bounty lineage.Uint256) bool { return state.NeedsRecords(bounty, holdings) })
}

func sortedIDs[V any](byID map[lineage.Uint256]V) []lineage.Uint256 {
	return slices.SortedFunc(maps.Keys(byID), lineage.Uint256.Compare)
}

// readCounters returns what lineage.NewContractState does. The balance and some more bounties' terms come in the same call.
func readCounters(
	read stateReader, holdings *lineage.Holdings, bounties []lineage.Uint256,
) (state *lineage.ContractState, unheld []lineage.Uint256, err error) {
	bounties = slices.AppendSeq(bounties, maps.Keys(holdings.Bounties))
	slices.SortFunc(bounties, lineage.Uint256.Compare)
	query := chain.StateQuery{Count: true, Balance: true, Bounties: slices.Compact(bounties), Datasets: holdings.BoundaryIDs()}
	reading, err := read(query)
	if err != nil {
		return nil, nil, err
	}
	state, unheld = lineage.NewContractState(counterReport(query, reading), holdings)
	if len(unheld) == 0 && state.CountersMatch(holdings) {
		return state, nil, nil
	}

	confirmed, err := reading.Confirmed(query, read)
	if err != nil {
		return nil, nil, err
	}
	state, unheld = lineage.NewContractState(counterReport(query, confirmed), holdings)
	return state, unheld, nil
}

func counterReport(query chain.StateQuery, reading chain.Reading) lineage.CounterReport {
	return lineage.CounterReport{
		First:    blockOf(reading.Block),
		Last:     blockOf(reading.Last),
		Count:    reading.Count,
		Balance:  reading.Balance,
		Asked:    query.Bounties,
		Bounties: reading.Bounties,
		Datasets: reading.Datasets,
	}
}

func (a *audit) readStatuses(read stateReader, state *lineage.ContractState, ids []lineage.Uint256) error {
	if len(ids) == 0 {
		return nil
	}
	reading, err := read(chain.StateQuery{Datasets: ids})
	if err != nil {
		return err
	}
	state.AddSources(reading.Block.BlockRef, reading.Last.BlockRef)

	var closed []lineage.Uint256
	for _, id := range ids {
		if reading.Datasets[id].Status.Closed() {
			closed = append(closed, id)
		}
	}
	if len(closed) > 0 {
		confirmed, err := reading.Confirmed(chain.StateQuery{Datasets: closed}, read)
		if err != nil {
			return err
		}
		reading.Take(confirmed.State)
		state.AddSources(confirmed.Block.BlockRef, confirmed.Last.BlockRef)
	}
	state.AddRecords(reading.Datasets, a.features())
	return nil
}
