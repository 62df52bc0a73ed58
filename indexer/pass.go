package indexer

import (
	"context"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// pass is one step on one endpoint, so that its calls describe one chain.
type pass struct {
	*Indexer
	vote   *VoteResult
	node   *chain.Client
	nodeID string
	head   chain.Header
	// final is the block that the vote made final, and nodeFinal the one that this endpoint alone has finalized. Either may be nil.
	final, nodeFinal *chain.Header

	// held is the ledger as this pass last left it.
	held   ledger.Deployment
	ahead  *finality.Ahead
	rescan *ledger.Rescan
	// lagging is set if the node's head is below the cursor.
	lagging bool
	// prunedCursor is a cursor whose header no endpoint has, or nil.
	prunedCursor *finality.BlockRef
	// logsFailure, unless it is nil, is why this pass does without eth_getLogs.
	logsFailure error
	// leastCommit is the lowest block at which a commit of ranges may end.
	leastCommit uint64
}

func (p *pass) run(ctx context.Context) error {
	if err := p.Ledger.View(ctx, p.load); err != nil {
		return err
	}
	if p.held.Halted() {
		if err := p.reconsiderHalt(ctx); err != nil {
			return err
		}
	}
	if p.held.Halted() {
		return nil
	}

	if err := p.advanceThroughFork(ctx); err != nil {
		return err
	}
	if p.held.Halted() {
		return nil
	}
	if err := p.checkCursorAhead(ctx); err != nil {
		return err
	}
	if !p.canRescan() {
		return nil
	}
	return p.rescanRange(ctx)
}

func (p *pass) load(s *ledger.Snapshot) (err error) {
	p.held = s.Deployment
	if p.ahead, err = s.Ahead(); err != nil {
		return err
	}
	p.rescan, err = s.NextRescan()
	return err
}

func (p *pass) canRescan() bool { return p.rescan != nil && !p.lagging }

// advanceThroughFork follows at most one fork. A second is left to the next step.
func (p *pass) advanceThroughFork(ctx context.Context) error {
	err := p.advance(ctx)
	if !errors.Is(err, errForked) {
		return err
	}
	if err := p.followFork(ctx); err != nil {
		return err
	}
	if p.held.Halted() {
		return nil
	}
	return p.advance(ctx)
}

// advance indexes finalized blocks in bulk, and then those above them header by header.
// A long backfill ends the pass before it has reached its target.
func (p *pass) advance(ctx context.Context) error {
	if p.reached(p.head) {
		return p.stayAtCursor(ctx)
	}
	if p.needsLogsUpTo(p.final) {
		if err := p.indexBulk(ctx, *p.final, true); err != nil {
			return err
		}
		if !p.reached(*p.final) {
			return nil
		}
	}
	// While finality waits for an endpoint that is far behind, indexing keeps its speed.
	if p.needsLogsUpTo(p.nodeFinal) && p.farBelow(*p.nodeFinal) {
		if err := p.indexBulk(ctx, *p.nodeFinal, false); err != nil {
			return err
		}
		if !p.reached(*p.nodeFinal) {
			return nil
		}
	}
	if p.reached(p.head) {
		return nil
	}
	return p.indexTail(ctx)
}

func (p *pass) reached(block chain.Header) bool {
	return p.held.Cursor != nil && p.held.Cursor.Number >= block.Number
}

func (p *pass) needsLogsUpTo(block *chain.Header) bool {
	return block != nil && block.Number >= p.held.FromBlock && !p.reached(*block)
}

// farBelow reports whether the cursor is further from this block than one step can link by headers.
func (p *pass) farBelow(block chain.Header) bool {
	var cursor uint64
	if p.held.Cursor != nil {
		cursor = p.held.Cursor.Number
	}
	return block.Number > cursor+maxTail
}

// stayAtCursor handles a head that is no higher than the cursor. Unless its hash differs, the node is merely behind.
func (p *pass) stayAtCursor(ctx context.Context) error {
	if err := p.checkNotForked(ctx, p.head.BlockRef); err != nil {
		return err
	}
	p.lagging = p.head.Number < p.held.Cursor.Number
	if p.lagging {
		// A restarted test chain looks like a node that is far behind.
		if err := p.node.CheckIdentity(ctx); err != nil {
			return err
		}
		return p.leaveMinorityFork(ctx)
	}

	final, err := p.nextFinal(ctx, p.head)
	if err != nil {
		return err
	}
	return p.updateFinal(ctx, final, func(tx *ledger.Tx) error {
		if final == nil {
			return nil
		}
		return tx.Finalize(p.held.Cursor, *final)
	})
}

func blockOf(header chain.Header) finality.TimedBlock {
	return finality.TimedBlock{BlockRef: header.BlockRef, Timestamp: header.Timestamp}
}

// update writes to the ledger, with the head that this pass saw.
func (p *pass) update(ctx context.Context, write func(*ledger.Tx) error) error {
	var after ledger.Deployment
	err := p.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		tx.SawHead(blockOf(p.head), p.speed.timeLeft(tx.Cursor, p.head.Number))
		after = tx.Deployment
		return nil
	})
	if err != nil {
		return err
	}
	p.held = after
	return nil
}

func (p *pass) progress() Progress {
	progress := Progress{
		Head:          p.head.Number,
		Left:          p.speed.timeLeft(p.held.Cursor, p.head.Number),
		CaughtUp:      p.reached(p.head) && !p.canRescan(),
		Rescanning:    p.canRescan(),
		AwaitingVotes: p.vote.Memory.Awaited != nil,
		Halted:        p.held.Halted(),
	}
	if p.held.Cursor != nil {
		progress.Indexed = p.held.Cursor.Number
	}
	return progress
}
