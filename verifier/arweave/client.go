// Package arweave fetches bytes from Arweave gateways, and trusts none of them with a verdict.
//
// Bytes pass only if they have the committed digest. They are called wrong only if one gateway served them all, and a signature
// binds them to their id. Whatever else a gateway does is inconclusive. Memory use does not grow
// with an artifact's size, only the given gateways are contacted, and nothing but a gateway's
// scheme and host appears in a result or an error.
//
// An Attempt is made in slices, between which it can be saved. In each, a search (verify.go) chooses among the gateways'
// downloads, and a transfer (transfer.go, ranges.go) goes on with one of them. judge.go says what it means if none matches.
package arweave

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Client asks a fixed set of gateways. It is safe for concurrent use.
type Client struct {
	gateways       []*gateway
	maxSize        int64
	parallelShards int
}

// New checks the configuration. It contacts no gateway.
func New(config Config) (*Client, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	config.Stall = cmp.Or(config.Stall, DefaultStall)
	if config.Transport == nil {
		config.Transport = newTransport(config.Stall)
	}
	c := &Client{maxSize: cmp.Or(config.MaxSize, DefaultMaxSize), parallelShards: cmp.Or(config.ParallelShards, defaultParallelShards)}
	rangesAhead := semaphore.NewWeighted(allRangesAhead)
	concurrentWriters := semaphore.NewWeighted(maxConcurrentWriters)
	for i, text := range config.Gateways {
		base, ok := parseGatewayURL(text)
		if !ok {
			return nil, &URLError{Position: i + 1}
		}
		if slices.ContainsFunc(c.gateways, func(g *gateway) bool { return g.base.String() == base.String() }) {
			continue
		}
		g := newGateway(base, config)
		g.key, g.rangesAhead, g.concurrentWriters = g.name, rangesAhead, concurrentWriters
		for n := 2; c.byKey(g.key) != nil; n++ {
			g.key = fmt.Sprint(g.name, " ", n)
		}
		c.gateways = append(c.gateways, g)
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

// Gateways names the gateways, with no secret. Two on one host have different names.
func (c *Client) Gateways() []string {
	keys := make([]string, len(c.gateways))
	for i, g := range c.gateways {
		keys[i] = g.key
	}
	return keys
}

// byKey returns nil for a gateway that this client does not have.
func (c *Client) byKey(key string) *gateway {
	for _, g := range c.gateways {
		if g.key == key {
			return g
		}
	}
	return nil
}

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
