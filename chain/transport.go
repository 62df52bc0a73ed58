package chain

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// maxHeaderBytes is many times what any provider sends, where net/http would take 10 MiB.
const maxHeaderBytes = 256 << 10

// transport carries one request and its reply.
type transport interface {
	exchange(ctx context.Context, request []byte, reply *replyBuffer) (envelope, error)
	close()
}

// envelope is what HTTP says about a reply.
type envelope struct {
	status     int
	retryAfter time.Duration
}

func (e envelope) failed() bool { return e.status >= http.StatusMultipleChoices }

func envelopeOf(response *http.Response) envelope {
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	return envelope{status: response.StatusCode, retryAfter: time.Duration(seconds) * time.Second}
}

// newHTTPClient follows no redirect, which would hand the URL's key to another host.
func newHTTPClient(roundTripper http.RoundTripper) *http.Client {
	if roundTripper == nil {
		roundTripper = &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			ForceAttemptHTTP2:      true,
			MaxIdleConnsPerHost:    4 * batchesInFlight,
			MaxResponseHeaderBytes: maxHeaderBytes,
			IdleConnTimeout:        time.Minute,
			// Without pings, a dead HTTP/2 connection would take every later request too.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second},
		}
	}
	return &http.Client{
		Transport:     roundTripper,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

type httpTransport struct {
	url    string
	client *http.Client
}

func (t httpTransport) exchange(ctx context.Context, request []byte, reply *replyBuffer) (envelope, error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url, bytes.NewReader(request))
	if err != nil {
		return envelope{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("User-Agent", "arcv-indexer")
	// Every call is a read. This lets net/http resend it when a kept connection turns out closed.
	post.Header["Idempotency-Key"] = nil
	response, err := t.client.Do(post)
	if err != nil {
		return envelope{}, err
	}
	defer response.Body.Close()
	return envelopeOf(response), reply.read(ctx, response.Body, response.ContentLength)
}

func (t httpTransport) close() { t.client.CloseIdleConnections() }

// rootCause drops the layers of a transport error that only repeat the URL.
func rootCause(err error) error {
	for {
		inner := errors.Unwrap(err)
		if inner == nil {
			return err
		}
		err = inner
	}
}
