package finality

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// applyLastWord lets an endpoint's dissent or objection stand in for its answer during the first StuckAfter of a failure,
// so that a short outage makes nothing final that the endpoint was keeping from being so.
func (t *tally) applyLastWord(ballot *Ballot, record *Record) {
	lostTag := ballot.LacksTag && record.Objection != nil && !record.Objection.LacksTag
	switch {
	case ballot.Reply == Silent:
	case ballot.Reply == Answered && !lostTag:
		record.FailingSince = nil
	case record.FailingSince == nil:
		record.FailingSince = new(t.now)
	case t.now.Sub(*record.FailingSince) >= StuckAfter:
		record.Dissent, record.Objection, record.FailingSince = nil, nil, nil
		return
	}

	if lostTag {
		ballot.LacksTag, ballot.TagFailed = false, true
	}
	if ballot.Reply == Answered {
		return
	}
	if record.Objection != nil {
		ballot.Reply = Silent
		ballot.LacksTag = record.Objection.LacksTag
	}
	if record.Dissent != nil {
		ballot.Reply = Silent
		ballot.Hashes = map[uint64]common.Hash{record.Dissent.Number: record.Dissent.Hash}
		ballot.recalled = true
	}
}

// noteObjections remembers the endpoints that were seen short of a block that another has finalized, if they are a majority
// or have stood still for a while. One that trails by a moment leaves no objection, so that a plain failover waits for nothing.
func (t *tally) noteObjections() {
	highest := t.highestFinal()
	awaited := t.withStanding(Voting, LacksTag)
	// The endpoint that was ahead may be one that has not answered, and may come back.
	allAnswered := t.allUnforkedAnswered()
	for i := range t.records {
		record := &t.records[i]
		if record.Objection == nil {
			continue
		}
		height := record.Objection.Height
		overruled := t.Final != nil && t.Final.Number >= height
		withdrawn := t.answeredFully(i) && (allAnswered || t.ballots[i].reached() >= height)
		if overruled || withdrawn || !slices.Contains(awaited, i) {
			record.Objection = nil
		}
	}
	// A quorum does not shrink when endpoints fail.
	nothingWaits := t.Final != nil && t.Final.Number >= highest
	if t.quorum > 0 || nothingWaits {
		return
	}

	trails := func(i int) bool { return t.answeredFully(i) && t.ballots[i].reached() < highest }
	mostTrail := mostOf(awaited, func(i int) bool { return trails(i) || t.records[i].Objection != nil })
	for _, i := range awaited {
		record := &t.records[i]
		stalled := record.Still != nil && t.now.Sub(record.Still.Since) >= downAfter
		if trails(i) && (mostTrail || stalled) {
			record.Objection = &Objection{Height: highest, LacksTag: t.ballots[i].LacksTag}
		}
	}
}

// answeredFully reports whether an endpoint has said how far it has come.
func (t *tally) answeredFully(i int) bool {
	return t.ballots[i].Reply == Answered && !t.ballots[i].TagFailed
}

func (t *tally) allUnforkedAnswered() bool {
	for i, standing := range t.Standings {
		if standing != Forked && !t.answeredFully(i) {
			return false
		}
	}
	return true
}
