package api

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"golang.org/x/sync/semaphore"
)

// heldServer answers with a pattern of the given size, which it makes anew for each request.
func heldServer(t *testing.T, size, files int) (url string, pattern func() []byte) {
	s := &server{replyFiles: make(places, files), replyMemory: semaphore.NewWeighted(replyMemory)}
	s.Logger = slog.New(slog.DiscardHandler)
	pattern = func() []byte { return bytes.Repeat([]byte("0123456789"), size/10) }
	held := s.holdReplies(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusAccepted)
		body := pattern()
		_, _ = w.Write(body[:100])
		_, _ = w.Write(body[100:])
	}))
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		held.ServeHTTP(w, withController(w, r))
	}))
	t.Cleanup(listening.Close)
	return listening.URL, pattern
}

// unread returns once the reply has begun.
func unread(t *testing.T, url string) *http.Response {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestRepliesThatNobodyReadsWaitOutsideMemory(t *testing.T) {
	const size, clients = 20 << 20, 4
	url, pattern := heldServer(t, size, clients)
	before := liveHeap()
	var last *http.Response
	for range clients {
		last = unread(t, url) //nolint:bodyclose // unread does
	}
	if grown := liveHeap() - before; grown > size {
		t.Errorf("%d unread replies of %d bytes hold %d bytes", clients, size, grown)
	}

	refused := unread(t, url) //nolint:bodyclose // unread does
	if refused.StatusCode != http.StatusServiceUnavailable || refused.Header.Get("Retry-After") == "" {
		t.Errorf("one reply too many gets %s with %v", refused.Status, refused.Header)
	}
	body, err := io.ReadAll(last.Body)
	if err != nil || last.StatusCode != http.StatusAccepted || !bytes.Equal(body, pattern()) {
		t.Errorf("a held reply came with %s and %d bytes: %v", last.Status, len(body), err)
	}
}

func TestRepliesThatAreReadNeedNoFile(t *testing.T) {
	url, pattern := heldServer(t, replyMemory/4, 0)
	for range 8 {
		response := unread(t, url) //nolint:bodyclose // unread does
		if body, err := io.ReadAll(response.Body); err != nil || !bytes.Equal(body, pattern()) {
			t.Fatalf("the reply came with %s and %d bytes: %v", response.Status, len(body), err)
		}
	}
}
