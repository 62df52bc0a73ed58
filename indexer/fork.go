package indexer

import (
	"context"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/internal/chain"
	"github.com/arcv-indexer/arcv-indexer/internal/store"
)

// errForked means that the node has another hash at a height that the ledger holds.
var errForked = errors.New("the node is on a fork")

// fork is where the node's chain leaves the ledger's.
type fork struct {
	// ancestor is the highest held block that the node has too, or nil.
	ancestor *finality.BlockRef
	// replaced is the lowest held block that it has not, or nil if it has them all.
	replaced    *finality.BlockRef
	replacement common.Hash
}

func (f fork) violation() finality.Violation {
	v := finality.Violation{Replaced: *f.replaced, Replacement: f.replacement}
	if f.ancestor != nil {
		v.FirstSuspect = f.ancestor.Number + 1
	}
	return v
}

func (p *pass) heldAtOrBelow(ctx context.Context, height uint64) (*finality.BlockRef, error) {
	return store.Get(ctx, p.Ledger, func(s *store.Snapshot) (*finality.BlockRef, error) { return s.BlockAtOrBelow(height) })
}

// locateFork searches the held hashes up to a height: in growing strides, since most forks are shallow, and then by halves.
func (p *pass) locateFork(ctx context.Context, top uint64) (f fork, err error) {
	// Held blocks below low agree, and those from high on do not.
	low, high := uint64(0), top+1
	for stride := uint64(1); low < high; stride *= 2 {
		probe := low + (high-low)/2
		if f.ancestor == nil && stride < high-probe {
			probe = high - stride
		}
		held, err := p.heldAtOrBelow(ctx, probe)
		if err != nil {
			return f, err
		}
		if held == nil || held.Number < low {
			low, stride = probe+1, high
			continue
		}
		headers, err := p.node.Headers(ctx, []uint64{held.Number})
		if err != nil {
			return f, err
		}
		if headers[0].Hash == held.Hash {
			f.ancestor, low = held, probe+1
		} else {
			f.replaced, f.replacement, high = held, headers[0].Hash, held.Number
		}
	}
	return f, nil
}

// followFork undoes what a reorg replaced or, if that was final, halts.
func (p *pass) followFork(ctx context.Context) error {
	f, err := p.locateFork(ctx, min(p.held.Cursor.Number, p.head.Number))
	switch {
	case err != nil:
		return err
	case f.replaced == nil:
		return fmt.Errorf("%w: %s gave two hashes for one height", errUnsteady, p.node.Name())
	case p.held.Horizon.Covers(f.replaced.Number):
		return p.halt(ctx, f)
	}
	p.Logger.Info("following a reorg", "first_replaced_block", f.replaced.Number, "depth", p.held.Cursor.Number-f.replaced.Number+1)
	return p.update(ctx, func(tx *store.Tx) error { return tx.Reorg(p.held.Cursor, f.ancestor) })
}

func (p *pass) halt(ctx context.Context, f fork) error {
	// Another chain altogether is a matter of scope, and leaves the ledger as it is.
	if err := p.node.CheckIdentity(ctx); err != nil {
		return err
	}
	if p.vote(ctx, *f.replaced) >= 0 {
		return fmt.Errorf("%w: %s gave another hash for the final block %d, which asking again did not confirm", errUnsteady, p.node.Name(), f.replaced.Number)
	}
	violation := f.violation()
	p.Logger.Error("a final block was replaced: indexing is halted", "block", f.replaced.Number, "rewind_to", violation.LastAgreed())
	return p.update(ctx, func(tx *store.Tx) error { return tx.Halt(p.held.Epoch, violation) })
}

// vote asks every endpoint whether it has this block, and is positive if they do and negative if they have another.
// One that cannot say has no vote. A tie goes to the higher head, since a node that is stuck on a lost fork falls behind,
// and then against the block.
func (p *pass) vote(ctx context.Context, block finality.BlockRef) int {
	var with, against []*chain.Client
	for _, endpoint := range p.Registry.Client.Endpoints() {
		if headers, err := endpoint.Headers(ctx, []uint64{block.Number}); err == nil && headers[0].Hash == block.Hash {
			with = append(with, endpoint)
		} else if err == nil {
			against = append(against, endpoint)
		}
	}
	switch {
	case len(with) != len(against) || len(with) == 0:
		return len(with) - len(against)
	case highestHead(ctx, with) > highestHead(ctx, against):
		return 1
	}
	return -1
}

func highestHead(ctx context.Context, endpoints []*chain.Client) (highest uint64) {
	for _, endpoint := range endpoints {
		if head, err := endpoint.Tagged(ctx, "latest"); err == nil {
			highest = max(highest, head.Number)
		}
	}
	return highest
}

// reconsiderHalt resumes if the nodes have our final block again, and otherwise sees whether the fork has gone deeper.
func (p *pass) reconsiderHalt(ctx context.Context) error {
	if p.vote(ctx, *p.held.Horizon.Final) > 0 {
		p.Logger.Info("the nodes agree with the ledger again: indexing resumes")
		return p.update(ctx, (*store.Tx).Resume)
	}
	if violation := p.held.Horizon.Violation; violation.FirstSuspect > 0 {
		f, err := p.locateFork(ctx, min(violation.LastAgreed(), p.head.Number))
		if err != nil {
			return err
		}
		if f.replaced != nil {
			return p.halt(ctx, f)
		}
	}
	return p.update(ctx, func(*store.Tx) error { return nil })
}
