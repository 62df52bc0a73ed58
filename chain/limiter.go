package chain

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"
)

// Priority decides who is served next when calls wait for an endpoint's rate.
type Priority int

// The priorities, lowest first. A context without one has PriorityVerify.
const (
	PriorityAudit Priority = iota
	PriorityVerify
	PriorityHead
)

// shares are the parts of the rate that each priority gets while all of them are waiting.
var shares = [...]float64{PriorityAudit: 1, PriorityVerify: 3, PriorityHead: 6}

type priorityKey struct{}

// WithPriority marks every call made under the returned context.
func WithPriority(ctx context.Context, p Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, p)
}

func priorityOf(ctx context.Context) Priority {
	if p, ok := ctx.Value(priorityKey{}).(Priority); ok {
		return p
	}
	return PriorityVerify
}

const (
	// slowestRate is half of the strictest limit reported for Arc's public endpoint.
	slowestRate = 0.5
	// firstRate is the least that a first refusal leaves, as it says little about the real limit.
	firstRate = 4
	// cutInterval makes a wave of refusals count once.
	cutInterval = 500 * time.Millisecond
	// longestPause bounds a provider's Retry-After, so that a wrong one cannot stop indexing for hours.
	longestPause = 30 * time.Second
	// batchesPerSecond keeps a batch to a tenth of a second's allowance, which is the longest that
	// it can hold up a call for the head. Below 20 calls a second, calls go one by one.
	batchesPerSecond = 10
)

// limiter spaces one endpoint's calls evenly, shares them between priorities by stride
// scheduling, and learns the rate from refusals.
type limiter struct {
	ceiling float64 // the configured rate, or 0
	fixed   bool    // never learns

	mu     sync.Mutex
	rate   float64   // 0 is unlimited
	next   time.Time // when the next call may go
	queues [len(shares)][]*waiter
	passes [len(shares)]float64 // each priority's use so far, in calls over shares
	clock  float64              // the pass of the last one served
	timer  *time.Timer

	cutAt     time.Time
	refusedAt float64 // the rate that was last too high, or 0
	sinceCut  int     // calls answered since then
	second    time.Time
	answered  [2]int // calls answered in this second and the one before
}

type waiter struct {
	calls int
	ready chan struct{}
}

func (l *limiter) current() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rate
}

// burst is the most calls that one request should carry.
func (l *limiter) burst() int {
	if rate := l.current(); rate > 0 {
		return int(max(1, min(rate/batchesPerSecond, math.MaxInt32)))
	}
	return math.MaxInt
}

// wait blocks until a request of so many calls may go.
func (l *limiter) wait(ctx context.Context, calls int) error {
	l.mu.Lock()
	if l.rate == 0 {
		l.mu.Unlock()
		return ctx.Err()
	}
	p, w := priorityOf(ctx), &waiter{calls: calls, ready: make(chan struct{})}
	l.passes[p] = max(l.passes[p], l.clock) // idle time earns no credit
	l.queues[p] = append(l.queues[p], w)
	l.dispatch()
	l.mu.Unlock()

	select {
	case <-w.ready:
		return nil
	case <-ctx.Done():
		l.mu.Lock()
		defer l.mu.Unlock()
		l.queues[p] = slices.DeleteFunc(l.queues[p], func(other *waiter) bool { return other == w })
		return ctx.Err()
	}
}

// dispatch lets the next waiter go if it is time, and otherwise sets the timer. It needs the lock.
func (l *limiter) dispatch() {
	for l.timer == nil {
		p := Priority(-1)
		for q := PriorityHead; q >= PriorityAudit; q-- {
			if len(l.queues[q]) > 0 && (p < 0 || l.passes[q] < l.passes[p]) {
				p = q
			}
		}
		if p < 0 {
			return
		}
		if early := time.Until(l.next); early > 0 {
			l.timer = time.AfterFunc(early, l.wake)
			return
		}
		w := l.queues[p][0]
		l.queues[p] = l.queues[p][1:]
		l.clock = l.passes[p]
		l.passes[p] += float64(w.calls) / shares[p]
		l.next = time.Now().Add(l.duration(w.calls))
		close(w.ready)
	}
}

func (l *limiter) wake() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = nil
	l.dispatch()
}

func (l *limiter) duration(calls int) time.Duration {
	return time.Duration(float64(calls) / l.rate * float64(time.Second))
}

// skip leaves the time of so many calls unused.
func (l *limiter) skip(calls int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rate > 0 {
		l.next = l.next.Add(l.duration(calls))
	}
}

// accepted raises the rate: under full load by half each second until it is refused a second
// time, then by a tenth, and by a hundredth close to where it was last refused.
func (l *limiter) accepted(calls int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.turnSecond()
	l.answered[0] += calls
	l.sinceCut += calls
	if l.rate == 0 {
		return
	}
	step := 0.1
	if l.refusedAt == 0 {
		step = 0.5
	} else if math.Abs(l.rate/l.refusedAt-1) < 0.15 {
		step = 0.01
	}
	l.rate += step * float64(calls)
	if l.ceiling > 0 {
		l.rate = min(l.rate, l.ceiling)
	}
}

// refused lowers the rate, and pauses for as long as the provider asked.
func (l *limiter) refused(pause time.Duration) {
	if l.fixed {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Sub(l.cutAt) >= cutInterval {
		l.turnSecond()
		// The limit may be far above what was really sent, so start from what got through.
		got := max(firstRate, float64(l.answered[0]+l.answered[1]))
		from, factor := min(l.rate, 2*got), 0.75
		if l.sinceCut == 0 {
			factor = 0.5
		}
		if l.refusedAt = from; l.rate == 0 {
			l.rate = max(firstRate, got*factor)
		} else {
			l.rate = max(from*factor, min(l.rate, slowestRate))
		}
		l.cutAt, l.sinceCut = now, 0
	}
	if resume := now.Add(max(min(pause, longestPause), l.duration(1))); resume.After(l.next) {
		l.next = resume
	}
}

func (l *limiter) turnSecond() {
	switch age := time.Since(l.second); {
	case age >= 2*time.Second:
		l.second, l.answered = time.Now(), [2]int{}
	case age >= time.Second:
		l.second, l.answered = l.second.Add(time.Second), [2]int{0, l.answered[0]}
	}
}
