package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const (
	// smallReply fits a socket's buffer, so it is gone at once whatever the client does.
	smallReply = 64 << 10
	// replyMemory is for all larger replies that wait for their clients. Any more wait in at most maxReplyFiles temporary files.
	replyMemory   = 8 << 20
	maxReplyFiles = 64
)

// holdReplies sends a reply only once its handler has returned, and has let go of all that the reply was made from.
func (s *server) holdReplies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := &heldReply{ResponseWriter: w, server: s, ctx: r.Context()}
		defer func() { s.replyMemory.Release(reply.reserved) }()
		next.ServeHTTP(reply, r)
		if !reply.isStreamed() {
			reply.send()
		}
	})
}

// heldReply keeps a body in memory while there is room, and otherwise in a file.
type heldReply struct {
	http.ResponseWriter
	server *server
	ctx    context.Context

	status   int
	size     int64
	memory   bytes.Buffer
	reserved int64
	file     *os.File
	failure  error
}

// isStreamed is true of the feed, and of downloads, which are in a file already.
func (h *heldReply) isStreamed() bool {
	header := h.Header()
	return strings.HasPrefix(header.Get("Content-Type"), "text/event-stream") || header.Get("Content-Disposition") != ""
}

func (h *heldReply) WriteHeader(status int) {
	if h.isStreamed() {
		h.ResponseWriter.WriteHeader(status)
	}
	h.status = cmp.Or(h.status, status)
}

// Write keeps a failure for send, since the router's library panics on one.
func (h *heldReply) Write(part []byte) (int, error) {
	if h.isStreamed() {
		return h.ResponseWriter.Write(part)
	}
	h.size += int64(len(part))
	if h.failure == nil {
		h.failure = h.keep(part)
	}
	return len(part), nil
}

func (h *heldReply) keep(part []byte) (err error) {
	if h.file == nil && h.reserve() {
		h.memory.Write(part)
		return nil
	}
	if h.file == nil {
		if h.file, err = h.server.newSpool(h.ctx, h.server.replyFiles, "large replies"); err != nil {
			return err
		}
	}
	_, err = h.file.Write(part)
	return err
}

func (h *heldReply) reserve() bool {
	if h.size <= smallReply {
		return true
	}
	if !h.server.replyMemory.TryAcquire(h.size - h.reserved) {
		return false
	}
	h.reserved = h.size
	return true
}

func (h *heldReply) send() {
	if h.failure != nil {
		h.server.Logger.Warn("a large reply could not be kept for its client", "error", h.failure)
		h.Header().Del("Content-Length")
		h.Header().Set("Retry-After", retryAfter)
		writeProblem(h.ResponseWriter, huma.Error503ServiceUnavailable("too many large replies are under way: try again shortly"))
		return
	}
	var body io.Reader = &h.memory
	if h.file != nil {
		body = io.MultiReader(body, io.NewSectionReader(h.file, 0, h.size))
	}
	if h.size > 0 {
		h.Header().Set("Content-Length", strconv.FormatInt(h.size, 10))
	}
	h.ResponseWriter.WriteHeader(cmp.Or(h.status, http.StatusOK))
	download(h.ctx, h.ResponseWriter, body)
}

// inTurn serves so many requests at a time. It is for replies that take much memory to make.
func inTurn(atOnce int, what string, next http.Handler) http.Handler {
	turn := make(places, atOnce)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if turn.take(r.Context(), readTimeout, what) != nil {
			w.Header().Set("Retry-After", retryAfter)
			writeProblem(w, huma.Error503ServiceUnavailable("too many "+what+" are under way: try again shortly"))
			return
		}
		defer turn.free()
		next.ServeHTTP(w, r)
	})
}
