package api_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/internal/metrics"
	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// client asks one server.
type client struct {
	t   *testing.T
	url string
}

func configFor(t *testing.T, location string) api.Config {
	t.Helper()
	s := world.Must(ledger.Open(t.Context(), ledger.Config{Location: location}))(t)
	t.Cleanup(func() { _ = s.Close() })
	logger := slog.New(slog.NewTextHandler(t.Output(), nil))
	return api.Config{
		Listen: "127.0.0.1:0", ReadyWithin: time.Hour, Version: "test", Store: s, Logger: logger,
		Metrics:   metrics.Handler(s, ledger.Selector{}, metrics.NewRequests(), logger),
		Dashboard: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "dashboard") }),
	}
}

// serve starts the API in this process, on a ledger that exists.
func serve(t *testing.T, ix *world.Indexer) client {
	t.Helper()
	return serveWith(t, configFor(t, ix.Config.Store.Location))
}

func serveWith(t *testing.T, config api.Config) client {
	t.Helper()
	listener := world.Must(api.Listen(&config))(t)
	serveOn(t, listener, config)
	return client{t, "http://" + listener.Addr().String()}
}

func serveOn(t *testing.T, listener net.Listener, config api.Config) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = api.Serve(t.Context(), listener, config)
	}()
	t.Cleanup(func() { <-ended })
}

type answer struct {
	t      *testing.T
	path   string
	code   int
	header http.Header
	body   string
}

// open takes headers as names and values in turn.
func (c client) open(ctx context.Context, method, path string, headers ...string) *http.Response {
	c.t.Helper()
	request := world.Must(http.NewRequestWithContext(ctx, method, c.url+path, nil))(c.t)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return world.Must(http.DefaultClient.Do(request))(c.t)
}

func (c client) do(method, path string, headers ...string) answer {
	c.t.Helper()
	response := c.open(c.t.Context(), method, path, headers...)
	defer response.Body.Close()
	return answer{c.t, path, response.StatusCode, response.Header, string(world.Must(io.ReadAll(response.Body))(c.t))}
}

func (c client) get(path string, headers ...string) answer {
	c.t.Helper()
	return c.do(http.MethodGet, path, headers...)
}

func (a answer) want(code int, phrases ...string) answer {
	a.t.Helper()
	if a.code != code {
		a.t.Fatalf("%s gave %d, want %d: %s", a.path, a.code, code, a.body)
	}
	if kind := a.header.Get("Content-Type"); code >= 400 && kind != "application/problem+json" {
		a.t.Fatalf("%s gave its error as %s", a.path, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(a.body, phrase) {
			a.t.Fatalf("%s lacks %q: %s", a.path, phrase, a.body)
		}
	}
	return a
}

func fetch[T any](c client, path string) (value T) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(c.get(path).want(http.StatusOK).body), &value); err != nil {
		c.t.Fatalf("%s: %v", path, err)
	}
	return value
}

// all follows next to the end of a list. The path has a query.
func all[T any](c client, path string) (items []T) {
	c.t.Helper()
	for cursor := new(""); cursor != nil; {
		page := fetch[api.Page[T]](c, path+"&cursor="+*cursor)
		items, cursor = append(items, page.Items...), page.Next
	}
	return items
}

// stream reads server-sent events as EventSource does.
type stream struct {
	t      *testing.T
	lines  *bufio.Scanner
	lastID string
	close  func()
}

// stream returns once the server has said where it starts.
func (c client) stream(path string, headers ...string) *stream {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), 3*time.Minute)
	response := c.open(ctx, http.MethodGet, path, append(headers, "Accept", "text/event-stream")...) //nolint:bodyclose // close does.
	s := &stream{t: c.t, lines: bufio.NewScanner(response.Body), close: func() { cancel(); _ = response.Body.Close() }}
	c.t.Cleanup(s.close)
	if kind := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || kind != "text/event-stream" {
		c.t.Fatalf("%s gave %d, %s", path, response.StatusCode, kind)
	}
	if data := s.block(); data != "" || s.lastID == "" {
		c.t.Fatalf("the stream began with the id %q and the data %q", s.lastID, data)
	}
	return s
}

func (s *stream) block() (data string) {
	s.t.Helper()
	for s.lines.Scan() {
		switch field, value, _ := strings.Cut(s.lines.Text(), ": "); {
		case s.lines.Text() == "":
			return data
		case field == "id":
			s.lastID = value
		case field == "data":
			data = value
		case field == "event":
			s.t.Fatalf("onmessage would not get an event named %s", value)
		}
	}
	s.t.Fatalf("the stream ended: %v", s.lines.Err())
	return ""
}

func (s *stream) next() (change ledger.Change) {
	s.t.Helper()
	data := s.block()
	for data == "" {
		data = s.block()
	}
	if err := json.Unmarshal([]byte(data), &change); err != nil || change.Cursor.String() != s.lastID {
		s.t.Fatalf("the event %s has the id %s: %v", data, s.lastID, err)
	}
	return change
}
