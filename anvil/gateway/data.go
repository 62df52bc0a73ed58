package gateway

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

func (g *Gateway) serveRaw(w http.ResponseWriter, r *http.Request) {
	fault, hold := g.admit(r.PathValue("id"), r.Method == http.MethodGet)
	if o := g.lookUp(w, r.PathValue("id"), fault); o != nil {
		g.serveData(w, r, o, fault, hold)
	}
}

// serveResolved follows a path manifest to its index file, which is why /{id} must not be hashed.
func (g *Gateway) serveResolved(w http.ResponseWriter, r *http.Request) {
	fault, _ := g.admit(r.PathValue("id"), false)
	o := g.lookUp(w, r.PathValue("id"), fault)
	if o != nil && o.tag("Content-Type") == pathManifestType {
		var manifest struct {
			Index struct{ Path string }
			Paths map[string]struct{ ID string }
		}
		if json.NewDecoder(o.data.open()).Decode(&manifest) != nil {
			NotFound.write(w)
			return
		}
		o = g.lookUp(w, manifest.Paths[manifest.Index.Path].ID, fault)
	}
	if o != nil {
		g.serveData(w, r, o, fault, nil)
	}
}

// lookUp returns the object to serve, or answers the request itself and returns nil.
func (g *Gateway) lookUp(w http.ResponseWriter, id string, fault Fault) *object {
	o := g.store.find(id)
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(id)
	switch {
	case fault.Answer.Status != 0:
		fault.Answer.write(w)
	case err != nil || len(decoded) != 32:
		http.Error(w, "Invalid ID", http.StatusBadRequest)
	case o == nil || fault.Hidden:
		NotFound.write(w)
	default:
		return o
	}
	return nil
}

func (g *Gateway) serveData(w http.ResponseWriter, r *http.Request, o *object, fault Fault, hold *Hold) {
	header := w.Header()
	describe(header, o, fault)
	data := o.data
	if fault.Body != nil {
		data = bytesContent(fault.Body)
	}
	start, end, status := int64(0), data.size, http.StatusOK
	if wanted := r.Header.Get("Range"); wanted != "" && !fault.IgnoreRange && !fault.Endless {
		var ok bool
		if start, end, ok = parseRange(wanted, data.size); !ok {
			http.Error(w, "Range not satisfiable", http.StatusRequestedRangeNotSatisfiable)
			return
		}
		status = http.StatusPartialContent
		header.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", start, end-1, data.size))
	}
	if r.Method == http.MethodGet && !g.prepare(r.Context(), end-start, fault) {
		clear(header)
		TooManyRequests.write(w)
		return
	}
	if fault.Endless {
		data.ReaderAt, end = repeated(strings.Repeat("and so on ", 1000)), math.MaxInt64
	} else {
		header.Set("Content-Length", strconv.FormatInt(cmp.Or(fault.Length, end-start), 10))
	}
	w.WriteHeader(status)
	if r.Method == http.MethodGet {
		send(r.Context(), countingWriter{w, g, o.id}, io.NewSectionReader(data, start, end-start), fault, hold)
	}
}

// prepare waits until so many bytes may be sent. It reports false if the gateway's limit refuses them.
func (g *Gateway) prepare(ctx context.Context, bytes int64, fault Fault) bool {
	pause(ctx, fault.Latency)
	if !g.charge(bytes) {
		return false
	}
	if fault.AssemblyRate > 0 {
		pause(ctx, timeFor(bytes, fault.AssemblyRate))
	}
	return true
}

func timeFor(bytes, perSecond int64) time.Duration {
	return time.Duration(float64(bytes) / float64(perSecond) * float64(time.Second))
}

// pause ends the handler if the client leaves meanwhile.
func pause(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-ctx.Done():
		panic(http.ErrAbortHandler)
	}
}

func describe(header http.Header, o *object, fault Fault) {
	header.Set("Content-Type", cmp.Or(o.tag("Content-Type"), "application/octet-stream"))
	if fault.GzipLabel {
		header.Set("Content-Encoding", "gzip")
	} else if encoding := o.tag("Content-Encoding"); encoding != "" {
		header.Set("Content-Encoding", encoding)
	}
	if o.parent != nil && !fault.NoOffsets && !fault.Unconfirmed {
		root, offset := o.root()
		header.Set("X-Ar-Io-Root-Transaction-Id", root.id)
		header.Set("X-Ar-Io-Root-Data-Item-Offset", strconv.FormatInt(offset, 10))
		header.Set("X-Ar-Io-Root-Data-Offset", strconv.FormatInt(offset+int64(len(o.itemHeader)), 10))
	}
}

// parseRange reads "bytes=first-" or "bytes=first-last". The end it returns is exclusive.
func parseRange(header string, size int64) (start, end int64, ok bool) {
	last := size - 1
	fields, _ := fmt.Sscanf(header, "bytes=%d-%d", &start, &last) // An open range has one field.
	return start, min(last, size-1) + 1, fields > 0 && start >= 0 && start < size && last >= start
}

// send writes a body, with the pauses and cuts that the fault and the hold ask for.
func send(ctx context.Context, w http.ResponseWriter, body *io.SectionReader, fault Fault, hold *Hold) {
	buffer, _ := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	step := int64(len(buffer))
	if fault.BytesPerSecond > 0 {
		step = min(step, 1+fault.BytesPerSecond/100)
	}
	if fault.Drip > 0 {
		step = 1000
	}
	flush := func() { _ = http.NewResponseController(w).Flush() } // The next write fails too.
	var sent int64
	sendUpTo := func(end int64) {
		for sent < end {
			n, _ := body.Read(buffer[:min(step, end-sent)]) // Stored content cannot fail.
			if _, err := w.Write(buffer[:n]); err != nil || ctx.Err() != nil {
				panic(http.ErrAbortHandler)
			}
			sent += int64(n)
			if fault.BytesPerSecond > 0 {
				flush()
				pause(ctx, timeFor(int64(n), fault.BytesPerSecond))
			}
			if fault.Drip > 0 && sent < end {
				flush()
				pause(ctx, fault.Drip)
			}
		}
	}
	end := min(body.Size(), cmp.Or(fault.CutAfter, math.MaxInt64), cmp.Or(fault.StallAfter, math.MaxInt64))
	if hold != nil {
		sendUpTo(end / 2)
		flush()
		hold.begin()
		select {
		case <-hold.released:
		case <-ctx.Done():
			panic(http.ErrAbortHandler)
		}
	}
	sendUpTo(end)
	if end < body.Size() || fault.Length > end {
		flush()
		if end == fault.StallAfter {
			<-ctx.Done()
		}
		panic(http.ErrAbortHandler)
	}
}
