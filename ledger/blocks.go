package ledger

import (
	"fmt"
	"math"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// checkpointDepth is how far below the final block hashes are kept, to place a violation's fork closely.
	// Blocks that hold a verified payment are kept for ever.
	checkpointDepth = 4096
	// lastHeight is the highest that a database holds.
	lastHeight = math.MaxInt64
)

// rememberBlocks takes hashes in ascending order, and refuses any that contradict those held.
func (tx *Tx) rememberBlocks(blocks []finality.BlockRef) error {
	known, err := tx.db.KnownBlocks(blocks[0].Number, blocks[len(blocks)-1].Number)
	if err != nil {
		return err
	}
	var unknown []finality.BlockRef
	for _, block := range blocks {
		held, isKnown := known[block.Number]
		if !isKnown {
			unknown = append(unknown, block)
		} else if held.Hash != block.Hash {
			return fmt.Errorf("%w: block %s was %s", ErrStale, block, held.Hash.Hex())
		}
	}
	return tx.db.InsertRecentBlocks(unknown)
}

// pruneRecentBlocks drops what lies deep below the first block that was not final before this Tx.
// It does so each time that the final block passes a multiple of checkpointDepth.
func (tx *Tx) pruneRecentBlocks(firstOpen uint64) error {
	if firstOpen <= checkpointDepth || tx.Horizon.Final.Number/checkpointDepth == (firstOpen-1)/checkpointDepth {
		return nil
	}
	return tx.db.DeleteRecentBlocksBelow(firstOpen - checkpointDepth)
}

// BlockAtOrBelow is the highest block up to a height whose hash the ledger holds, or nil.
func (s *Snapshot) BlockAtOrBelow(height uint64) (*finality.BlockRef, error) {
	return s.db.BlockAtOrBelow(height)
}

// BlockAtOrAbove is the lowest block from a height on whose hash indexing has kept, or nil.
func (s *Snapshot) BlockAtOrAbove(height uint64) (*finality.BlockRef, error) {
	return s.db.RecentBlockAtOrAbove(height)
}

// BlockProof is what was kept of a block when its receipts were proved, or nil.
func (s *Snapshot) BlockProof(block finality.BlockRef) ([]byte, error) { return s.db.BlockProof(block) }

// CanonicalLogsAt lists the logs that count at each of some heights, in chain order.
func (s *Snapshot) CanonicalLogsAt(heights []uint64) (map[uint64][]lineage.Log, error) {
	held, err := s.db.LogsAt(heights)
	counted := map[uint64][]lineage.Log{}
	for _, log := range held {
		if log.Standing == lineage.Canonical {
			counted[log.Block.Number] = append(counted[log.Block.Number], log.Log)
		}
	}
	return counted, err
}

// Unproved sorts heights, and leaves out those whose logs the ledger has taken from proved receipts.
func (s *Snapshot) Unproved(heights []uint64) ([]uint64, error) {
	known, err := s.db.KnownBlocksAt(heights)
	distinct := slices.Compact(slices.Sorted(slices.Values(heights)))
	return slices.DeleteFunc(distinct, func(height uint64) bool { return known[height].IsKeptWhole() }), err
}
