package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// The limits that docs/api.md states.
const maxConnections, maxStreams = 2048, 1024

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
