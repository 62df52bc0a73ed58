package api_test

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// The server runs on a simulated clock and finishes with each connection before the next one comes. On sockets, the scheduler
// would decide which connection it takes for the oldest, and a slow machine would let requests run out of time.
func TestTheOldestConnectionsWithoutARequestMakeRoomForAProbe(t *testing.T) {
	const surplus = 50
	const bodyThatNeverComes = " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\n{"
	silent := func(*testing.T, net.Conn) {}
	halfHeader := sending("GET /healthz HTTP/1.1\r\nHost: loc")
	halfAwaitedBody := sending("POST /v1/calls" + bodyThatNeverComes)
	halfUnusedBody := sending("GET /healthz" + bodyThatNeverComes)
	for name, clients := range map[string][]func(*testing.T, net.Conn){
		"silent":                 {silent},
		"answered and kept open": {probe},
		"half a header":          {halfHeader},
		"half an awaited body":   {halfAwaitedBody},
		"half an unused body":    {halfUnusedBody},
		"each kind in turn":      {silent, probe, halfHeader, halfAwaitedBody, halfUnusedBody},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				listener := gateway.NewPipeListener()
				serveOn(t, listener, emptyLedger(t))
				start := time.Now()
				var waiting []net.Conn
				for i := range maxConnections + surplus {
					connection := connect(t, listener)
					leaveWaiting := clients[i%len(clients)]
					leaveWaiting(t, connection)
					synctest.Wait()
					waiting = append(waiting, connection)
				}

				probe(t, connect(t, listener))
				if waited := time.Since(start); waited > 0 {
					t.Fatalf("there was room for the probe only after %s", waited)
				}

				// The probe has taken a place too, and the server keeps one free.
				const closed = surplus + 2
				for i, connection := range waiting {
					if got, want := isClosed(t, connection), i < closed; got != want {
						t.Fatalf("connection %d is closed: %t, want %t", i+1, got, want)
					}
				}
			})
		})
	}
}

func connect(t *testing.T, listener *gateway.PipeListener) net.Conn {
	t.Helper()
	connection := world.Must(listener.Dial())(t)
	t.Cleanup(func() { _ = connection.Close() })
	return connection
}

func sending(request string) func(*testing.T, net.Conn) {
	return func(t *testing.T, connection net.Conn) {
		t.Helper()
		world.Must(io.WriteString(connection, request))(t)
	}
}

func probe(t *testing.T, connection net.Conn) {
	t.Helper()
	world.Must(io.WriteString(connection, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"))(t)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body := world.Must(io.ReadAll(response.Body))(t); response.StatusCode != http.StatusOK {
		t.Fatalf("the probe gave %d: %s", response.StatusCode, body)
	}
}

// isClosed tells whether the server has closed the connection, without waiting for it to.
func isClosed(t *testing.T, connection net.Conn) bool {
	t.Helper()
	err := connection.SetReadDeadline(time.Now())
	if err == nil {
		_, err = connection.Read(make([]byte, 1))
	}
	if err == nil {
		t.Fatal("the server has answered a request that is not whole")
	}
	return !errors.Is(err, os.ErrDeadlineExceeded)
}
