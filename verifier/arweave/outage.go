package arweave

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/throttle"
)

const (
	// deadAfter is how many requests in a row must fail before a gateway is taken for dead.
	deadAfter = 64
	// A dead gateway is probed at intervals that double from firstProbeWait to longestProbeWait.
	firstProbeWait   = time.Second
	longestProbeWait = 30 * time.Second
	probeTimeout     = 10 * time.Second
)

// outageGuard keeps requests from a dead gateway. They fail at once, as the last real one did.
//
// The probe asks for /info and not for the next upload. Contributors choose the uploads, and a gateway
// that fails on some of those must not count as dead for the others.
type outageGuard struct {
	// probing is held during a probe, so that requests wait for its answer.
	probing chan struct{}
	pause   *throttle.Cooldown

	mu       sync.Mutex
	failures int
	last     failure
}

func newOutageGuard() *outageGuard {
	return &outageGuard{probing: make(chan struct{}, 1), pause: throttle.NewCooldown(firstProbeWait, longestProbeWait)}
}

// lastFailure is nil unless the gateway is dead.
func (o *outageGuard) lastFailure() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failures < deadAfter {
		return nil
	}
	return o.last
}

// record notes how a request began. One that we gave up on after a long silence counts as a stall.
func (o *outageGuard) record(err error, waited time.Duration) {
	failed, isFailure := errors.AsType[failure](err)
	if err != nil && !isFailure {
		if waited < hardRange {
			return
		}
		failed = errStalled
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if unresponsive(failed) {
		o.failures++
		o.last = failed
	} else if o.last != "" {
		o.failures, o.last = 0, ""
		o.pause.Reset()
	}
}

// admit returns nil if a request may be sent. It calls probe when a dead gateway is due for one.
func (o *outageGuard) admit(ctx context.Context, probe func(context.Context) error) error {
	if o.lastFailure() == nil {
		return nil
	}
	select {
	case o.probing <- struct{}{}:
		defer func() { <-o.probing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := o.lastFailure(); err == nil || o.pause.Active() {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := probe(limited)
	o.pause.Failed() // Only an answer to a real request ends the pauses.
	if _, isFailure := errors.AsType[failure](err); err == nil || (isFailure && !unresponsive(err)) {
		o.mu.Lock()
		o.failures = 0
		o.mu.Unlock()
	}
	return o.lastFailure()
}

// probe asks for something that any live server answers, if only with a 404.
func (g *gateway) probe(ctx context.Context) error {
	if err := g.waitForRate(ctx); err != nil {
		return err
	}
	r, err := g.sendNow(ctx, request{path: "/info"})
	if err == nil {
		r.close()
	}
	return err
}
