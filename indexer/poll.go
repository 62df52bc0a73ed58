package indexer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
)

// answerWait is how long a vote that is in a hurry waits for the other endpoints once one has answered.
// Tags that come later count in the next vote.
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
		down := !endpoint.Late() && !endpoint.Reachable()
		p.voters = append(p.voters, &voter{Voter: endpoint, health: finality.Health{Down: down}})
	}
	p.answers = make(chan answer, len(p.voters))
	return p
}

// Several reports whether there is more than one endpoint.
func (p *Poller) Several() bool { return len(p.voters) > 1 }

// asksAtOnce reports whether one endpoint can be asked while another has yet to answer.
func (p *Poller) asksAtOnce() bool { return p.Several() && p.client.Concurrency() > 1 }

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
func (p *Poller) Vote(ctx context.Context, q Question) (*VoteResult, error) {
	ctx = chain.WithPriority(ctx, chain.PriorityHead)
	if p.asksAtOnce() {
		p.askAll(q.Hurried)
		p.awaitAnswers(ctx, q.Hurried)
	} else {
		for _, v := range p.voters {
			ask := v.request(p.policy, q.latest)
			v.take(ask(ctx))
		}
	}
	result := collectBallots(p.voters)
	p.voteAt(ctx, result, q, finality.Heights(result.Ballots, q.Memory))
	p.narrowSplit(ctx, result, q)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.markEndpoints(result)
	return result, nil
}

// askAll asks each endpoint that has no answer at hand or on its way. Only a hurried vote makes do with an old one.
func (p *Poller) askAll(hurried bool) {
	for len(p.answers) > 0 {
		a := <-p.answers
		a.voter.take(a)
	}
	for _, v := range p.voters {
		old := v.answer != nil && time.Since(v.answer.Ended) > answerWait
		if old && !hurried {
			v.answer = nil
		}
		if v.answer == nil && !v.asking {
			p.askInBackground(v)
		}
	}
}

func (p *Poller) askInBackground(v *voter) {
	ask := v.request(p.policy, nil)
	if v.health.Down {
		ask = untilAnswered(ask)
	}
	v.asking = true
	p.client.Go(func(ctx context.Context) { p.answers <- ask(ctx) })
}

// awaitAnswers waits for the endpoints that are up. Once a hurried vote has one good answer, it leaves out the slow ones.
func (p *Poller) awaitAnswers(ctx context.Context, hurried bool) {
	var deadline <-chan time.Time
	for {
		skipSlow := hurried && p.hasGoodAnswer()
		if !p.awaitsAny(skipSlow) {
			return
		}
		if skipSlow && deadline == nil {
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

func (p *Poller) hasGoodAnswer() bool {
	return slices.ContainsFunc(p.voters, func(v *voter) bool { return v.answer != nil && !v.forked })
}

// awaitsAny leaves out an endpoint that has yet to name its chain, if the others decide the vote whatever it says.
func (p *Poller) awaitsAny(skipSlow bool) bool {
	skipLate := p.answersAreDecisive()
	return slices.ContainsFunc(p.voters, func(v *voter) bool {
		skipped := v.health.Down || (skipSlow && v.slow) || (skipLate && v.Late())
		return v.asking && !skipped
	})
}

func (p *Poller) answersAreDecisive() bool {
	finals := map[string]*finality.BlockRef{}
	for _, v := range p.voters {
		var final *finality.BlockRef
		if v.answer != nil && v.confirmed.Final != nil && !v.forked {
			final = &v.confirmed.Final.BlockRef
		}
		finals[v.Node] = cmp.Or(finals[v.Node], final)
	}
	return finality.Decisive(finals, p.quorum)
}

// voteAt fetches the endpoints' hashes at some more heights, and counts the ballots again.
func (p *Poller) voteAt(ctx context.Context, result *VoteResult, q Question, heights []uint64) {
	// While the endpoints are split, any of these hashes may decide which side is right.
	split := result.Split != nil || q.Memory.HasDissent()
	if q.Hurried && p.asksAtOnce() && !split {
		p.compareInHurry(ctx, result, heights)
	} else {
		p.compareAll(ctx, result, heights)
	}
	result.Verdict = finality.Vote(result.Ballots, q.Memory, p.quorum, q.Now)
}

// narrowSplit finds by halving where the endpoints part, so that the blocks that they share can be final.
func (p *Poller) narrowSplit(ctx context.Context, result *VoteResult, q Question) {
	if !result.SplitMayLieLower() {
		return
	}
	var low uint64
	for _, shared := range []*finality.BlockRef{q.Final, result.Final} {
		if shared != nil {
			low = max(low, shared.Number+1)
		}
	}
	for result.Split != nil && low < *result.Split && ctx.Err() == nil {
		middle := low + (*result.Split-low)/2
		p.voteAt(ctx, result, q, []uint64{middle})
		if result.Split != nil && *result.Split > middle {
			low = middle + 1
		}
	}
}

// markEndpoints tells the client which endpoints to avoid until the next vote.
func (p *Poller) markEndpoints(result *VoteResult) {
	marks := make([]chain.Mark, len(p.voters))
	for i, v := range p.voters {
		v.forked = result.Standings[i] == finality.Forked
		marks[i] = chain.Mark{Forked: v.forked, Behind: result.IsBehind(i)}
	}
	p.client.Mark(marks)
}
