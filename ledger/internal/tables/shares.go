package tables

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var sharesTable = database.Table{Name: "ledger_bounty_shares", Columns: []string{"deployment_id", "bounty_id", "block_number", "amount"}}

// InsertShares stores those of newly booked blocks.
func (t Tables) InsertShares(shares []escrow.Share) error {
	return t.Insert(sharesTable, database.RowsOf(shares, func(row []any, share escrow.Share) []any {
		return append(row, t.ID, t.Key(share.BountyID), int64(share.Block), share.Amount.String())
	}))
}

// DeleteSharesFrom drops those of the blocks from a height on.
func (t Tables) DeleteSharesFrom(first uint64) error {
	return t.Exec(`DELETE FROM ledger_bounty_shares WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first)
}

var selectShares = database.Statement{
	Postgres: `SELECT bounty_id, amount FROM ledger_bounty_shares WHERE deployment_id = $1 AND bounty_id = ANY($2::numeric[])`,
	SQLite: `SELECT bounty_id, amount FROM ledger_bounty_shares
		WHERE deployment_id = $1 AND bounty_id IN (SELECT value FROM json_each($2))`,
}

// addShares sums each account's.
func (t Tables) addShares(accounts map[lineage.Uint256]*escrow.Bounty) error {
	return t.Each(func(rows *sql.Rows) error {
		var id Number
		var amount lineage.Amount
		if err := rows.Scan(&id, (*Amount)(&amount)); err != nil {
			return err
		}
		account := accounts[id.Uint256]
		account.Shares = account.Shares.Plus(amount)
		return nil
	}, t.SQL(selectShares), t.ID, t.Keys(slices.Collect(maps.Keys(accounts))))
}
