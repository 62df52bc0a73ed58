// Package throttle holds back requests to a server whose limits are not known in advance: an RPC endpoint or a gateway.
//
// A Limiter never exceeds its configured rate, sends nothing during a pause that the server asked for, and starves
// no priority. It does not build on golang.org/x/time/rate, which fixes each caller's time as the caller arrives:
// here, a refusal or a more urgent request must also delay those that already wait.
package throttle

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrPaused means that the server has asked for a pause that is longer than Config.MaxPauseWait.
var ErrPaused = errors.New("the server has asked for a long pause")

// Config describes a Limiter. The zero value has one priority, and no limit until the server refuses.
type Config struct {
	// MaxRate is the most calls a second, or 0 for no limit.
	MaxRate float64
	// Shares has, for each priority from the lowest, its part of the rate while all of them are waiting.
	Shares []float64
	// MaxPauseWait is the longest pause that Wait sits out, or 0 for any.
	MaxPauseWait time.Duration
}

// Limiter spaces calls evenly, shares them between priorities by stride scheduling, and learns the rate
// from refusals. It is safe for concurrent use.
type Limiter struct {
	maxPauseWait time.Duration

	mu          sync.Mutex
	rate        learntRate
	queues      []queue
	lastPass    float64   // the pass of the queue that was served last
	nextCall    time.Time // when the next call may go
	pausedUntil time.Time
	timer       *time.Timer // set while the next call is waited for
}

// queue holds the waiters of one priority.
type queue struct {
	share   float64
	pass    float64 // the calls made so far, divided by the share: the queue with the lowest goes next
	waiters []*waiter
}

type waiter struct {
	calls  int
	result chan error
}

// NewLimiter returns a limiter that starts at the highest rate.
func NewLimiter(config Config) *Limiter {
	l := &Limiter{
		maxPauseWait: config.MaxPauseWait,
		rate:         learntRate{perSecond: config.MaxRate, ceiling: config.MaxRate},
	}
	for _, share := range config.Shares {
		l.queues = append(l.queues, queue{share: share})
	}
	if len(l.queues) == 0 {
		l.queues = []queue{{share: 1}}
	}
	return l
}

// Rate is the present limit in calls a second, or 0 if there is none.
func (l *Limiter) Rate() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rate.perSecond
}

// Paused reports whether the pause after a refusal still lasts.
func (l *Limiter) Paused() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.pausedUntil)
}

// Wait blocks until a request of so many calls may go. The priority is an index into Config.Shares.
// Its error is ErrPaused or that of ctx.
func (l *Limiter) Wait(ctx context.Context, priority, calls int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := l.enqueue(priority, calls)
	select {
	case err := <-w.result:
		return err
	case <-ctx.Done():
		l.remove(priority, w)
		return ctx.Err()
	}
}

// Accepted records that the server answered so many calls, which raises the rate.
func (l *Limiter) Accepted(calls int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rate.raise(calls, time.Now())
}

// Refused lowers the rate, and sends nothing for the length of the pause.
func (l *Limiter) Refused(pause time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	l.rate.lower(now)
	l.pausedUntil = later(l.pausedUntil, now.Add(pause))
	l.nextCall = later(l.nextCall, now.Add(max(pause, l.rate.timeFor(1))))
	l.dispatch()
}

// Skip leaves the time of so many calls unused.
func (l *Limiter) Skip(calls int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.nextCall = l.nextCall.Add(l.rate.timeFor(calls))
}

func (l *Limiter) enqueue(priority, calls int) *waiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &waiter{calls: calls, result: make(chan error, 1)}
	q := &l.queues[priority]
	q.pass = max(q.pass, l.lastPass) // idle time earns no credit
	q.waiters = append(q.waiters, w)
	l.dispatch()
	return w
}

func (l *Limiter) remove(priority int, w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	q := &l.queues[priority]
	q.waiters = slices.DeleteFunc(q.waiters, func(other *waiter) bool { return other == w })
}

// dispatch releases the waiters whose time has come, and sets the timer for the next. It needs the lock.
func (l *Limiter) dispatch() {
	if l.maxPauseWait > 0 && time.Until(l.pausedUntil) > l.maxPauseWait {
		l.failAll(ErrPaused)
		return
	}
	for l.timer == nil {
		q := l.nextQueue()
		if q == nil {
			return
		}
		if early := time.Until(l.nextCall); early > 0 {
			l.timer = time.AfterFunc(early, l.onTimer)
			return
		}
		l.releaseFirst(q)
	}
}

func (l *Limiter) onTimer() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = nil
	l.dispatch()
}

// nextQueue is nil if nobody waits. A tie goes to the higher priority.
func (l *Limiter) nextQueue() *queue {
	var next *queue
	for i := range l.queues {
		q := &l.queues[i]
		if len(q.waiters) == 0 {
			continue
		}
		if next == nil || q.pass <= next.pass {
			next = q
		}
	}
	return next
}

func (l *Limiter) releaseFirst(q *queue) {
	w := q.waiters[0]
	q.waiters = q.waiters[1:]
	l.lastPass = q.pass
	q.pass += float64(w.calls) / q.share
	l.nextCall = time.Now().Add(l.rate.timeFor(w.calls))
	w.result <- nil
}

func (l *Limiter) failAll(err error) {
	for i := range l.queues {
		for _, w := range l.queues[i].waiters {
			w.result <- err
		}
		l.queues[i].waiters = nil
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
