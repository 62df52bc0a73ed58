package indexer

import (
	"context"
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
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
	return ledger.Get(ctx, p.Ledger, func(s *ledger.Snapshot) (*finality.BlockRef, error) { return s.BlockAtOrBelow(height) })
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
	if err != nil {
		return err
	}
	return p.leave(ctx, f)
}

// leaveMinorityFork is for a majority that is behind the cursor, where the ledger may hold no hash to compare.
// An endpoint on a minority fork that has the cursor shows which block the ledger has where the chains differ.
func (p *pass) leaveMinorityFork(ctx context.Context) error {
	for i, ballot := range p.election.ballots {
		forkedAt := p.election.Memory.Endpoints[ballot.Endpoint].ForkedAt
		if forkedAt == nil || *forkedAt > p.head.Number || ballot.Reply != finality.Answered {
			continue
		}
		ours, err := p.election.endpoints[i].node.HeadersUnder(ctx, *p.held.Cursor, []uint64{*forkedAt})
		if err != nil {
			continue
		}
		theirs, err := p.node.Headers(ctx, []uint64{*forkedAt})
		if err != nil || theirs[0].Hash == ours[0].Hash {
			return err
		}
		f, err := p.locateFork(ctx, *forkedAt)
		if err != nil {
			return err
		}
		if f.replaced == nil {
			f.replaced, f.replacement = &ours[0].BlockRef, theirs[0].Hash
		}
		if err := p.leave(ctx, f); err != nil || p.held.Halted() {
			return err
		}
		p.lagging = false
		return p.advance(ctx)
	}
	return nil
}

func (p *pass) leave(ctx context.Context, f fork) error {
	switch {
	case f.replaced == nil:
		return fmt.Errorf("%w: %s gave two hashes for one height", errUnsteady, p.node.Name())
	case p.held.Horizon.Covers(f.replaced.Number):
		return p.halt(ctx, f)
	}
	p.Logger.Info("following a reorg", "first_replaced_block", f.replaced.Number, "depth", p.held.Cursor.Number-f.replaced.Number+1)
	return p.update(ctx, func(tx *ledger.Tx) error { return tx.Reorg(p.held.Cursor, f.ancestor) })
}

func (p *pass) halt(ctx context.Context, f fork) error {
	// Another chain altogether is a matter of scope, and leaves the ledger as it is.
	if err := p.node.CheckIdentity(ctx); err != nil {
		return err
	}
	if p.fateOf(ctx, *f.replaced) != finality.Replaced {
		return fmt.Errorf("%w: %s gave another hash for the final block %d, which asking the endpoints again did not confirm", errUnsteady, p.node.Name(), f.replaced.Number)
	}
	violation := f.violation()
	p.Logger.Error("a final block was replaced: indexing is halted", "block", f.replaced.Number, "rewind_to", violation.LastAgreed())
	return p.update(ctx, func(tx *ledger.Tx) error { return tx.Halt(p.held.Epoch, violation) })
}

// fateOf asks the voting endpoints for this block's height again.
func (p *pass) fateOf(ctx context.Context, block finality.BlockRef) finality.Fate {
	var hashes []common.Hash
	for i, endpoint := range p.election.endpoints {
		if p.election.Standings[i] != finality.Voting {
			continue
		}
		if headers, err := endpoint.node.Headers(ctx, []uint64{block.Number}); err == nil {
			hashes = append(hashes, headers[0].Hash)
		}
	}
	return p.election.FateOf(block, hashes)
}

// reconsiderHalt resumes if the nodes have our final block again, and otherwise sees whether the fork has gone deeper.
func (p *pass) reconsiderHalt(ctx context.Context) error {
	if p.fateOf(ctx, *p.held.Horizon.Final) == finality.Upheld {
		p.Logger.Info("the nodes agree with the ledger again: indexing resumes")
		return p.update(ctx, (*ledger.Tx).Resume)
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
	return p.update(ctx, func(*ledger.Tx) error { return nil })
}
