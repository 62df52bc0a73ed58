package indexer

import (
	"context"
	"errors"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

const (
	// downAfter is how long an endpoint that can be reached may refuse to name its blocks before it counts as down.
	downAfter = 10 * time.Second
	// downRetry spaces the tries on an endpoint that is down.
	downRetry = time.Second
)

// voter is what the poller knows of one endpoint. Only the poller's goroutine touches it.
type voter struct {
	chain.Voter
	// known are the last tips that it confirmed.
	known tips
	// answer is its newest answer that no vote has used yet, or nil.
	answer *answer
	// err is why its last answer was of no use, and failingSince when such answers began.
	err          error
	failingSince time.Time

	asking, down, slow, forked bool
}

// answer is the outcome of asking a voter for its tips.
type answer struct {
	tips
	voter *voter
	err   error
	// reachable is false if the endpoint failed as a whole.
	reachable    bool
	began, ended time.Time
}

// question returns the work of asking, which may run on another goroutine.
func (v *voter) question(policy finality.Policy, latest *chain.Header) func(context.Context) answer {
	reader := tipsReader{node: v.Client, policy: policy, known: v.known}
	return func(ctx context.Context) answer {
		a := answer{voter: v, began: time.Now()}
		a.tips, a.err = reader.read(chain.WithPriority(ctx, chain.PriorityHead), latest)
		a.reachable, a.ended = v.Reachable(), time.Now()
		return a
	}
}

// untilAnswered keeps asking an endpoint that is down, so that it votes again as soon as it is back.
func untilAnswered(ask func(context.Context) answer) func(context.Context) answer {
	return func(ctx context.Context) answer {
		for {
			a := ask(ctx)
			if a.err == nil || errors.Is(a.err, chain.ErrNoTag) || ctx.Err() != nil {
				return a
			}
			pause(ctx, downRetry, nil)
		}
	}
}

func (v *voter) take(a answer) {
	v.asking, v.slow, v.err = false, a.ended.Sub(a.began) > answerWait, a.err
	// One refusal of a tag that it has served is a backend that is starting up, and no reason to abstain.
	lacksTag := errors.Is(a.err, chain.ErrNoTag) && v.known.final == nil
	switch {
	case a.err == nil, lacksTag:
		v.answer, v.known = &a, a.tips
		v.down, v.failingSince = false, time.Time{}
	case errors.Is(a.err, chain.ErrUnconfirmed):
		v.down, v.failingSince = false, time.Time{}
	default:
		if v.failingSince.IsZero() {
			v.failingSince = a.began
		}
		v.down = !a.reachable || a.ended.Sub(v.failingSince) >= downAfter
	}
}

// ballot uses up the voter's answer. Without one, the block that it last finalized still stands.
func (v *voter) ballot() (ballot finality.Ballot, headers []chain.Header) {
	ballot = finality.Ballot{Endpoint: v.ID(), Node: v.Node, Hashes: map[uint64]common.Hash{}, Pruned: map[uint64]bool{}}
	switch {
	case v.answer != nil:
		ballot.Reply, ballot.Head, ballot.LacksTag = finality.Answered, v.known.head.Number, v.answer.err != nil
		headers = append(headers, v.known.head)
	case v.down:
		ballot.Reply = finality.Down
		return ballot, nil
	}
	if final := v.known.final; final != nil {
		ballot.Final = &final.Number
		headers = append(headers, *final)
	}
	v.answer = nil
	return ballot, headers
}
