// Package gateway is a local Arweave gateway for tests, the demo and benchmarks.
//
// Everything it serves is signed as on Arweave, so a client can prove which bytes belong to an id.
// The same upload always gets the same id. Faults can be set for one id or for all, at any time
// and from any goroutine.
package gateway

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Gateway is an http.Handler. Start also serves it on loopback.
type Gateway struct {
	store  *store
	routes *http.ServeMux
	server *http.Server
	url    string

	mu        sync.Mutex
	faults    map[string]Fault
	scripts   map[string][]Answer
	holds     map[string]*Hold
	throttle  *rate.Limiter
	bucket    *rate.Limiter
	sent      map[string]int64
	requests  map[string]int
	downloads map[string]int
}

// New returns an empty gateway that is not listening.
func New() *Gateway { return newGateway(&store{objects: map[string]*object{}}) }

// Mirror returns another gateway, not listening, with the same uploads and faults of its own.
func (g *Gateway) Mirror() *Gateway { return newGateway(g.store) }

func newGateway(s *store) *Gateway {
	g := &Gateway{
		store: s, routes: http.NewServeMux(),
		faults: map[string]Fault{}, scripts: map[string][]Answer{}, holds: map[string]*Hold{},
		requests: map[string]int{}, downloads: map[string]int{}, sent: map[string]int64{},
	}
	g.routes.HandleFunc("GET /raw/{id}", g.serveRaw)
	g.routes.HandleFunc("GET /{id}", g.serveResolved)
	g.routes.HandleFunc("GET /tx/{id}", g.serveTransaction)
	g.routes.HandleFunc("GET /tx/{id}/status", g.serveStatus)
	g.routes.HandleFunc("POST /graphql", g.serveGraphQL)
	g.routes.HandleFunc("GET /info", g.serveInfo)
	return g
}

// ServeHTTP answers as an ar.io gateway does.
func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) { g.routes.ServeHTTP(w, r) }

// Start listens on a free loopback port.
func (g *Gateway) Start() error { return g.StartOn(0) }

// StartOn listens on the given loopback port.
func (g *Gateway) StartOn(port int) error {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return fmt.Errorf("start the local gateway: %w", err)
	}
	g.url = "http://" + listener.Addr().String()
	g.server = &http.Server{Handler: g, ReadHeaderTimeout: time.Minute}
	go func() { _ = g.server.Serve(listener) }() // It returns when Close is called.
	return nil
}

// URL is the address that Start chose.
func (g *Gateway) URL() string { return g.url }

// Close stops listening and cuts every connection, held and stalled ones included.
func (g *Gateway) Close() {
	if g.server != nil {
		_ = g.server.Close() // Nothing is left to do about a listener that fails to close.
	}
}

// Requests counts the requests about an id, or about All, on every route.
func (g *Gateway) Requests(id string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.requests[id]
}

// Downloads counts the GET /raw requests for an id, or for All.
func (g *Gateway) Downloads(id string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.downloads[id]
}

// Sent counts the bytes of data that were sent for an id, or for All.
func (g *Gateway) Sent(id string) int64 {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.sent[id]
}

// countingWriter counts what is sent for an id.
type countingWriter struct {
	http.ResponseWriter
	gateway *Gateway
	id      string
}

func (w countingWriter) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p)
	w.gateway.mu.Lock()
	defer w.gateway.mu.Unlock()
	w.gateway.sent[w.id] += int64(n)
	w.gateway.sent[All] += int64(n)
	return n, err
}

func (w countingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
