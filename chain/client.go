// Package chain reads an EVM chain through JSON-RPC endpoints that may be slow, limited, behind,
// pruned or down.
//
// It guarantees that every answer comes from an endpoint that was checked to be on our chain, that
// a refusal is never passed on as an empty result, that every request is bounded in time and every
// reply in size, and that no error, log line or name holds a URL's user, path or query.
// It does not guarantee that a list of logs is complete: only a proved Block is.
package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// defaultTimeout lets a busy node scan 10,000 blocks, and still notices a hang soon.
	defaultTimeout = 15 * time.Second
	// defaultPatience outlasts a rate limit's window and a load balancer's hiccup.
	defaultPatience = 10 * time.Second
	// impatience divides the patience with one endpoint when there are others to ask.
	impatience = 5
	// briefRounds is how often endpoints are asked when they answer, but not usefully. Another
	// backend may take the next call; more than that is for the caller's own loop.
	briefRounds = 3

	firstBackoff   = 50 * time.Millisecond
	longestBackoff = 2 * time.Second
)

// Config says where the chain is and how to treat its endpoints.
type Config struct {
	// URLs are http(s) or ws(s) endpoints, in order of preference.
	URLs []string
	// Rate is the most calls a second for each endpoint. Zero means 2 on Arc's public hosts,
	// and elsewhere no limit until the endpoint refuses.
	Rate float64
	// Timeout bounds one request. Zero means 15 seconds.
	Timeout time.Duration
	// Patience is how long a call keeps trying without progress. Zero means 10 seconds.
	// Negative makes the client deterministic: one try on each endpoint, one request at a time,
	// and no sleep, rate or cool-down.
	Patience time.Duration
	// Transport replaces the default HTTP transport.
	Transport http.RoundTripper
	// Logger hears when an endpoint fails or recovers.
	Logger *slog.Logger
	// Observe is told the outcome of every call, including each one in a batch, from any goroutine.
	Observe func(endpoint, method string, err error)
}

func (c *Config) sequential() bool { return c.Patience < 0 }

// Client reads one chain. It is safe for concurrent use.
type Client struct {
	*pool
	endpoints []*endpoint
	patience  time.Duration
}

// pool is what a client shares with its views.
type pool struct {
	config   Config
	identity Identity
	all      []*endpoint
	// marking makes the marks of one vote appear together.
	marking sync.RWMutex

	mu      sync.Mutex
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
}

// Dial connects, and checks that all endpoints that answer are on one chain. One is enough:
// the others are checked before their first use.
func Dial(ctx context.Context, config Config) (*Client, error) {
	switch {
	case len(config.URLs) == 0:
		return nil, errors.New("no RPC endpoint: give --rpc URL, or --network arc")
	case config.Rate < 0 || math.IsNaN(config.Rate) || math.IsInf(config.Rate, 0):
		return nil, fmt.Errorf("--rpc-rate is %v: give calls a second, such as 2", config.Rate)
	case config.Timeout < 0:
		return nil, fmt.Errorf("--rpc-timeout is %v: give a positive time, such as 30s", config.Timeout)
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))

	p := &pool{config: config}
	var err error
	if p.all, err = newEndpoints(&p.config); err != nil {
		return nil, err
	}
	p.life, p.end = context.WithCancel(context.WithoutCancel(ctx))
	c := &Client{pool: p, endpoints: p.all, patience: config.Patience}
	if err := c.identify(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connections and subscriptions of the client and all its views.
func (c *Client) Close() {
	c.mu.Lock()
	c.end()
	c.mu.Unlock()
	c.workers.Wait()
	for _, e := range c.all {
		e.transport.close()
	}
}

// background runs work that Close ends and waits for.
func (p *pool) background(work func(life context.Context)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.life.Err() == nil {
		p.workers.Go(func() { work(p.life) })
	}
}

// Endpoints returns a view of each endpoint, healthiest first, but none of one on a minority fork. A view asks
// only its own endpoint, shares its rate and learnt limits, and gives up sooner if there are others to ask.
func (c *Client) Endpoints() []*Client {
	patience := c.patience
	if len(c.endpoints) > 1 && patience > 0 {
		patience /= impatience
	}
	var views []*Client
	for _, e := range c.ranked() {
		views = append(views, &Client{pool: c.pool, endpoints: []*endpoint{e}, patience: patience})
	}
	return views
}

// Name is the healthiest endpoint as scheme://host[:port], with its place in the list if another has that name.
func (c *Client) Name() string { return c.ranked()[0].name }

// Rate is the healthiest endpoint's present limit in calls a second, or 0 if it has none.
func (c *Client) Rate() float64 { return c.ranked()[0].limiter.current() }

// Sequential reports whether Patience is negative, so that callers too must make one request at a time.
func (c *Client) Sequential() bool { return c.config.sequential() }

func (c *Client) ranked() []*endpoint {
	if len(c.endpoints) == 1 {
		return c.endpoints
	}
	standings := make(map[*endpoint]int, len(c.endpoints))
	c.marking.RLock()
	usable := slices.DeleteFunc(slices.Clone(c.endpoints), func(e *endpoint) bool { return e.forked.Load() })
	c.marking.RUnlock()
	for _, e := range usable {
		standings[e] = e.standing()
	}
	return slices.SortedStableFunc(slices.Values(usable), func(a, b *endpoint) int { return standings[a] - standings[b] })
}

// attempt is one try on one endpoint. It reports progress if it failed but the next try will have
// less to ask.
type attempt func(e *endpoint) (progress bool, err error)

// retry tries the endpoints, healthiest first, in rounds, until one succeeds, all have refused
// for good, or patience ends.
func (c *Client) retry(ctx context.Context, try attempt) error {
	var (
		verdict  error
		refused  []*endpoint
		deadline time.Time
	)
	for round := 1; ; round++ {
		var progressed, answered, passing, open bool
		for _, e := range c.candidates() {
			if slices.Contains(refused, e) {
				continue
			}
			// With an answer in hand, an endpoint that is down is not worth a timeout.
			if answered && e.down() {
				continue
			}
			progress, err := c.tryOn(ctx, e, try)
			if err == nil {
				return nil
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			verdict, progressed = weightier(verdict, err), progressed || progress
			k := kindOf(err)
			answered = answered || k.weight() > kindDown.weight()
			passing, open = passing || k.passing(), open || !k.lasting()
			if k.lasting() {
				refused = append(refused, e)
			}
		}
		if progressed || deadline.IsZero() {
			round, deadline = 1, time.Now().Add(c.patience)
		}
		brief := answered || !passing
		if !open || c.Sequential() || kindOf(verdict) == kindState || brief && round >= briefRounds {
			return verdict
		}
		if progressed {
			continue
		}
		pause := doubled(firstBackoff, round-1, longestBackoff)
		if kindOf(verdict) == kindTimeout && round == 1 {
			deadline = deadline.Add(-c.config.Timeout) // that wait counts too
		}
		// A long queue for the rate can use up all patience on a single try.
		if time.Until(deadline) < pause && (kindOf(verdict) != kindRate || round >= briefRounds) {
			return verdict
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

func (c *Client) tryOn(ctx context.Context, e *endpoint, try attempt) (progress bool, err error) {
	if err = c.verify(ctx, e); err == nil {
		progress, err = try(e)
	}
	e.judge(err)
	return progress, err
}

// candidates ranks the endpoints. Those that failed a while ago are checked in the background,
// so that they can return to their place without a caller waiting on them.
func (c *Client) candidates() []*endpoint {
	ranked := c.ranked()
	if c.Sequential() || !ranked[0].verified.Load() {
		return ranked
	}
	for _, e := range ranked[1:] {
		if e.verified.Load() || e.resting() || !e.probing.CompareAndSwap(false, true) {
			continue
		}
		c.background(func(life context.Context) {
			defer e.probing.Store(false)
			if err := c.verify(life, e); err != nil {
				e.judge(err)
			}
		})
	}
	return ranked
}

// complete makes all the calls, wherever they can be made.
func (c *Client) complete(ctx context.Context, calls ...*call) error {
	return c.retry(ctx, func(e *endpoint) (bool, error) { return e.run(ctx, calls...) })
}

func doubled(first time.Duration, times int, most time.Duration) time.Duration {
	return min(first<<min(times, 16), most)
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
