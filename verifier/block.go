package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/receiptproof"
)

// ReadBlocks gives the registry's events in the canonical blocks at these heights, from their receipts.
// It returns the readings that it could make, and why it could not make the others.
// With a final block, only those on its chain are believed.
// One that is too old for state to name costs a third call, unless it is among the logged ones.
func (v *Chain) ReadBlocks(
	ctx context.Context, final *finality.BlockRef, heights []uint64, logged finality.Hashes,
) ([]lineage.BlockReading, error) {
	return usableReadings(v.readBlocks(ctx, v.anchorFor(ctx, final, heights, logged), heights), heights)
}

func usableReadings(blocks map[uint64]*lineage.BlockReport, heights []uint64) ([]lineage.BlockReading, error) {
	var readings []lineage.BlockReading
	var obstacle error
	for _, height := range heights {
		switch block := blocks[height]; {
		case block.Usable():
			readings = append(readings, block.BlockReading)
		case obstacle == nil:
			obstacle = errors.Join(block.Unread, block.Unproved)
		}
	}
	return readings, obstacle
}

// readBlocks asks one endpoint after another, each for the blocks that the earlier ones left in doubt.
func (v *Chain) readBlocks(ctx context.Context, anchor *anchor, heights []uint64) map[uint64]*lineage.BlockReport {
	best := make(map[uint64]*lineage.BlockReport, len(heights))
	inDoubt := slices.Clone(heights)
	for _, endpoint := range v.registry.Client.Endpoints() {
		if len(inDoubt) == 0 {
			break
		}
		blocks, err := v.fetchUnder(ctx, endpoint, anchor, inDoubt)
		for _, height := range inDoubt {
			block := blocks[height]
			if err != nil {
				block = &lineage.BlockReport{Unread: err}
			}
			if earlier := best[height]; earlier == nil || block.Replaces(earlier) {
				best[height] = block
			}
		}
		inDoubt = slices.DeleteFunc(inDoubt, func(height uint64) bool { return best[height].Conclusive() })
	}
	return best
}

func (v *Chain) fetch(ctx context.Context, endpoint *chain.Client, heights []uint64) map[uint64]*lineage.BlockReport {
	var mu sync.Mutex
	blocks := make(map[uint64]*lineage.BlockReport, len(heights))
	endpoint.EachBlock(ctx, heights, func(height uint64, fetched *chain.Block, err error) {
		if err == nil {
			err = v.signed.Check(fetched.BlockRef)
		}
		block := &lineage.BlockReport{Unread: err}
		if err == nil {
			block = v.reportOn(fetched)
		}
		mu.Lock()
		defer mu.Unlock()
		blocks[height] = block
	})
	return blocks
}

// reportOn keeps what the checks need of a block: the registry's events, each payment's receipt, and the proofs.
func (v *Chain) reportOn(fetched *chain.Block) *lineage.BlockReport {
	block := &lineage.BlockReport{
		BlockReading: lineage.BlockReading{Block: fetched.BlockRef, Time: fetched.Timestamp, Endpoint: fetched.Endpoint},
		Receipts:     map[uint64]lineage.Receipt{},
		Parent:       fetched.Parent,
	}
	mustProve := v.rules.Applies(lineage.CheckInclusion)
	if mustProve && fetched.Unproved != nil {
		block.Unproved = fmt.Errorf("block %d from %s: %w", fetched.Number, fetched.Endpoint, fetched.Unproved)
		return block
	}

	asset := v.registry.Asset()
	for index, receipt := range fetched.Receipts {
		paid := v.takeEvents(&block.BlockReading, receipt)
		transfers := asset.Transfers(receipt.Logs)
		transfers = slices.DeleteFunc(transfers, func(t lineage.Transfer) bool { return !t.Involves(v.registry.Address) })
		block.Transfers = append(block.Transfers, transfers...)
		if !asset.Logged() {
			block.TxHashes = append(block.TxHashes, receipt.TxHash)
		}
		if paid {
			block.Receipts[uint64(index)] = lineage.Receipt{
				Succeeded:   receipt.Status == types.ReceiptStatusSuccessful,
				BlockHash:   receipt.BlockHash,
				Transfers:   transfers,
				OtherTokens: asset.OtherTokens(receipt.Logs),
			}
		}
	}
	if mustProve {
		kept, err := receiptproof.Keep(fetched.RawHeader, fetched.Trie, transactionsToKeep(block.Logs))
		if err != nil {
			return &lineage.BlockReport{Unread: err}
		}
		block.Proof = kept.Encode()
	}
	return block
}

// transactionsToKeep lists the indexes of those whose receipts a proof file may need. A submission that is not paid yet
// is among them, so that its block is never read twice.
func transactionsToKeep(logs []lineage.Log) (indexes []uint64) {
	for i := range logs {
		if logs[i].Kind.NeedsReceiptKept() {
			indexes = append(indexes, logs[i].TxIndex)
		}
	}
	return slices.Compact(indexes)
}

// takeEvents adds a receipt's registry events to a reading, and reports whether a payment is among them.
func (v *Chain) takeEvents(reading *lineage.BlockReading, receipt *types.Receipt) (paid bool) {
	for _, log := range receipt.Logs {
		if log.Address != v.registry.Address {
			continue
		}
		event := v.registry.Contract.Read(log)
		reading.Logs = append(reading.Logs, event)
		if event.Kind == lineage.DatasetPaid {
			paid = true
		}
	}
	return paid
}
