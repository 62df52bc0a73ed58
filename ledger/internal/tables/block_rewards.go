package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// BountyBlock is a block in which a bounty paid.
type BountyBlock struct {
	BountyID lineage.Uint256
	Block    uint64
}

// BlockReward is a bounty's reward at either end of such a block.
type BlockReward struct {
	BountyBlock
	AtEnd, AtStart lineage.Uint256
}

var selectBlockRewards = database.Statement{
	Postgres: `
		SELECT bounty_id, block_number, at_end, at_start FROM ledger_block_rewards
		WHERE deployment_id = $1 AND block_number = ANY($2::bigint[])`,
	SQLite: `
		SELECT bounty_id, block_number, at_end, at_start FROM ledger_block_rewards
		WHERE deployment_id = $1 AND block_number IN (SELECT value FROM json_each($2))`,
}

// BlockRewards reads those of all bounties at some heights.
func (t Tables) BlockRewards(heights []uint64) (map[BountyBlock]BlockReward, error) {
	rewards := map[BountyBlock]BlockReward{}
	return rewards, t.Each(func(rows *sql.Rows) error {
		var id, atEnd, atStart Number
		var block uint64
		err := rows.Scan(&id, &block, &atEnd, &atStart)
		key := BountyBlock{id.Uint256, block}
		rewards[key] = BlockReward{key, atEnd.Uint256, atStart.Uint256}
		return err
	}, t.SQL(selectBlockRewards), t.ID, t.Heights(heights))
}

var blockRewardsTable = database.Table{
	Name:    "ledger_block_rewards",
	Columns: []string{"deployment_id", "block_number", "bounty_id", "at_end", "at_start"},
}

// InsertBlockRewards stores those of bounties and blocks that have none.
func (t Tables) InsertBlockRewards(rewards []BlockReward) error {
	return t.Insert(blockRewardsTable, database.RowsOf(rewards, func(row []any, r BlockReward) []any {
		return append(row, t.ID, int64(r.Block), t.Key(r.BountyID), t.Key(r.AtEnd), t.Key(r.AtStart))
	}))
}

// DeleteBlockReward drops one.
func (t Tables) DeleteBlockReward(at BountyBlock) error {
	return t.Exec(`DELETE FROM ledger_block_rewards WHERE deployment_id = $1 AND block_number = $2 AND bounty_id = $3`,
		t.ID, at.Block, t.Key(at.BountyID))
}
