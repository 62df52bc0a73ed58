package arweave

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/arcv-indexer/arcv-indexer/throttle"
)

const (
	// minProgress is what must arrive within each stall timeout. Counting single bytes would let
	// a gateway drip for ever.
	minProgress = 1 << 10
	// maxRedirects covers the one hop to a sandbox subdomain, with room to spare.
	maxRedirects = 5
	// maxJSON bounds a transaction header or a status, which are a few kilobytes.
	maxJSON = 1 << 20
	// maxDrain is the longest error page worth reading to keep its connection.
	maxDrain = 16 << 10
)

// gateway is one host, with its own rate and health.
type gateway struct {
	name string
	// key names it in saved progress. It is the name, with a number if an earlier gateway has the same.
	key      string
	base     *url.URL
	client   *http.Client
	stall    time.Duration
	limiter  *throttle.Limiter
	cooldown *throttle.Cooldown
	// silence lasts after a question that got no answer. Meanwhile it is asked nothing that an attempt can do without.
	silence   *throttle.Cooldown
	guard     *outageGuard
	observe   func(gateway string, err error)
	rangeSize rangeSize
	// These two are shared by all gateways.
	rangesAhead, concurrentWriters *semaphore.Weighted
	// hasRoutes is set once its status or GraphQL route has answered as only a real gateway's does.
	hasRoutes atomic.Bool
	// lastServed is the id of the last upload that it served rightly, or nil.
	lastServed atomic.Pointer[string]
}

func newGateway(base *url.URL, config Config) *gateway {
	g := &gateway{name: base.Scheme + "://" + base.Host, base: base, stall: config.Stall, observe: config.Observe}
	g.client = &http.Client{Transport: config.Transport, CheckRedirect: g.checkRedirect}
	g.limiter = throttle.NewLimiter(throttle.Config{MaxRate: config.Rate, MaxPauseWait: maxPauseWait})
	g.cooldown = throttle.NewCooldown(firstCooldown, longestCooldown)
	g.silence = throttle.NewCooldown(longestCooldown/4, longestCooldown)
	g.guard = newOutageGuard()
	return g
}

// nameOfKey also serves for the key of a gateway that only another process has.
func nameOfKey(key string) string {
	name, _, _ := strings.Cut(key, " ")
	return name
}

// checkRedirect keeps requests on the gateway's own host or its subdomains, on its port, and on https.
func (g *gateway) checkRedirect(next *http.Request, via []*http.Request) error {
	to, from := next.URL, via[len(via)-1].URL
	secure := to.Scheme == "https"
	wasInsecure := to.Scheme == "http" && from.Scheme == "http"
	schemeAllowed := secure || wasInsecure
	sameServer := withinHost(to.Hostname(), g.base.Hostname()) && unusualPort(to) == unusualPort(g.base)
	if !schemeAllowed || !sameServer || len(via) > maxRedirects {
		return errRedirect
	}
	next.Header.Del("Referer") // It would carry the secrets in the gateway's URL.
	return nil
}

// withinHost reports whether host is own or a subdomain of it. An IP address has none, and is none.
func withinHost(host, own string) bool {
	host, own = strings.ToLower(host), strings.ToLower(own)
	if host == own {
		return true
	}
	eitherIsAddress := net.ParseIP(own) != nil || strings.Contains(host, ":")
	return !eitherIsAddress && strings.HasSuffix(host, "."+own)
}

var usualPorts = map[string]string{"http": "80", "https": "443"}

// unusualPort is empty for the scheme's own port.
func unusualPort(u *url.URL) string {
	if u.Port() == usualPorts[u.Scheme] {
		return ""
	}
	return u.Port()
}

type request struct {
	method    string // GET if empty
	path      string
	byteRange string
	json      string
}

// reply is a 200 or 206 whose body is cut off if it stalls. It must be closed.
type reply struct {
	*http.Response
	gateway    *gateway
	ctx        context.Context
	cancel     context.CancelCauseFunc
	watchdog   *time.Timer
	unreported int // bytes read since the watchdog was last put back
	err        error
	afterClose func() // may be nil
}

// send makes one request, at the gateway's rate. Its error is a failure, or that of ctx.
func (g *gateway) send(ctx context.Context, req request) (*reply, error) {
	if err := g.guard.admit(ctx, g.probe); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if err := g.waitForRate(ctx); err != nil {
		return nil, err
	}
	began := time.Now()
	r, err := g.sendNow(ctx, req)
	g.guard.record(ctx, err, time.Since(began))
	if !strings.HasPrefix(req.path, "/raw/") {
		g.recordQuestion(err, time.Since(began))
	}
	return r, err
}

func (g *gateway) sendNow(ctx context.Context, req request) (*reply, error) {
	r := &reply{gateway: g}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.watchdog = time.AfterFunc(g.stall, func() { r.cancel(errStalled) })

	response, err := g.client.Do(g.build(r.ctx, req)) //nolint:bodyclose // reply.close closes it.
	if err != nil {
		r.fail(connectionFailure(err))
		r.close()
		return nil, r.err
	}
	r.Response = response
	if r.err = g.recordResponse(response); r.err == nil {
		return r, nil
	}
	if response.ContentLength > 0 && response.ContentLength <= maxDrain {
		_, _ = io.Copy(io.Discard, response.Body) // At worst the connection is not reused.
	}
	r.close()
	return nil, r.err
}

func (g *gateway) build(ctx context.Context, req request) *http.Request {
	target := *g.base
	target.Path += req.path
	if target.RawPath != "" {
		target.RawPath += req.path
	}
	// An ar.io gateway does not look beyond its cache for a client that has no User-Agent.
	header := http.Header{"User-Agent": {"arcv-indexer"}, "Accept-Encoding": {"identity"}}
	built := &http.Request{Method: cmp.Or(req.method, http.MethodGet), URL: &target, Header: header}
	if req.byteRange != "" {
		header.Set("Range", "bytes="+req.byteRange)
	}
	if req.json != "" {
		header.Set("Content-Type", "application/json")
		built.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(req.json)), nil }
		built.Body, built.ContentLength = io.NopCloser(strings.NewReader(req.json)), int64(len(req.json))
	}
	return built.WithContext(ctx)
}

// Read returns io.EOF, a failure, or the error of the caller's context.
func (r *reply) Read(p []byte) (int, error) {
	n, err := r.Body.Read(p)
	switch r.unreported += n; {
	case errors.Is(err, io.EOF):
		return n, io.EOF
	case err != nil:
		r.fail(errCut)
		return n, r.err
	case r.unreported >= minProgress:
		r.unreported = 0
		r.watchdog.Reset(r.gateway.stall)
	}
	return n, nil
}

// fail records err, unless the request was cancelled, which is then the true cause.
func (r *reply) fail(err error) {
	if errors.Is(context.Cause(r.ctx), errStalled) {
		r.err = errStalled
	} else {
		r.err = cmp.Or(r.ctx.Err(), err)
	}
}

func (r *reply) close() {
	r.watchdog.Stop()
	if r.Response != nil {
		_ = r.Body.Close() // It was only read from.
	}
	r.cancel(nil)
	if r.afterClose != nil {
		r.afterClose()
	}
	switch _, gatewayFailed := errors.AsType[failure](r.err); {
	case r.gateway.observe == nil:
	case answered(r.err):
		r.gateway.observe(r.gateway.name, nil)
	case gatewayFailed:
		r.gateway.observe(r.gateway.name, r.err)
	}
}

// ask returns a small reply whole.
func (g *gateway) ask(ctx context.Context, req request) ([]byte, error) {
	r, err := g.send(ctx, req)
	if err != nil {
		return nil, err
	}
	defer r.close()
	return io.ReadAll(io.LimitReader(r, maxJSON))
}

func (g *gateway) askJSON(ctx context.Context, req request, value any) error {
	text, err := g.ask(ctx, req)
	if err == nil && json.Unmarshal(text, value) != nil {
		return errUnreadable
	}
	return err
}
