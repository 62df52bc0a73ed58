package api

import (
	"container/list"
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
