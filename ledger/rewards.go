package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// moneyBlocks reads what the books are derived from. A payment that is announced less its fee needs its bounty's reward.
func (s *Snapshot) moneyBlocks(first, last uint64) ([]*escrow.Block, error) {
	blocks, err := s.db.MoneyBlocks(first, last)
	if err != nil || s.Rules.MaxFee == 0 {
		return blocks, err
	}
	return blocks, s.db.AttachRewards(blocks)
}

// noteReward has a reward that state gave stored as the Tx commits. It may be nil.
func (tx *Tx) noteReward(bounty lineage.Uint256, reward *lineage.Uint256, block uint64) {
	if reward != nil {
		tx.seenRewards = append(tx.seenRewards, tables.SeenReward{BountyID: bounty, Reward: *reward, Block: block})
	}
}

// noteRewardsOf notes those that a payment's checks have read, other than the one that its bounty was created with.
func (tx *Tx) noteRewardsOf(task *lineage.ChainTask, evidence *lineage.ChainEvidence) {
	if !task.NeedsBounty() {
		return
	}
	tx.notePaymentReward(task, evidence)
	note := func(reward *lineage.Uint256, block uint64) {
		if task.Bounty == nil || reward != nil && *reward != task.Bounty.Amount {
			tx.noteReward(task.Submission.BountyID, reward, block)
		}
	}
	if reading := evidence.RewardAtPayment; reading != nil {
		for _, reward := range reading.Rewards {
			note(&reward, task.Payment.Block.Number)
		}
	}
	if state := evidence.State; state != nil {
		note(state.Reward, state.Block.Number)
	}
}

// saveRewards stores the noted rewards that are new. Each may show that its bounty's payments withheld a fee.
func (tx *Tx) saveRewards() error {
	if len(tx.seenRewards) == 0 {
		return nil
	}
	var ids []lineage.Uint256
	for _, seen := range tx.seenRewards {
		ids = append(ids, seen.BountyID)
	}
	known, err := tx.db.Rewards(tables.Distinct(ids))
	if err != nil {
		return err
	}
	var added []tables.SeenReward
	for _, seen := range tx.seenRewards {
		if slices.ContainsFunc(known[seen.BountyID], func(other tables.SeenReward) bool { return other.Reward == seen.Reward }) {
			continue
		}
		known[seen.BountyID] = append(known[seen.BountyID], seen)
		added = append(added, seen)
		if err := tx.unbookFeesOf(seen.BountyID); err != nil {
			return err
		}
	}
	return tx.db.InsertRewards(added)
}

func (tx *Tx) unbookFeesOf(bounty lineage.Uint256) error {
	if tx.Rules.MaxFee == 0 {
		return nil
	}
	payments, err := tx.Movements(MovementQuery{BountyID: &bounty, Kind: escrow.Payment, Limit: 1})
	if len(payments) > 0 {
		tx.unbookFrom(payments[0].BlockNumber)
	}
	return err
}
