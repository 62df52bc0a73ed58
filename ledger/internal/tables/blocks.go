package tables

import (
	"database/sql"
	"errors"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// KnownBlocks reads the blocks in a range whose hashes are held.
func (t Tables) KnownBlocks(first, last uint64) (map[uint64]lineage.KnownBlock, error) {
	return t.scanKnownBlocks(`
		SELECT block_number, block_hash, false, false, false FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
		UNION ALL
		SELECT block_number, block_hash, true, proof IS NOT NULL, kept_every_log FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND NOT orphaned`, t.ID, first, last)
}

var selectKnownBlocksAt = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($2::bigint[]) AS wanted(height), LATERAL (
			SELECT block_number, block_hash, false, false, false FROM ledger_recent_blocks
			WHERE deployment_id = $1 AND block_number = wanted.height
			UNION ALL
			SELECT block_number, block_hash, true, proof IS NOT NULL, kept_every_log FROM ledger_read_blocks
			WHERE deployment_id = $1 AND block_number = wanted.height AND NOT orphaned
			OFFSET 0
		) AS found`,
	SQLite: `
		SELECT block_number, block_hash, false, false, false FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2))
		UNION ALL
		SELECT block_number, block_hash, true, proof IS NOT NULL, kept_every_log FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2)) AND NOT orphaned`,
}

// KnownBlocksAt reads those among some heights whose hashes are held.
func (t Tables) KnownBlocksAt(heights []uint64) (map[uint64]lineage.KnownBlock, error) {
	return t.scanKnownBlocks(t.SQL(selectKnownBlocksAt), t.ID, t.Heights(heights))
}

func (t Tables) scanKnownBlocks(query string, args ...any) (map[uint64]lineage.KnownBlock, error) {
	known := map[uint64]lineage.KnownBlock{}
	return known, t.Each(func(rows *sql.Rows) error {
		var height uint64
		var block lineage.KnownBlock
		err := rows.Scan(&height, Fixed(block.Hash[:]), &block.Read, &block.Proved, &block.KeptEveryLog)
		if !known[height].Read {
			known[height] = block
		}
		return err
	}, query, args...)
}

var recentBlocksTable = database.Table{Name: "ledger_recent_blocks", Columns: []string{"deployment_id", "block_number", "block_hash"}}

// InsertRecentBlocks stores hashes that are not held yet.
func (t Tables) InsertRecentBlocks(blocks []finality.BlockRef) error {
	return t.Insert(recentBlocksTable, database.RowsOf(blocks, func(row []any, block finality.BlockRef) []any {
		return append(row, t.ID, int64(block.Number), block.Hash[:])
	}))
}

// DeleteRecentBlocksBelow drops the hashes below a height.
func (t Tables) DeleteRecentBlocksBelow(height uint64) error {
	return t.Exec(`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number < $2`, t.ID, height)
}

// ForgetBlocksFrom drops the hashes and the wanted proofs from a height on, and marks the receipts that were read there as orphaned.
func (t Tables) ForgetBlocksFrom(first uint64) error {
	if err := t.Exec(`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first); err != nil {
		return err
	}
	if err := t.Exec(`DELETE FROM ledger_wanted_proofs WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first); err != nil {
		return err
	}
	return t.Exec(`
		UPDATE ledger_read_blocks SET orphaned = true WHERE deployment_id = $1 AND block_number >= $2 AND NOT orphaned`, t.ID, first)
}

// DeleteBlock drops the hash that is held at one height, and any proof of that block.
func (t Tables) DeleteBlock(height uint64) error {
	if err := t.Exec(`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number = $2`, t.ID, height); err != nil {
		return err
	}
	return t.Exec(`DELETE FROM ledger_read_blocks WHERE deployment_id = $1 AND block_number = $2 AND NOT orphaned`, t.ID, height)
}

var readBlocksTable = database.Table{Name: "ledger_read_blocks", Columns: []string{
	"deployment_id", "block_number", "block_hash", "epoch", "orphaned", "kept_every_log", "proof",
}}

// InsertReadBlocks records that the receipts of some blocks were taken, with their proofs.
func (t Tables) InsertReadBlocks(epoch int64, readings []*lineage.BlockReading) error {
	return t.Insert(readBlocksTable, database.RowsOf(readings, func(row []any, reading *lineage.BlockReading) []any {
		return append(row, t.ID, int64(reading.Block.Number), reading.Block.Hash[:], epoch, false, true, proofColumn(reading))
	}))
}

// CompleteReadBlock records that a block's receipts were taken again, this time with all their logs and a fuller proof.
func (t Tables) CompleteReadBlock(reading *lineage.BlockReading) error {
	return t.Exec(`
		UPDATE ledger_read_blocks SET kept_every_log = true, proof = $3 WHERE deployment_id = $1 AND block_number = $2 AND NOT orphaned`,
		t.ID, reading.Block.Number, proofColumn(reading))
}

func proofColumn(reading *lineage.BlockReading) any {
	if reading.Proof == nil {
		return nil
	}
	return reading.Proof
}

// PartlyKeptBlocks lists, newest first, the blocks below a height whose receipts were taken without all their logs.
func (t Tables) PartlyKeptBlocks(below uint64, limit int) (heights []uint64, err error) {
	err = t.Select(&heights, `
		SELECT block_number FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number < $2 AND NOT orphaned AND NOT kept_every_log
		ORDER BY block_number DESC LIMIT $3`, t.ID, below, limit)
	return heights, err
}

// HasReadBlockFrom reports whether the receipts of any block from a height on were taken.
func (t Tables) HasReadBlockFrom(first uint64) (found bool, err error) {
	err = t.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_read_blocks WHERE deployment_id = $1 AND block_number >= $2 AND NOT orphaned)`, t.ID, first)
	return found, err
}

// BlockAtOrBelow is the highest block up to a height whose hash is held, or nil.
func (t Tables) BlockAtOrBelow(height uint64) (*finality.BlockRef, error) {
	return t.oneBlock(`
		SELECT * FROM (SELECT block_number, block_hash FROM ledger_recent_blocks
		               WHERE deployment_id = $1 AND block_number <= $2 ORDER BY block_number DESC LIMIT 1) AS recent
		UNION ALL
		SELECT * FROM (SELECT block_number, block_hash FROM ledger_read_blocks
		               WHERE deployment_id = $1 AND block_number <= $2 AND NOT orphaned ORDER BY block_number DESC LIMIT 1) AS verified
		ORDER BY block_number DESC LIMIT 1`, t.ID, height)
}

// RecentBlockAtOrAbove is the lowest block from a height on whose hash indexing has kept, or nil.
func (t Tables) RecentBlockAtOrAbove(height uint64) (*finality.BlockRef, error) {
	return t.oneBlock(`
		SELECT block_number, block_hash FROM ledger_recent_blocks
		WHERE deployment_id = $1 AND block_number >= $2 ORDER BY block_number LIMIT 1`, t.ID, height)
}

func (t Tables) oneBlock(query string, args ...any) (*finality.BlockRef, error) {
	var row struct {
		Number uint64      `db:"block_number"`
		Hash   common.Hash `db:"block_hash"`
	}
	err := t.Get(&row, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &finality.BlockRef{Number: row.Number, Hash: row.Hash}, err
}

// BlockProof is what was kept of a block when its receipts were proved, or nil.
func (t Tables) BlockProof(block finality.BlockRef) (proof []byte, err error) {
	err = t.Get(&proof, `
		SELECT proof FROM ledger_read_blocks
		WHERE deployment_id = $1 AND block_number = $2 AND block_hash = $3 AND proof IS NOT NULL ORDER BY epoch DESC LIMIT 1`,
		t.ID, block.Number, block.Hash[:])
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return proof, err
}
