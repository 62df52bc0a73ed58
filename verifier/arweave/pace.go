package arweave

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	// A refusal doubles the gap between requests, within these bounds. The gap then halves with
	// every gapHalfLife, so the rate settles just under the gateway's own limit.
	minGap      = 10 * time.Millisecond
	maxGap      = 2 * time.Second
	gapHalfLife = 5 * time.Second

	// refusalPause stands in for Retry-After, which neither ar.io gateways nor nodes send.
	refusalPause = 250 * time.Millisecond
	// maxPause keeps one absurd Retry-After from retiring a gateway for good.
	maxPause = 15 * time.Minute
	// maxWait is the longest pause that a request sits out. Past it the attempt moves on.
	maxWait = 10 * time.Second

	// A gateway that fails is asked last for a time that doubles with each failure in a row.
	minDemotion = 5 * time.Second
	maxDemotion = 10 * time.Minute
)

// pace spaces the requests to one gateway and remembers its failures. A nil pace does neither.
type pace struct {
	floor time.Duration // the gap that the user's rate asks for
	turn  chan struct{} // held by the request that goes next

	mu           sync.Mutex
	lastRequest  time.Time
	lastRefusal  time.Time
	refusalGap   time.Duration // the gap as of lastRefusal
	pausedUntil  time.Time
	demotion     time.Duration
	demotedUntil time.Time
}

func newPace(rate float64) *pace {
	p := &pace{turn: make(chan struct{}, 1)}
	if rate > 0 {
		p.floor = time.Duration(float64(time.Second) / rate)
	}
	return p
}

// wait returns when a request may be sent, or with errThrottled if that is too far off.
func (p *pace) wait(ctx context.Context) error {
	if p == nil {
		return nil
	}
	if delay, err := p.take(); err != nil || delay <= 0 {
		return err
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		delay, err := p.take()
		if err != nil || delay <= 0 {
			return err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// take claims the present moment for a request, or says how long it is until one is free.
func (p *pace) take() (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	pause := p.pausedUntil.Sub(now)
	if pause > maxWait {
		return 0, errThrottled
	}
	delay := max(pause, p.lastRequest.Add(p.gap(now)).Sub(now))
	if delay <= 0 {
		p.lastRequest = now
	}
	return delay, nil
}

func (p *pace) gap(now time.Time) time.Duration {
	halvings := float64(now.Sub(p.lastRefusal)) / float64(gapHalfLife)
	gap := time.Duration(float64(p.refusalGap) * math.Exp2(-halvings))
	if gap < minGap/10 {
		gap = 0 // Too short to sleep for: the gateway has recovered.
	}
	return max(gap, p.floor)
}

// refused slows down after a 429 or 402, or any failure that carries Retry-After.
func (p *pace) refused(retryAfter string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if !now.Before(p.pausedUntil) { // Requests that were in flight together count as one refusal.
		p.refusalGap, p.lastRefusal = min(max(2*p.gap(now), minGap), maxGap), now
	}
	pause := refusalPause
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = date.Sub(now)
	}
	if until := now.Add(min(max(pause, refusalPause), maxPause)); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

// downloaded notes whether the gateway worked, whether or not it had the data.
func (p *pace) downloaded(worked bool) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if worked {
		p.demotion, p.demotedUntil = 0, time.Time{}
	} else if now := time.Now(); !now.Before(p.demotedUntil) {
		p.demotion = min(max(2*p.demotion, minDemotion), maxDemotion)
		p.demotedUntil = now.Add(p.demotion)
	}
}

func (p *pace) ailing() bool {
	if p == nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	return now.Before(p.demotedUntil) || now.Before(p.pausedUntil)
}
