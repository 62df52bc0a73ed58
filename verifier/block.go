package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

// block is the little that is needed of a fetched block, whose receipts may be megabytes.
type block struct {
	// err says why the block could not be read. Then nothing else is set.
	err error
	lineage.BlockReading
	// unproved says why the receipts cannot be taken. It is nil under --no-inclusion.
	unproved error
	payments []receipted
}

// receipted is a payment with what its receipt says of it.
type receipted struct {
	lineage.Event
	succeeded   bool
	transferred bool
	// claimedBlock is the block hash that the node put on the receipt.
	claimedBlock common.Hash
}

func (b *block) usable() bool { return b.err == nil && b.unproved == nil }

// flawless reports whether asking another endpoint could add nothing.
func (b *block) flawless() bool {
	return b.usable() && !slices.ContainsFunc(b.payments, func(p receipted) bool { return p.claimedBlock != b.Block.Hash })
}

// ReadBlocks gives the registry's events in the canonical blocks at these heights, from their receipts.
// It returns the readings that it could make, and why it could not make the others.
// With an anchor, only an endpoint that has that final block is believed.
func (v *Chain) ReadBlocks(ctx context.Context, anchor *finality.BlockRef, heights []uint64) (readings []lineage.BlockReading, err error) {
	blocks := v.readBlocks(ctx, anchor, heights)
	for _, height := range heights {
		if b := blocks[height]; b.usable() {
			readings = append(readings, b.BlockReading)
		} else if err == nil || errors.Is(b.err, bindings.ErrWrongABI) {
			err = errors.Join(b.err, b.unproved)
		}
	}
	return readings, err
}

// readBlocks asks one endpoint after another, each for the blocks that the earlier ones left in doubt.
func (v *Chain) readBlocks(ctx context.Context, anchor *finality.BlockRef, heights []uint64) map[uint64]*block {
	best := make(map[uint64]*block, len(heights))
	for _, endpoint := range v.registry.Client.Endpoints() {
		if len(heights) == 0 {
			break
		}
		for height, b := range v.readFrom(ctx, endpoint, anchor, heights) {
			if held := best[height]; held == nil || b.usable() || b.err == nil && held.err != nil {
				best[height] = b
			}
		}
		heights = slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool { return best[height].flawless() })
	}
	return best
}

// readFrom checks the anchor before and after, since a node may come off a fork, or go onto one, while it is read.
func (v *Chain) readFrom(ctx context.Context, endpoint *chain.Client, anchor *finality.BlockRef, heights []uint64) map[uint64]*block {
	var blocks map[uint64]*block
	var err error
	switch {
	case anchor == nil:
		return v.fetch(ctx, endpoint, heights)
	case len(heights) == 1 && heights[0] == anchor.Number:
		// The anchor vouches for itself, which spares two calls at the head.
		blocks = v.fetch(ctx, endpoint, heights)
		if b := blocks[anchor.Number]; b.err == nil && b.Block != *anchor {
			err = fmt.Errorf("%s has another block at the final height %d", endpoint.Name(), anchor.Number)
		}
	default:
		if _, err = endpoint.HeadersUnder(ctx, *anchor, nil); err == nil {
			blocks = v.fetch(ctx, endpoint, heights)
			_, err = endpoint.HeadersUnder(ctx, *anchor, nil)
		}
	}
	if err != nil {
		blocks = make(map[uint64]*block, len(heights))
		for _, height := range heights {
			blocks[height] = &block{err: err}
		}
	}
	return blocks
}

func (v *Chain) fetch(ctx context.Context, endpoint *chain.Client, heights []uint64) map[uint64]*block {
	var mu sync.Mutex
	blocks := make(map[uint64]*block, len(heights))
	endpoint.EachBlock(ctx, heights, func(height uint64, fetched *chain.Block, err error) {
		b := &block{err: err}
		if err == nil {
			b = v.reduce(fetched)
		}
		mu.Lock()
		defer mu.Unlock()
		blocks[height] = b
	})
	return blocks
}

func (v *Chain) reduce(fetched *chain.Block) *block {
	b := &block{BlockReading: lineage.BlockReading{Block: fetched.BlockRef, Endpoint: fetched.Endpoint}}
	mustProve := v.rules.Applies(lineage.CheckInclusion)
	if mustProve && fetched.Unproved != nil {
		b.unproved = fmt.Errorf("block %d from %s: %w", fetched.Number, fetched.Endpoint, fetched.Unproved)
	}
	var paying []uint64
	for index, receipt := range fetched.Receipts {
		paymentsBefore := len(b.payments)
		if err := v.takeReceipt(b, receipt); err != nil && b.unproved == nil {
			return &block{err: err}
		}
		if len(b.payments) > paymentsBefore {
			paying = append(paying, uint64(index))
			matchTransfers(b.payments[paymentsBefore:], chain.NativeTransfers(receipt), v.registry.Address)
		}
	}
	if mustProve && b.unproved == nil {
		kept, err := proof.Keep(fetched.RawHeader, fetched.Encoded, paying)
		if err != nil {
			return &block{err: err}
		}
		b.Proof = kept.Encode()
	}
	return b
}

func (v *Chain) takeReceipt(b *block, receipt *types.Receipt) error {
	for _, log := range receipt.Logs {
		if log.Address != v.registry.Address {
			continue
		}
		event, ours, err := v.registry.Contract.Decode(log)
		if err != nil {
			return err
		}
		if !ours {
			continue
		}
		b.Events = append(b.Events, event)
		if event.Kind == lineage.DatasetPaid {
			b.payments = append(b.payments, receipted{Event: event, succeeded: receipt.Status == types.ReceiptStatusSuccessful, claimedBlock: receipt.BlockHash})
		}
	}
	return nil
}

// matchTransfers lets each transfer of a receipt back one of its payments. The two need not
// be adjacent, or in any order: the recipient's own logs can lie between them.
func matchTransfers(payments []receipted, transfers []chain.Transfer, registry common.Address) {
	type movement struct {
		to     common.Address
		amount common.Hash
	}
	unclaimed := map[movement]int{}
	for _, transfer := range transfers {
		if transfer.From == registry {
			unclaimed[movement{transfer.To, transfer.Amount}]++
		}
	}
	for i := range payments {
		if wanted := (movement{payments[i].Account, payments[i].Amount.Bytes32()}); unclaimed[wanted] > 0 {
			unclaimed[wanted]--
			payments[i].transferred = true
		}
	}
}
