package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// TimedTransfer is a transfer with its block.
type TimedTransfer struct {
	lineage.Transfer
	Block uint64
	// Time is in Unix seconds.
	Time int64
}

// TransfersBetween reads the transfers of a range of blocks, in chain order.
func (t Tables) TransfersBetween(first, last uint64) (transfers []TimedTransfer, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var transfer TimedTransfer
		var amount Number
		err := rows.Scan(&transfer.Block, &transfer.TxIndex, &transfer.LogIndex, &transfer.Time, &transfer.TxHash,
			&transfer.From, &transfer.To, &amount)
		transfer.Amount = amount.Uint256
		transfers = append(transfers, transfer)
		return err
	}, `
		SELECT block_number, tx_index, log_index, block_time, tx_hash, sender, recipient, amount FROM ledger_transfers
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 ORDER BY block_number, tx_index, log_index`, t.ID, first, last)
	return transfers, err
}

var transfersTable = database.Table{Name: "ledger_transfers", Columns: []string{
	"deployment_id", "block_number", "tx_index", "log_index", "block_time", "tx_hash", "sender", "recipient", "amount",
}}

// InsertTransfers stores transfers at positions that have none.
func (t Tables) InsertTransfers(transfers []TimedTransfer) error {
	return t.Insert(transfersTable, database.RowsOf(transfers, func(row []any, transfer TimedTransfer) []any {
		row = append(row, t.ID, int64(transfer.Block), int64(transfer.TxIndex), int64(transfer.LogIndex), transfer.Time)
		return append(row, transfer.TxHash[:], transfer.From[:], transfer.To[:], transfer.Amount.String())
	}))
}

// DeleteTransfers drops the transfers of a range of blocks, and that any of them was examined.
func (t Tables) DeleteTransfers(first, last uint64) error {
	err := t.Exec(`DELETE FROM ledger_transfers WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`, t.ID, first, last)
	if err != nil {
		return err
	}
	return t.Exec(`DELETE FROM ledger_examined_blocks WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`, t.ID, first, last)
}

// InsertExamined records that a block's stored transfers are all that it has.
func (t Tables) InsertExamined(height uint64, source escrow.Source, needsReview bool) error {
	return t.Exec(`INSERT INTO ledger_examined_blocks (deployment_id, block_number, source, needs_review) VALUES ($1, $2, $3, $4)`,
		t.ID, height, string(source), needsReview)
}

// TracesToReview lists the first blocks of a range whose traces tell of more than payments.
func (t Tables) TracesToReview(first, last uint64, limit int) (heights []uint64, err error) {
	err = t.Select(&heights, `
		SELECT block_number FROM ledger_examined_blocks
		WHERE deployment_id = $1 AND needs_review AND block_number BETWEEN $2 AND $3 ORDER BY block_number LIMIT $4`,
		t.ID, first, last, limit)
	return heights, err
}

var doubtfulTable = database.Table{Name: "ledger_doubtful_blocks", Columns: []string{"deployment_id", "block_number"}}

// ReplaceDoubtfulFrom makes these the blocks that are in doubt from a height on.
func (t Tables) ReplaceDoubtfulFrom(first uint64, heights []uint64) error {
	if err := t.Exec(`DELETE FROM ledger_doubtful_blocks WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first); err != nil {
		return err
	}
	rows := database.RowsOf(heights, func(row []any, height uint64) []any { return append(row, t.ID, int64(height)) })
	return t.Insert(doubtfulTable, rows)
}

// ExaminedBetween reads which blocks of a range were examined, and how.
func (t Tables) ExaminedBetween(first, last uint64) (map[uint64]escrow.Source, error) {
	examined := map[uint64]escrow.Source{}
	return examined, t.Each(func(rows *sql.Rows) error {
		var height uint64
		var source escrow.Source
		err := rows.Scan(&height, &source)
		examined[height] = source
		return err
	}, `SELECT block_number, source FROM ledger_examined_blocks WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`,
		t.ID, first, last)
}

// Balance is the registry's at the end of a block.
type Balance struct {
	Block uint64
	// Time is in Unix seconds.
	Time   int64
	Amount lineage.Amount
}

func (t Tables) balances(query string, args ...any) (balances []Balance, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var balance Balance
		err := rows.Scan(&balance.Block, &balance.Time, (*Amount)(&balance.Amount))
		balances = append(balances, balance)
		return err
	}, query, args...)
	return balances, err
}

// BalancesBelow reads the newest balances of blocks below a height, the newest first.
func (t Tables) BalancesBelow(height uint64, limit int) ([]Balance, error) {
	return t.balances(`
		SELECT block_number, block_time, balance FROM ledger_balances
		WHERE deployment_id = $1 AND block_number < $2 ORDER BY block_number DESC LIMIT $3`, t.ID, height, limit)
}

// SetBalance stores a balance in place of any other of its block.
func (t Tables) SetBalance(balance Balance) error {
	return t.Exec(`
		INSERT INTO ledger_balances (deployment_id, block_number, block_time, balance) VALUES ($1, $2, $3, $4)
		ON CONFLICT (deployment_id, block_number) DO UPDATE SET balance = excluded.balance`,
		t.ID, balance.Block, balance.Time, balance.Amount.String())
}

// DeleteBalances drops the balances of a range of blocks.
func (t Tables) DeleteBalances(first, last uint64) error {
	return t.Exec(`DELETE FROM ledger_balances WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`, t.ID, first, last)
}
