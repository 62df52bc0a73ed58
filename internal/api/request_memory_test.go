package api

import (
	"io"
	"net"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"
)

func TestLongRequestsShareTheirMemoryAndShortOnesNeedNone(t *testing.T) {
	memory := semaphore.NewWeighted(requestMemory)
	receive := func(request string) (*meteredConnection, error) {
		client, server := net.Pipe()
		go func() {
			_, _ = io.WriteString(client, request) // it fails if the request is refused
			_ = client.Close()
		}()
		connection := &meteredConnection{Conn: server, memory: memory}
		_, err := io.Copy(io.Discard, connection)
		return connection, err
	}
	long := strings.Repeat("\n", 2*requestMemory/3/lineWeight)
	first, err := receive(long)
	if err != nil {
		t.Fatalf("the first long request: %v", err)
	}
	second, err := receive(long)
	if err == nil {
		t.Error("two long requests are held, which together are over the limit")
	}
	if _, err := receive(strings.Repeat("a", smallRequest)); err != nil {
		t.Errorf("a short request beside them: %v", err)
	}
	first.endRequest()
	second.endRequest()
	if _, err := receive(long); err != nil {
		t.Errorf("a long request after them: %v", err)
	}
}
