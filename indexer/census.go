package indexer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// maxUnheld bounds the records read beyond the last dataset that the ledger holds. Later audits read on.
	maxUnheld = 1024
	// refusalMemory is how many audits go straight to the head after old state was refused.
	refusalMemory = 20
)

// census is as much of the contract's state at one block as an audit needs.
type census struct {
	Block store.Block `json:"block"`
	// FirstID is 0 or 1. Count datasets follow from there; with no datasetCount it may be too low.
	FirstID  uint64                                   `json:"first_id"`
	Count    uint64                                   `json:"count"`
	Bounties map[lineage.Uint256]lineage.BountyRecord `json:"bounties"`
	Statuses map[lineage.Uint256]lineage.RecordStatus `json:"statuses"`
}

// finalCensus returns state at a block that is indexed and final, or nil if it must wait for one.
// Where old state is refused, it reads state now and keeps that until the block is final.
func (a *audit) finalCensus(ctx context.Context) (*census, error) {
	kept := a.memory.Census
	if kept != nil && a.held.Horizon.Covers(kept.Block.Number) {
		headers, err := a.finalHeaders(ctx, kept.Block.Number)
		if err != nil || headers[0].Hash == kept.Block.Hash {
			return kept, err
		}
		kept, a.memory.Census = nil, nil
	}
	if a.refusals = max(a.refusals-1, 0); a.refusals == 0 {
		c, err := a.censusAtFinal(ctx)
		if !errors.Is(err, chain.ErrStateUnavailable) {
			return c, err
		}
		a.refusals = refusalMemory
	}
	if kept != nil {
		return nil, nil
	}
	// The head's state will soon be old too, so these calls must not queue.
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	head, err := a.Registry.Client.Tagged(ctx, "latest")
	if err != nil {
		return nil, err
	}
	c, err := a.takeCensus(ctx, blockOf(head))
	if err != nil || head.BlockRef == *a.held.Horizon.Final {
		return c, err
	}
	a.memory.Census = c
	return nil, a.Ledger.Update(ctx, func(tx *store.Tx) error { return tx.SetBookmark(store.BookmarkAudit, a.memory) })
}

func (a *audit) censusAtFinal(ctx context.Context) (*census, error) {
	final := *a.held.FinalBlock()
	if final.Timestamp == 0 {
		// A rewind leaves the final block without its time.
		headers, err := a.finalHeaders(ctx, final.Number)
		if err != nil {
			return nil, err
		}
		final.Timestamp = headers[0].Timestamp
	}
	return a.takeCensus(ctx, final)
}

// finalHeaders reads headers of the chain that the ledger holds final, whatever fork some endpoint is on.
func (a *audit) finalHeaders(ctx context.Context, heights ...uint64) ([]chain.Header, error) {
	if len(heights) == 0 {
		return nil, nil
	}
	return a.Registry.Client.HeadersUnder(ctx, *a.held.Horizon.Final, heights)
}

// takeCensus reads the counters first, and datasets only in the bounties whose counters differ from the ledger's.
func (a *audit) takeCensus(ctx context.Context, block store.Block) (*census, error) {
	holdings, err := store.Get(ctx, a.Ledger, func(s *store.Snapshot) (*store.Holdings, error) { return s.Holdings(block.Number) })
	if err != nil {
		return nil, err
	}
	held := uint64(holdings.Submissions)
	state, err := a.Registry.State(ctx, block.BlockRef, chain.StateQuery{
		Count:    true,
		Bounties: slices.SortedFunc(maps.Keys(holdings.Bounties), lineage.Uint256.Compare),
		// The first id is 0 or 1, so the next one is one of these two.
		Datasets: []lineage.Uint256{{}, lineage.NewUint256(held), lineage.NewUint256(held + 1)},
	})
	if err != nil {
		return nil, err
	}
	c := &census{Block: block, Bounties: state.Bounties, Statuses: map[lineage.Uint256]lineage.RecordStatus{}}
	if state.Datasets[lineage.Uint256{}].Status == lineage.RecordNone {
		c.FirstID = 1
	}
	c.Count = held
	var unheld uint64
	if state.Count != nil {
		c.Count, _ = state.Count.Uint64()
		unheld = min(c.Count-min(held, c.Count), maxUnheld)
	} else if state.Datasets[lineage.NewUint256(c.FirstID+held)].Status != lineage.RecordNone {
		unheld = maxUnheld
	}

	var ids []lineage.Uint256
	for i := range unheld {
		ids = append(ids, lineage.NewUint256(c.FirstID+held+i))
	}
	open, err := store.Get(ctx, a.Ledger, func(s *store.Snapshot) ([]store.OpenDataset, error) {
		return s.OpenDatasets(holdings, a.differs(c, holdings))
	})
	if err != nil {
		return nil, err
	}
	for _, dataset := range open {
		ids = append(ids, dataset.Submission.DatasetID)
	}
	records, err := a.Registry.State(ctx, block.BlockRef, chain.StateQuery{Datasets: ids})
	if err != nil {
		return nil, err
	}
	for id, record := range records.Datasets {
		c.Statuses[id] = record.Status
	}
	for _, id := range ids[:unheld] {
		if state.Count == nil && c.Statuses[id] != lineage.RecordNone {
			c.Count++
		}
	}
	return c, nil
}

// differs reports of a bounty that its counters are not the ledger's, or say nothing.
func (a *audit) differs(c *census, holdings *store.Holdings) func(lineage.Uint256) bool {
	equal := func(counter *lineage.Uint256, held int64) bool {
		return counter != nil && held >= 0 && *counter == lineage.NewUint256(uint64(held))
	}
	return func(bounty lineage.Uint256) bool {
		record, held := c.Bounties[bounty], holdings.Bounties[bounty]
		return a.brokenRules || !equal(record.PendingCount, held.Pending) || !equal(record.PaidCount, held.Paid)
	}
}
