package payable

import (
	"testing"
	"time"
)

func TestRoundsWithoutEndKeepToTheRate(t *testing.T) {
	const callsOfRound = 7
	for _, c := range []struct{ configured, endpoint, want float64 }{
		{0, 0, 20}, {0, 2, 0.5}, {0, 40, 10}, {0, 1000, 20}, {100, 0, 100}, {1, 2, 1},
	} {
		var b budget
		var calls float64
		start := time.Unix(1e9, 0)
		for now := start; now.Sub(start) < time.Hour; calls += callsOfRound {
			b.spend(callsOfRound, rateFor(c.configured, c.endpoint), now)
			if b.freeAt.After(now) {
				now = b.freeAt
			}
		}
		// However long it was idle before, that earns only savedTime.
		if earned := c.want * (time.Hour + savedTime).Seconds(); calls < earned-1 || calls > earned+callsOfRound {
			t.Errorf("%+v: %v calls in an hour, want %v", c, calls, earned)
		}
	}
}
