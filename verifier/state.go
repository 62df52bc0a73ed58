package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stateReading is the records of a batch of tasks, or why they could not be read.
type stateReading struct {
	chain.Reading
	endpoint string
	err      error
}

// nearHead is how far below the head the final block may be for its state to be asked for. Few nodes keep much more.
const nearHead = 100

// readState reads at a recent block, which every node can. A record's fields never change and Paid is
// terminal, so any canonical block from the dataset's last event on gives the same answer.
func (v *Chain) readState(ctx context.Context, final *finality.BlockRef, tasks []lineage.ChainTask) (reading *stateReading) {
	var newest uint64
	var doubted string
	for i := range tasks {
		newest = max(newest, tasks[i].NewestBlock)
		doubted = cmp.Or(tasks[i].Doubted, doubted)
	}
	endpoints := slices.Clone(v.registry.Client.Endpoints())
	if endpoints[0].Name() == doubted {
		endpoints = append(endpoints[1:], endpoints[0])
	}
	for _, endpoint := range endpoints {
		reader := &stateReader{registry: v.registry.On(endpoint), final: final, newest: newest}
		reading = &stateReading{endpoint: endpoint.Name()}
		if reading.Reading, reading.err = reader.readTasks(ctx, tasks); reading.err == nil {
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
		if task.Submission != nil && task.Payment != nil {
			query.Bounties = append(query.Bounties, task.Submission.BountyID)
		}
	}
	slices.SortFunc(query.Bounties, lineage.Uint256.Compare)
	query.Bounties = slices.Compact(query.Bounties)
	return query
}

func (r *stateReader) readTasks(ctx context.Context, tasks []lineage.ChainTask) (chain.Reading, error) {
	read := func(query chain.StateQuery) (chain.Reading, error) { return r.read(ctx, query) }
	reading, err := read(queryFor(tasks))
	if err != nil {
		return reading, err
	}
	var unsure []lineage.ChainTask
	for i := range tasks {
		if needsConfirming(&tasks[i], reading.State) {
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

// needsConfirming reports whether a false answer would accuse a dataset, clear one that is accused,
// or settle one with neither a log nor a counter to show otherwise.
func needsConfirming(task *lineage.ChainTask, state *chain.State) bool {
	if task.Doubted != "" || !task.Expects(state.Datasets[task.DatasetID]) {
		return true
	}
	if task.Submission == nil || task.Payment == nil {
		return false
	}
	bounty := state.Bounties[task.Submission.BountyID]
	return bounty.PaidCount == nil || !task.ExpectsReward(bounty.Reward)
}

// read prefers the final block, which no fork can stand in for.
func (r *stateReader) read(ctx context.Context, query chain.StateQuery) (chain.Reading, error) {
	usable, err := r.finalIsUsable(ctx)
	if err != nil {
		return chain.Reading{}, err
	}
	if usable {
		reading, err := r.registry.At(ctx, chain.Header{BlockRef: *r.final}, query)
		if r.atFinal = err == nil; r.atFinal {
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
	if r.final == nil || r.newest > r.final.Number || r.registry.Client.OnlyLatest() {
		return false, nil
	}
	if r.atFinal {
		return true, nil
	}
	head, err := r.registry.Client.Tagged(ctx, "latest")
	return err == nil && head.Number <= r.final.Number+nearHead, err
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
			unlinked, heights = append(unlinked, block), append(heights, block.Number)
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

func (s *stateReading) of(task *lineage.ChainTask) (reading *lineage.StateReading, obstacle string) {
	if s.err != nil {
		return nil, s.err.Error()
	}
	record := s.Datasets[task.DatasetID]
	if task.IsAheadOf(record) && s.MayPredate(task.NewestBlock) {
		return nil, fmt.Sprintf("%s calls the dataset %s, but cannot say at which block, and may be behind its events", s.endpoint, record.Status)
	}
	reading = &lineage.StateReading{Block: s.Block.BlockRef, Record: record}
	if task.Submission != nil && task.Payment != nil {
		reading.Reward = s.Bounties[task.Submission.BountyID].Reward
	}
	return reading, ""
}

// misreadPayments is how many proved payments must all read as unpaid before that is put down to our settings.
// Fewer may be a faulty contract, and are disputed.
const misreadPayments = 5

// Misread reports a wrong ABI or enum if many proved payments all have one wrong status in state.
// It is for a deployment on which no record has yet read as Paid.
func (g Gathered) Misread() error {
	statuses := map[lineage.RecordStatus]int{}
	for _, evidence := range g.Evidence {
		if evidence.State != nil && evidence.Payment.Receipt.Result == lineage.Pass {
			statuses[evidence.State.Record.Status]++
		}
	}
	for status, count := range statuses {
		switch {
		case len(statuses) > 1, status == lineage.RecordPaid, count < misreadPayments:
			return nil
		case status == lineage.RecordNone:
			return fmt.Errorf("%w: datasets(id) has no record of %d paid datasets: give the contract's own ABI with --abi", bindings.ErrWrongABI, count)
		default:
			return fmt.Errorf("%w: %d paid datasets all read as %s: `arcv-indexer doctor` suggests the right --status-enum", bindings.ErrWrongEnum, count, status)
		}
	}
	return nil
}
