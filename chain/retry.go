package chain

import (
	"context"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// briefRounds is how often endpoints are asked when they answer, but not usefully. Another
	// backend may take the next call; more than that is for the caller's own loop.
	briefRounds = 3

	// The pause between rounds doubles from firstBackoff to longestBackoff.
	firstBackoff   = 50 * time.Millisecond
	longestBackoff = 2 * time.Second
)

func newBackoff(longest time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: firstBackoff, MaxInterval: longest, Multiplier: 2}
}

// attempt is one try on one endpoint. It reports progress if it failed but the next try will have
// less to ask.
type attempt func(e *endpoint) (progress bool, err error)

// complete makes all the calls, wherever they can be made.
func (c *Client) complete(ctx context.Context, calls ...*call) error {
	return c.retry(ctx, func(e *endpoint) (bool, error) { return e.run(ctx, calls...) })
}

// retry tries the endpoints, healthiest first, in rounds, until one succeeds, all have refused
// for good, or patience ends.
func (c *Client) retry(ctx context.Context, try attempt) error {
	f := failover{client: c, try: try}
	pauses := newBackoff(longestBackoff)
	var deadline time.Time
	for rounds := 1; ; rounds++ {
		round := f.askEach(ctx)
		if round.succeeded {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if round.progressed || deadline.IsZero() {
			rounds = 1
			deadline = time.Now().Add(c.patience)
			pauses.Reset()
		}
		cause := kindOf(f.err)
		// After a refusal of state, the caller does better to read a later block.
		if cause == kindState || !round.worthRepeating(rounds) {
			return f.err
		}
		if round.progressed {
			continue
		}
		if cause == kindTimeout && rounds == 1 {
			deadline = deadline.Add(-c.config.Timeout) // that wait counts too
		}
		pause := pauses.NextBackOff()
		// A long queue for the rate can use up all patience on a single try.
		triedTooLittle := cause == kindRate && rounds < briefRounds
		if time.Until(deadline) < pause && !triedTooLittle {
			return f.err
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// failover is what one call to retry remembers from round to round.
type failover struct {
	client *Client
	try    attempt
	// refused are the endpoints that would give the same refusal again.
	refused []*endpoint
	// refusedOnce are those whose refusal needs repeating.
	refusedOnce []*endpoint
	// err is the error to report if no later round succeeds.
	err error
}

// round is the outcome of asking each endpoint once. A field is set if it holds for any of them.
type round struct {
	succeeded  bool
	progressed bool
	// inconclusive is an answer that is of no use, but may differ next time.
	inconclusive bool
	// unrepeated is a refusal that needs repeating.
	unrepeated bool
	// transient is an outage or a rate limit.
	transient bool
	// answered is an answer after which an endpoint that is down or late is not worth a timeout.
	answered bool
}

// worthRepeating reports whether another round may succeed, after so many without progress.
func (r round) worthRepeating(rounds int) bool {
	if r.unrepeated || r.transient && !r.answered {
		return true
	}
	mayChange := r.transient || r.inconclusive
	return mayChange && rounds < briefRounds
}

func (f *failover) askEach(ctx context.Context) round {
	var r round
	for _, e := range f.client.candidates() {
		notWorthTimeout := r.answered && (e.down() || e.late.Load())
		if notWorthTimeout || slices.Contains(f.refused, e) {
			continue
		}
		progress, err := f.client.tryOn(ctx, e, f.try)
		if err == nil || ctx.Err() != nil {
			return round{succeeded: err == nil}
		}
		f.err = errorToReport(f.err, err)
		r.progressed = r.progressed || progress
		k := kindOf(err)
		r.answered = r.answered || k.precedence() > kindDown.precedence()
		switch {
		case k.needsRepeating() && !slices.Contains(f.refusedOnce, e):
			f.refusedOnce = append(f.refusedOnce, e)
			r.unrepeated = true
		case k.permanent():
			f.refused = append(f.refused, e)
		case k.transient():
			r.transient = true
		default:
			r.inconclusive = true
		}
	}
	return r
}

func (c *Client) tryOn(ctx context.Context, e *endpoint, try attempt) (progress bool, err error) {
	if err = c.verify(ctx, e); err == nil {
		progress, err = try(e)
	}
	e.recordHealth(err)
	return progress, err
}

// candidates ranks the endpoints. Those that failed a while ago are checked in the background, if the
// concurrency allows, so that they can return to their place without a caller waiting on them.
func (c *Client) candidates() []*endpoint {
	ranked := c.ranked()
	if c.Concurrency() > 1 && ranked[0].verified.Load() {
		for _, e := range ranked[1:] {
			c.probeInBackground(e)
		}
	}
	return ranked
}

func (c *Client) probeInBackground(e *endpoint) {
	inOrder := e.verified.Load() && e.wrongState.Load() == nil
	if inOrder || e.cooldown.Active() {
		return
	}
	if !e.probing.CompareAndSwap(false, true) {
		return
	}
	c.background(func(lifetime context.Context) {
		defer e.probing.Store(false)
		if err := c.verify(lifetime, e); err != nil {
			e.recordHealth(err)
			return
		}
		e.retest(lifetime)
	})
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
