package finality

import "time"

// downAfter is how long an endpoint that can be reached may refuse to name its blocks before it counts as down.
const downAfter = 10 * time.Second

// Outcome is how asking an endpoint for its tags ended.
type Outcome uint8

// The outcomes.
const (
	// TagsFailed is any failure that is not named below.
	TagsFailed Outcome = iota
	// TagsUnconfirmed means that the endpoint named a block, and did not give the same one by number.
	TagsUnconfirmed
	// TagRefused means that it gave its head, and does not know the policy's tag.
	TagRefused
	// TagsConfirmed means that it gave what the policy asks for.
	TagsConfirmed
)

// Attempt is one try at reading an endpoint's tags.
type Attempt struct {
	Outcome Outcome
	// HadFinal is set if the endpoint's last usable answer named a final block.
	HadFinal bool
	// Reachable is false if the endpoint failed as a whole.
	Reachable    bool
	Began, Ended time.Time
}

// Usable reports whether the attempt gives the endpoint a ballot. One refusal of a tag that it
// has served before is a backend that is starting up, and no reason to abstain.
func (a Attempt) Usable() bool {
	lacksTag := a.Outcome == TagRefused && !a.HadFinal
	return a.Outcome == TagsConfirmed || lacksTag
}

// Health is whether an endpoint takes part in votes. One that is down abstains, and so lowers the majority.
type Health struct {
	Down bool
	// failingSince is when its present run of failures began, or zero.
	failingSince time.Time
}

// After is the endpoint's health once an attempt has ended.
func (h Health) After(attempt Attempt) Health {
	if attempt.Usable() || attempt.Outcome == TagsUnconfirmed {
		return Health{}
	}
	if h.failingSince.IsZero() {
		h.failingSince = attempt.Began
	}
	failedTooLong := attempt.Ended.Sub(h.failingSince) >= downAfter
	h.Down = !attempt.Reachable || failedTooLong
	return h
}
