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
	// maxUnheld bounds the records read beyond the last dataset that the ledger holds. Later audits read on.
	maxUnheld = 1024
	// refusalMemory is how many audits go straight to the head after old state was refused.
	refusalMemory = 20
)

// census is as much of the contract's state as an audit needs. Read at the final block, it is all of that block.
// Read at the head of a moving chain, its parts may be of any block from Block to Last.
type census struct {
	// Block is the one through which the ledger is complete if the audit holds.
	Block ledger.Block      `json:"block"`
	Last  finality.BlockRef `json:"last"`
	// Sources are the blocks that its readings began and ended on.
	Sources []finality.BlockRef `json:"sources"`
	// CountersThrough is the last block that a bounty's counters may be of.
	CountersThrough uint64 `json:"counters_through"`

	// FirstID is 0 or 1. Count datasets follow from there; with no datasetCount it may be too low.
	FirstID  uint64                                   `json:"first_id"`
	Count    uint64                                   `json:"count"`
	Bounties map[lineage.Uint256]lineage.BountyRecord `json:"bounties"`
	Statuses map[lineage.Uint256]lineage.RecordStatus `json:"statuses"`
	// Undated counts, by bounty, the rejections that have no log and may have come after its counters were read.
	Undated map[lineage.Uint256]int64 `json:"undated,omitempty"`
}

func (c *census) addSources(span chain.Span) {
	for _, block := range []finality.BlockRef{span.Block.BlockRef, span.Last.BlockRef} {
		if !slices.Contains(c.Sources, block) {
			c.Sources = append(c.Sources, block)
		}
		if block.Number >= c.Last.Number {
			c.Last = block
		}
	}
}

// stateSource reads state at block lowest or above.
type stateSource func(lowest uint64, query chain.StateQuery) (chain.Reading, error)

// from fixes the lowest block.
func (source stateSource) from(lowest uint64) func(chain.StateQuery) (chain.Reading, error) {
	return func(query chain.StateQuery) (chain.Reading, error) { return source(lowest, query) }
}

func (a *audit) stateAt(ctx context.Context, block ledger.Block) stateSource {
	return func(_ uint64, query chain.StateQuery) (chain.Reading, error) {
		return a.Registry.At(ctx, chain.Header{BlockRef: block.BlockRef, Timestamp: block.Timestamp}, query)
	}
}

func (a *audit) stateAtHead(ctx context.Context) stateSource {
	// The head's state will soon be old too, so these calls must not queue.
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	return func(lowest uint64, query chain.StateQuery) (chain.Reading, error) {
		return a.Registry.LatestFrom(ctx, lowest, query)
	}
}

// finalCensus returns state at blocks that are indexed and final, or nil if it must wait for them.
// Where old state is refused, it reads state now and keeps that until its blocks are final.
func (a *audit) finalCensus(ctx context.Context) (*census, error) {
	if kept := a.memory.Census; kept != nil && a.held.Horizon.Covers(kept.Last.Number) {
		if canonical, err := a.areFinal(ctx, kept.Sources); err != nil || canonical {
			return kept, err
		}
		a.memory.Census = nil
	}
	if a.refusals = max(a.refusals-1, 0); a.refusals == 0 {
		c, err := a.censusAtFinal(ctx)
		if !errors.Is(err, chain.ErrStateUnavailable) {
			return c, err
		}
		a.refusals = refusalMemory
	}
	if a.memory.Census != nil {
		return nil, nil
	}
	c, err := a.takeCensus(ctx, a.held.Cursor.Number, a.stateAtHead(ctx))
	if err != nil || slices.Equal(c.Sources, []finality.BlockRef{*a.held.Horizon.Final}) {
		return c, err
	}
	a.memory.Census = c
	return nil, a.Ledger.Update(ctx, a.remember)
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
	return a.takeCensus(ctx, final.Number, a.stateAt(ctx, final))
}

func (a *audit) areFinal(ctx context.Context, blocks []finality.BlockRef) (bool, error) {
	heights := make([]uint64, len(blocks))
	for i, block := range blocks {
		heights[i] = block.Number
	}
	headers, err := a.finalHeaders(ctx, heights...)
	same := func(header chain.Header, block finality.BlockRef) bool { return header.BlockRef == block }
	return err == nil && slices.EqualFunc(headers, blocks, same), err
}

// finalHeaders reads headers of the chain that the ledger holds final, whatever fork some endpoint is on.
func (a *audit) finalHeaders(ctx context.Context, heights ...uint64) ([]chain.Header, error) {
	if len(heights) == 0 {
		return nil, nil
	}
	return a.Registry.Client.HeadersUnder(ctx, *a.held.Horizon.Final, heights)
}

// takeCensus reads the counters first, and datasets only in the bounties whose counters differ from the ledger's.
// What differs from the ledger as of the height is read again, so that one false answer starts nothing.
func (a *audit) takeCensus(ctx context.Context, height uint64, source stateSource) (*census, error) {
	holdings, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) (*lineage.Holdings, error) {
		return s.Holdings(height, a.memory.Watched)
	})
	if err != nil {
		return nil, err
	}
	c, unheld, err := readCounters(source.from(height), holdings)
	if err != nil {
		return nil, err
	}
	open, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]lineage.OpenDataset, error) {
		return s.OpenDatasets(holdings, differs(c, holdings))
	})
	if err != nil {
		return nil, err
	}
	ids := slices.Clone(unheld)
	for _, dataset := range open {
		ids = append(ids, dataset.Submission.DatasetID)
	}
	if err := a.readStatuses(source.from(c.CountersThrough), c, ids); err != nil {
		return nil, err
	}
	if !a.Registry.Contract.Features().DatasetCount {
		for _, id := range unheld {
			if c.Statuses[id] != lineage.RecordNone {
				c.Count++
			}
		}
	}
	return c, nil
}

// readCounters begins a census. It also lists the ids beyond the ledger's last that the contract may have given out.
func readCounters(read func(chain.StateQuery) (chain.Reading, error), holdings *lineage.Holdings) (*census, []lineage.Uint256, error) {
	held := uint64(holdings.Submissions)
	query := chain.StateQuery{
		Count:    true,
		Bounties: slices.SortedFunc(maps.Keys(holdings.Bounties), lineage.Uint256.Compare),
		// The first id is 0 or 1, so the next one is one of these two.
		Datasets: []lineage.Uint256{{}, lineage.NewUint256(held), lineage.NewUint256(held + 1)},
	}
	reading, err := read(query)
	if err != nil {
		return nil, nil, err
	}
	c, unheld := newCensus(reading, held)
	if len(unheld) == 0 && c.Count == held && countersFit(c, holdings) {
		return c, nil, nil
	}
	if reading, err = reading.Confirmed(query, read); err != nil {
		return nil, nil, err
	}
	c, unheld = newCensus(reading, held)
	return c, unheld, nil
}

func newCensus(reading chain.Reading, held uint64) (c *census, unheld []lineage.Uint256) {
	c = &census{
		Block: blockOf(reading.Block), CountersThrough: reading.Last.Number, Count: held, Bounties: reading.Bounties,
		Statuses: map[lineage.Uint256]lineage.RecordStatus{}, Undated: map[lineage.Uint256]int64{},
	}
	c.addSources(reading.Span)
	if reading.Datasets[lineage.Uint256{}].Status == lineage.RecordNone {
		c.FirstID = 1
	}
	var beyond uint64
	if reading.Count != nil {
		c.Count, _ = reading.Count.Uint64()
		beyond = min(c.Count-min(held, c.Count), maxUnheld)
	} else if reading.Datasets[lineage.NewUint256(c.FirstID+held)].Status != lineage.RecordNone {
		beyond = maxUnheld
	}
	for i := range beyond {
		unheld = append(unheld, lineage.NewUint256(c.FirstID+held+i))
	}
	return c, unheld
}

func countersFit(c *census, holdings *lineage.Holdings) bool {
	for id, record := range c.Bounties {
		if !record.Fits(holdings.Bounties[id], 0) {
			return false
		}
	}
	return true
}

func (a *audit) readStatuses(read func(chain.StateQuery) (chain.Reading, error), c *census, ids []lineage.Uint256) error {
	if len(ids) == 0 {
		return nil
	}
	reading, err := read(chain.StateQuery{Datasets: ids})
	if err != nil {
		return err
	}
	c.addSources(reading.Span)
	closed := slices.DeleteFunc(slices.Clone(ids), func(id lineage.Uint256) bool {
		status := reading.Datasets[id].Status
		return status != lineage.RecordPaid && status != lineage.RecordRejected
	})
	if len(closed) > 0 {
		confirmed, err := reading.Confirmed(chain.StateQuery{Datasets: closed}, read)
		if err != nil {
			return err
		}
		reading.Take(confirmed.State)
		c.addSources(confirmed.Span)
	}
	undated := c.Last.Number > c.Block.Number && !a.Registry.Contract.Features().RejectionEvent
	for id, record := range reading.Datasets {
		c.Statuses[id] = record.Status
		if undated && record.Status == lineage.RecordRejected {
			c.Undated[record.BountyID]++
		}
	}
	return nil
}

// differs reports of a bounty that its counters are not the ledger's, or cannot show that no log is missing.
// A log that state does not bear out can make up for a missing one, and so can an event between two calls.
func differs(c *census, holdings *lineage.Holdings) func(lineage.Uint256) bool {
	return func(bounty lineage.Uint256) bool {
		record := c.Bounties[bounty]
		unreliable := holdings.Slack[bounty] > 0 || c.CountersThrough > c.Block.Number || !record.HasCounters()
		return unreliable || !record.Fits(holdings.Bounties[bounty], 0)
	}
}
