package api

import (
	"bytes"
	"net"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// smallRequest holds a browser's or a probe's request, which is never refused for want of memory.
	smallRequest = 4 << 10
	// requestMemory is for what all requests weigh beyond that. It lets every event stream have 8 KiB of cookies.
	requestMemory = 8 << 20
	// lineWeight is what the library spends on a header apart from its text.
	lineWeight = 100
)

// meteredListener bounds the memory of all requests together. The library bounds only each one's.
type meteredListener struct {
	net.Listener
	memory *semaphore.Weighted
}

func (l meteredListener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &meteredConnection{Conn: accepted, memory: l.memory}, nil
}

// meteredConnection ends if its request outgrows the memory that is left.
type meteredConnection struct {
	net.Conn
	memory *semaphore.Weighted

	mu               sync.Mutex
	weight, reserved int64
}

func (c *meteredConnection) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	if !c.reserve(into[:n]) {
		_ = c.Close() // it fails only if it is closed already
		return 0, net.ErrClosed
	}
	return n, err
}

func (c *meteredConnection) reserve(received []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.weight += int64(len(received) + lineWeight*bytes.Count(received, []byte("\n")))
	lacking := c.weight - smallRequest - c.reserved
	if lacking <= 0 {
		return true
	}
	if !c.memory.TryAcquire(lacking) {
		return false
	}
	c.reserved += lacking
	return true
}

// endRequest gives back the memory of the request that has been answered or given up.
func (c *meteredConnection) endRequest() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.memory.Release(c.reserved)
	c.weight, c.reserved = 0, 0
}
