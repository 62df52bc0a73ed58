package database

import (
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// deadlineDialer makes connections that fail when the server goes silent. The driver's own
// cancellation needs an answer from the server, so it would wait for ever.
type deadlineDialer struct {
	timeout time.Duration
	sockets *atomic.Int64
}

func (d deadlineDialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, min(d.timeout, 10*time.Second))
}

func (d deadlineDialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	d.sockets.Add(1)
	closed := sync.OnceFunc(func() { d.sockets.Add(-1) })
	conn, err := net.DialTimeout(network, address, timeout)
	if err != nil {
		closed()
		return nil, err
	}
	return deadlineConn{conn, d.timeout, closed}, nil
}

type deadlineConn struct {
	net.Conn
	timeout time.Duration
	closed  func()
}

func (c deadlineConn) Close() error {
	defer c.closed()
	return c.Conn.Close()
}

func (c deadlineConn) Read(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(b)
}

// Write extends the deadline of a read too: during a COPY the driver reads all along, and the server is rightly silent.
func (c deadlineConn) Write(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(b)
}
