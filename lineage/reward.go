package lineage

import "slices"

// Rewards are the values that a bounty's reward is known to have had. A sponsor may change it at any time.
type Rewards struct {
	// Created is from the bounty's log, and Present from recent state. Either is nil if it is unknown.
	Created, Present *Uint256
	// AtPayment is from state at the end of the payment's block, and at its start if that was read.
	AtPayment []Uint256
}

// JudgeAmount passes a payout of the created or the present reward, less at most the fee. Any other is judged by state
// at its own block, and is Pending without that.
func JudgeAmount(paid Payout, rewards Rewards, maxFee Fee) Result {
	fits := func(reward Uint256) bool { return paid.Fits(reward, maxFee) }
	switch {
	case rewards.Created != nil && fits(*rewards.Created), rewards.Present != nil && fits(*rewards.Present):
		return Pass
	case slices.ContainsFunc(rewards.AtPayment, fits):
		return Pass
	case len(rewards.AtPayment) > 0:
		return Fail
	}
	return Pending
}

// PaysUnchangedReward reports whether a bounty has the reward that it was created with, and a payment announces that reward,
// in full or less just maxFee. For any other payment, only state at its block shows how much it withheld.
// The creation and the state may be nil.
func PaysUnchangedReward(payment, creation *Event, state *StateReading, maxFee Fee) bool {
	if creation == nil || state == nil || !isAmount(state.Reward, creation.Amount) {
		return false
	}
	return payment.Amount == creation.Amount || maxFee.leaves(creation.Amount, payment.Amount)
}

func isAmount(known *Uint256, amount Uint256) bool { return known != nil && *known == amount }

// AgreedReward is the reward that more than half of some endpoints' answers give. Nil is a bounty that does not exist.
func AgreedReward(answers []*Uint256) (reward *Uint256, agreed bool) {
	for _, answer := range answers {
		var same int
		for _, other := range answers {
			if other == answer || answer != nil && isAmount(other, *answer) {
				same++
			}
		}
		if 2*same > len(answers) {
			return answer, true
		}
	}
	return nil, false
}

// RewardReading is a try at reading a bounty's reward from state at a payment's block.
type RewardReading struct {
	// Rewards is Rewards.AtPayment. It is empty if the try failed, and then Obstacle says why.
	Rewards  []Uint256 `json:"rewards,omitempty"`
	Obstacle string    `json:"obstacle,omitempty"`
	// Unavailable is set if the nodes answered that they cannot tell. It is not set by an outage.
	Unavailable bool `json:"unavailable,omitempty"`
}

// after keeps the earlier reading unless this one says at least as much.
func (r *RewardReading) after(prior *RewardReading) *RewardReading {
	switch {
	case r == nil:
		return prior
	case prior == nil, len(r.Rewards) > 0:
		return r
	case len(prior.Rewards) > 0, prior.Unavailable:
		return prior
	}
	return r
}
