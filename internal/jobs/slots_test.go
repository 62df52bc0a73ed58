package jobs

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSlotsGrowWithAnswersAndShrinkWithFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlots(100)
		for _, step := range []struct {
			downloads int
			answered  bool
			want      int
		}{{4, true, minSlots + 4}, {200, true, 100}, {1, false, 75}, {20, false, minSlots}} {
			for range step.downloads {
				s.acquire().release(step.answered)
			}
			if s.limit != step.want {
				t.Errorf("after %+v the limit is %d", step, s.limit)
			}
		}
	})
}

func TestOnlySoManySlowDownloadsGiveUpTheirSlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newSlots(1), time.Now()
		var running []*slot
		for range maxSlow + 1 {
			running = append(running, s.acquire())
		}
		if waited := time.Since(start); waited != maxSlow*slowAfter {
			t.Errorf("waited %v, want %v for each slow download", waited, slowAfter)
		}

		start = time.Now()
		time.AfterFunc(time.Hour, func() { running[0].release(true) })
		s.acquire().release(true)
		if waited := time.Since(start); waited != time.Hour {
			t.Errorf("waited %v, want the hour until a download ended", waited)
		}
	})
}
