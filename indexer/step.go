package indexer

import (
	"context"
	"reflect"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// stepper is what one step leaves for the next.
type stepper struct {
	// backfillVote is a vote whose final block a backfill has yet to reach, or nil. No new vote is needed until then.
	backfillVote *VoteResult
	// followed is the endpoint that was last indexed from.
	followed int
	// logFailures counts the steps in a row in which eth_getLogs has failed.
	logFailures int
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
	vote, err := ix.nextVote(ctx, question)
	if err != nil {
		return Progress{}, err
	}
	progress, err := ix.indexOneWayOrAnother(ctx, vote, cursor)
	if err != nil {
		return Progress{}, err
	}

	backfillUnfinished := vote.Final != nil && progress.Indexed < vote.Final.Number
	if backfillUnfinished && !progress.Halted && ix.Poller.Several() {
		ix.backfillVote = vote
	}
	ix.notify(progress)
	return progress, nil
}

// nextVote holds a vote, unless the last step has left one to go on with.
func (ix *Indexer) nextVote(ctx context.Context, question Question) (*VoteResult, error) {
	if vote := ix.backfillVote; vote != nil {
		ix.backfillVote = nil
		return vote, nil
	}
	question.Now = ix.Ledger.Store().Now().UTC()
	vote, err := ix.Poller.Vote(ctx, question)
	if err != nil {
		return nil, err
	}
	if err := ix.Certifier.putToValidators(ctx, vote, ix.Poller, question); err != nil {
		return nil, err
	}
	if err := ix.recordVote(ctx, vote, question.Memory); err != nil {
		return nil, err
	}
	return vote, vote.failure()
}

// recordVote keeps a vote's memory and its findings in the ledger, if either has changed.
func (ix *Indexer) recordVote(ctx context.Context, vote *VoteResult, stored finality.Memory) error {
	causes := vote.Causes()
	sameCauses := ix.hasReported && reflect.DeepEqual(causes, ix.reported)
	if sameCauses && reflect.DeepEqual(vote.Memory, stored) {
		return nil
	}
	if err := ix.Ledger.Update(ctx, func(tx *ledger.Tx) error { return tx.Voted(vote.Memory, causes) }); err != nil {
		return err
	}
	ix.reported, ix.hasReported = causes, true
	return nil
}

// index makes a pass on the first endpoint that can serve one, and then on any that is further ahead on the same chain.
func (ix *Indexer) index(ctx context.Context, vote *VoteResult, cursor *finality.BlockRef, logsFailure error) (Progress, error) {
	var progress Progress
	var succeeded bool
	var failure error
	for _, i := range vote.Sources(cursor, ix.followed) {
		p := ix.newPass(vote, i)
		p.logsFailure = logsFailure
		if succeeded && p.head.Number <= progress.Indexed {
			continue
		}
		if err := p.run(ctx); err != nil {
			failure = err
			continue
		}
		succeeded = true
		progress = p.progress()
		ix.followed = i
		if !progress.CaughtUp || progress.Halted || vote.Split != nil {
			break
		}
	}
	if !succeeded {
		return Progress{}, failure
	}
	return progress, nil
}

func (ix *Indexer) newPass(vote *VoteResult, i int) *pass {
	endpoint := vote.endpoints[i]
	p := &pass{
		Indexer:   ix,
		vote:      vote,
		node:      endpoint.node,
		nodeID:    vote.Ballots[i].Node,
		head:      endpoint.tags.Head,
		final:     vote.finalHeader(i),
		nodeFinal: endpoint.tags.Final,
	}
	if ix.Poller.Several() {
		p.node = p.node.Impatient()
	}
	return p
}
