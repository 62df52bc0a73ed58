package chain

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"time"
)

const (
	// defaultTimeout lets a busy node scan 10,000 blocks, and still notices a hang soon.
	defaultTimeout = 15 * time.Second
	// defaultPatience outlasts a rate limit's window and a load balancer's hiccup.
	defaultPatience = 10 * time.Second
	// defaultConcurrency is above what any operation needs for a few endpoints.
	defaultConcurrency = 32
)

// What can be wrong with a Config, besides a URLError.
var (
	ErrNoEndpoint = errors.New("no RPC endpoint")
	ErrBadRate    = errors.New("invalid RPC rate")
	ErrBadTimeout = errors.New("invalid RPC timeout")
)

// URLError is an endpoint's URL that cannot be used. It does not repeat the URL, which may hold a key.
type URLError struct {
	// Position counts from 1.
	Position int
}

func (e *URLError) Error() string {
	return fmt.Sprintf("RPC endpoint %d is not a valid URL that starts with http://, https://, ws:// or wss://", e.Position)
}

// Config says where the chain is and how to treat its endpoints.
type Config struct {
	// URLs are http(s) or ws(s) endpoints, in order of preference.
	URLs []string
	// Chain, if set, is the chain that the endpoints must be on. One that is on another is then set aside, and does not fail Dial.
	Chain *Identity
	// Rate is the most calls a second for each endpoint. Zero means 2 on Arc's public hosts,
	// and elsewhere no limit until the endpoint refuses.
	Rate float64
	// Host, if set, is a client whose rate this one draws on, at the lowest priority, wherever both have the same endpoint.
	// They share nothing else, so neither's votes or failures change which endpoints the other asks.
	Host *Client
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

func (c Config) validate() error {
	switch {
	case len(c.URLs) == 0:
		return ErrNoEndpoint
	case c.Rate < 0 || math.IsNaN(c.Rate) || math.IsInf(c.Rate, 0):
		return fmt.Errorf("%w %v", ErrBadRate, c.Rate)
	case c.Timeout < 0:
		return fmt.Errorf("%w %v", ErrBadTimeout, c.Timeout)
	case c.Patience < 0:
		return fmt.Errorf("invalid RPC patience %v", c.Patience)
	case c.Concurrency < 0:
		return fmt.Errorf("invalid RPC concurrency %d", c.Concurrency)
	default:
		return nil
	}
}

func (c Config) withDefaults() Config {
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	c.Patience = cmp.Or(c.Patience, defaultPatience)
	c.Concurrency = cmp.Or(c.Concurrency, defaultConcurrency)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}
