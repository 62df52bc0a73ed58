// Package proxy stands between a JSON-RPC client and an honest node, and misbehaves on demand in
// the ways that real nodes and providers are reported to.
//
//	p := proxy.New(node, proxy.CapRange(100))
//	heal := p.Add(proxy.OmitLogs(proxy.InBlock(7)).Once())
//
// Faults act alike over HTTP and WebSocket, on single calls and in batches, and may be changed
// while requests are in flight. Without faults, every result is the node's own.
package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Proxy is an http.Handler, an in-process http.RoundTripper and, once URL is called, a server on loopback.
type Proxy struct {
	upstream    http.RoundTripper
	upstreamURL string
	life        context.Context
	end         context.CancelFunc

	mu     sync.Mutex
	faults []*Fault
	calls  map[string]int
	server *httptest.Server
}

// New returns a proxy in front of an in-process node.
func New(node http.Handler, faults ...Fault) *Proxy {
	return start(inProcess{node}, "http://node", faults)
}

// To returns a proxy in front of the node at an http URL.
func To(url string, faults ...Fault) *Proxy {
	return start(&http.Transport{MaxIdleConnsPerHost: 16}, url, faults)
}

func start(upstream http.RoundTripper, url string, faults []Fault) *Proxy {
	p := &Proxy{upstream: upstream, upstreamURL: url, calls: map[string]int{}}
	p.life, p.end = context.WithCancel(context.Background())
	p.Add(faults...)
	return p
}

// URL is the proxy's http address. The first call starts listening.
func (p *Proxy) URL() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.server == nil {
		p.server = httptest.NewServer(p)
	}
	return p.server.URL
}

// SocketURL is the proxy's ws address.
func (p *Proxy) SocketURL() string { return "ws" + strings.TrimPrefix(p.URL(), "http") }

// Close ends hanging requests and sockets, and stops listening.
func (p *Proxy) Close() {
	p.end()
	p.mu.Lock()
	server := p.server
	p.mu.Unlock()
	if server != nil {
		server.Close()
	}
	(&http.Client{Transport: p.upstream}).CloseIdleConnections()
}

// Add puts faults in force until heal is called. Earlier faults stand nearer to the client.
func (p *Proxy) Add(faults ...Fault) (heal func()) {
	added := make([]*Fault, len(faults))
	for i, fault := range faults {
		added[i] = &fault
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = slices.Concat(p.faults, added)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.faults = slices.DeleteFunc(slices.Clone(p.faults), func(f *Fault) bool { return slices.Contains(added, f) })
	}
}

// Head is the node's true height, for faults such as FreezeHead.
func (p *Proxy) Head() uint64 { return Call{ctx: p.life, proxy: p}.Head() }

// Instead is a fault for another proxy, which hands its calls to this one's node as a load balancer might.
func (p *Proxy) Instead() Fault {
	return func(c Call, _ Next) Answer { return p.forward(c) }
}

// Clear ends all faults. Requests that already hang stay hanging.
func (p *Proxy) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = nil
}

// Calls returns how often clients have called each method. Refused calls and each item of a batch count.
func (p *Proxy) Calls() map[string]int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.calls)
}

// ResetCalls starts the counts again from zero.
func (p *Proxy) ResetCalls() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.calls)
}

// RoundTrip serves an HTTP request in process, whatever its URL.
func (p *Proxy) RoundTrip(r *http.Request) (*http.Response, error) { return inProcess{p}.RoundTrip(r) }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		p.serveSocket(ctx, w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	status, reply := p.reply(Call{ctx: ctx, proxy: p}, body, p.forward)
	if reply == nil {
		<-ctx.Done()
		status = http.StatusServiceUnavailable
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(reply)
}

type request struct {
	ID     json.RawMessage   `json:"id"`
	Method string            `json:"method"`
	Params []json.RawMessage `json:"params"`
}

// reply answers one message, or returns nil if it is to hang.
func (p *Proxy) reply(origin Call, body []byte, last Next) (status int, reply []byte) {
	isBatch := bytes.HasPrefix(bytes.TrimSpace(body), []byte("["))
	if !isBatch {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	var requests []request
	if err := json.Unmarshal(body, &requests); err != nil || len(requests) == 0 {
		return http.StatusBadRequest, Refusal(-32700, "Parse error").encode(nil)
	}
	p.mu.Lock()
	for _, r := range requests {
		p.calls[r.Method]++
	}
	p.mu.Unlock()

	if isBatch {
		origin.BatchSize = len(requests)
	}
	answer := p.through(last)
	var items [][]byte
	var shuffle bool
	for _, r := range requests {
		origin.Method, origin.Params = r.Method, r.Params
		a := answer(origin)
		switch {
		case a.Hang:
			return 0, nil
		case !isBatch:
			return max(a.Status, http.StatusOK), a.encode(r.ID)
		case a.Whole:
			return max(a.Status, http.StatusOK), a.encode(nil)
		}
		items, shuffle = append(items, a.encode(r.ID)), shuffle || a.shuffle
	}
	if shuffle { // always in the same way, so that a failure can be repeated
		slices.Reverse(items[:len(items)/2])
		slices.Reverse(items)
	}
	return http.StatusOK, slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}

// Answer answers a call that was made to another proxy, as this one would.
func (p *Proxy) Answer(c Call) Answer {
	c.proxy = p
	return p.through(p.forward)(c)
}

// through puts the faults that are now in force before last.
func (p *Proxy) through(last Next) Next {
	p.mu.Lock()
	faults := p.faults
	p.mu.Unlock()
	for _, fault := range slices.Backward(faults) {
		last = fault.before(last)
	}
	return last
}

// forward asks the node. A batch reaches it as single calls.
func (p *Proxy) forward(c Call) Answer {
	body := mustJSON(map[string]any{"jsonrpc": "2.0", "id": 1, "method": c.Method, "params": append([]json.RawMessage{}, c.Params...)})
	answer, err := p.post(c.ctx, body)
	if err != nil {
		return Answer{Status: http.StatusBadGateway, Whole: true, Error: &Error{Code: -32603, Message: fmt.Sprint("upstream: ", err)}}
	}
	return answer
}

func (p *Proxy) post(ctx context.Context, body []byte) (Answer, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, p.upstreamURL, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := p.upstream.RoundTrip(r)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	answer := Answer{Status: response.StatusCode}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return answer, err
}

type inProcess struct{ handler http.Handler }

func (t inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	recorder := httptest.NewRecorder()
	t.handler.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}
