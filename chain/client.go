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
	// defaultConcurrency is above what any operation needs for a few endpoints.
	defaultConcurrency = 32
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
	Patience time.Duration
	// Concurrency is the most requests that one operation has in flight. Zero means 32. With 1, requests go in a
	// fixed order, a slow endpoint holds up the others, and one that has failed is not checked in the background.
	Concurrency int
	// Transport replaces the default HTTP transport.
	Transport http.RoundTripper
	// Logger hears when an endpoint fails or recovers.
	Logger *slog.Logger
	// Observe is told the outcome of every call, including each one in a batch, from any goroutine.
	Observe func(endpoint, method string, err error)
}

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
	case config.Patience < 0:
		return nil, fmt.Errorf("the RPC patience is %v, which is negative", config.Patience)
	case config.Concurrency < 0:
		return nil, fmt.Errorf("the RPC concurrency is %d, which is negative", config.Concurrency)
	}
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	config.Concurrency = cmp.Or(config.Concurrency, defaultConcurrency)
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
	if len(c.endpoints) > 1 {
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
func (c *Client) Rate() float64 { return c.ranked()[0].limiter.Rate() }

// Concurrency is the most requests that a caller should have in flight for one operation.
func (c *Client) Concurrency() int { return c.config.Concurrency }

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
