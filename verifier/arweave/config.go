package arweave

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultGateways run different software, so they rarely fail in the same way.
var DefaultGateways = []string{"https://turbo-gateway.com", "https://arweave.net"}

const (
	// DefaultMaxSize bounds what one contributor can make us download. Storing this much on
	// Arweave costs thousands of dollars, and real datasets are gigabytes.
	DefaultMaxSize = 1 << 40
	// DefaultStall leaves a gateway time to find data that it has not cached.
	DefaultStall = time.Minute

	// minRate keeps the gap between two requests under 17 minutes.
	minRate = 0.001
	// idleConnections lets every concurrent download keep its connection to a gateway.
	idleConnections = 384
	// defaultParallelShards hides a gateway's latency without letting one manifest take all its rate.
	defaultParallelShards = 4
)

// Config says which gateways to ask, and how hard.
type Config struct {
	// Gateways are base URLs, in order of preference. At least one is needed.
	Gateways []string
	// Rate is the most requests a second to each gateway. At 0 only its refusals slow us down.
	Rate float64
	// MaxSize bounds an artifact, a manifest's shards included. 0 means DefaultMaxSize.
	MaxSize int64
	// Stall is how long a request may make no progress. 0 means DefaultStall.
	Stall time.Duration
	// ParallelShards is how many of one manifest's shards to download at once. 0 means 4.
	ParallelShards int
	// Transport replaces the network.
	Transport http.RoundTripper
	// Observe is told how each request ended. A 202 or 404 is an answer, and so no error.
	Observe func(gateway string, err error)
}

// What can be wrong with a Config, besides a URLError.
var (
	ErrNoGateway  = errors.New("no Arweave gateway is set")
	ErrBadRate    = errors.New("invalid gateway rate")
	ErrBadMaxSize = errors.New("invalid limit on an artifact's size")
	ErrBadStall   = errors.New("invalid stall timeout")
)

// URLError is a gateway's URL that cannot be used. It does not repeat the URL, since a secret could be anywhere in it.
type URLError struct {
	// Position counts from 1.
	Position int
}

func (e *URLError) Error() string {
	return fmt.Sprintf("gateway %d is not an http or https URL", e.Position)
}

func (c Config) validate() error {
	usableRate := c.Rate >= minRate && !math.IsInf(c.Rate, 1)
	switch {
	case len(c.Gateways) == 0:
		return ErrNoGateway
	case c.Rate != 0 && !usableRate:
		return fmt.Errorf("%w %v, where the least is %v requests a second", ErrBadRate, c.Rate, minRate)
	case c.MaxSize < 0:
		return fmt.Errorf("%w, %d", ErrBadMaxSize, c.MaxSize)
	case c.Stall < 0:
		return fmt.Errorf("%w %s", ErrBadStall, c.Stall)
	case c.ParallelShards < 0:
		return fmt.Errorf("invalid number of parallel shards, %d", c.ParallelShards)
	default:
		return nil
	}
}

func parseGatewayURL(text string) (base *url.URL, ok bool) {
	base, err := url.Parse(strings.TrimSpace(text))
	if err != nil || base.Hostname() == "" {
		return nil, false
	}
	base.Path = strings.TrimRight(base.Path, "/")
	base.RawPath = strings.TrimRight(base.RawPath, "/")
	return base, base.Scheme == "http" || base.Scheme == "https"
}
