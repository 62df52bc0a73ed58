package jobs

import (
	"sync"
	"time"
)

const (
	// DefaultDownloads hides a distant gateway's latency. Only a gateway that keeps up ever sees that many.
	DefaultDownloads = 384
	// minSlots is where the limit starts, and what it shrinks back to.
	minSlots = 16
	// A download that has taken slowAfter is slow. Up to maxSlow of those need no slot, so that
	// huge and dead artifacts hold up no small ones.
	slowAfter = 2 * time.Second
	maxSlow   = 256
)

// slots limits how many downloads run at once. The limit rises with each that is answered quickly,
// and falls with each that fails or turns slow.
//
// A gateway's rate is limited by its own throttle.Limiter. That cannot stand in for this: it learns only from
// refusals, and a full link or a gateway that hangs refuses nothing.
type slots struct {
	maxLimit int

	mu      sync.Mutex
	changed sync.Cond
	limit   int
	running int
	slow    int // of those that are running
}

// slot is one running download. Its flags are under the lock of its slots.
type slot struct {
	slots     *slots
	slowTimer *time.Timer
	slow      bool
	released  bool
}

func newSlots(maxLimit int) *slots {
	s := &slots{maxLimit: maxLimit, limit: min(minSlots, maxLimit)}
	s.changed.L = &s.mu
	return s
}

// acquire waits for a free slot. Downloads end with their context, so this wait does too.
func (s *slots) acquire() *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.taken() >= s.limit {
		s.changed.Wait()
	}
	s.running++
	held := &slot{slots: s}
	held.slowTimer = time.AfterFunc(slowAfter, held.markSlow)
	return held
}

func (s *slots) allFree() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.taken() == 0
}

func (s *slots) taken() int { return s.running - min(s.slow, maxSlow) }

func (s *slots) grow() { s.limit = min(s.limit+1, s.maxLimit) }

func (s *slots) shrink() { s.limit = max(s.limit*3/4, min(minSlots, s.maxLimit)) }

func (held *slot) markSlow() {
	s := held.slots
	s.mu.Lock()
	defer s.mu.Unlock()
	if held.released {
		return
	}
	held.slow = true
	s.slow++
	s.shrink()
	s.changed.Broadcast()
}

// release ends the download, which a gateway has answered or not.
func (held *slot) release(answered bool) {
	held.slowTimer.Stop()
	s := held.slots
	s.mu.Lock()
	defer s.mu.Unlock()
	held.released = true
	s.running--
	if held.slow {
		s.slow--
	}
	if answered && !held.slow {
		s.grow()
	} else {
		s.shrink()
	}
	s.changed.Broadcast()
}
