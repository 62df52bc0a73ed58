package throttle

import (
	"math"
	"time"
)

const (
	// slowestRate is half of the strictest limit reported for Arc's public endpoint.
	slowestRate = 0.5
	// firstRate is the least that a first refusal leaves, as it says little about the real limit.
	firstRate = 4
	// cutInterval makes a wave of refusals count once.
	cutInterval = 500 * time.Millisecond
)

// What a refusal leaves of the rate.
const (
	usualCut = 0.75
	// deepCut is for a refusal with no call answered since the last one.
	deepCut = 0.5
)

// What each answered call adds to the rate. Under full load, that is the rate's growth in a second.
const (
	// fastGrowth holds until a rate that we chose has been refused.
	fastGrowth  = 0.5
	usualGrowth = 0.1
	// slowGrowth holds within nearRefusal of the rate that was last refused.
	slowGrowth  = 0.01
	nearRefusal = 0.15
)

// learntRate settles just under a server's limit.
type learntRate struct {
	perSecond float64 // 0 is no limit
	ceiling   float64 // 0 is none

	lastCut          time.Time
	refusedRate      float64 // the rate that was last too high, or 0
	answeredSinceCut int
	answered         recentCalls
}

// timeFor is how long so many calls take at this rate.
func (r *learntRate) timeFor(calls int) time.Duration {
	if r.perSecond == 0 {
		return 0
	}
	return time.Duration(float64(calls) / r.perSecond * float64(time.Second))
}

func (r *learntRate) raise(calls int, now time.Time) {
	r.answered.add(calls, now)
	r.answeredSinceCut += calls
	if r.perSecond == 0 {
		return
	}
	r.perSecond += r.growth() * float64(calls)
	if r.ceiling > 0 {
		r.perSecond = min(r.perSecond, r.ceiling)
	}
}

func (r *learntRate) growth() float64 {
	switch {
	case r.refusedRate == 0:
		return fastGrowth
	case math.Abs(r.perSecond/r.refusedRate-1) < nearRefusal:
		return slowGrowth
	default:
		return usualGrowth
	}
}

func (r *learntRate) lower(now time.Time) {
	if now.Sub(r.lastCut) < cutInterval {
		return
	}
	cut := usualCut
	if r.answeredSinceCut == 0 {
		cut = deepCut
	}
	r.lastCut = now
	r.answeredSinceCut = 0

	// Our limit may be far above what was really sent, so start from what got through.
	gotThrough := max(firstRate, float64(r.answered.count(now)))
	if r.perSecond == 0 {
		r.perSecond = max(firstRate, gotThrough*cut)
		return
	}
	floor := min(r.perSecond, slowestRate)
	r.refusedRate = min(r.perSecond, 2*gotThrough)
	r.perSecond = max(floor, r.refusedRate*cut)
}

// recentCalls counts the calls of this second and the one before.
type recentCalls struct {
	secondBegan       time.Time
	current, previous int
}

func (c *recentCalls) add(calls int, now time.Time) {
	c.advance(now)
	c.current += calls
}

func (c *recentCalls) count(now time.Time) int {
	c.advance(now)
	return c.current + c.previous
}

func (c *recentCalls) advance(now time.Time) {
	switch age := now.Sub(c.secondBegan); {
	case age >= 2*time.Second:
		*c = recentCalls{secondBegan: now}
	case age >= time.Second:
		*c = recentCalls{secondBegan: c.secondBegan.Add(time.Second), previous: c.current}
	}
}
