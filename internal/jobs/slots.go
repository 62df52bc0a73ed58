package jobs

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// minSlots is where the limit starts, and what it shrinks back to.
	minSlots = 16
	// An answer within quickAnswer shows room for more. The limit can double before a slower one arrives,
	// so it falls only past slowAnswer.
	quickAnswer = time.Second
	slowAnswer  = 2 * quickAnswer
)

// slots limits how many downloads have their first look at once. The limit rises with each that is answered quickly,
// and falls with each that fails or is slow.
//
// A gateway's rate is limited by its own throttle.Limiter. That cannot stand in for this: it learns only from
// refusals, and a full link or a gateway that hangs refuses nothing.
type slots struct {
	maxLimit int

	mu      sync.Mutex
	limit   int
	running int
	waiters []*slotWaiter
}

// rank orders the waiters: by their job's priority, and then by when it began.
type rank struct {
	priority int
	began    time.Time
}

type slotWaiter struct {
	rank
	granted chan struct{}
}

func newSlots(maxLimit int) *slots {
	return &slots{maxLimit: maxLimit, limit: min(minSlots, maxLimit)}
}

// acquire waits for a free slot, and reports false if ctx ends first.
func (s *slots) acquire(ctx context.Context, r rank) bool {
	w := &slotWaiter{r, make(chan struct{})}
	s.mu.Lock()
	s.waiters = append(s.waiters, w)
	slices.SortStableFunc(s.waiters, func(a, b *slotWaiter) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), a.began.Compare(b.began))
	})
	s.grant()
	s.mu.Unlock()

	select {
	case <-w.granted:
		return true
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := slices.Index(s.waiters, w)
	if waiting >= 0 {
		s.waiters = slices.Delete(s.waiters, waiting, waiting+1)
	}
	return waiting < 0
}

// release ends a first look, which a gateway has answered or not.
func (s *slots) release(answered bool, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running--
	switch {
	case !answered || took > slowAnswer:
		s.limit = max(s.limit*3/4, min(minSlots, s.maxLimit))
	case took < quickAnswer:
		s.limit = min(s.limit+1, s.maxLimit)
	}
	s.grant()
}

// grant needs the lock.
func (s *slots) grant() {
	for len(s.waiters) > 0 && s.running < s.limit {
		s.running++
		close(s.waiters[0].granted)
		s.waiters = s.waiters[1:]
	}
}

func (s *slots) allFree() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.running == 0
}
