package throttle

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

// waited is how long a request takes to be let through, on synctest's clock.
func waited(t *testing.T, l *Limiter, calls int) time.Duration {
	t.Helper()
	start := time.Now()
	if err := l.Wait(t.Context(), 0, calls); err != nil {
		t.Fatal(err)
	}
	return time.Since(start)
}

func TestABatchDelaysTheNextRequestByItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLimiter(Config{MaxRate: 10})
		first, second := waited(t, l, 5), waited(t, l, 1)
		if first != 0 || second != 500*time.Millisecond {
			t.Errorf("waited %v and %v, want 0s and 500ms", first, second)
		}
	})
}

func TestALongPauseFailsThoseThatAlreadyWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLimiter(Config{MaxRate: 1, MaxPauseWait: 10 * time.Second})
		waited(t, l, 1)
		queued := make(chan error)
		go func() { queued <- l.Wait(t.Context(), 0, 1) }()
		synctest.Wait()

		l.Refused(time.Minute)
		if err := <-queued; !errors.Is(err, ErrPaused) {
			t.Errorf("got %v, want %v", err, ErrPaused)
		}
		time.Sleep(55 * time.Second)
		if got := waited(t, l, 1); got != 5*time.Second {
			t.Errorf("waited %v near the end of the pause, want 5s", got)
		}
	})
}

func TestLearntRate(t *testing.T) {
	for name, tc := range map[string]struct {
		maxRate                       float64
		before, refusals, after, want float64
	}{
		"no refusal, no limit":                       {before: 100},
		"a first refusal starts from what was taken": {before: 100, refusals: 1, want: 75},
		"and leaves a useful rate":                   {refusals: 1, want: firstRate},
		"answers raise it again":                     {refusals: 1, after: 10, want: firstRate + 10*fastGrowth},
		"but not above the configured rate":          {maxRate: 2, refusals: 1, after: 100, want: 2},
		"endless refusals stop at the slowest rate":  {refusals: 20, want: slowestRate},
		"or at a configured rate below that":         {maxRate: 0.1, refusals: 20, want: 0.1},
	} {
		t.Run(name, func(t *testing.T) {
			rate := learntRate{perSecond: tc.maxRate, ceiling: tc.maxRate}
			now := time.Unix(1, 0)
			rate.raise(int(tc.before), now)
			for range int(tc.refusals) {
				rate.lower(now)
				rate.lower(now) // the same wave
				now = now.Add(cutInterval)
			}
			rate.raise(int(tc.after), now)
			if rate.perSecond != tc.want {
				t.Errorf("got %v calls a second, want %v", rate.perSecond, tc.want)
			}
		})
	}
}

func TestCooldownDoublesUntilReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCooldown(time.Second, 5*time.Second)
		wantSeconds := func(want int) {
			t.Helper()
			c.Failed()
			c.Failed() // in flight together
			got := 0
			for ; c.Active(); got++ {
				time.Sleep(time.Second)
			}
			if got != want {
				t.Errorf("the cooldown lasted %d s, want %d", got, want)
			}
		}
		for _, seconds := range []int{1, 2, 4, 5, 5} {
			wantSeconds(seconds)
		}
		c.Reset()
		wantSeconds(1)
	})
}
