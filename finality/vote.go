package finality

import (
	"maps"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Standing is an endpoint's part in a vote.
type Standing string

// The standings. Only a voting endpoint finalizes a block. One that lacks the tag or is stuck is still a witness.
const (
	Voting      Standing = "voting"
	Unreachable Standing = "down"
	LacksTag    Standing = "without the block tag"
	SameNode    Standing = "the same node as another"
	Stuck       Standing = "stuck"
	// Forked endpoints are not read from either.
	Forked Standing = "on a minority fork"
)

// Verdict is the outcome of a vote.
type Verdict struct {
	// Final is the highest block that enough endpoints have finalized, or nil.
	Final *BlockRef
	// Agreed is the height, at most Final's, up to which several endpoints have finalized that chain, or nil.
	Agreed *uint64
	// Split is the lowest height at which witnesses are known to differ with no majority, or nil.
	Split *uint64
	// Ballots are those that were cast, and Standings has an entry for each. An endpoint is named by its index in both.
	Ballots   []Ballot
	Standings []Standing
	// Voters counts the voting endpoints, and Needed how many of them must agree.
	Voters, Needed int
	// Overdue is set once a block that an endpoint has finalized has waited StuckAfter for the others.
	Overdue bool
	Memory  Memory
}

// Witnesses lists the endpoints whose hashes say which chain is the right one: the voters, and those that abstain while they answer.
func (v Verdict) Witnesses() []int { return v.withStanding(Voting, LacksTag, Stuck) }

func (v Verdict) withStanding(standings ...Standing) (endpoints []int) {
	for i, standing := range v.Standings {
		if slices.Contains(standings, standing) {
			endpoints = append(endpoints, i)
		}
	}
	return endpoints
}

// tally is a verdict in the making.
type tally struct {
	Verdict
	// ballots are the cast ones, with the last words of endpoints that fail.
	ballots []Ballot
	records []Record
	heights []uint64
	signed  Signed
	quorum  int
	now     time.Time
}

// Vote decides which block is final. More than half of the voting endpoints must have finalized
// it, or quorum of them if that is not 0, and no witness but one on a minority fork may contradict it.
// The order of the ballots does not change that block.
func Vote(ballots []Ballot, memory Memory, quorum int, now time.Time) Verdict {
	return VoteUnder(nil, ballots, memory, quorum, now)
}

// VoteUnder is Vote where certificates outrank the ballots. An endpoint that contradicts one is on a fork, however many
// share it, and a signed block is final as soon as one endpoint has it, whatever the quorum.
func VoteUnder(signed Signed, ballots []Ballot, memory Memory, quorum int, now time.Time) Verdict {
	t := tally{Verdict: Verdict{Ballots: ballots}, ballots: slices.Clone(ballots), signed: signed, quorum: quorum, now: now}
	memory = memory.notAfter(now)
	t.recall(memory)
	t.timeStandstills()
	t.admitVoters()
	t.findForks()
	t.admitVoters()
	t.findSplit()
	t.findFinal()
	t.raiseFinalToSigned()
	t.noteObjections()
	t.remember(memory.Awaited)
	return t.Verdict
}

func (t *tally) recall(memory Memory) {
	heights := map[uint64]bool{}
	for i := range t.ballots {
		ballot := &t.ballots[i]
		record := memory.Endpoints[ballot.Endpoint]
		t.applyLastWord(ballot, &record)
		for height := range ballot.Hashes {
			heights[height] = true
		}
		t.records = append(t.records, record)
	}
	t.heights = slices.Sorted(maps.Keys(heights))
	t.applyCertificates()
	t.keepOneUnforked()
}

// keepOneUnforked forgets the forks if every endpoint is on one, as when the operator has removed those that outvoted them.
func (t *tally) keepOneUnforked() {
	if !slices.ContainsFunc(t.records, func(r Record) bool { return r.ForkedAt == nil }) {
		clear(t.records)
	}
}

// highestFinal is how far any endpoint that is not on a fork has finalized.
func (t *tally) highestFinal() (highest uint64) {
	for i, ballot := range t.ballots {
		if ballot.Final != nil && t.records[i].ForkedAt == nil {
			highest = max(highest, *ballot.Final)
		}
	}
	return highest
}

// timeStandstills starts an endpoint's clock when another gets ahead of it, and again whenever it moves.
func (t *tally) timeStandstills() {
	highest := t.highestFinal()
	for i, ballot := range t.ballots {
		record := &t.records[i]
		reached := ballot.reached()
		switch {
		case ballot.Reply == Down:
		case record.ForkedAt != nil, reached >= highest:
			record.Still = nil
		case record.Still == nil, reached > record.Still.Height:
			record.Still = &Wait{Height: reached, Since: t.now}
		}
	}
}

// admitVoters applies the rules of abstention.
func (t *tally) admitVoters() {
	t.Standings = make([]Standing, len(t.ballots))
	for i, ballot := range t.ballots {
		switch {
		case t.records[i].ForkedAt != nil:
			t.Standings[i] = Forked
		case ballot.Reply == Down:
			t.Standings[i] = Unreachable
		case ballot.LacksTag:
			t.Standings[i] = LacksTag
		default:
			t.Standings[i] = Voting
		}
	}
	t.keepOneVoteForEachNode()

	// If most endpoints stand still, the chain may have stopped and the one that moves be wrong.
	witnesses := t.Witnesses()
	if !mostOf(t.voters(), t.standsStill) && !mostOf(witnesses, t.standsStill) {
		for _, i := range witnesses {
			if t.standsStill(i) {
				t.Standings[i] = Stuck
			}
		}
	}
	t.Voters = len(t.voters())
	t.Needed = t.neededOf(t.Voters)
}

func (t *tally) standsStill(i int) bool { return t.records[i].Still.overdue(t.now) }

// mostOf reports whether something holds for more than half of these endpoints.
func mostOf(endpoints []int, holds func(endpoint int) bool) bool {
	count := 0
	for _, i := range endpoints {
		if holds(i) {
			count++
		}
	}
	return 2*count > len(endpoints)
}

func (t *tally) keepOneVoteForEachNode() {
	speaker := map[string]int{}
	for _, i := range t.Witnesses() {
		node := t.ballots[i].Node
		other, seen := speaker[node]
		switch {
		case !seen:
			speaker[node] = i
		case saysMore(&t.ballots[i], &t.ballots[other]):
			speaker[node], t.Standings[other] = i, SameNode
		default:
			t.Standings[i] = SameNode
		}
	}
}

func saysMore(ballot, other *Ballot) bool {
	if ballot.Reply != Answered {
		return false
	}
	return other.Reply != Answered || (other.withoutTag() && !ballot.withoutTag())
}

func (t *tally) voters() []int { return t.withStanding(Voting) }

// votersAt leaves out those that have pruned the block.
func (t *tally) votersAt(height uint64) []int {
	return slices.DeleteFunc(t.voters(), func(i int) bool { return t.ballots[i].Pruned[height] })
}

// witnessesAt leaves out those that will never give a hash at this height: they have pruned it, or are stuck below it.
func (t *tally) witnessesAt(height uint64) []int {
	return slices.DeleteFunc(t.Witnesses(), func(i int) bool {
		_, known := t.ballots[i].Hashes[height]
		return t.ballots[i].Pruned[height] || (t.Standings[i] == Stuck && !known)
	})
}

func (t *tally) neededOf(voters int) int {
	if t.quorum > 0 {
		return t.quorum
	}
	return voters/2 + 1
}

// hashesAt counts the witnesses that have each hash at a height.
func (t *tally) hashesAt(height uint64) map[common.Hash]int {
	counts := map[common.Hash]int{}
	for _, i := range t.Witnesses() {
		if hash, known := t.ballots[i].Hashes[height]; known {
			counts[hash]++
		}
	}
	return counts
}

// majorityChain lists the blocks that more than half of the witnesses have, final or not, lowest first.
func (t *tally) majorityChain() (blocks []BlockRef) {
	for _, height := range t.heights {
		for hash, count := range t.hashesAt(height) {
			if 2*count > len(t.witnessesAt(height)) {
				blocks = append(blocks, BlockRef{Number: height, Hash: hash})
			}
		}
	}
	return blocks
}

// findForks marks each endpoint that contradicts the majority, and clears the mark of each that has rejoined it.
func (t *tally) findForks() {
	majority := t.majorityChain()
	for i := range t.ballots {
		ballot, record := &t.ballots[i], &t.records[i]
		differing := slices.IndexFunc(majority, ballot.contradicts)
		switch {
		case differing >= 0 && record.ForkedAt == nil:
			record.ForkedAt = &majority[differing].Number
		case differing >= 0:
			record.ForkedAt = new(min(*record.ForkedAt, majority[differing].Number))
		case record.ForkedAt != nil && t.rejoined(ballot, *record.ForkedAt):
			record.ForkedAt = nil
		}
	}
	t.keepOneUnforked()
}

// rejoined reports whether an endpoint has a block, at or above the height where it was seen to
// differ, that some witnesses have too and on which they make a majority with it.
func (t *tally) rejoined(ballot *Ballot, forkedAt uint64) bool {
	for height, hash := range ballot.Hashes {
		sharing := t.hashesAt(height)[hash]
		if height >= forkedAt && sharing > 0 && 2*(sharing+1) > len(t.witnessesAt(height))+1 {
			return true
		}
	}
	return false
}

func (t *tally) findSplit() {
	for i := range t.records {
		t.records[i].Dissent = nil
	}
	for _, height := range t.heights {
		if len(t.hashesAt(height)) < 2 {
			continue
		}
		t.Split = &height
		for _, i := range t.Witnesses() {
			if hash, known := t.ballots[i].Hashes[height]; known {
				t.records[i].Dissent = &BlockRef{Number: height, Hash: hash}
			}
		}
		return
	}
}

// findFinal looks below any split, where the witnesses have at most one hash at each height.
func (t *tally) findFinal() {
	for _, height := range t.heights {
		if t.Split != nil && height >= *t.Split {
			break
		}
		voters := t.votersAt(height)
		block, support := BlockRef{Number: height}, 0
		for _, i := range voters {
			if hash, known := t.ballots[i].Hashes[height]; known && t.ballots[i].finalized(height) {
				block.Hash = hash
				support++
			}
		}
		if support < t.neededOf(len(voters)) || !t.mostWitnessesHave(block) || !t.everySideHas(block) {
			continue
		}
		t.Final = &block
		if support > 1 {
			t.Agreed = &height
		}
	}
}

// mostWitnessesHave keeps a block from being final while most endpoints lack it, though they could not finalize it.
// A quorum takes the place of this majority too.
func (t *tally) mostWitnessesHave(block BlockRef) bool {
	return t.quorum > 0 || mostOf(t.witnessesAt(block.Number), func(i int) bool { return t.ballots[i].Has(block) })
}

// everySideHas reports whether a block lies below the place where the sides of a split part.
// A side that has pruned that height, or did not give it, may have another block there.
func (t *tally) everySideHas(block BlockRef) bool {
	if t.Split == nil {
		return true
	}
	sides := t.hashesAt(*t.Split)
	for _, i := range t.Witnesses() {
		if side, known := t.ballots[i].Hashes[*t.Split]; known && t.ballots[i].Has(block) {
			delete(sides, side)
		}
	}
	return len(sides) == 0
}

func (t *tally) remember(awaited *Wait) {
	for i, record := range t.records {
		if record.Dissent == nil && record.Objection == nil {
			record.FailingSince = nil
		}
		if record == (Record{}) {
			continue
		}
		if t.Memory.Endpoints == nil {
			t.Memory.Endpoints = map[string]Record{}
		}
		t.Memory.Endpoints[t.ballots[i].Endpoint] = record
	}

	var final uint64
	if t.Final != nil {
		final = t.Final.Number
	}
	switch highest := t.highestFinal(); {
	case final >= highest:
	case awaited == nil, final >= awaited.Height, highest < awaited.Height:
		t.Memory.Awaited = &Wait{Height: highest, Since: t.now}
	default:
		t.Memory.Awaited = awaited
	}
	t.Overdue = t.Memory.Awaited.overdue(t.now)
}
