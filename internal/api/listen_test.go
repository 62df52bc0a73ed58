package api_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// The limits that docs/api.md states.
const maxConnections, maxStreams = 2048, 1024

// ask opens a connection of its own, and sends a request on it.
func (c client) ask() net.Conn { return c.send("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n") }

func (c client) send(request string) net.Conn {
	c.t.Helper()
	connection := world.Must(net.Dial("tcp", strings.TrimPrefix(c.url, "http://")))(c.t)
	c.t.Cleanup(func() { _ = connection.Close() })
	world.Must(connection.Write([]byte(request)))(c.t)
	return connection
}

func awaitAnswer(connection net.Conn, timeout time.Duration) error {
	err := connection.SetReadDeadline(time.Now().Add(timeout))
	if err == nil {
		_, err = connection.Read(make([]byte, 1))
	}
	return err
}

func TestIdleConnectionsMakeRoomForAProbe(t *testing.T) {
	c := serveWith(t, emptyLedger(t))
	first := c.ask()
	for i := range maxConnections + 50 {
		if i%2 == 0 {
			silent := world.Must(net.Dial("tcp", strings.TrimPrefix(c.url, "http://")))(t)
			t.Cleanup(func() { _ = silent.Close() })
		} else if err := awaitAnswer(c.ask(), 5*time.Second); err != nil {
			t.Fatalf("connection %d: %v", i+1, err)
		}
	}
	c.get("/healthz").want(http.StatusOK)
	if err := first.SetReadDeadline(time.Now().Add(5 * time.Second)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, first); err != nil {
		t.Errorf("the connection that was idle for longest is still open: %v", err)
	}
}

func TestRequestsWhoseBodiesNeverComeMakeRoomForAProbe(t *testing.T) {
	for _, route := range []string{"POST /v1/calls", "GET /healthz"} {
		c := serveWith(t, emptyLedger(t))
		var stalled []net.Conn
		for range maxConnections + 50 {
			stalled = append(stalled, c.send(route+" HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\n{"))
		}
		c.get("/healthz").want(http.StatusOK)
		// A request that has run out of time is answered. One that has made room is not.
		if err := awaitAnswer(stalled[0], 15*time.Second); err == nil {
			t.Errorf("%s: the probe has waited for the oldest request to run out of time", route)
		}
		for _, connection := range stalled {
			_ = connection.Close()
		}
	}
}

func TestLongRequestsGiveBackTheirMemory(t *testing.T) {
	c := serveWith(t, emptyLedger(t))
	cookie := strings.Repeat("a", 60<<10)
	for range 200 {
		c.do(http.MethodGet, "/healthz", "Cookie", cookie).want(http.StatusOK)
		c.do(http.MethodGet, "/healthz", "Cookie", cookie, "Connection", "close").want(http.StatusOK)
	}
}

func TestAStreamPastTheLimitIsRefusedAndPagesAreStillServed(t *testing.T) {
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Sync()
	c := serve(t, w.Indexer)
	var last *stream
	for range maxStreams {
		last = c.stream("/v1/changes?cursor=now")
	}
	// HEAD takes a place as GET does, and ends even if it is given one.
	another := func() answer { return c.do(http.MethodHead, "/v1/changes", "Accept", "text/event-stream") }
	if refusal := another().want(http.StatusServiceUnavailable); refusal.header.Get("Retry-After") == "" {
		t.Errorf("the refusal does not say when to try again: %v", refusal.header)
	}
	c.get("/v1/changes").want(http.StatusOK)
	last.close()
	world.Eventually(t, "the stream's place is free", func() bool { return another().code == http.StatusOK })
}
