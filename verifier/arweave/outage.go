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
// Contributors choose the uploads, and a gateway that fails on some of those must not count as dead for the others.
// So the probe never asks for the next upload, and only failures of paid work keep paid work away.
type outageGuard struct {
	// probing is held during a probe, so that requests wait for its answer.
	probing chan struct{}
	pause   *throttle.Cooldown

	mu sync.Mutex
	// failures counts those in a row, and paidFailures the ones among them that were of paid work.
	failures, paidFailures int
	last                   failure
}

type paidKey struct{}

// AsPaid marks the requests under ctx as those that a settlement waits for.
func AsPaid(ctx context.Context) context.Context { return context.WithValue(ctx, paidKey{}, true) }

func isPaid(ctx context.Context) bool { return ctx.Value(paidKey{}) != nil }

func newOutageGuard() *outageGuard {
	return &outageGuard{probing: make(chan struct{}, 1), pause: throttle.NewCooldown(firstProbeWait, longestProbeWait)}
}

// lastFailure is nil unless the gateway is dead for the work of ctx.
func (o *outageGuard) lastFailure(ctx context.Context) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failures < deadAfter || (isPaid(ctx) && o.paidFailures < deadAfter) {
		return nil
	}
	return o.last
}

// record notes how a request began. One that we gave up on after a long silence counts as a stall.
func (o *outageGuard) record(ctx context.Context, err error, waited time.Duration) {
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
		if isPaid(ctx) {
			o.paidFailures++
		}
		o.last = failed
	} else if o.last != "" {
		o.failures, o.paidFailures, o.last = 0, 0, ""
		o.pause.Reset()
	}
}

// admit returns nil if a request may be sent. It calls probe when a dead gateway is due for one.
func (o *outageGuard) admit(ctx context.Context, probe func(context.Context) (serves bool, err error)) error {
	if o.lastFailure(ctx) == nil {
		return nil
	}
	select {
	case o.probing <- struct{}{}:
		defer func() { <-o.probing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := o.lastFailure(ctx); err == nil || o.pause.Active() {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	serves, err := probe(limited)
	if serves {
		o.pause.Reset() // The shortest pause is still taken, since a cache may be all that answers.
	}
	o.pause.Failed() // Only an answer to a real request ends the pauses.
	if _, isFailure := errors.AsType[failure](err); err == nil || (isFailure && !unresponsive(err)) {
		o.mu.Lock()
		o.failures, o.paidFailures = 0, 0
		o.mu.Unlock()
	}
	return o.lastFailure(ctx)
}

// probe asks for something that any live server answers, if only with a 404. If the gateway does,
// a byte of the last upload that it served shows whether it still serves data.
func (g *gateway) probe(ctx context.Context) (serves bool, err error) {
	err = g.try(ctx, request{path: "/info"})
	if id := g.lastServed.Load(); id != nil && answered(err) {
		serves = g.try(ctx, request{path: "/raw/" + *id, byteRange: byteRange{0, 1}.String()}) == nil
	}
	return serves, err
}

// try sends a request past the guard, and reads nothing of the reply.
func (g *gateway) try(ctx context.Context, req request) error {
	if err := g.waitForRate(ctx); err != nil {
		return err
	}
	r, err := g.sendNow(ctx, req)
	if err == nil {
		r.close()
	}
	return err
}
