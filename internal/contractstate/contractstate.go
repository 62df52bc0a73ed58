// Package contractstate reads a registry's newest state, as far as most endpoints share it.
package contractstate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/indexer"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Reader reads one registry. It is not safe for concurrent use.
type Reader struct {
	registry chain.Registry
	ledger   *ledger.Ledger
	poller   *indexer.Poller
}

// NewReader returns a reader that also avoids the forks that a ledger has seen. The ledger may be nil.
func NewReader(registry chain.Registry, l *ledger.Ledger) *Reader {
	return &Reader{registry: registry, ledger: l, poller: indexer.NewPoller(registry.Client, finality.AtHead(), 0)}
}

// For is a reader of a registry on the same client, to be used in turn with this one. They share one poller,
// since each poller goes on asking an endpoint that is down for as long as the client lasts.
func (r *Reader) For(registry chain.Registry, l *ledger.Ledger) *Reader {
	return &Reader{registry: registry, ledger: l, poller: r.poller}
}

// ExcludeForks keeps the registry's later calls from any endpoint on a minority fork.
func (r *Reader) ExcludeForks(ctx context.Context) error {
	_, _, err := r.compareHeads(ctx)
	return err
}

// compareHeads keeps later calls from any endpoint on a minority fork, also one that only the ledger has seen there.
// If some endpoints are ahead of the majority, it returns the one that is furthest, and one that is not.
func (r *Reader) compareHeads(ctx context.Context) (newest, agreed *chain.Client, err error) {
	if !r.poller.Several() {
		return nil, nil, nil
	}
	question := indexer.Question{Now: time.Now()}
	if r.ledger != nil {
		if question.Memory, err = ledger.Get(ctx, r.ledger, (*ledger.Snapshot).VoteMemory); err != nil {
			return nil, nil, err
		}
		question.Memory = question.Memory.ForksOnly()
	}
	result, err := r.poller.Vote(ctx, question)
	if err != nil {
		return nil, nil, err
	}
	return result.Readers()
}

// Reading is the newest state. Only Record says which of its datasets' records count.
type Reading struct {
	chain.Reading
	// shared is the state that most endpoints have, if that is older. The two names are of the endpoints that gave each.
	shared         *chain.Reading
	newest, agreed string
}

// Read reads the newest state, and where only a few endpoints have that, the records that most have too.
func (r *Reader) Read(ctx context.Context, query chain.StateQuery) (*Reading, error) {
	// The count is asked for since a getter that the contract lacks reverts, just as one for an unused id may.
	query.Count = true
	newest, agreed, err := r.compareHeads(ctx)
	if err != nil {
		return nil, err
	}
	if newest == nil {
		state, err := r.registry.Latest(ctx, query)
		return &Reading{Reading: state}, err
	}
	shared, err := r.registry.On(agreed).Latest(ctx, chain.StateQuery{Datasets: query.Datasets, Count: true})
	if err != nil {
		return nil, err
	}
	isPending := func(id lineage.Uint256) bool { return shared.Datasets[id].Status == lineage.RecordPending }
	if !slices.ContainsFunc(query.Datasets, isPending) {
		return &Reading{Reading: shared}, nil
	}
	state, err := r.registry.On(newest).Latest(ctx, query)
	return &Reading{Reading: state, shared: &shared, newest: newest.Name(), agreed: agreed.Name()}, err
}

// Record is a dataset that was read, with its block. Blocks that most endpoints lack may be a fork's,
// so what they change does not count until the others have them too. Its only error is indexer.ErrEndpointsDisagree.
func (r *Reading) Record(id lineage.Uint256) (lineage.Record, finality.BlockRef, error) {
	record := r.Datasets[id]
	if r.shared == nil {
		return record, r.Block.BlockRef, nil
	}
	switch shared := r.shared.Datasets[id]; {
	case shared.Status != lineage.RecordPending:
		return shared, r.shared.Block.BlockRef, nil
	case record != shared:
		return record, r.Block.BlockRef, fmt.Errorf("%w: %s has it as %s in block %d, and %s, at block %d, as pending",
			indexer.ErrEndpointsDisagree, r.newest, record.Status, r.Block.Number, r.agreed, r.shared.Block.Number)
	}
	return record, r.Block.BlockRef, nil
}

// Record reads one dataset.
func (r *Reader) Record(ctx context.Context, id lineage.Uint256) (lineage.Record, finality.BlockRef, error) {
	reading, err := r.Read(ctx, chain.StateQuery{Datasets: []lineage.Uint256{id}})
	if err != nil {
		return lineage.Record{}, finality.BlockRef{}, err
	}
	return reading.Record(id)
}
