// Package indexer follows a registry's logs into the ledger, through reorgs, and audits the ledger
// against the contract's state.
//
// It guarantees that a range's events commit with their cursor, that only a different hash at a
// known height is taken for a fork, and that a replaced final block halts indexing.
package indexer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// BlockReader gives a block's events from its receipts, which is slow and leaves nothing out.
type BlockReader interface {
	// ReadBlocks returns the readings that it could make, and why it could not make the others.
	ReadBlocks(ctx context.Context, anchor *finality.BlockRef, heights []uint64) ([]lineage.BlockReading, error)
}

// Config is what an Indexer works with.
type Config struct {
	Registry chain.Registry
	Ledger   *store.Ledger
	Policy   finality.Policy
	Blocks   BlockReader
	Logger   *slog.Logger
	// OnProgress is told of each range that commits, and of each step's end. It may be nil.
	OnProgress func(Progress)
}

// Indexer follows one deployment. One goroutine may step it while another audits.
type Indexer struct {
	Config
	// span is how many blocks to ask for next, so that a reply holds about rangeLogs logs.
	span atomic.Uint64
	// sawUnknownEvent is set once the registry has emitted an event that the ABI does not declare.
	sawUnknownEvent atomic.Bool
	pace            pace
	auditor
}

// New returns an indexer that resumes from the ledger's cursor.
func New(config Config) *Indexer {
	ix := &Indexer{Config: config, auditor: auditor{soughtBounties: map[lineage.Uint256]bool{}}}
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
	Halted     bool
}

// Step indexes towards the node's head, a range to a transaction. Repeating it after any failure is safe.
//
// A step at the head costs three calls: the head, the final block and the logs. Passing over several
// blocks costs the cursor's header too, and above the final block a header for each.
func (ix *Indexer) Step(ctx context.Context) (Progress, error) {
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	head, err := ix.Registry.Client.Tagged(ctx, "latest")
	if err != nil {
		return Progress{}, err
	}
	return ix.stepTo(ctx, head)
}

// stepTo makes all of a step's calls to one endpoint, so that they describe one chain, and tries the next if that fails.
func (ix *Indexer) stepTo(ctx context.Context, head chain.Header) (progress Progress, err error) {
	for i, endpoint := range ix.Registry.Client.Endpoints() {
		if i > 0 {
			var headErr error
			if head, headErr = endpoint.Tagged(ctx, "latest"); headErr != nil {
				continue
			}
		}
		p := &pass{Indexer: ix, node: endpoint, head: head}
		if err = p.run(ctx); err == nil {
			progress = p.progress()
			ix.notify(progress)
			break
		}
	}
	if errors.Is(err, chain.ErrNoTag) {
		err = fmt.Errorf("%w; choose a policy that this node supports, such as --finality confirmations:N", err)
	}
	return progress, err
}

func (ix *Indexer) notify(progress Progress) {
	if ix.OnProgress != nil {
		ix.OnProgress(progress)
	}
}

// pass is one step on one endpoint.
type pass struct {
	*Indexer
	node *chain.Client
	head chain.Header
	// final is the node's final block, or nil if it has none yet.
	final *chain.Header
	// held is the ledger as this pass last left it.
	held   store.Deployment
	rescan *store.Rescan
	// lagging is set if the node's head is below the cursor.
	lagging bool
}

func (p *pass) run(ctx context.Context) error {
	if err := p.Ledger.View(ctx, func(s *store.Snapshot) (err error) {
		p.held = s.Deployment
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
	if err := p.readFinal(ctx); err != nil {
		return err
	}
	err := p.advance(ctx)
	if errors.Is(err, errForked) {
		if err = p.followFork(ctx); err == nil && !p.held.Halted() {
			err = p.advance(ctx)
		}
	}
	if err != nil || p.held.Halted() || p.lagging || p.rescan == nil {
		return err
	}
	return p.rescanRange(ctx)
}

func (p *pass) readFinal(ctx context.Context) error {
	if tag := p.Policy.Tag(); tag != "" {
		final, err := p.node.Tagged(ctx, tag)
		if p.final = &final; final.Number >= p.head.Number {
			// The chain grew between the two calls, or two backends answered.
			p.head = final
		}
		return err
	}
	height, exists := p.Policy.Confirmed(p.head.Number)
	if !exists {
		return nil
	}
	headers, err := p.headers(ctx, height, height)
	if err == nil {
		p.final = &headers[0]
	}
	return err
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
	cursor := p.held.Cursor
	if cursor != nil && p.head.Number <= cursor.Number {
		return p.standStill(ctx)
	}
	if p.final != nil && p.final.Number >= p.held.FromBlock && (cursor == nil || p.final.Number > cursor.Number) {
		if err := p.indexFinal(ctx); err != nil {
			return err
		}
	}
	if cursor = p.held.Cursor; cursor != nil && (cursor.Number == p.head.Number || p.final != nil && cursor.Number < p.final.Number && p.final.Number >= p.held.FromBlock) {
		return nil
	}
	return p.indexTail(ctx)
}

// standStill handles a head that is no higher than the cursor. Unless its hash differs, the node is merely behind.
func (p *pass) standStill(ctx context.Context) error {
	if err := p.agrees(ctx, p.head.BlockRef); err != nil {
		return err
	}
	if p.lagging = p.head.Number < p.held.Cursor.Number; p.lagging {
		// A restarted test chain looks like a node that is far behind.
		return p.node.CheckIdentity(ctx)
	}
	final, err := p.finalUpTo(ctx, p.head)
	if err != nil {
		return err
	}
	return p.update(ctx, func(tx *store.Tx) error {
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

// finalUpTo is the block to hold final once the cursor is at this header, or nil if that changes nothing.
func (p *pass) finalUpTo(ctx context.Context, cursor chain.Header) (*store.Block, error) {
	final := p.final
	if final != nil && final.Number > cursor.Number {
		final = &cursor
	}
	if final == nil || p.held.Horizon.Covers(final.Number) {
		return nil, nil
	}
	return new(blockOf(*final)), p.agrees(ctx, final.BlockRef)
}

func blockOf(header chain.Header) store.Block {
	return store.Block{BlockRef: header.BlockRef, Timestamp: header.Timestamp}
}

// update writes to the ledger, with the head that this pass saw.
func (p *pass) update(ctx context.Context, write func(*store.Tx) error) error {
	var after store.Deployment
	err := p.Ledger.Update(ctx, func(tx *store.Tx) error {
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
