package proof

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stateAnswer is what one endpoint says of the dataset and its bounty.
type stateAnswer struct {
	record          lineage.Record
	reward          *lineage.Uint256
	readDifferently bool
}

// readState takes the answer that most of the answering endpoints give.
func (r *nodeReader) readState(ctx context.Context) {
	endpoints := r.registry.Client.Endpoints()
	answers := make([]*stateAnswer, len(endpoints))
	failures := make([]error, len(endpoints))
	var asking sync.WaitGroup
	for i, endpoint := range endpoints {
		asking.Go(func() { answers[i], failures[i] = r.readStateFrom(ctx, r.registry.On(endpoint)) })
	}
	asking.Wait()

	answer := majorityOf(answers)
	if answer == nil {
		r.evidence.StateObstacle = "the endpoints give different answers"
		if err := errors.Join(failures...); err != nil {
			r.evidence.StateObstacle = explain(err, r.Advise)
		}
		return
	}
	r.evidence.Record, r.evidence.Rewards.Present = &answer.record, answer.reward
	r.evidence.ReadDifferently = answer.readDifferently
}

// majorityOf is the answer of more than half of those that are not nil, or nil.
func majorityOf(answers []*stateAnswer) *stateAnswer {
	for _, candidate := range answers {
		lead := 0
		for _, other := range answers {
			if reflect.DeepEqual(other, candidate) {
				lead++
			} else if other != nil {
				lead--
			}
		}
		if candidate != nil && lead > 0 {
			return candidate
		}
	}
	return nil
}

// readStateFrom believes only an endpoint that has the payment's block, in state that is no older.
func (r *nodeReader) readStateFrom(ctx context.Context, registry chain.Registry) (*stateAnswer, error) {
	if _, err := registry.Client.HeadersUnder(ctx, r.payment, nil); err != nil {
		return nil, err
	}
	d := &r.file.Dataset
	query := chain.StateQuery{Datasets: []lineage.Uint256{d.DatasetID}}
	state, err := r.newestState(ctx, registry, query)
	if err != nil {
		return nil, err
	}
	answer := &stateAnswer{record: state.Datasets[d.DatasetID]}
	unpaid := answer.record.Status == lineage.RecordPending || answer.record.Status == lineage.RecordNone
	if unpaid && state.MayPredate(r.payment.Number) {
		return nil, fmt.Errorf("%s has no record of the payment, but may have answered from before it: try again shortly",
			registry.Client.Name())
	}

	if answer.record.Status != lineage.RecordNone && registry.Contract.RewardSources().State {
		bounty := answer.record.BountyID
		state, err = r.newestState(ctx, registry, chain.StateQuery{Bounties: []lineage.Uint256{bounty}})
		if err == nil {
			answer.reward = state.Bounties[bounty].Reward
		} else if !errors.Is(err, bindings.ErrWrongABI) {
			return nil, err
		}
	}

	answer.readDifferently, err = r.fileReadsDifferently(ctx, registry, answer.record)
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// fileReadsDifferently reads the record again, with the file's own ABI and enum.
func (r *nodeReader) fileReadsDifferently(ctx context.Context, registry chain.Registry, record lineage.Record) (bool, error) {
	// Check has fitted this ABI already.
	registry.Contract, _ = bindings.Fit(r.file.Contract)
	id := r.file.Dataset.DatasetID
	state, err := r.newestState(ctx, registry, chain.StateQuery{Datasets: []lineage.Uint256{id}})
	switch {
	case errors.Is(err, bindings.ErrWrongABI), errors.Is(err, bindings.ErrWrongEnum):
		return true, nil
	case err != nil:
		return false, err
	}
	return state.Datasets[id] != record, nil
}

// newestState asks twice, so that one false reply neither passes a file nor fails it.
func (r *nodeReader) newestState(ctx context.Context, registry chain.Registry, query chain.StateQuery) (chain.Reading, error) {
	read := func(query chain.StateQuery) (chain.Reading, error) {
		return registry.LatestFrom(ctx, r.payment.Number, query)
	}
	first, err := read(query)
	if err != nil {
		return first, err
	}
	return first.Confirmed(query, read)
}
