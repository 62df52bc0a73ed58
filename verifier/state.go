package verifier

import (
	"context"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stateReading is the records of a batch of tasks, or why they could not be read.
type stateReading struct {
	*chain.State
	block    finality.BlockRef
	endpoint string
	err      error
}

// recentState is how far below the head every node still has state. Arc's public endpoint and geth keep 128 blocks.
const recentState = 100

// readState reads at a recent block, which every node can. A record's fields never change and Paid is
// terminal, so any canonical block from the dataset's last event on gives the same answer.
func (v *Chain) readState(ctx context.Context, final *finality.BlockRef, tasks []lineage.ChainTask) (reading *stateReading) {
	var query chain.StateQuery
	var newest uint64
	var doubted string
	for i := range tasks {
		task := &tasks[i]
		query.Datasets, newest = append(query.Datasets, task.DatasetID), max(newest, task.NewestBlock)
		if task.Submission != nil && task.Payment != nil {
			query.Bounties = append(query.Bounties, task.Submission.BountyID)
		}
		if task.Doubted != "" {
			doubted = task.Doubted
		}
	}
	slices.SortFunc(query.Bounties, lineage.Uint256.Compare)
	query.Bounties = slices.Compact(query.Bounties)

	endpoints := slices.Clone(v.registry.Client.Endpoints())
	if endpoints[0].Name() == doubted {
		endpoints = append(endpoints[1:], endpoints[0])
	}
	for _, endpoint := range endpoints {
		reading = &stateReading{endpoint: endpoint.Name()}
		if reading.err = reading.read(ctx, v.registry.On(endpoint), query, final, newest); reading.err == nil {
			break
		}
	}
	return reading
}

// read prefers the final block, which no fork can stand in for. A head counts only on an endpoint that has the final block.
func (s *stateReading) read(ctx context.Context, registry chain.Registry, query chain.StateQuery, final *finality.BlockRef, newest uint64) error {
	head, err := registry.Client.Tagged(ctx, "latest")
	if err != nil {
		return err
	}
	if final != nil && newest <= final.Number && head.Number <= final.Number+recentState {
		s.block = *final
		var refusal error
		if s.State, refusal = registry.State(ctx, s.block, query); refusal == nil || head.BlockRef == *final {
			return refusal
		}
	}
	// If a lagging backend answered, naming a higher block makes the node wait for it, or refuse.
	headers, height := []chain.Header{head}, []uint64{max(head.Number, newest)}
	switch {
	case final != nil && (head.Number < newest || head.BlockRef != *final && head.Parent != final.Hash):
		headers, err = registry.Client.HeadersUnder(ctx, *final, height)
	case head.Number < newest:
		headers, err = registry.Client.Headers(ctx, height)
	}
	if err != nil {
		return err
	}
	s.block = headers[0].BlockRef
	s.State, err = registry.State(ctx, s.block, query)
	return err
}

func (s *stateReading) of(task *lineage.ChainTask) (reading *lineage.StateReading, obstacle string) {
	if s.err != nil {
		return nil, s.err.Error()
	}
	reading = &lineage.StateReading{Block: s.block, Record: s.Datasets[task.DatasetID]}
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
