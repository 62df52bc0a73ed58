package verifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// readRewards adds the reward at its payment's block to the evidence of each task that asks for it.
func (v *Chain) readRewards(ctx context.Context, tasks []lineage.ChainTask, evidence []lineage.ChainEvidence) {
	var asking []int
	for i := range tasks {
		if tasks[i].ReadRewardAtPayment {
			asking = append(asking, i)
		}
	}
	if len(asking) == 0 {
		return
	}
	// State is pruned from the oldest block on, so one refusal answers for all older payments.
	slices.SortFunc(asking, func(a, b int) int {
		return cmp.Compare(tasks[b].Payment.Block.Number, tasks[a].Payment.Block.Number)
	})

	reader := NewRewardReader(v.registry)
	var refusal *lineage.RewardReading
	for _, i := range asking {
		if refusal != nil {
			evidence[i].RewardAtPayment = refusal
			continue
		}
		reading, err := reader.AtPayment(ctx, tasks[i].Submission.BountyID, tasks[i].Payment)
		if errors.Is(err, chain.ErrStateUnavailable) {
			refusal = &reading
		} else if err != nil {
			reading = failedRewardReading(v.advised(err))
		}
		evidence[i].RewardAtPayment = &reading
	}
}

// RewardReader reads bounties' rewards from old state, and asks once for each bounty and block.
type RewardReader struct {
	registry  chain.Registry
	endpoints []*chain.Client
	known     map[bountyAt]*lineage.Uint256
}

type bountyAt struct {
	bounty lineage.Uint256
	block  finality.BlockRef
}

// NewRewardReader returns a reader that asks every endpoint.
func NewRewardReader(registry chain.Registry) *RewardReader {
	return &RewardReader{registry: registry, endpoints: registry.Client.Endpoints(), known: map[bountyAt]*lineage.Uint256{}}
}

// AtPayment reads the reward at the end of a payment's block. If that is not what was paid, it reads the
// reward at the block's start too, since a later transaction may have changed it.
// The reading says in words what the error says.
func (r *RewardReader) AtPayment(ctx context.Context, bounty lineage.Uint256, payment *lineage.Event) (lineage.RewardReading, error) {
	atEnd, err := r.at(ctx, bounty, payment.Block)
	if err != nil {
		return failedRewardReading(err), err
	}
	if atEnd != nil && *atEnd == payment.Amount {
		return lineage.JudgeRewardsAtPayment(payment, atEnd, nil), nil
	}
	atStart, err := r.atStartOf(ctx, bounty, payment.Block)
	if err != nil {
		return failedRewardReading(err), err
	}
	return lineage.JudgeRewardsAtPayment(payment, atEnd, atStart), nil
}

func failedRewardReading(err error) lineage.RewardReading {
	if errors.Is(err, chain.ErrStateUnavailable) {
		return lineage.RewardReading{Unavailable: true, Obstacle: "no endpoint keeps the state of that block"}
	}
	return lineage.RewardReading{Obstacle: err.Error()}
}

func (r *RewardReader) atStartOf(ctx context.Context, bounty lineage.Uint256, block finality.BlockRef) (*lineage.Uint256, error) {
	headers, err := r.registry.Client.Headers(ctx, []uint64{block.Number})
	if err != nil {
		return nil, err
	}
	if headers[0].BlockRef != block {
		return nil, fmt.Errorf("the node has another block at the payment's height, %d", block.Number)
	}
	return r.at(ctx, bounty, finality.BlockRef{Number: block.Number - 1, Hash: headers[0].Parent})
}

// at is nil if the bounty did not exist. It is what most of the endpoints that keep the block's state say,
// and that state counts as unavailable only if every endpoint says so.
func (r *RewardReader) at(ctx context.Context, bounty lineage.Uint256, block finality.BlockRef) (*lineage.Uint256, error) {
	if reward, read := r.known[bountyAt{bounty, block}]; read {
		return reward, nil
	}
	var answers []*lineage.Uint256
	var failure error
	for _, endpoint := range r.endpoints {
		state, err := r.registry.On(endpoint).ConfirmedState(ctx, block, chain.StateQuery{Bounties: []lineage.Uint256{bounty}})
		if err == nil {
			answers = append(answers, state.Bounties[bounty].Reward)
		} else if failure == nil || errors.Is(failure, chain.ErrStateUnavailable) {
			failure = err
		}
	}
	if len(answers) == 0 {
		return nil, failure
	}
	reward, agreed := lineage.AgreedReward(answers)
	if !agreed {
		return nil, fmt.Errorf("the endpoints give different rewards for bounty %s at block %d", bounty, block.Number)
	}
	r.known[bountyAt{bounty, block}] = reward
	return reward, nil
}

// putRewardsToOthers asks the other endpoints for each present reward that needs them, and keeps what most say.
// Where they are split, the reading is left with no reward.
func (v *Chain) putRewardsToOthers(ctx context.Context, reading *stateReading, others []*chain.Client, tasks []lineage.ChainTask) {
	answers := map[lineage.Uint256][]*lineage.Uint256{}
	for i := range tasks {
		if _, bounty := recordsFor(&tasks[i], reading.State); tasks[i].NeedsOtherEndpoints(bounty) {
			answers[tasks[i].Submission.BountyID] = []*lineage.Uint256{bounty.Reward}
		}
	}
	if len(answers) == 0 {
		return
	}
	query := chain.StateQuery{Bounties: slices.SortedFunc(maps.Keys(answers), lineage.Uint256.Compare)}
	for _, endpoint := range others {
		other, err := v.registry.On(endpoint).LatestFrom(ctx, reading.Block.Number, query)
		if err != nil {
			continue
		}
		for id := range answers {
			answers[id] = append(answers[id], other.Bounties[id].Reward)
		}
	}
	for id := range answers {
		bounty := reading.Bounties[id]
		bounty.Reward, _ = lineage.AgreedReward(answers[id])
		reading.Bounties[id] = bounty
	}
}
