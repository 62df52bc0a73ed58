package payable

import "time"

const (
	// defaultRate is the calls a second that an endpoint with no known limit is asked for. That is a few readings of state.
	defaultRate = 20
	// partOfRate leaves three quarters of a known limit to the indexer, also one in another process.
	partOfRate = 0.25
	// savedTime is how much idle time earns calls, so that a bot's few questions in a row do not wait.
	savedTime = 5 * time.Second
)

// rateFor is the calls a second that a Queue may make. Either argument is 0 if there is no such limit.
func rateFor(configured, endpoint float64) float64 {
	switch {
	case configured > 0:
		return configured
	case endpoint > 0:
		return min(endpoint*partOfRate, defaultRate)
	}
	return defaultRate
}

// budget paces work whose cost is known only afterwards: the calls of one round delay the next.
type budget struct {
	// freeAt is when all calls so far are paid for.
	freeAt time.Time
}

// spend pays for the calls of a round that began at a time.
func (b *budget) spend(calls int64, rate float64, began time.Time) {
	if earliest := began.Add(-savedTime); b.freeAt.Before(earliest) {
		b.freeAt = earliest
	}
	// The bound keeps a tiny rate from overflowing a Duration.
	seconds := min(float64(calls)/rate, (24 * time.Hour).Seconds())
	b.freeAt = b.freeAt.Add(time.Duration(seconds * float64(time.Second)))
}
