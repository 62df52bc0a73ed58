package lineage

import (
	"fmt"
	"slices"
	"time"
)

// checkAmount compares the first payment with its bounty's reward. See JudgeAmount for the rule.
func (d *decider) checkAmount() Check {
	switch {
	case d.Payment == nil:
		return d.unpaid()
	case d.Submission == nil:
		return waiting(ReasonSubmissionMissing, "there is no submission to name the bounty", d.changed)
	case d.ChainEvidence == nil:
		return d.untried(ReasonAmountPending)
	}

	switch JudgeAmount(d.payout(), d.trustedRewards(), d.MaxFee) {
	case Pass:
		d.recheckRewardOnce()
		if d.MaxFee > 0 {
			d.needRewardForFee()
			return passed("the payment is the bounty's reward, less a fee of at most "+d.MaxFee.String(), d.ChainEvidence.Time)
		}
		return passed("the payment is the bounty's reward", d.ChainEvidence.Time)
	case Fail:
		if !d.matchesCreationLog() {
			// State is the node's word, and a node that was wrong may be right later.
			d.needRewardAtPayment()
			return d.wrongAmount(d.ChainEvidence.RewardAtPayment.Rewards[0])
		}
		d.prove(d.facts.Bounty)
		return d.awaitingProof("only the log of the bounty's creation has this reward", d.ChainEvidence.Time)
	}
	return d.undecidedAmount()
}

// payout takes the event at its word unless the transfer check has let a fee pass: any other shortfall is that check's to report.
func (d *decider) payout() Payout {
	payout := PaidInFull(d.Payment.Amount)
	if evidence := &d.ChainEvidence.Payment; evidence.Received != nil && evidence.Transfer.Result == Pass {
		payout.Received = *evidence.Received
	}
	return payout
}

// rewardRecheckAfter outlasts a node's passing fault, such as a backend that is being replaced.
const rewardRecheckAfter = time.Minute

// recheckRewardOnce asks for state to be read once more, later, if it alone has passed a payment that the bounty's
// log contradicts. A false answer then heals, also where there is no other endpoint.
func (d *decider) recheckRewardOnce() {
	contradictsLog := d.facts.Bounty != nil && !d.matchesCreationLog()
	if !contradictsLog || HasPassed(rewardRecheckAfter, d.ChainEvidence.Time, d.now) {
		return
	}
	d.ShortestChainWait = rewardRecheckAfter
	if d.ChainEvidence.RewardAtPayment != nil {
		d.RewardWork = Retry
	}
}

// needRewardForFee asks for the reward at the payment's block where the books cannot tell its fee without that.
// The payment has passed, and does not wait for the answer.
func (d *decider) needRewardForFee() {
	evidence := d.ChainEvidence
	reading := evidence.RewardAtPayment
	isAnswered := reading != nil && (len(reading.Rewards) > 0 || reading.Unavailable)
	// An event that gives more than the contributor received gives the reward itself.
	isGross := d.payout().Received != d.Payment.Amount
	if isAnswered || isGross || evidence.State == nil {
		return
	}
	if !PaysUnchangedReward(&d.Payment.Event, d.facts.Bounty, evidence.State, d.MaxFee) {
		d.needRewardAtPayment()
	}
}

// trustedRewards leaves out a creation whose log is not proved, since a node could alter it to fit a wrong payment.
func (d *decider) trustedRewards() Rewards {
	var rewards Rewards
	if bounty := d.facts.Bounty; bounty != nil && d.isProved(bounty.Block) {
		rewards.Created = &bounty.Amount
	}
	if state := d.ChainEvidence.State; state != nil {
		rewards.Present = state.Reward
	}
	if reading := d.ChainEvidence.RewardAtPayment; reading != nil {
		rewards.AtPayment = reading.Rewards
	}
	return rewards
}

func (d *decider) matchesCreationLog() bool {
	return d.facts.Bounty != nil && d.payout().Fits(d.facts.Bounty.Amount, d.MaxFee)
}

// matchedEarlierState reports whether the payment was the present reward at some earlier reading.
func (d *decider) matchedEarlierState() bool {
	return slices.ContainsFunc(d.facts.Chain, func(record Stamped[ChainEvidence]) bool {
		state := record.Evidence.State
		hasReward := record.Fingerprint == d.ChainFingerprint && state != nil && state.Reward != nil
		return hasReward && d.payout().Fits(*state.Reward, d.MaxFee)
	})
}

// undecidedAmount handles a payment that fits no trusted reward, while state at its block is not known.
// It tries each source of the reward in turn: earlier state, present state, the creation's log, and state at that block.
func (d *decider) undecidedAmount() Check {
	evidence := d.ChainEvidence
	switch {
	case d.matchedEarlierState():
		return d.passedBeforeRewardChanged()
	case evidence.State == nil:
		return d.amountPending(evidence.StateObstacle)
	case d.creationMayProveAmount():
		d.prove(d.facts.Bounty)
		return d.amountPending("the log of the bounty's creation is still to be proved")
	case d.rules.NoRewardInState:
		return d.unknownAmount("the ABI has no getter that tells the reward at that block")
	case evidence.RewardAtPayment != nil && evidence.RewardAtPayment.Unavailable:
		return d.unknownAmount(evidence.RewardAtPayment.Obstacle)
	}
	return d.awaitRewardAtPayment()
}

// passedBeforeRewardChanged keeps a pass, which only state at the payment's block can undo.
func (d *decider) passedBeforeRewardChanged() Check {
	if d.ChainEvidence.RewardAtPayment == nil {
		d.needRewardAtPayment()
	}
	return passed("the payment was the bounty's reward when it was first checked", d.ChainEvidence.Time)
}

// creationMayProveAmount reports whether the creation's log has the amount, and no try at proving that log has failed.
func (d *decider) creationMayProveAmount() bool {
	return d.matchesCreationLog() && !slices.Contains(d.ChainEvidence.Unproved, d.facts.Bounty.Block)
}

// awaitRewardAtPayment asks for state at the payment's block, and gives the check until that is in.
func (d *decider) awaitRewardAtPayment() Check {
	d.needRewardAtPayment()
	evidence := d.ChainEvidence
	disputedByOlderRules := evidence.Rules < RulesVersion && d.facts.Was == StatusDisputed
	if present := d.trustedRewards().Present; present != nil && disputedByOlderRules {
		// Keeping the dispute until the answer is in also keeps the finding's acknowledgement.
		return d.wrongAmount(*present)
	}
	if reading := evidence.RewardAtPayment; reading != nil {
		return d.amountPending(reading.Obstacle)
	}
	return d.amountPending("the reward at the payment's block is still to be read")
}

func (d *decider) needRewardAtPayment() {
	switch {
	case d.rules.NoRewardInState:
	case d.ChainEvidence.RewardAtPayment == nil:
		d.RewardWork = FirstTry
	default:
		d.RewardWork = Retry
	}
}

func (d *decider) amountPending(obstacle string) Check {
	if d.staysFinalUntilAmountIsChecked() {
		return skipped("it was final before its amount could be checked, which is under way: "+obstacle, d.ChainEvidence.Time)
	}
	return waiting(ReasonAmountPending, obstacle, d.ChainEvidence.Time)
}

func (d *decider) wrongAmount(reward Uint256) Check {
	paid, advice := d.Payment.Amount, ""
	if paid.Compare(reward) < 0 {
		paid, advice = d.payout().Received, ": if the rest is a fee, see --max-fee"
	}
	detail := fmt.Sprintf("it was paid %s, but the reward of bounty %s was %s%s",
		d.rules.Currency.describe(paid.Big()), d.Submission.BountyID, d.rules.Currency.describe(reward.Big()), advice)
	if d.Checks.Lineage.Result == Fail && d.prove(&d.Payment.Event) {
		// A dataset has one finding for all the ways in which its events break the rules.
		return failed(FindingLineageConflict, detail, d.changed)
	}
	return d.failConflict(conflict{"amount", detail, []*Event{&d.Payment.Event}})
}

func (d *decider) unknownAmount(obstacle string) Check {
	payment := d.Payment
	cause := Cause{
		Kind: FindingAmountUnknown,
		Key:  payment.Fingerprint().Hex(),
		Detail: fmt.Sprintf("it was paid %s in block %d, and no reward of bounty %s is confirmed to be that: %s",
			d.rules.Currency.describe(payment.Amount.Big()), payment.Block.Number, d.Submission.BountyID, obstacle),
		Evidence: map[string]string{"amount": payment.Amount.String(), "tx_hash": payment.TxHash.Hex()},
	}
	if bounty := d.facts.Bounty; bounty != nil {
		cause.Evidence["created_reward"] = bounty.Amount.String()
	}
	if present := d.trustedRewards().Present; present != nil {
		cause.Evidence["present_reward"] = present.String()
	}
	if d.rejected() {
		// Its lineage has a finding already, and no decision on the amount would settle it.
		return skipped(cause.Detail, d.ChainEvidence.Time)
	}
	if waiver := d.reportWaivable(cause); waiver != nil {
		return waived(waiver, cause.Detail)
	}
	// An endpoint with the old state, or with the creation's receipts, may be added later.
	d.needRewardAtPayment()
	if d.facts.Bounty != nil {
		// A log that has another reward may itself be false, and nothing else may show that.
		d.prove(d.facts.Bounty)
	}
	return waiting(ReasonAmountUnknown, cause.Detail, d.ChainEvidence.Time)
}
