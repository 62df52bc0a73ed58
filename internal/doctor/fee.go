package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// shortPayment is one whose contributor received less than --max-fee allows.
type shortPayment struct {
	dataset lineage.Uint256
	fee     lineage.Fee
}

// examineFee suggests only a fee that is the registry's rule: one that every payment shows.
// To suggest what only some lack could pass a theft off as a fee.
func (d *doctor) examineFee(ctx context.Context, registry chain.Registry, s *sample, payments []triedPayment) {
	var short []shortPayment
	rewards := verifier.NewRewardReader(registry)
	for _, payment := range payments {
		payout := lineage.PaidInFull(payment.Amount)
		if payment.Received != nil {
			payout.Received = *payment.Received
		}
		due := d.dueFor(ctx, rewards, s, payment)
		if fee, isFee := lineage.FeeTaken(due, payout.Received); isFee && !payout.Fits(due, d.options.MaxFee) {
			short = append(short, shortPayment{payment.DatasetID, fee})
		}
	}
	if len(short) == 0 {
		d.registry.ok("fee", "no payment that was tried has more than %s withheld", d.options.MaxFee)
		return
	}

	// The second highest is the highest that two payments need.
	slices.SortStableFunc(short, func(a, b shortPayment) int { return int(b.fee) - int(a.fee) })
	usual := short[min(1, len(short)-1)]
	evidence := fmt.Sprintf("the contributor of dataset %s received %s less than the reward", usual.dataset, usual.fee)
	if len(short) == 1 && len(payments) > 1 {
		d.registry.warn("fee", "%s, unlike the others, so it would be disputed: if that is a fee, use --max-fee %s", evidence, usual.fee)
		return
	}
	d.registry.fail("fee", "%s, so such payments would be disputed: if that is the registry's fee, use --max-fee %s", evidence, usual.fee)
	if len(short) == len(payments) {
		d.suggest("max-fee", evidence, usual.fee.String())
	}
}

// dueFor is the least reward of the payment's bounty that covers it, or the payment's own amount if none is known to.
func (d *doctor) dueFor(ctx context.Context, reader *verifier.RewardReader, s *sample, payment triedPayment) lineage.Uint256 {
	var rewards []lineage.Uint256
	for _, e := range s.events {
		if e.Kind == lineage.BountyCreated && e.BountyID == payment.bounty {
			rewards = append(rewards, e.Amount)
		}
	}
	if !slices.Contains(rewards, payment.Amount) && d.contract.RewardSources().State {
		rewards = append(rewards, d.rewardsInState(ctx, reader, payment)...)
	}
	rewards = slices.DeleteFunc(rewards, func(reward lineage.Uint256) bool { return reward.Compare(payment.Amount) < 0 })
	if len(rewards) == 0 {
		return payment.Amount
	}
	return slices.MinFunc(rewards, lineage.Uint256.Compare)
}

// rewardsInState are those at the payment's block, or where that state is refused the present one.
func (d *doctor) rewardsInState(ctx context.Context, reader *verifier.RewardReader, payment triedPayment) []lineage.Uint256 {
	if reading, err := reader.AtPayment(ctx, payment.bounty, payment.Event); err == nil {
		return reading.Rewards
	}
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: d.contract}
	state, err := registry.Latest(ctx, chain.StateQuery{Bounties: []lineage.Uint256{payment.bounty}})
	if err != nil || state.Bounties[payment.bounty].Reward == nil {
		return nil
	}
	return []lineage.Uint256{*state.Bounties[payment.bounty].Reward}
}
