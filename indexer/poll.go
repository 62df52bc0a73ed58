package indexer

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// answerWait is how long a vote that is in a hurry waits for the other endpoints once one has answered.
// An answer that comes later counts in the next vote.
const answerWait = time.Second

// Poller puts the same questions to every endpoint, and marks on the client which of them may be read from.
// It is for one goroutine at a time.
type Poller struct {
	client  *chain.Client
	policy  finality.Policy
	quorum  int
	voters  []*voter
	answers chan answer
}

// NewPoller returns a poller whose votes need a majority, or quorum endpoints if that is not 0.
func NewPoller(client *chain.Client, policy finality.Policy, quorum int) *Poller {
	p := &Poller{client: client, policy: policy, quorum: quorum}
	for _, endpoint := range client.Voters() {
		p.voters = append(p.voters, &voter{Voter: endpoint, down: !endpoint.Reachable()})
	}
	p.answers = make(chan answer, len(p.voters))
	return p
}

// Several reports whether there is more than one endpoint.
func (p *Poller) Several() bool { return len(p.voters) > 1 }

// Question says how to hold a vote.
type Question struct {
	Memory finality.Memory
	Now    time.Time
	// Hurried does not wait for slow endpoints. They have then not agreed yet.
	Hurried bool
	// Final is the ledger's final block, or nil. Where endpoints part below it is not searched for.
	Final *finality.BlockRef

	// latest is a reply that the only endpoint has just given, or nil.
	latest *chain.Header
}

// Vote asks each endpoint for its head and final block, and then for its hash at the others'.
// Its only error is that of ctx.
func (p *Poller) Vote(ctx context.Context, q Question) (*Election, error) {
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	if p.Several() && p.client.Concurrency() > 1 {
		p.askTogether(ctx, q.Hurried)
	} else {
		for _, v := range p.voters {
			v.take(v.question(p.policy, q.latest)(ctx))
		}
	}
	e := newElection(p.voters)
	p.compare(ctx, e, finality.Heights(e.ballots, q.Memory))
	e.Verdict = finality.Vote(e.ballots, q.Memory, p.quorum, q.Now)
	p.narrowSplit(ctx, e, q)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.mark(e)
	return e, nil
}

func (p *Poller) askTogether(ctx context.Context, hurried bool) {
	for len(p.answers) > 0 {
		a := <-p.answers
		a.voter.take(a)
	}
	for _, v := range p.voters {
		if v.answer != nil && !hurried && time.Since(v.answer.ended) > answerWait {
			v.answer = nil
		}
		if v.answer == nil && !v.asking {
			p.askInBackground(v)
		}
	}

	var deadline <-chan time.Time
	for {
		canGoOn := hurried && slices.ContainsFunc(p.voters, func(v *voter) bool { return v.answer != nil && !v.forked })
		awaited := func(v *voter) bool { return v.asking && !v.down && (!canGoOn || !v.slow) }
		if !slices.ContainsFunc(p.voters, awaited) {
			return
		}
		if canGoOn && deadline == nil {
			deadline = time.After(answerWait)
		}
		select {
		case a := <-p.answers:
			a.voter.take(a)
		case <-deadline:
			for _, v := range p.voters {
				v.slow = v.slow || v.asking
			}
		case <-ctx.Done():
			return
		}
	}
}

func (p *Poller) askInBackground(v *voter) {
	ask := v.question(p.policy, nil)
	if v.down {
		ask = untilAnswered(ask)
	}
	v.asking = true
	p.client.Go(func(ctx context.Context) { p.answers <- ask(ctx) })
}

// compare asks each endpoint that has answered for those of the heights that it has reached and not yet given.
func (p *Poller) compare(ctx context.Context, e *Election, heights []uint64) {
	var asking errgroup.Group
	asking.SetLimit(p.client.Concurrency())
	for i, v := range p.voters {
		ballot := &e.ballots[i]
		missing := slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool {
			_, known := ballot.Hashes[height]
			return known || ballot.Reply != finality.Answered || height > ballot.Head
		})
		if len(missing) == 0 {
			continue
		}
		asking.Go(func() error {
			kept, pruned := v.HeadersKept(ctx, missing)
			e.note(i, kept)
			for _, height := range pruned {
				ballot.Pruned[height] = true
			}
			return nil
		})
	}
	_ = asking.Wait() // a height that could not be read stays missing
}

// narrowSplit finds by halving where the endpoints part, so that the blocks that they share can be final.
func (p *Poller) narrowSplit(ctx context.Context, e *Election, q Question) {
	var low uint64
	for _, shared := range []*finality.BlockRef{q.Final, e.Final} {
		if shared != nil {
			low = max(low, shared.Number+1)
		}
	}
	if e.Split == nil || e.comparedAt(max(*e.Split, 1)-1) {
		return
	}
	for e.Split != nil && low < *e.Split && ctx.Err() == nil {
		middle := low + (*e.Split-low)/2
		p.compare(ctx, e, []uint64{middle})
		e.Verdict = finality.Vote(e.ballots, q.Memory, p.quorum, q.Now)
		if e.Split != nil && *e.Split > middle {
			low = middle + 1
		}
	}
}

func (p *Poller) mark(e *Election) {
	marks := make([]chain.Mark, len(p.voters))
	for i, v := range p.voters {
		ballot := &e.ballots[i]
		v.forked = e.Standings[i] == finality.Forked
		shortOfFinal := ballot.Reply == finality.Answered && e.Final != nil && ballot.Head < e.Final.Number
		marks[i] = chain.Mark{Forked: v.forked, Behind: shortOfFinal || e.Standings[i] == finality.Stuck}
	}
	p.client.Mark(marks)
}
