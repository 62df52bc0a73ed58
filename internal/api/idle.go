package api

import (
	"container/list"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
)

// idleConnections keeps one place free, by closing the connection that has waited longest for a whole request.
// Otherwise clients that only keep their connections open would shut out the probes.
type idleConnections struct {
	mu sync.Mutex
	// open has every connection, with its place in waiting if it has no request.
	open    map[net.Conn]*list.Element
	waiting list.List
}

func newIdleConnections() *idleConnections {
	return &idleConnections{open: map[net.Conn]*list.Element{}}
}

func (c *idleConnections) note(connection net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, isOpen := c.open[connection]
	c.forget(connection)
	if state == http.StateClosed || state == http.StateHijacked || !isOpen && state != http.StateNew {
		return
	}

	// A new connection is spared, since it has had no time to send its request.
	c.open[connection] = nil
	if state == http.StateIdle {
		c.open[connection] = c.waiting.PushBack(connection)
	}
	if oldest := c.waiting.Front(); oldest != nil && len(c.open) >= maxConnections {
		closing := oldest.Value.(net.Conn)
		c.forget(closing)
		_ = closing.Close() // it fails only if the client has closed it first
	}
	if state == http.StateNew {
		c.open[connection] = c.waiting.PushBack(connection)
	}
}

func (c *idleConnections) forget(connection net.Conn) {
	if place := c.open[connection]; place != nil {
		c.waiting.Remove(place)
	}
	delete(c.open, connection)
}

type connectionKey struct{}

func withConnection(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, connection)
}

// untilWholeRequest counts a connection as idle while its request's body is outstanding, which the library does not.
func (c *idleConnections) untilWholeRequest(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			connection := r.Context().Value(connectionKey{}).(net.Conn)
			c.note(connection, http.StateIdle)
			// The library tells by the type of its own request's body how to finish the reply.
			r = r.WithContext(r.Context())
			r.Body = awaitedBody{r.Body, func() { c.note(connection, http.StateActive) }}
		}
		next.ServeHTTP(w, r)
	})
}

type awaitedBody struct {
	io.ReadCloser
	arrived func()
}

func (b awaitedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if errors.Is(err, io.EOF) {
		b.arrived()
	}
	return n, err
}
