package indexer

import (
	"context"
	"fmt"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// checkNotForked returns errForked if the ledger holds another hash at this block's height.
func (p *pass) checkNotForked(ctx context.Context, block finality.BlockRef) (err error) {
	held := p.held.Cursor
	if held != nil && block.Number < held.Number {
		if held, err = p.heldAtOrBelow(ctx, block.Number); err != nil {
			return err
		}
	}
	if held != nil && held.Contradicts(block) {
		return errForked
	}
	return nil
}

func (p *pass) heldAtOrBelow(ctx context.Context, height uint64) (*finality.BlockRef, error) {
	return ledger.Get(ctx, p.Ledger, func(s *ledger.Snapshot) (*finality.BlockRef, error) { return s.BlockAtOrBelow(height) })
}

func headerAt(ctx context.Context, node *chain.Client, height uint64) (chain.Header, error) {
	headers, err := node.Headers(ctx, []uint64{height})
	if err != nil {
		return chain.Header{}, err
	}
	return headers[0], nil
}

// findFork fetches the hashes that a search asks for.
func (p *pass) findFork(ctx context.Context, search *finality.ForkSearch) (finality.Fork, error) {
	for !search.Done() {
		held, err := p.heldAtOrBelow(ctx, search.Probe())
		if err != nil {
			return finality.Fork{}, err
		}
		if !search.Wants(held) {
			search.Skip()
			continue
		}
		header, err := headerAt(ctx, p.node, held.Number)
		if isPruned(err) && search.Fork.Replaced != nil {
			// It is not known to be shared, so the fork is taken to go deeper.
			search.Skip()
			continue
		}
		if err != nil {
			return finality.Fork{}, err
		}
		search.Compare(*held, header.Hash)
	}
	return search.Fork, nil
}

// findForkUpTo does not believe in a replaced final block while the node still has the newest one, whose hash covers all
// before it. A balancer may serve one older block from a fork that has lost.
func (p *pass) findForkUpTo(ctx context.Context, top uint64) (finality.Fork, error) {
	fork, err := p.findFork(ctx, finality.NewForkSearch(top))
	if err != nil || p.held.Horizon.Judge(fork) != finality.FinalBlockReplaced {
		return fork, err
	}
	final := *p.held.Horizon.Final
	if fork.Replaced.Number == final.Number || final.Number > top {
		return fork, nil
	}
	header, err := headerAt(ctx, p.node, final.Number)
	if err != nil || header.Hash != final.Hash {
		return fork, err
	}
	return p.findFork(ctx, finality.NewForkSearchAbove(final, top))
}

// followFork finds where the node's chain leaves the ledger's, and acts on that.
func (p *pass) followFork(ctx context.Context) error {
	top := min(p.held.Cursor.Number, p.head.Number)
	fork, err := p.findForkUpTo(ctx, top)
	if err != nil {
		return err
	}
	return p.reorgOrHalt(ctx, fork)
}

// leaveMinorityFork is for a majority that is behind the cursor, where the ledger may hold no hash to compare.
// An endpoint on a minority fork that has the cursor shows which block the ledger has where the chains differ.
func (p *pass) leaveMinorityFork(ctx context.Context) error {
	for i, endpoint := range p.vote.endpoints {
		forkedAt, forked := p.vote.MinorityFork(i, p.head.Number)
		if !forked {
			continue
		}
		ours, err := endpoint.node.HeadersUnder(ctx, *p.held.Cursor, []uint64{forkedAt})
		if err != nil {
			continue
		}
		return p.leaveBlock(ctx, ours[0].BlockRef)
	}
	return nil
}

// leaveBlock moves to the node's chain if that contradicts a block of the ledger's chain, whose hash the ledger may not hold.
func (p *pass) leaveBlock(ctx context.Context, ours finality.BlockRef) error {
	theirs, err := headerAt(ctx, p.node, ours.Number)
	if err != nil {
		return err
	}
	if !theirs.Contradicts(ours) {
		return nil
	}
	fork, err := p.findForkUpTo(ctx, ours.Number)
	if err != nil {
		return err
	}
	if fork.Replaced == nil {
		fork.Replaced, fork.Replacement = &ours, theirs.Hash
	}
	if err := p.reorgOrHalt(ctx, fork); err != nil {
		return err
	}
	if p.held.Halted() {
		return nil
	}
	p.lagging = false
	return p.advance(ctx)
}

func (p *pass) reorgOrHalt(ctx context.Context, fork finality.Fork) error {
	switch p.held.Horizon.Judge(fork) {
	case finality.Reorg:
		depth := p.held.Cursor.Number - fork.Replaced.Number + 1
		p.Logger.Info("following a reorg", "first_replaced_block", fork.Replaced.Number, "depth", depth)
		return p.update(ctx, func(tx *ledger.Tx) error { return tx.Reorg(p.held.Cursor, fork.Ancestor) })
	case finality.FinalBlockReplaced:
		return p.halt(ctx, fork.Violation())
	default:
		return fmt.Errorf("%w: %s gave two hashes for one height", errChainChanged, p.node.Name())
	}
}

func (p *pass) halt(ctx context.Context, violation finality.Violation) error {
	// Another chain altogether is a matter of scope, and leaves the ledger as it is.
	if err := p.node.CheckIdentity(ctx); err != nil {
		return err
	}
	replaced := violation.Replaced
	if p.fateOf(ctx, replaced) != finality.Replaced {
		return fmt.Errorf("%w: %s gave another hash for the final block %d, which asking the endpoints again did not confirm",
			errChainChanged, p.node.Name(), replaced.Number)
	}
	p.Logger.Error("a final block was replaced: indexing is halted", "block", replaced.Number, "rewind_to", violation.LastAgreed())
	return p.update(ctx, func(tx *ledger.Tx) error { return tx.Halt(p.held.Epoch, violation) })
}

// fateOf asks the vote's witnesses for this block's height again.
func (p *pass) fateOf(ctx context.Context, block finality.BlockRef) finality.Fate {
	var hashes []common.Hash
	for _, i := range p.vote.Witnesses() {
		if header, err := headerAt(ctx, p.vote.endpoints[i].node, block.Number); err == nil {
			hashes = append(hashes, header.Hash)
		}
	}
	return p.vote.FateOf(block, hashes)
}

// reconsiderHalt resumes if the nodes have our final block again, and otherwise sees whether the fork has gone deeper.
func (p *pass) reconsiderHalt(ctx context.Context) error {
	if p.fateOf(ctx, *p.held.Horizon.Final) == finality.Upheld {
		p.Logger.Info("the nodes agree with the ledger again: indexing resumes")
		return p.update(ctx, (*ledger.Tx).Resume)
	}
	fork, err := p.findFork(ctx, p.held.Horizon.Violation.DeeperSearch(p.head.Number))
	if err != nil {
		return err
	}
	if fork.Replaced != nil {
		return p.halt(ctx, fork.Violation())
	}
	// Only the head is new.
	return p.update(ctx, func(*ledger.Tx) error { return nil })
}
