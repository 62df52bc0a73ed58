package finality

import (
	"cmp"
	"slices"
)

// Readable lists the endpoints that answered, are on no minority fork, and have the final block or have pruned it.
func (v Verdict) Readable() (endpoints []int) {
	for i, ballot := range v.Ballots {
		if ballot.Reply != Answered || v.Standings[i] == Forked {
			continue
		}
		if v.Final == nil || ballot.Has(*v.Final) || ballot.Pruned[v.Final.Number] {
			endpoints = append(endpoints, i)
		}
	}
	return endpoints
}

// AllowsIndexing reports whether some endpoint can be read. One without the policy's tag serves only while another may offer it.
func (v Verdict) AllowsIndexing() bool {
	readable := v.Readable()
	for i, ballot := range v.Ballots {
		mayFinalize := v.Standings[i] == Voting || v.Standings[i] == Forked || slices.Contains(readable, i)
		if mayFinalize && !ballot.withoutTag() {
			return len(readable) > 0
		}
	}
	return false
}

// NothingIsFinalYet reports whether so many voters have no final block at all that the others could make none final.
// That is an answer, as on a chain that is shorter than the confirmations asked for, and no failure to give one.
func (v Verdict) NothingIsFinalYet() bool {
	mayFinalize := v.Voters
	for i, ballot := range v.Ballots {
		if v.Standings[i] == Voting && ballot.Reply == Answered && !ballot.withoutTag() && ballot.Final == nil {
			mayFinalize--
		}
	}
	return v.Voters >= v.Needed && mayFinalize < v.Needed
}

// Sources orders the readable endpoints for a ledger at a cursor, which may be nil, and which last read from the endpoint followed.
//
// Those with new blocks keep the order in which they were given, so that a fallback is not used just because it is
// a block ahead. While there is no majority, the ledger stays on one side.
func (v Verdict) Sources(cursor *BlockRef, followed int) []int {
	var next uint64
	if cursor != nil {
		next = cursor.Number + 1
	}
	rank := func(i int) uint64 {
		head := v.Ballots[i].Head
		hasCursor := head+1 >= next
		if v.Split != nil && i == followed && hasCursor {
			return 0
		}
		blocksBehind := next - min(head, next)
		return 1 + blocksBehind
	}
	sources := v.Readable()
	slices.SortStableFunc(sources, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	return sources
}

// IsBehind reports whether an endpoint is stuck, or has yet to reach the final block. It is then asked last.
func (v Verdict) IsBehind(endpoint int) bool {
	if v.Standings[endpoint] == Stuck {
		return true
	}
	ballot := v.Ballots[endpoint]
	return ballot.Reply == Answered && v.Final != nil && ballot.Head < v.Final.Number
}

// MayReach reports whether an endpoint that is on no minority fork has a block this high, or has yet to say.
func (v Verdict) MayReach(height uint64) bool {
	for i, ballot := range v.Ballots {
		if v.Standings[i] == Voting && ballot.Reply == Silent {
			return true
		}
		if v.Standings[i] != Forked && ballot.Head >= height {
			return true
		}
	}
	return false
}

// SplitMayLieLower reports whether the endpoints are split, and have not been compared at the block before.
func (v Verdict) SplitMayLieLower() bool {
	if v.Split == nil {
		return false
	}
	before := max(*v.Split, 1) - 1
	compared := 0
	for _, ballot := range v.Ballots {
		if _, known := ballot.Hashes[before]; known {
			compared++
		}
	}
	return compared < 2
}

// MinorityFork gives the height at which an endpoint that has answered is known to differ from the majority.
// It reports false if there is none up to head.
func (v Verdict) MinorityFork(endpoint int, head uint64) (height uint64, found bool) {
	ballot := v.Ballots[endpoint]
	forkedAt := v.Memory.Endpoints[ballot.Endpoint].ForkedAt
	if ballot.Reply != Answered || forkedAt == nil || *forkedAt > head {
		return 0, false
	}
	return *forkedAt, true
}
