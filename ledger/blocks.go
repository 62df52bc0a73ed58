package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// checkpointDepth is how far below the final block hashes are kept, to place a violation's fork closely.
// Blocks that hold a verified payment are kept for ever.
const checkpointDepth = 4096

type knownBlock struct {
	hash common.Hash
	// read is true once the block's receipts were taken, and proved if they hashed to its root.
	read, proved bool
}

// rememberBlocks takes hashes in ascending order, and refuses any that contradict those held.
func (tx *Tx) rememberBlocks(blocks []finality.BlockRef) error {
	known, err := tx.knownBlocks(blocks[0].Number, blocks[len(blocks)-1].Number)
	if err != nil {
		return err
	}
	var fresh []finality.BlockRef
	for _, block := range blocks {
		held, isKnown := known[block.Number]
		if !isKnown {
			fresh = append(fresh, block)
		} else if held.hash != block.Hash {
			return fmt.Errorf("%w: block %s was %s", ErrStale, block, held.hash.Hex())
		}
	}
	recent := table{name: "ledger_recent_blocks", columns: []string{"deployment_id", "block_number", "block_hash"}}
	return tx.insert(recent, rowsOf(fresh, func(block finality.BlockRef, row []any) []any {
		return append(row, tx.id, int64(block.Number), block.Hash[:])
	}))
}

// pruneRecentBlocks drops what lies deep below the first block that was not final before this Tx.
// It does so each time that the final block passes a multiple of checkpointDepth.
func (tx *Tx) pruneRecentBlocks(firstOpen uint64) error {
	if firstOpen == 0 || tx.Horizon.Final.Number/checkpointDepth == (firstOpen-1)/checkpointDepth {
		return nil
	}
	return tx.exec(`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number < $2`, tx.id, int64(firstOpen)-checkpointDepth)
}

func (s *Snapshot) knownBlocks(first, last uint64) (map[uint64]knownBlock, error) {
	return s.scanKnownBlocks(`
		SELECT block_number, block_hash, false, false FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
		UNION ALL
		SELECT block_number, block_hash, true, proof IS NOT NULL FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND NOT orphaned`, s.id, first, last)
}

func (s *Snapshot) knownBlocksAt(heights []int64) (map[uint64]knownBlock, error) {
	return s.scanKnownBlocks(`
		SELECT block_number, block_hash, false, false FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number = ANY($2::bigint[])
		UNION ALL
		SELECT block_number, block_hash, true, proof IS NOT NULL FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number = ANY($2::bigint[]) AND NOT orphaned`, s.id, s.list(heights))
}

func (s *Snapshot) scanKnownBlocks(query string, args ...any) (map[uint64]knownBlock, error) {
	known := map[uint64]knownBlock{}
	return known, s.each(func(rows *sql.Rows) error {
		var height uint64
		var block knownBlock
		err := rows.Scan(&height, fixed(block.hash[:]), &block.read, &block.proved)
		if !known[height].read {
			known[height] = block
		}
		return err
	}, query, args...)
}

// BlockAtOrBelow is the highest block up to a height whose hash the ledger holds, or nil.
func (s *Snapshot) BlockAtOrBelow(height uint64) (*finality.BlockRef, error) {
	return s.oneBlock(`
		SELECT * FROM (SELECT block_number, block_hash FROM ledger_recent_blocks
		               WHERE deployment_id = $1 AND block_number <= $2 ORDER BY block_number DESC LIMIT 1) AS recent
		UNION ALL
		SELECT * FROM (SELECT block_number, block_hash FROM ledger_read_blocks
		               WHERE deployment_id = $1 AND block_number <= $2 AND NOT orphaned ORDER BY block_number DESC LIMIT 1) AS verified
		ORDER BY block_number DESC LIMIT 1`, s.id, height)
}

// BlockAtOrAbove is the lowest block from a height on whose hash indexing has kept, or nil.
func (s *Snapshot) BlockAtOrAbove(height uint64) (*finality.BlockRef, error) {
	return s.oneBlock(`
		SELECT block_number, block_hash FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number >= $2 ORDER BY block_number LIMIT 1`, s.id, height)
}

func (s *Snapshot) oneBlock(query string, args ...any) (*finality.BlockRef, error) {
	var row struct {
		Number sql.NullInt64 `db:"block_number"`
		Hash   []byte        `db:"block_hash"`
	}
	err := s.get(&row, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return blockRefOf(row.Number, row.Hash), err
}

// BlockProof is what was kept of a block when its receipts were proved, or nil.
func (s *Snapshot) BlockProof(block finality.BlockRef) (proof []byte, err error) {
	err = s.get(&proof, `
		SELECT proof FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number = $2 AND block_hash = $3 AND proof IS NOT NULL ORDER BY epoch DESC LIMIT 1`,
		s.id, block.Number, block.Hash[:])
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return proof, err
}

// Unproved sorts heights, and leaves out those whose proved receipts the ledger has taken.
func (s *Snapshot) Unproved(heights []uint64) ([]uint64, error) {
	asked := make([]int64, len(heights))
	for i, height := range heights {
		asked[i] = int64(height)
	}
	known, err := s.knownBlocksAt(asked)
	distinct := slices.Compact(slices.Sorted(slices.Values(heights)))
	return slices.DeleteFunc(distinct, func(height uint64) bool { return known[height].proved }), err
}
