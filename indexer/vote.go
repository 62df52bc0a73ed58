package indexer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// VoteResult is a vote's verdict, with what each endpoint said.
type VoteResult struct {
	finality.Verdict
	// endpoints has an entry for each ballot.
	endpoints []polledEndpoint
}

// polledEndpoint is an endpoint with what it gave in a vote.
type polledEndpoint struct {
	node *chain.Client
	tags tags
	// err is why it gave no tags, or no final block.
	err     error
	headers map[uint64]chain.Header
}

// collectBallots begins a result, which has no verdict yet.
func collectBallots(voters []*voter) *VoteResult {
	r := &VoteResult{}
	for i, v := range voters {
		ballot, headers := v.ballot()
		r.Ballots = append(r.Ballots, ballot)
		r.endpoints = append(r.endpoints, polledEndpoint{node: v.Client, tags: v.confirmed, err: v.err, headers: map[uint64]chain.Header{}})
		r.addHeaders(i, headers)
	}
	return r
}

func (r *VoteResult) addHeaders(endpoint int, headers []chain.Header) {
	for _, header := range headers {
		r.endpoints[endpoint].headers[header.Number] = header
		r.Ballots[endpoint].Hashes[header.Number] = header.Hash
	}
}

func (r *VoteResult) addComparison(c comparison) {
	r.addHeaders(c.endpoint, c.kept)
	for _, height := range c.pruned {
		r.Ballots[c.endpoint].Pruned[height] = true
	}
}

// finalHeader is the final block's header as an endpoint gave it, or nil.
func (r *VoteResult) finalHeader(endpoint int) *chain.Header {
	if r.Final == nil || !r.Ballots[endpoint].Has(*r.Final) {
		return nil
	}
	return new(r.endpoints[endpoint].headers[r.Final.Number])
}

// failure says why nothing can be indexed on this vote, or is nil.
func (r *VoteResult) failure() error {
	if r.AllowsIndexing() {
		return nil
	}
	// A lacking tag ends the process, so any other endpoint's failure comes first.
	var lacksTag error
	for i, endpoint := range r.endpoints {
		switch {
		case r.Standings[i] == finality.Forked:
			continue
		case errors.Is(endpoint.err, chain.ErrNoTag):
			lacksTag = endpoint.err
		case endpoint.err != nil:
			return endpoint.err
		case r.Ballots[i].Reply == finality.Down:
			return fmt.Errorf("%s is %w", endpoint.node.Name(), ErrEndpointDown)
		}
	}
	if lacksTag != nil {
		return lacksTag
	}
	return fmt.Errorf("%w: none that has the final block has answered", errChainChanged)
}

// Readers is for a vote under finality.AtHead. It returns the endpoint that is furthest ahead of the
// majority and one that is level with it, or neither if none is ahead.
func (r *VoteResult) Readers() (newest, agreed *chain.Client, err error) {
	if r.Split != nil {
		return nil, nil, &SplitError{Height: *r.Split}
	}
	if err := r.failure(); err != nil {
		return nil, nil, err
	}
	if r.Final == nil {
		return nil, nil, r.shortfall()
	}
	byHead := func(a, b int) int { return cmp.Compare(r.Ballots[a].Head, r.Ballots[b].Head) }
	readable := r.Readable()
	highest, lowest := slices.MaxFunc(readable, byHead), slices.MinFunc(readable, byHead)
	if byHead(highest, lowest) == 0 {
		return nil, nil, nil
	}
	return r.endpoints[highest].node, r.endpoints[lowest].node, nil
}

// shortfall says which endpoints kept a vote from finding any final block.
func (r *VoteResult) shortfall() error {
	var reasons []string
	for i, endpoint := range r.endpoints {
		name := endpoint.node.Name()
		switch {
		case r.Standings[i] != finality.Voting:
			reasons = append(reasons, fmt.Sprintf("%s is %s", name, r.Standings[i]))
		case endpoint.err != nil:
			reasons = append(reasons, fmt.Sprintf("%s failed (%v)", name, endpoint.err))
		case r.Ballots[i].Reply != finality.Answered:
			reasons = append(reasons, name+" has not answered")
		}
	}
	if len(reasons) == 0 {
		reasons = []string{"not all of them gave their blocks at the others' heights"}
	}
	return fmt.Errorf("%w: no block has the %d vote(s) that it needs: %s", ErrEndpointsDisagree, r.Needed, strings.Join(reasons, "; "))
}

// Causes lists what the vote leaves for the operator.
func (r *VoteResult) Causes() []lineage.Cause {
	names := make([]string, len(r.endpoints))
	for i, endpoint := range r.endpoints {
		names[i] = endpoint.node.Name()
	}
	return lineage.Disagreements(names, r.Verdict)
}
