package chain

import (
	"context"
	"slices"
	"sync"
	"time"
)

// patienceDivisor divides the patience with one endpoint when there are others to ask.
const patienceDivisor = 5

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

	mu       sync.Mutex
	lifetime context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup
}

// Dial connects, and checks that all endpoints that answer are on one chain. One is enough:
// the others are checked before their first use.
func Dial(ctx context.Context, config Config) (*Client, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	p := &pool{config: config.withDefaults()}
	var err error
	if p.all, err = newEndpoints(&p.config); err != nil {
		return nil, err
	}
	p.lifetime, p.end = context.WithCancel(context.WithoutCancel(ctx))
	c := &Client{pool: p, endpoints: p.all, patience: p.config.Patience}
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
func (p *pool) background(work func(lifetime context.Context)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lifetime.Err() == nil {
		p.workers.Go(func() { work(p.lifetime) })
	}
}

// Endpoints returns a view of each endpoint, healthiest first, but none of one on a minority fork. A view asks
// only its own endpoint, shares its rate and learnt limits, and gives up sooner if there are others to ask.
func (c *Client) Endpoints() []*Client {
	patience := c.patience
	if len(c.endpoints) > 1 {
		patience /= patienceDivisor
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
