package gateway

import (
	"net"
	"sync"
)

// PipeListener is a net.Listener whose connections are in memory, so that a server can run inside a testing/synctest bubble.
type PipeListener struct {
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

// NewPipeListener is open until it is closed.
func NewPipeListener() *PipeListener {
	return &PipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
}

// Dial waits until the server has accepted the connection.
func (l *PipeListener) Dial() (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Accept waits for a call of Dial.
func (l *PipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Close leaves the accepted connections open.
func (l *PipeListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

// Addr is an empty address.
func (*PipeListener) Addr() net.Addr { return &net.TCPAddr{} }
