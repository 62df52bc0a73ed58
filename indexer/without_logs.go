package indexer

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Where eth_getLogs keeps failing, the blocks' blooms say which to read, and their receipts give the logs. That takes
// a call for each block, so it goes on for maxTail blocks, and then eth_getLogs has another try.

// indexOneWayOrAnother is index, and goes by receipts if eth_getLogs has failed in this step and the one before.
func (ix *Indexer) indexOneWayOrAnother(ctx context.Context, vote *VoteResult, cursor *finality.BlockRef) (Progress, error) {
	progress, err := ix.index(ctx, vote, cursor, nil)
	if !chain.FailsOnLogs(err) {
		ix.logFailures = 0
		return progress, err
	}
	switch ix.logFailures++; ix.logFailures {
	case 1:
		return progress, err
	case 2:
		ix.Logger.Warn("eth_getLogs keeps failing, so logs are read from the blocks' receipts, which is slow", "error", err)
	}
	return ix.index(ctx, vote, cursor, err)
}

// readLogs reads a range from the pass's node, or its start if it has many logs.
func (p *pass) readLogs(ctx context.Context, first, last uint64) (reading, error) {
	if p.logsFailure == nil {
		return p.readStart(ctx, p.node, first, p.leastCommit, last)
	}
	headers, err := p.node.Headers(ctx, heightsBetween(first, last))
	if err != nil {
		return reading{}, err
	}
	all := reading{from: first, endpoint: p.node.Name()}
	for _, header := range headers {
		if all.fillsCommit(p.leastCommit) {
			break
		}
		all.through = header.Number
		if !header.Bloom.Test(p.Registry.Address[:]) {
			continue
		}
		block, err := p.readReceipts(ctx, p.node, header.Number, p.logsFailure)
		if err != nil {
			return reading{}, err
		}
		all.events = append(all.events, block.events...)
	}
	return all, nil
}

// examineByBlooms stands in for the Transfer logs of some blocks from a height on, and returns the last of them.
func (k *bookkeeper) examineByBlooms(ctx context.Context, first uint64, cause error) (last uint64, err error) {
	blocks := finality.Range{First: first, Last: min(k.booked.Last, first+maxTail-1)}
	headers, err := k.finalHeaders(ctx, heightsBetween(blocks.First, blocks.Last)...)
	if err != nil {
		return 0, err
	}
	var heights []uint64
	for _, header := range headers {
		if k.Registry.Asset().MayBeIn(header, k.Registry.Address) {
			heights = append(heights, header.Number)
		}
	}
	return blocks.Last, k.examineInstead(ctx, blocks, heights, cause)
}

func heightsBetween(first, last uint64) (heights []uint64) {
	for height := first; height <= last; height++ {
		heights = append(heights, height)
	}
	return heights
}
