// Package arweave fetches bytes from Arweave gateways, and trusts none of them with a verdict.
//
// Bytes pass only if they have the committed digest. They are called wrong only if a signature
// binds them to their id. Whatever else a gateway does is inconclusive. Memory use does not grow
// with an artifact's size, only the given gateways are contacted, and nothing but a gateway's
// scheme and host appears in a result or an error.
package arweave

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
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

// Client asks a fixed set of gateways. It is safe for concurrent use.
type Client struct {
	gateways       []*gateway
	maxSize        int64
	parallelShards int
}

// New checks the configuration. It contacts no gateway.
func New(config Config) (*Client, error) {
	switch {
	case len(config.Gateways) == 0:
		return nil, errors.New("no Arweave gateway is set; give one with --gateway")
	case config.Rate != 0 && !(config.Rate >= 0.001 && config.Rate < math.Inf(1)):
		return nil, fmt.Errorf("--gateway-rate is %v; give at least 0.001 requests a second, or leave it out to adapt", config.Rate)
	case config.MaxSize < 0:
		return nil, fmt.Errorf("--max-artifact-size is %d; give a positive size", config.MaxSize)
	case config.Stall < 0:
		return nil, fmt.Errorf("--stall-timeout is %s; give a positive duration", config.Stall)
	case config.ParallelShards < 0:
		return nil, fmt.Errorf("the number of parallel shards is %d, which is negative", config.ParallelShards)
	}
	config.Stall = cmp.Or(config.Stall, DefaultStall)
	if config.Transport == nil {
		config.Transport = newTransport(config.Stall)
	}
	c := &Client{maxSize: cmp.Or(config.MaxSize, DefaultMaxSize), parallelShards: cmp.Or(config.ParallelShards, defaultParallelShards)}
	for i, text := range config.Gateways {
		base, err := url.Parse(strings.TrimSpace(text))
		if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" {
			// The text is not quoted, since a secret could be anywhere in it.
			return nil, fmt.Errorf("--gateway number %d is not an http or https URL; write it like https://arweave.net", i+1)
		}
		base.Path, base.RawPath = strings.TrimRight(base.Path, "/"), strings.TrimRight(base.RawPath, "/")
		if !slices.ContainsFunc(c.gateways, func(g *gateway) bool { return g.base.String() == base.String() }) {
			c.gateways = append(c.gateways, newGateway(base, config))
		}
	}
	return c, nil
}

func newTransport(stall time.Duration) *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: stall}).DialContext,
		TLSHandshakeTimeout: stall,
		ForceAttemptHTTP2:   true,
		// Pings retire a dead HTTP/2 connection, which every request would otherwise go on sharing.
		HTTP2:               &http.HTTP2Config{SendPingTimeout: stall / 2},
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second,
		// A small artifact and its headers arrive in one read.
		ReadBufferSize:         8 << 10,
		MaxResponseHeaderBytes: 256 << 10,
		// Gateways repeat the uploader's Content-Encoding tag, and the digest is of the stored bytes.
		DisableCompression: true,
	}
}

// Close drops the idle connections.
func (c *Client) Close() { c.gateways[0].client.CloseIdleConnections() }

// MaxSize is the limit on an artifact's size.
func (c *Client) MaxSize() int64 { return c.maxSize }

// ParallelShards is how many of one manifest's shards to download at once.
func (c *Client) ParallelShards() int { return c.parallelShards }

// byHealth returns the gateways in their given order, with dead and throttling ones last.
func (c *Client) byHealth() []*gateway {
	if !slices.ContainsFunc(c.gateways, (*gateway).unhealthy) {
		return c.gateways
	}
	var healthy, unhealthy []*gateway
	for _, g := range c.gateways {
		if g.unhealthy() {
			unhealthy = append(unhealthy, g)
		} else {
			healthy = append(healthy, g)
		}
	}
	return append(healthy, unhealthy...)
}

// GatewayHealth says whether a gateway answered as one.
type GatewayHealth struct {
	Name string
	Err  error
}

// Probe asks every gateway for the state of the network.
func (c *Client) Probe(ctx context.Context) []GatewayHealth {
	health := make([]GatewayHealth, len(c.gateways))
	var probes sync.WaitGroup
	for i, g := range c.gateways {
		probes.Go(func() {
			var info struct{ Height *int64 }
			err := g.askJSON(ctx, request{path: "/info"}, &info)
			if err == nil && info.Height == nil {
				err = errUnreadable
			}
			health[i] = GatewayHealth{g.name, err}
		})
	}
	probes.Wait()
	return health
}
