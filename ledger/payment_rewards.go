package ledger

import (
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// paymentReward is the reward that was in force at a payment. It tells the books how much that payment withheld.
type paymentReward struct {
	tables.BlockReward
	// wasRead is false if the reward is only taken to have stayed as it was created.
	wasRead bool
}

// notePaymentReward has what a payment's checks show of that reward stored as the Tx commits.
func (tx *Tx) notePaymentReward(task *lineage.ChainTask, evidence *lineage.ChainEvidence) {
	var noted paymentReward
	noted.BountyID, noted.Block = task.Submission.BountyID, task.Payment.Block.Number
	switch reading := evidence.RewardAtPayment; {
	case reading != nil && len(reading.Rewards) > 0:
		noted.AtEnd, noted.AtStart, noted.wasRead = reading.Rewards[0], reading.Rewards[len(reading.Rewards)-1], true
	case tx.Rules.MaxFee > 0 && lineage.PaysUnchangedReward(task.Payment, task.Bounty, evidence.State, tx.Rules.MaxFee):
		noted.AtEnd, noted.AtStart = task.Bounty.Amount, task.Bounty.Amount
	default:
		return
	}
	tx.paymentRewards = append(tx.paymentRewards, noted)
}

// savePaymentRewards follows saveRewards. Only a reward that was read replaces one that is stored.
func (tx *Tx) savePaymentRewards() error {
	if len(tx.paymentRewards) == 0 {
		return nil
	}
	var heights []uint64
	var ids []lineage.Uint256
	for _, noted := range tx.paymentRewards {
		heights, ids = append(heights, noted.Block), append(ids, noted.BountyID)
	}
	stored, err := tx.db.BlockRewards(heights)
	if err != nil {
		return err
	}
	known, err := tx.db.Rewards(tables.Distinct(ids))
	if err != nil {
		return err
	}

	changed := map[tables.BountyBlock]tables.BlockReward{}
	for _, noted := range tx.paymentRewards {
		at := noted.BountyBlock
		before, wasStored := stored[at]
		if wasStored && (!noted.wasRead || before == noted.BlockReward) {
			continue
		}
		if wasStored {
			if err := tx.db.DeleteBlockReward(at); err != nil {
				return err
			}
		}
		stored[at], changed[at] = noted.BlockReward, noted.BlockReward
		if wasStored || noted.mayBeConfused(known[at.BountyID], tx.Rules.MaxFee) {
			tx.unbookFrom(at.Block)
		}
	}
	return tx.db.InsertBlockRewards(slices.Collect(maps.Values(changed)))
}

// mayBeConfused reports whether a payment of this reward could be of another that its bounty has had.
// If not, the books have found the right one already.
func (r paymentReward) mayBeConfused(known []tables.SeenReward, maxFee lineage.Fee) bool {
	areClose := func(a, b lineage.Uint256) bool { return a != b && (maxFee.Allows(a, b) || maxFee.Allows(b, a)) }
	return slices.ContainsFunc(known, func(other tables.SeenReward) bool {
		return areClose(r.AtEnd, other.Reward) || areClose(r.AtStart, other.Reward)
	})
}
