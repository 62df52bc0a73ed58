package genchain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxRequestBytes is reth's default.
const maxRequestBytes = 15 << 20

type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params params          `json:"params"`
}

// An answerer appends the result of one call.
type answerer func(t text, method string, p params) (text, *refusal)

// replyBuffers spares growing a new buffer to megabytes for each reply.
var replyBuffers = sync.Pool{New: func() any { return new(text) }}

// ServeHTTP answers a JSON-RPC call or batch, or upgrades to a WebSocket.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		n.serveSocket(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	buffer := replyBuffers.Get().(*text)
	defer replyBuffers.Put(buffer)
	*buffer = n.reply((*buffer)[:0], body, n.answer)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(*buffer)))
	_, _ = w.Write(*buffer)
}

func (n *Node) reply(t text, body []byte, answer answerer) text {
	time.Sleep(n.chain.config.Latency)

	var batch []request
	var err error
	isBatch := bytes.HasPrefix(bytes.TrimSpace(body), []byte("["))
	if isBatch {
		err = json.Unmarshal(body, &batch)
	} else {
		batch = make([]request, 1)
		err = json.Unmarshal(body, &batch[0])
	}
	if err != nil {
		return t.refusal(nil, &refusal{-32700, "Parse error"})
	}
	n.chain.calls.count(batch)
	if limit := n.chain.config.MaxBatch; limit > 0 && len(batch) > limit {
		return t.refusal(nil, &refusal{-32600, fmt.Sprintf("batch size %d exceeds limit of %d", len(batch), limit)})
	}
	if !isBatch {
		return t.response(batch[0], answer)
	}
	t = t.raw("[")
	for _, call := range batch {
		t = t.comma().response(call, answer)
	}
	return t.raw("]")
}

func (t text) envelope(id json.RawMessage) text {
	if id == nil {
		id = json.RawMessage("null")
	}
	return append(t.raw(`{"jsonrpc":"2.0","id":`), id...)
}

func (t text) response(call request, answer answerer) text {
	answered, refused := answer(t.envelope(call.ID).raw(`,"result":`), call.Method, call.Params)
	if refused != nil {
		return t.refusal(call.ID, refused)
	}
	return answered.raw("}")
}

func (t text) refusal(id json.RawMessage, r *refusal) text {
	encoded, _ := json.Marshal(r) // an int and a string always encode
	return append(t.envelope(id).raw(`,"error":`), encoded...).raw("}")
}

type callCounter struct {
	mu       sync.Mutex
	byMethod map[string]int
}

func (c *callCounter) count(batch []request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range batch {
		c.byMethod[call.Method]++
	}
}

// Calls returns how often each method was called, on all of the chain's nodes.
// Each item of a batch counts, and so does a refused call.
func (c *Chain) Calls() map[string]int {
	c.calls.mu.Lock()
	defer c.calls.mu.Unlock()
	return maps.Clone(c.calls.byMethod)
}
