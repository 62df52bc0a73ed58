package indexer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ErrEndpointsDisagree means that the endpoints give no one chain to read from.
var ErrEndpointsDisagree = errors.New("the endpoints disagree")

// Election is a vote's verdict, with what each endpoint said.
type Election struct {
	finality.Verdict
	// These have an entry for each endpoint.
	endpoints []source
	ballots   []finality.Ballot
	headers   []map[uint64]chain.Header
}

// source is an endpoint with the tips that it gave in a vote.
type source struct {
	tips
	node *chain.Client
	// err is why it gave none, or no final block.
	err error
}

func newElection(voters []*voter) *Election {
	e := &Election{}
	for i, v := range voters {
		ballot, headers := v.ballot()
		e.endpoints = append(e.endpoints, source{tips: v.known, node: v.Client, err: v.err})
		e.ballots = append(e.ballots, ballot)
		e.headers = append(e.headers, map[uint64]chain.Header{})
		e.note(i, headers)
	}
	return e
}

func (e *Election) note(endpoint int, headers []chain.Header) {
	for _, header := range headers {
		e.headers[endpoint][header.Number] = header
		e.ballots[endpoint].Hashes[header.Number] = header.Hash
	}
}

// comparedAt reports whether two endpoints have given their hash at a height.
func (e *Election) comparedAt(height uint64) bool {
	given := 0
	for _, headers := range e.headers {
		if _, known := headers[height]; known {
			given++
		}
	}
	return given > 1
}

// readable lists the endpoints that answered, are on no minority fork, and have the final block or have pruned it.
func (e *Election) readable() (endpoints []int) {
	for i := range e.ballots {
		ballot := &e.ballots[i]
		hasFinal := e.Final == nil || ballot.Has(*e.Final) || ballot.Pruned[e.Final.Number]
		if ballot.Reply == finality.Answered && e.Standings[i] != finality.Forked && hasFinal {
			endpoints = append(endpoints, i)
		}
	}
	return endpoints
}

// finalAt is the final block's header as an endpoint gave it, or nil.
func (e *Election) finalAt(endpoint int) *chain.Header {
	if e.Final == nil || !e.ballots[endpoint].Has(*e.Final) {
		return nil
	}
	return new(e.headers[endpoint][e.Final.Number])
}

// mayReach reports whether an endpoint that is on no minority fork has a block this high, or has yet to say.
func (e *Election) mayReach(height uint64) bool {
	for i, ballot := range e.ballots {
		if e.Standings[i] == finality.Voting && ballot.Reply == finality.Silent {
			return true
		}
		if e.Standings[i] != finality.Forked && ballot.Head >= height {
			return true
		}
	}
	return false
}

// failure says why nothing can be indexed on this vote, or is nil.
func (e *Election) failure() error {
	readable := e.readable()
	if slices.ContainsFunc(readable, func(i int) bool { return !e.ballots[i].LacksTag }) {
		return nil
	}
	if len(readable) > 0 && e.Voters > 0 {
		return nil
	}
	// A lacking tag ends the process, so any other endpoint's failure comes first.
	var lacksTag error
	for i, endpoint := range e.endpoints {
		switch {
		case e.Standings[i] == finality.Forked:
		case errors.Is(endpoint.err, chain.ErrNoTag):
			lacksTag = endpoint.err
		case endpoint.err != nil:
			return endpoint.err
		case e.ballots[i].Reply == finality.Down:
			return fmt.Errorf("%s is down: check --rpc and that the node is running", endpoint.node.Name())
		}
	}
	return cmp.Or(lacksTag, fmt.Errorf("%w: none that has the final block has answered", errUnsteady))
}

// Readers is for a vote under finality.AtHead. It returns the endpoint that is furthest ahead of the
// majority and one that is level with it, or neither if none is ahead.
func (e *Election) Readers() (newest, agreed *chain.Client, err error) {
	if e.Split != nil {
		return nil, nil, fmt.Errorf("%w: they have different blocks at height %d, and none has a majority: remove the --rpc that is wrong",
			ErrEndpointsDisagree, *e.Split)
	}
	if err := e.failure(); err != nil {
		return nil, nil, err
	}
	if e.Final == nil {
		return nil, nil, fmt.Errorf("%w: too few of them have answered: try again", ErrEndpointsDisagree)
	}
	byHead := func(a, b int) int { return cmp.Compare(e.ballots[a].Head, e.ballots[b].Head) }
	highest, lowest := slices.MaxFunc(e.readable(), byHead), slices.MinFunc(e.readable(), byHead)
	if e.ballots[highest].Head == e.ballots[lowest].Head {
		return nil, nil, nil
	}
	return e.endpoints[highest].node, e.endpoints[lowest].node, nil
}

// Causes lists what the vote leaves for the operator.
func (e *Election) Causes() []lineage.Cause {
	names := make([]string, len(e.endpoints))
	for i, endpoint := range e.endpoints {
		names[i] = endpoint.node.Name()
	}
	return lineage.Disagreements(names, e.ballots, e.Verdict)
}
