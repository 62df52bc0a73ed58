package jobs

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlotsGrowWithAnswersAndShrinkWithFailures(t *testing.T) {
	s := newSlots(100)
	for _, step := range []struct {
		downloads int
		answered  bool
		took      time.Duration
		want      int
	}{
		{4, true, 0, minSlots + 4}, {4, true, quickAnswer, minSlots + 4}, {200, true, 0, 100},
		{1, false, 0, 75}, {20, true, 2 * slowAnswer, minSlots},
	} {
		for range step.downloads {
			s.acquire(t.Context(), rank{})
			s.release(step.answered, step.took)
		}
		if s.limit != step.want {
			t.Errorf("after %+v the limit is %d", step, s.limit)
		}
	}
}

func TestASlotGoesToAPaidJobAndThenToTheOldest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, now := newSlots(1), time.Now()
		s.acquire(t.Context(), rank{})
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if s.acquire(impatient, rank{}) {
			t.Fatal("one slot was given twice")
		}

		var order []string
		for name, r := range map[string]rank{"old": {2, now}, "new": {2, now.Add(1)}, "paid": {1, now.Add(2)}} {
			go func() {
				s.acquire(t.Context(), r)
				order = append(order, name)
				s.release(true, 0)
			}()
		}
		synctest.Wait()
		s.release(true, 0)
		synctest.Wait()
		if !slices.Equal(order, []string{"paid", "old", "new"}) || !s.allFree() {
			t.Errorf("the order was %v", order)
		}
	})
}
