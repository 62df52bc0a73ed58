package chain

import (
	"context"
	"slices"
)

// Voter is a view of one endpoint for votes. It can be asked even while the endpoint is on a minority fork.
type Voter struct {
	*Client
	// Node is the ID of the first endpoint that reaches the same node.
	Node string
}

// Voters returns every endpoint, in the order in which they were given.
func (c *Client) Voters() []Voter {
	voters := make([]Voter, len(c.all))
	for i, e := range c.all {
		first := slices.IndexFunc(c.all, func(other *endpoint) bool { return other.address.node == e.address.node })
		voters[i] = Voter{Client: &Client{pool: c.pool, endpoints: []*endpoint{e}, patience: c.patience}, Node: c.all[first].id}
	}
	return voters
}

// Impatient is the same view, but gives up as soon as those of Endpoints do.
func (c *Client) Impatient() *Client {
	view := *c
	view.patience /= patienceDivisor
	return &view
}

// ID names the healthiest endpoint from one process to the next. It holds no secret.
func (c *Client) ID() string { return c.ranked()[0].id }

// Reachable reports whether the endpoint is on our chain, and has not failed as a whole since that was checked.
func (v Voter) Reachable() bool { return v.endpoints[0].verified.Load() }

// Late reports whether the start went on without the endpoint, which has neither named its chain nor failed since.
func (v Voter) Late() bool { return v.endpoints[0].late.Load() }

// Forked reports whether the last vote found the endpoint on a minority fork.
func (v Voter) Forked() bool { return v.endpoints[0].forked.Load() }

// Mark is what a vote found of an endpoint.
type Mark struct {
	// Forked keeps all calls but a Voter's from it, and Behind puts it after the others.
	Forked, Behind bool
}

// Mark takes a mark for each of the Voters. At least one must not be forked.
func (c *Client) Mark(marks []Mark) {
	c.marking.Lock()
	defer c.marking.Unlock()
	for i, e := range c.all {
		e.behind.Store(marks[i].Behind)
		switch was := e.forked.Swap(marks[i].Forked); {
		case marks[i].Forked && !was:
			c.config.Logger.Warn("RPC endpoint is on a minority fork, and is not read from", "endpoint", e.name)
		case was && !marks[i].Forked:
			c.config.Logger.Info("RPC endpoint has rejoined the others", "endpoint", e.name)
		}
	}
}

// Go runs work in the background, under a context that Close ends.
func (c *Client) Go(work func(context.Context)) { c.background(work) }

// HeadersKept reads the headers at heights that the endpoint has reached, and names those that it
// has pruned. A height that is in neither list could not be read.
func (c *Client) HeadersKept(ctx context.Context, heights []uint64) (kept []Header, pruned []uint64) {
	if len(heights) == 0 {
		return nil, nil
	}
	headers, calls := headerCalls(heights)
	// Each call keeps its own outcome.
	_ = c.complete(ctx, calls...)
	for i, call := range calls {
		f := failureOf(call.err)
		switch {
		case call.done:
			kept = append(kept, headers[i])
		case f.kind == kindHistory, f.kind == kindBehind && f.source.longPast(heights[i]):
			pruned = append(pruned, heights[i])
		}
	}
	return kept, pruned
}
