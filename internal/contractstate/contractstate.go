// Package contractstate reads a registry's newest state, as far as most endpoints share it.
package contractstate

import (
	"context"
	"fmt"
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

// Record reads a dataset from the newest state. Blocks that most endpoints lack may be a fork's,
// so what they change does not count until the others have them too.
func (r *Reader) Record(ctx context.Context, id lineage.Uint256) (lineage.Record, finality.BlockRef, error) {
	newest, agreed, err := r.compareHeads(ctx)
	if err != nil {
		return lineage.Record{}, finality.BlockRef{}, err
	}
	if newest == nil {
		return latestRecord(ctx, r.registry, id)
	}
	shared, sharedBlock, err := latestRecord(ctx, r.registry.On(agreed), id)
	if err != nil || shared.Status != lineage.RecordPending {
		return shared, sharedBlock, err
	}
	record, block, err := latestRecord(ctx, r.registry.On(newest), id)
	if err == nil && record != shared {
		err = fmt.Errorf("%w: %s has it as %s in block %d, and %s, at block %d, as pending",
			indexer.ErrEndpointsDisagree, newest.Name(), record.Status, block.Number, agreed.Name(), sharedBlock.Number)
	}
	return record, block, err
}

func latestRecord(ctx context.Context, registry chain.Registry, id lineage.Uint256) (lineage.Record, finality.BlockRef, error) {
	// The count is asked for since a getter that the contract lacks reverts, just as one for an unused id may.
	state, err := registry.Latest(ctx, chain.StateQuery{Datasets: []lineage.Uint256{id}, Count: true})
	if err != nil {
		return lineage.Record{}, finality.BlockRef{}, err
	}
	return state.Datasets[id], state.Block.BlockRef, nil
}
