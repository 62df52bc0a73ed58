package gateway

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing/iotest"
)

// Transport is an http.RoundTripper that calls the handler of each host in the caller's goroutine,
// with no network. It buffers whole replies, so Endless needs Start instead.
type Transport map[string]http.Handler

// RoundTrip fails for a host that has no handler.
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Body != nil {
		defer r.Body.Close()
	}
	handler := t[r.URL.Host]
	if handler == nil {
		return nil, fmt.Errorf("no handler for host %s", r.URL.Host)
	}
	recorder := httptest.NewRecorder()
	cut := serveUntilCut(handler, recorder, r.Clone(r.Context()))
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	response := recorder.Result()
	response.Request = r
	if cut {
		response.Body = io.NopCloser(io.MultiReader(response.Body, iotest.ErrReader(io.ErrUnexpectedEOF)))
	}
	return response, nil
}

func serveUntilCut(handler http.Handler, w http.ResponseWriter, r *http.Request) (cut bool) {
	defer func() {
		cause := recover()
		if cut = cause == any(http.ErrAbortHandler); !cut && cause != nil {
			panic(cause)
		}
	}()
	handler.ServeHTTP(w, r)
	return false
}
