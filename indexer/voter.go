package indexer

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// downRetry spaces the tries on an endpoint that is down.
const downRetry = time.Second

// voter is what the poller knows of one endpoint. It belongs to the poller's goroutine.
type voter struct {
	chain.Voter
	health finality.Health
	// confirmed are the last tags that it confirmed.
	confirmed tags
	// answer is its newest answer that no vote has used yet, or nil.
	answer *answer
	// err is why its last answer was of no use.
	err error

	// comparisonTook is the time.Duration of its last comparison. It is the one field that other goroutines write.
	comparisonTook atomic.Int64

	asking, slow, forked bool
}

// answer is the result of asking a voter for its tags.
type answer struct {
	finality.Attempt
	voter *voter
	tags  tags
	err   error
}

// request returns the work of asking, which may run on another goroutine.
func (v *voter) request(policy finality.Policy, latest *chain.Header) func(context.Context) answer {
	reader := tagReader{node: v.Client, policy: policy, confirmed: v.confirmed}
	return func(ctx context.Context) answer {
		began := time.Now()
		read, err := reader.read(chain.WithPriority(ctx, chain.PriorityHead), latest)
		attempt := finality.Attempt{
			Outcome:   outcomeOf(err),
			Reachable: v.Reachable(),
			Began:     began,
			Ended:     time.Now(),
		}
		return answer{Attempt: attempt, voter: v, tags: read, err: err}
	}
}

func outcomeOf(err error) finality.Outcome {
	switch {
	case err == nil:
		return finality.TagsConfirmed
	case errors.Is(err, chain.ErrNoTag):
		return finality.TagRefused
	case errors.As(err, new(tagError)):
		return finality.OnlyHeadGiven
	case errors.Is(err, chain.ErrUnconfirmed):
		return finality.TagsUnconfirmed
	}
	return finality.TagsFailed
}

// untilAnswered keeps asking an endpoint that is down, so that it votes again as soon as it is back.
func untilAnswered(ask func(context.Context) answer) func(context.Context) answer {
	return func(ctx context.Context) answer {
		for {
			a := ask(ctx)
			if a.Usable() || ctx.Err() != nil {
				return a
			}
			pause(ctx, downRetry, nil)
		}
	}
}

func (v *voter) take(a answer) {
	v.asking = false
	v.slow = a.Ended.Sub(a.Began) > answerWait
	v.err = a.err
	v.health = v.health.After(a.Attempt)
	if a.Usable() {
		v.answer = &a
		v.confirmed = a.tags
	}
}

// ballot uses up the voter's answer. Without one, the block that it last finalized still stands.
func (v *voter) ballot() (ballot finality.Ballot, headers []chain.Header) {
	ballot = finality.Ballot{Endpoint: v.ID(), Node: v.Node, Hashes: map[uint64]common.Hash{}, Pruned: map[uint64]bool{}}
	ballot.LacksTag = v.health.LacksTag
	switch {
	case v.answer != nil:
		ballot.Reply = finality.Answered
		ballot.Head = v.confirmed.Head.Number
		ballot.TagFailed = v.answer.Outcome != finality.TagsConfirmed && !ballot.LacksTag
		headers = append(headers, v.confirmed.Head)
	case v.health.Down:
		ballot.Reply = finality.Down
		return ballot, nil
	}
	if final := v.confirmed.Final; final != nil {
		ballot.Final = &final.Number
		headers = append(headers, *final)
	}
	v.answer = nil
	return ballot, headers
}
