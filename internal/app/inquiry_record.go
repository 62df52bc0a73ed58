package app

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

// compareHeads keeps later calls from any endpoint on a minority fork, also one that only the ledger has seen there.
// If some endpoints are ahead of the majority, it returns the one that is furthest, and one that is not.
func (q *Inquiry) compareHeads(ctx context.Context) (newest, agreed *chain.Client, err error) {
	if !q.poller.Several() {
		return nil, nil, nil
	}
	question := indexer.Question{Now: time.Now()}
	if q.ledger != nil {
		if question.Memory, err = ledger.Get(ctx, q.ledger, (*ledger.Snapshot).VoteMemory); err != nil {
			return nil, nil, err
		}
		question.Memory = question.Memory.ForksOnly()
	}
	election, err := q.poller.Vote(ctx, question)
	if err != nil {
		return nil, nil, err
	}
	return election.Readers()
}

// record reads a dataset from the newest state. Blocks that most endpoints lack may be a fork's,
// so what they change does not count until the others have them too.
func (q *Inquiry) record(ctx context.Context, id lineage.Uint256) (lineage.Record, finality.BlockRef, error) {
	newest, agreed, err := q.compareHeads(ctx)
	if err != nil {
		return lineage.Record{}, finality.BlockRef{}, err
	}
	if newest == nil {
		return latestRecord(ctx, q.registry, id)
	}
	shared, sharedBlock, err := latestRecord(ctx, q.registry.On(agreed), id)
	if err != nil || shared.Status != lineage.RecordPending {
		return shared, sharedBlock, err
	}
	record, block, err := latestRecord(ctx, q.registry.On(newest), id)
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
