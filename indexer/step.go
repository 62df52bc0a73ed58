package indexer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stepper is what one step leaves for the next.
type stepper struct {
	// unreached is a vote whose final block a backfill has yet to reach, or nil. No new vote is needed until then.
	unreached *Election
	// followed is the endpoint that was last indexed from.
	followed int
	// reported are the causes that the last vote wrote, once hasReported is set.
	reported    []lineage.Cause
	hasReported bool
}

// Step lets the endpoints vote, and indexes towards their head, a range to a transaction. Repeating it after any failure is safe.
//
// With one endpoint, a step at the head costs four calls: the head, the final block, the head again by number, and
// the logs. Passing over several blocks costs the cursor's header too, and above the final block a header for each.
func (ix *Indexer) Step(ctx context.Context) (Progress, error) {
	return ix.step(chain.WithPriority(ctx, chain.PriorityHead), Question{})
}

func (ix *Indexer) step(ctx context.Context, question Question) (Progress, error) {
	var cursor *finality.BlockRef
	if err := ix.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		cursor, question.Final = s.Cursor, s.Horizon.Final
		question.Memory, err = s.VoteMemory()
		return err
	}); err != nil {
		return Progress{}, err
	}
	election := ix.unreached
	ix.unreached = nil
	if election == nil {
		var err error
		if election, err = ix.vote(ctx, question); err != nil {
			return Progress{}, err
		}
	}
	progress, err := ix.index(ctx, election, cursor)
	if err != nil {
		return progress, err
	}
	if ix.Poller.Several() && !progress.Halted && election.Final != nil && progress.Indexed < election.Final.Number {
		ix.unreached = election
	}
	ix.notify(progress)
	return progress, nil
}

// vote holds a vote, and keeps its memory and its findings in the ledger.
func (ix *Indexer) vote(ctx context.Context, question Question) (*Election, error) {
	question.Now = ix.Ledger.Store().Now().UTC()
	election, err := ix.Poller.Vote(ctx, question)
	if err != nil {
		return nil, err
	}
	causes := election.Causes()
	if !ix.hasReported || !reflect.DeepEqual(causes, ix.reported) || !reflect.DeepEqual(election.Memory, question.Memory) {
		if err := ix.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.Voted(election.Memory, causes) }); err != nil {
			return nil, err
		}
		ix.reported, ix.hasReported = causes, true
	}
	if err = election.failure(); errors.Is(err, chain.ErrNoTag) {
		err = fmt.Errorf("%w; choose a policy that this node supports, such as --finality confirmations:N", err)
	}
	return election, err
}

// index makes a pass on the first endpoint that can serve one, and then on any that is further ahead on the same chain.
func (ix *Indexer) index(ctx context.Context, e *Election, cursor *finality.BlockRef) (progress Progress, err error) {
	var succeeded bool
	for _, i := range ix.sources(e, cursor) {
		source := e.endpoints[i]
		if succeeded && source.head.Number <= progress.Indexed {
			continue
		}
		p := &pass{
			Indexer: ix, election: e, node: source.node, nodeID: e.ballots[i].Node,
			head: source.head, final: e.finalAt(i), nodeFinal: source.final,
		}
		if ix.Poller.Several() {
			p.node = p.node.Impatient()
		}
		if err = p.run(ctx); err != nil {
			continue
		}
		succeeded, progress, ix.followed = true, p.progress(), i
		if !progress.CaughtUp || progress.Halted || e.Split != nil {
			break
		}
	}
	if succeeded {
		return progress, nil
	}
	return progress, err
}

// sources orders the endpoints to index from. Those with new blocks keep the order in which they were given, so that
// a fallback is not used just because it is a block ahead. While there is no majority, the ledger stays on one side.
func (ix *Indexer) sources(e *Election, cursor *finality.BlockRef) []int {
	var next uint64
	if cursor != nil {
		next = cursor.Number + 1
	}
	shortfall := func(i int) uint64 {
		head := e.ballots[i].Head
		if e.Split != nil && i == ix.followed && head+1 >= next {
			return 0
		}
		return 1 + next - min(head, next)
	}
	sources := e.readable()
	slices.SortStableFunc(sources, func(a, b int) int { return cmp.Compare(shortfall(a), shortfall(b)) })
	return sources
}
