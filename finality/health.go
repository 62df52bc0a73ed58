package finality

import "time"

// downAfter is how long an endpoint that can be reached may refuse to name its blocks before it abstains.
const downAfter = 10 * time.Second

// Outcome is how asking an endpoint for its tags ended.
type Outcome uint8

// The outcomes.
const (
	// TagsFailed is any failure that is not named below.
	TagsFailed Outcome = iota
	// TagsUnconfirmed means that the endpoint named a block, and did not give the same one by number.
	TagsUnconfirmed
	// OnlyHeadGiven means that it gave its head, and failed on the policy's tag for another reason than not knowing it.
	OnlyHeadGiven
	// TagRefused means that it gave its head, and does not know the policy's tag.
	TagRefused
	// TagsConfirmed means that it gave what the policy asks for.
	TagsConfirmed
)

// Attempt is one try at reading an endpoint's tags.
type Attempt struct {
	Outcome Outcome
	// Reachable is false if the endpoint failed as a whole.
	Reachable    bool
	Began, Ended time.Time
}

// Usable reports whether the attempt gives the endpoint a ballot. A head is enough, since it shows which chain the endpoint has.
func (a Attempt) Usable() bool {
	return a.Outcome == TagsConfirmed || a.Outcome == TagRefused || a.Outcome == OnlyHeadGiven
}

// Health is whether an endpoint takes part in votes. One that is down or lacks the tag abstains, and so lowers the majority.
type Health struct {
	Down, LacksTag bool
	// servedTag is set once it has given all that the policy asks for.
	servedTag bool
	// failingSince is when its present run of failures began, or zero.
	failingSince time.Time
}

// After is the endpoint's health once an attempt has ended.
func (h Health) After(attempt Attempt) Health {
	switch attempt.Outcome {
	case TagsConfirmed:
		return Health{servedTag: true}
	case TagsUnconfirmed:
		return Health{servedTag: h.servedTag}
	}
	// An endpoint that has long lacked the tag has not been failing all that time.
	beginsToFail := h.failingSince.IsZero() || (h.LacksTag && attempt.Outcome == TagsFailed)
	if beginsToFail {
		h.failingSince = attempt.Began
	}
	failedTooLong := attempt.Ended.Sub(h.failingSince) >= downAfter
	if attempt.Outcome == TagsFailed {
		h.Down = !attempt.Reachable || failedTooLong
		h.LacksTag = false
		return h
	}
	// One refusal of a tag that it has served before is a backend that is starting up, and no reason to abstain.
	neverOffered := attempt.Outcome == TagRefused && !h.servedTag
	h.Down = false
	h.LacksTag = neverOffered || failedTooLong
	return h
}
