package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/arcv-indexer/arcv-indexer/validators"
)

const (
	methodCertificate = "arc_getCertificate"

	// An endpoint that refuses certificates as such is not asked for any, for a time that doubles with each refusal in a row.
	firstCertificatePause   = time.Second
	longestCertificatePause = 10 * time.Minute
	// pauseAfterHang is long beside the timeout that the hang has cost.
	pauseAfterHang = 2 * time.Minute
	// waitAfterLimit is one call's turn at the rate of Arc's public endpoint.
	waitAfterLimit = time.Second / arcPublicRate
)

// ErrNoCertificate means that the endpoint has pruned the block's certificate, or does not have it yet.
var ErrNoCertificate = errors.New("no certificate")

// CertificateReply is one endpoint's answer for one height. It is not verified.
type CertificateReply struct {
	Certificate *validators.Certificate
	// Err says why there is none. It is a validators.ErrUnknownFormat if the endpoint served something else.
	Err error
}

// Certificates asks the healthiest endpoint for a certificate at each height, at a call each. Many endpoints serve none,
// so it gives up soon, and a failure does not count against the endpoint's health.
func (c *Client) Certificates(ctx context.Context, heights []uint64) []CertificateReply {
	e := c.ranked()[0]
	replies := make([]CertificateReply, len(heights))
	calls := make([]*call, len(heights))
	for i, height := range heights {
		calls[i] = certificateCall(height, &replies[i])
	}
	err := c.askForCertificates(ctx, e, calls)
	for i, call := range calls {
		if !call.done {
			replies[i].Err = cmp.Or(call.err, err)
		}
	}
	return replies
}

func certificateCall(height uint64, reply *CertificateReply) *call {
	// Older nodes take only a plain number. It is pinned since a limit on this method alone must not slow the others.
	return &call{method: methodCertificate, params: fmt.Sprintf("[%d]", height), pinned: true, decode: func(v *fastjson.Value) error {
		if present(v) == nil {
			reply.Err = ErrNoCertificate
			return nil
		}
		reply.Certificate, reply.Err = validators.ParseCertificate(v.MarshalTo(nil))
		if reply.Err == nil && reply.Certificate.Height != height {
			*reply = CertificateReply{Err: fmt.Errorf("%w: it is for block %d", validators.ErrUnknownFormat, reply.Certificate.Height)}
		}
		return nil
	}}
}

func (c *Client) askForCertificates(ctx context.Context, e *endpoint, calls []*call) error {
	if e.certifying.Active() || e.down() {
		return fmt.Errorf("%s has lately failed to serve certificates", e.name)
	}
	err := c.verify(ctx, e)
	if err == nil && !e.certifies.Load() {
		// One call finds out whether the method is offered at all.
		err = e.runCertificateCalls(ctx, calls[:min(len(calls), 1)])
	}
	if err == nil {
		err = e.runCertificateCalls(ctx, calls)
	}
	anyAnswered := len(unfinished(calls)) < len(calls)
	e.certifies.Store(anyAnswered)
	switch {
	case err == nil:
		e.certifying.Reset()
	case kindOf(err) == kindTimeout:
		e.certifying.Extend(pauseAfterHang)
	case ctx.Err() == nil, !anyAnswered:
		e.certifying.Failed()
	}
	return err
}

// runCertificateCalls goes on for as long as answers come, and through a few refusals that may pass.
func (e *endpoint) runCertificateCalls(ctx context.Context, calls []*call) error {
	for refusals := 1; ; refusals++ {
		open := unfinished(calls)
		_, _ = e.run(ctx, open...)
		for _, c := range open {
			takeNotFound(c)
		}
		err := mostRetryable(open)
		f := failureOf(err)
		answered := len(unfinished(open)) < len(open)
		if answered {
			refusals = 0
		}
		if err == nil || refusals == briefRounds || f.kind.permanent() || f.kind == kindTimeout {
			return err
		}
		if f.kind == kindRate && answered {
			e.limiter.Refused(f.wait)
		} else if f.kind == kindRate && !sleep(ctx, waitAfterLimit) {
			return ctx.Err()
		}
	}
}

// takeNotFound turns the error with which a node says that it has no such certificate into a null result.
func takeNotFound(c *call) {
	f := failureOf(c.err)
	if f.kind == kindHistory || f.kind == kindBehind || strings.Contains(strings.ToLower(f.text), "certificate not found") {
		c.done, c.err = true, c.decode(nil)
	}
}
