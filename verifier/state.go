package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stateReading is the records of a batch of tasks, or why they could not be read.
type stateReading struct {
	chain.Reading
	endpoint, endpointID string
	err                  error
}

func (s *stateReading) reportFor(task *lineage.ChainTask) lineage.StateReport {
	if s.err != nil {
		return lineage.StateReport{Endpoint: s.endpoint, Unread: s.err}
	}
	record, bounty := recordsFor(task, s.State)
	return lineage.StateReport{
		Endpoint:         s.endpoint,
		Block:            s.Block.BlockRef,
		MayPredateEvents: s.MayPredate(task.NewestBlock),
		Record:           record,
		Bounty:           bounty,
		Hashes:           s.Hashes,
	}
}

func recordsFor(task *lineage.ChainTask, state *chain.State) (record lineage.Record, bounty lineage.BountyRecord) {
	if task.NeedsBounty() {
		bounty = state.Bounties[task.Submission.BountyID]
	}
	return state.Datasets[task.DatasetID], bounty
}

// nearHead is how far below the head the final block may be for its state to be asked for. Few nodes keep much more.
const nearHead = 100

// readState reads at a recent block, which every node can. A record's fields never change and Paid is
// terminal, so any canonical block from the dataset's last event on gives the same answer.
// It also asks for the hashes at some rising heights below the final block.
func (v *Chain) readState(
	ctx context.Context, final *finality.BlockRef, tasks []lineage.ChainTask, heights []uint64,
) (reading *stateReading) {
	var newest uint64
	if len(heights) > 0 {
		// State knows only the blocks before its own.
		newest = heights[len(heights)-1] + 1
	}
	var doubted string
	for i := range tasks {
		newest = max(newest, tasks[i].NewestBlock)
		doubted = cmp.Or(tasks[i].Doubted, doubted)
	}
	endpoints := slices.Clone(v.registry.Client.Endpoints())
	if endpoints[0].Name() == doubted {
		endpoints = append(endpoints[1:], endpoints[0])
	}
	for i, endpoint := range endpoints {
		reader := &stateReader{registry: v.registry.On(endpoint), final: final, newest: newest}
		reading = &stateReading{endpoint: endpoint.Name(), endpointID: endpoint.ID()}
		reading.Reading, reading.err = reader.readTasks(ctx, tasks, heights)
		if reading.err == nil {
			v.putRewardsToOthers(ctx, reading, endpoints[i+1:], tasks)
			break
		}
	}
	return reading
}

// stateReader reads one endpoint's state, at block newest or above, on the chain that has the final block.
type stateReader struct {
	registry chain.Registry
	final    *finality.BlockRef
	newest   uint64
	// atFinal is set once the final block's state has been served.
	atFinal bool
}

func queryFor(tasks []lineage.ChainTask) (query chain.StateQuery) {
	for i := range tasks {
		task := &tasks[i]
		query.Datasets = append(query.Datasets, task.DatasetID)
		if task.NeedsBounty() {
			query.Bounties = append(query.Bounties, task.Submission.BountyID)
		}
	}
	slices.SortFunc(query.Bounties, lineage.Uint256.Compare)
	query.Bounties = slices.Compact(query.Bounties)
	return query
}

func (r *stateReader) readTasks(ctx context.Context, tasks []lineage.ChainTask, heights []uint64) (chain.Reading, error) {
	read := func(query chain.StateQuery) (chain.Reading, error) { return r.read(ctx, query) }
	query := queryFor(tasks)
	// Hashes come only beside another read, and every registry has a balance.
	query.Hashes, query.Balance = heights, len(tasks) == 0
	reading, err := read(query)
	if err != nil {
		return reading, err
	}
	var unsure []lineage.ChainTask
	for i := range tasks {
		if tasks[i].NeedsConfirming(recordsFor(&tasks[i], reading.State)) {
			unsure = append(unsure, tasks[i])
		}
	}
	if len(unsure) == 0 {
		return reading, nil
	}
	confirmed, err := reading.Confirmed(queryFor(unsure), read)
	if err != nil {
		return reading, err
	}
	reading.Take(confirmed.State)
	reading.Bracketed = reading.Bracketed || confirmed.Bracketed
	return reading, nil
}

// read prefers the final block, which no fork can stand in for.
func (r *stateReader) read(ctx context.Context, query chain.StateQuery) (chain.Reading, error) {
	usable, err := r.finalIsUsable(ctx)
	if err != nil {
		return chain.Reading{}, err
	}
	if usable {
		reading, err := r.registry.At(ctx, chain.Header{BlockRef: *r.final}, query)
		r.atFinal = err == nil
		if r.atFinal {
			return reading, nil
		}
	}
	reading, err := r.registry.LatestFrom(ctx, r.newest, query)
	if err != nil {
		return reading, err
	}
	return reading, r.followsFinal(ctx, reading.Span)
}

func (r *stateReader) finalIsUsable(ctx context.Context) (bool, error) {
	eventsAreFinal := r.final != nil && r.newest <= r.final.Number
	if !eventsAreFinal || r.registry.Client.OnlyLatest() {
		return false, nil
	}
	if r.atFinal {
		return true, nil
	}
	head, err := r.registry.Client.Tagged(ctx, "latest")
	if err != nil {
		return false, err
	}
	return head.Number <= r.final.Number+nearHead, nil
}

// followsFinal checks that a reading's blocks are on the chain that has the final block.
func (r *stateReader) followsFinal(ctx context.Context, span chain.Span) error {
	if r.final == nil {
		return nil
	}
	var unlinked []chain.Header
	var heights []uint64
	for _, block := range slices.Compact([]chain.Header{span.Block, span.Last}) {
		if block.BlockRef != *r.final && block.Parent != r.final.Hash {
			unlinked = append(unlinked, block)
			heights = append(heights, block.Number)
		}
	}
	if len(unlinked) == 0 {
		return nil
	}
	headers, err := r.registry.Client.HeadersUnder(ctx, *r.final, heights)
	if err == nil && !slices.Equal(headers, unlinked) {
		return fmt.Errorf("%s left the block at which it served state, %d", r.registry.Client.Name(), span.Last.Number)
	}
	return err
}
