package gateway

import (
	"context"
	"fmt"
	"net"
	"net/http"
)

// Pipes is an http.RoundTripper that serves each host over connections in memory. Unlike Transport it streams,
// so slow bodies work, and inside a testing/synctest bubble they take no real time. The URLs are http ones.
type Pipes struct {
	*http.Transport
	servers []*http.Server
}

// NewPipes starts a server for each host.
func NewPipes(hosts map[string]http.Handler) *Pipes {
	p, listeners := &Pipes{}, map[string]*PipeListener{}
	for host, handler := range hosts {
		listener := NewPipeListener()
		server := &http.Server{Handler: handler}   //nolint:gosec // Only this process can reach it.
		go func() { _ = server.Serve(listener) }() // It returns when Close is called.
		listeners[host+":80"], p.servers = listener, append(p.servers, server)
	}
	p.Transport = &http.Transport{MaxIdleConnsPerHost: 64, DialContext: func(_ context.Context, _, address string) (net.Conn, error) {
		if listeners[address] == nil {
			return nil, fmt.Errorf("no handler for %s", address)
		}
		return listeners[address].Dial()
	}}
	return p
}

// Close cuts every connection.
func (p *Pipes) Close() {
	for _, server := range p.servers {
		_ = server.Close() // A pipe cannot fail to close.
	}
}
