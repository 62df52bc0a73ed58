package tables

import (
	"database/sql"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// SeenReward is a reward that state gave for a bounty at a block.
type SeenReward struct {
	BountyID, Reward lineage.Uint256
	Block            uint64
}

var selectRewards = database.Statement{
	Postgres: `
		SELECT bounty_id, reward, block_number FROM ledger_rewards
		WHERE deployment_id = $1 AND bounty_id = ANY($2::numeric[]) ORDER BY block_number, reward`,
	SQLite: `
		SELECT bounty_id, reward, block_number FROM ledger_rewards
		WHERE deployment_id = $1 AND bounty_id IN (SELECT value FROM json_each($2)) ORDER BY block_number, reward`,
}

// Rewards lists all that some bounties are known to have had: the one that each was created with, and then the others by block.
func (t Tables) Rewards(ids []lineage.Uint256) (map[lineage.Uint256][]SeenReward, error) {
	creations, err := t.Bounties(ids)
	if err != nil {
		return nil, err
	}
	rewards := map[lineage.Uint256][]SeenReward{}
	for id, creation := range creations {
		rewards[id] = []SeenReward{{BountyID: id, Reward: creation.Amount, Block: creation.Block.Number}}
	}
	return rewards, t.Each(func(rows *sql.Rows) error {
		var id, reward Number
		var block uint64
		err := rows.Scan(&id, &reward, &block)
		rewards[id.Uint256] = append(rewards[id.Uint256], SeenReward{BountyID: id.Uint256, Reward: reward.Uint256, Block: block})
		return err
	}, t.SQL(selectRewards), t.ID, t.Keys(ids))
}

var rewardsTable = database.Table{Name: "ledger_rewards", Columns: []string{"deployment_id", "bounty_id", "reward", "block_number"}}

// InsertRewards stores rewards that Rewards does not list yet.
func (t Tables) InsertRewards(rewards []SeenReward) error {
	return t.Insert(rewardsTable, database.RowsOf(rewards, func(row []any, seen SeenReward) []any {
		return append(row, t.ID, t.Key(seen.BountyID), t.Key(seen.Reward), int64(seen.Block))
	}))
}

// HasRewardsFrom reports whether any bounty's reward was seen in state at or after a height.
func (t Tables) HasRewardsFrom(first uint64) (found bool, err error) {
	err = t.Get(&found, `SELECT EXISTS (SELECT 1 FROM ledger_rewards WHERE deployment_id = $1 AND block_number >= $2)`, t.ID, first)
	return found, err
}

// DeleteRewardsFrom drops those that were read of blocks from a height on.
func (t Tables) DeleteRewardsFrom(first uint64) error {
	if err := t.Exec(`DELETE FROM ledger_block_rewards WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first); err != nil {
		return err
	}
	return t.Exec(`DELETE FROM ledger_rewards WHERE deployment_id = $1 AND block_number >= $2`, t.ID, first)
}

// AttachRewards gives each payment its bounty's rewards, the likeliest first: the last that was seen before it,
// then the earlier ones, and then those that were seen only later. It adds those of its own block, if they are known.
func (t Tables) AttachRewards(blocks []*escrow.Block) error {
	known, err := t.Rewards(Distinct(escrow.BountyIDs(blocks)))
	if err != nil {
		return err
	}
	var heights []uint64
	for _, block := range blocks {
		heights = append(heights, block.Number)
	}
	inForce, err := t.BlockRewards(heights)
	for _, block := range blocks {
		for i := range block.Events {
			payment := &block.Events[i]
			if payment.PaidFrom == nil {
				continue
			}
			if reward, found := inForce[BountyBlock{*payment.PaidFrom, block.Number}]; found {
				payment.RewardsInForce = []lineage.Uint256{reward.AtEnd, reward.AtStart}
			}
			for _, seen := range known[*payment.PaidFrom] {
				if seen.Block <= block.Number {
					payment.Rewards = slices.Insert(payment.Rewards, 0, seen.Reward)
				} else {
					payment.Rewards = append(payment.Rewards, seen.Reward)
				}
			}
		}
	}
	return err
}
