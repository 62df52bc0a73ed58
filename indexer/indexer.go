// Package indexer follows a registry's logs into the ledger, through reorgs, and audits the ledger
// against the contract's state.
//
// It guarantees that a range's events commit with their cursor, that only a different hash at a
// known height is taken for a fork, that the final block moves only by the endpoints' vote, and
// that a replaced final block halts indexing.
package indexer

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// BlockReader gives a block's events from its receipts, which is slow and leaves nothing out.
type BlockReader interface {
	// ReadBlocks returns the readings that it could make, and why it could not make the others.
	ReadBlocks(ctx context.Context, anchor *finality.BlockRef, heights []uint64) ([]lineage.BlockReading, error)
	// ProveTxHashes gives a reading's events the transaction hashes that the block's hash commits to.
	ProveTxHashes(ctx context.Context, reading *lineage.BlockReading) error
}

// Config is what an Indexer works with.
type Config struct {
	Registry chain.Registry
	Ledger   *ledger.Ledger
	Poller   *Poller
	Blocks   BlockReader
	Logger   *slog.Logger
	// OnProgress is told of each range that commits, and of each step's end. It may be nil.
	OnProgress func(Progress)
}

// Indexer follows one deployment. One goroutine may step it, while a second audits and a third reads again.
type Indexer struct {
	Config
	// span is how many blocks to ask for next, so that a reply holds about rangeLogs logs.
	span atomic.Uint64
	// sawUnknownEvent is set once the registry has emitted an event that the ABI does not declare.
	sawUnknownEvent atomic.Bool
	pace            pace
	// servedLogs names the endpoints whose last second reading succeeded.
	servedLogs map[string]bool
	stepper
	auditor
}

// New returns an indexer that resumes from the ledger's cursor.
func New(config Config) *Indexer {
	ix := &Indexer{Config: config, servedLogs: map[string]bool{}, auditor: auditor{soughtBounties: map[lineage.Uint256]bool{}}}
	ix.span.Store(firstSpan)
	return ix
}

// Progress is where a step left the ledger.
type Progress struct {
	Indexed, Head uint64
	// Left estimates the time to the head.
	Left time.Duration
	// CaughtUp is true when the node has nothing more to index, and no rescan is waiting.
	CaughtUp   bool
	Rescanning bool
	// AwaitingVotes is true when an endpoint has finalized a block that too few others have.
	AwaitingVotes bool
	Halted        bool
}

func (ix *Indexer) notify(progress Progress) {
	if ix.OnProgress != nil {
		ix.OnProgress(progress)
	}
}

// pass is one step on one endpoint, so that its calls describe one chain.
type pass struct {
	*Indexer
	election *Election
	node     *chain.Client
	nodeID   string
	head     chain.Header
	// final is the block that the vote made final, and nodeFinal the one that this endpoint alone has finalized. Either may be nil.
	final, nodeFinal *chain.Header
	ahead            *ledger.Ahead
	// held is the ledger as this pass last left it.
	held   ledger.Deployment
	rescan *ledger.Rescan
	// lagging is set if the node's head is below the cursor.
	lagging bool
}

func (p *pass) run(ctx context.Context) error {
	if err := p.Ledger.View(ctx, func(s *ledger.Snapshot) (err error) {
		p.held = s.Deployment
		if p.ahead, err = s.Ahead(); err != nil {
			return err
		}
		p.rescan, err = s.NextRescan()
		return err
	}); err != nil {
		return err
	}
	if p.held.Halted() {
		if err := p.reconsiderHalt(ctx); err != nil || p.held.Halted() {
			return err
		}
	}
	err := p.advance(ctx)
	if errors.Is(err, errForked) {
		if err = p.followFork(ctx); err == nil && !p.held.Halted() {
			err = p.advance(ctx)
		}
	}
	if err != nil || p.held.Halted() {
		return err
	}
	if err := p.examineLead(ctx); err != nil || p.lagging || p.rescan == nil {
		return err
	}
	return p.rescanRange(ctx)
}

// headers reads a run of headers, sparing the call for the head.
func (p *pass) headers(ctx context.Context, first, last uint64) ([]chain.Header, error) {
	var heights []uint64
	for height := first; height <= last && height != p.head.Number; height++ {
		heights = append(heights, height)
	}
	headers, err := p.node.Headers(ctx, heights)
	if first <= last && last == p.head.Number {
		headers = append(headers, p.head)
	}
	return headers, err
}

func (p *pass) advance(ctx context.Context) error {
	if p.reached(p.head) {
		return p.standStill(ctx)
	}
	if p.wanted(p.final) {
		if err := p.indexBulk(ctx, *p.final, true); err != nil || !p.reached(*p.final) {
			return err
		}
	}
	// While finality waits for an endpoint that is far behind, indexing keeps its speed.
	if p.wanted(p.nodeFinal) && p.farBelow(*p.nodeFinal) {
		if err := p.indexBulk(ctx, *p.nodeFinal, false); err != nil || !p.reached(*p.nodeFinal) {
			return err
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

// wanted reports whether there are logs still to read up to this block.
func (p *pass) wanted(block *chain.Header) bool {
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

// standStill handles a head that is no higher than the cursor. Unless its hash differs, the node is merely behind.
func (p *pass) standStill(ctx context.Context) error {
	if err := p.agrees(ctx, p.head.BlockRef); err != nil {
		return err
	}
	if p.lagging = p.head.Number < p.held.Cursor.Number; p.lagging {
		// A restarted test chain looks like a node that is far behind.
		if err := p.node.CheckIdentity(ctx); err != nil {
			return err
		}
		return p.leaveMinorityFork(ctx)
	}
	final, err := p.finalUpTo(ctx, p.head)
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

// agrees returns errForked if the ledger holds another hash at this block's height.
func (p *pass) agrees(ctx context.Context, block finality.BlockRef) (err error) {
	held := p.held.Cursor
	if held == nil || block.Number > held.Number {
		return nil
	}
	if block.Number < held.Number {
		held, err = p.heldAtOrBelow(ctx, block.Number)
	}
	if held != nil && held.Number == block.Number && held.Hash != block.Hash {
		return errForked
	}
	return err
}

func blockOf(header chain.Header) ledger.Block {
	return ledger.Block{BlockRef: header.BlockRef, Timestamp: header.Timestamp}
}

// update writes to the ledger, with the head that this pass saw.
func (p *pass) update(ctx context.Context, write func(*ledger.Tx) error) error {
	var after ledger.Deployment
	err := p.Ledger.Update(ctx, func(tx *ledger.Tx) error {
		err := write(tx)
		tx.SawHead(blockOf(p.head), p.pace.left(tx.Cursor, p.head.Number))
		after = tx.Deployment
		return err
	})
	if err == nil {
		p.held = after
	}
	return err
}

func (p *pass) progress() Progress {
	progress := Progress{Head: p.head.Number, Halted: p.held.Halted(), Rescanning: p.rescan != nil && !p.lagging}
	progress.AwaitingVotes = p.election.Memory.Awaited != nil
	if cursor := p.held.Cursor; cursor != nil {
		progress.Indexed, progress.Left = cursor.Number, p.pace.left(cursor, p.head.Number)
		progress.CaughtUp = cursor.Number >= p.head.Number && !progress.Rescanning
	}
	return progress
}

// pace measures how fast final blocks are indexed.
type pace struct{ perBlock time.Duration }

func (p *pace) note(blocks uint64, took time.Duration) {
	if sample := took / time.Duration(max(blocks, 1)); p.perBlock == 0 {
		p.perBlock = sample
	} else {
		p.perBlock = (3*p.perBlock + sample) / 4
	}
}

func (p *pace) left(cursor *finality.BlockRef, head uint64) time.Duration {
	if cursor == nil || cursor.Number >= head {
		return 0
	}
	return p.perBlock * time.Duration(head-cursor.Number)
}
