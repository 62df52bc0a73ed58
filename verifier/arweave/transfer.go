package arweave

import (
	"context"
	"crypto/sha256"
	"encoding"
	"errors"
	"hash"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	bufferSize = 32 << 10
	// maxFruitless bounds the failures in a row that bring a download no further.
	maxFruitless = 3
	// A gateway that charges by the byte is waited for: ar.io's allows the shortest range after 3.2 seconds,
	// and it takes five refusals to come down to that.
	maxRefusals = 16
	refusalWait = time.Second
	// maxBadRanges is how many wrong answers in a row it takes to ask for the whole body instead.
	maxBadRanges = 2
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Sink sees a body while it is hashed. It is reset whenever a download starts from the first byte,
// and its state is saved and restored with the hash's.
type Sink interface {
	io.Writer
	Reset()
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// transfer is a download while it runs: one visit to its gateway, of as many requests as it takes.
type transfer struct {
	*download
	gateway *gateway
	id      string
	slice   *Slice
	// limit bounds a body whose length is announced, and blindLimit any other.
	limit, blindLimit int64
	sink              Sink // may be nil
	// summarize asks for the hashes that signatures cover. They need the length, which is knownLength if none is announced.
	summarize   bool
	knownLength int64
	// buffer is nil until a reply begins, since most transfers spend their time waiting for one.
	// It is left with the whole of a body that fits, unless that was resumed.
	buffer  *[bufferSize]byte
	resumed bool

	hash hash.Hash
	// These are for watchPace. reading is set from a reply's start until the next is waited for.
	received, missing atomic.Int64
	reading           atomic.Bool
}

// run returns nil once the body is whole. Its error is a failure, ErrSliceOver or that of ctx.
func (t *transfer) run(ctx context.Context) error {
	t.resume()
	for {
		err := t.fetchRest(ctx)
		advanced := t.noteAdvance()
		if _, failed := errors.AsType[failure](err); !failed {
			return err
		}
		if !t.mayRetry(err, advanced) {
			return err
		}
		if errors.Is(err, errThrottled) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(refusalWait):
			}
		}
	}
}

// noteAdvance reports whether the download has come further than ever.
func (t *transfer) noteAdvance() bool {
	if t.received.Load() == 0 || t.Body.Size < t.Furthest+minProgress {
		return false
	}
	t.Furthest, t.Fruitless = t.Body.Size, 0
	return true
}

// mayRetry counts a failure, and reports whether the gateway is worth another request.
func (t *transfer) mayRetry(err error, advanced bool) bool {
	if !advanced {
		t.Fruitless++
	}
	switch {
	case errors.Is(err, errBadRange):
		t.BadRanges++
		return t.Fruitless <= maxFruitless
	case errors.Is(err, errTooLarge), answered(err), t.Body.Size == 0:
		return false
	case errors.Is(err, errThrottled):
		return t.Fruitless <= maxRefusals
	case errors.Is(err, errStalled):
		return advanced
	}
	return t.Fruitless <= maxFruitless
}

// resume restores the saved states. If one cannot be read, the download starts again.
func (t *transfer) resume() {
	t.hash = sha256.New()
	t.resumed = t.Body.resumable() && restoreHash(t.hash, t.Body.Hash) == nil
	if t.resumed && t.sink != nil {
		t.resumed = t.sink.UnmarshalBinary(t.Body.Sink) == nil
	}
	if !t.resumed {
		t.restart(unknownLength)
		return
	}
	t.Furthest = max(t.Furthest, t.Body.Size)
}

func (t *transfer) restart(length int64) {
	t.Body, t.resumed = body{Length: length}, false
	t.hash.Reset()
	if t.sink != nil {
		t.sink.Reset()
	}
	if length == unknownLength && t.knownLength > 0 {
		length = t.knownLength
	}
	if t.summarize && length != unknownLength {
		t.Body.Summary = newPayloadHasher(length)
	}
}

// save keeps the states, for a later visit or another gateway to go on from.
func (t *transfer) save() {
	if t.Body.Size == 0 {
		t.Body = body{}
		return
	}
	t.Body.Hash = hashState(t.hash)
	if t.sink != nil {
		t.Body.Sink, _ = t.sink.MarshalBinary() // Without it, resume starts again.
	}
}

// finish notes a whole body.
func (t *transfer) finish() {
	t.hash.Sum(t.Digest[:0])
	if summary := t.Body.Summary; summary != nil && summary.Size == t.Body.Size {
		t.Payload = summary.sum()
	}
	t.Body.Hash, t.Body.Sink, t.Body.Summary = nil, nil, nil
	t.Ended = time.Now()
}

// summarizeBuffer spares a short body, such as an error page, a second download for its proof.
func (t *transfer) summarizeBuffer() {
	if t.Payload == nil && !t.resumed && t.Body.Size <= bufferSize {
		summary := newPayloadHasher(t.Body.Size)
		_, _ = summary.Write(t.buffer[:t.Body.Size]) // Hashing cannot fail.
		t.Payload = summary.sum()
	}
}

// takeWhole reads a 200. A gateway may ignore Range, and send everything again.
func (t *transfer) takeWhole(r *reply) error {
	if err := t.checkLength(r.ContentLength); err != nil {
		return err
	}
	t.Disagrees = t.Disagrees || t.Body.Size > 0
	t.restart(r.ContentLength)
	t.Place = placeFrom(r.Header)
	t.Unframed = r.ContentLength < 0 && r.Close && len(r.TransferEncoding) == 0
	err := t.consume(r, r.ContentLength)
	if errors.Is(err, context.DeadlineExceeded) {
		t.slice.lost.Add(t.Body.Size)
	}
	return err
}

// takeRange reads a 206.
func (t *transfer) takeRange(r *reply) error {
	sent, length, ok := contentRange(r.Header)
	framed := r.ContentLength < 0 || r.ContentLength == sent.size()
	if !ok || !framed || sent.start != t.Body.Size {
		return errBadRange
	}
	if err := t.checkLength(length); err != nil {
		return err
	}
	switch {
	case t.Body.Size == 0:
		t.restart(length)
	case t.Body.Length == unknownLength:
		t.Body.Length = length
	case t.Body.Length != length:
		t.Disagrees = true
		t.restart(unknownLength)
		return errBadRange
	}
	t.BadRanges, t.Place, t.Unframed = 0, placeFrom(r.Header), false
	err := t.consume(r, sent.end)
	if t.Body.Size >= max(t.Furthest, sent.start)+minProgress {
		t.slice.Advance()
	}
	return err
}

func (t *transfer) take(r *reply) error {
	defer r.close()
	t.reading.Store(true)
	if t.buffer == nil {
		t.buffer, _ = buffers.Get().(*[bufferSize]byte)
	}
	if r.StatusCode == http.StatusPartialContent {
		return t.takeRange(r)
	}
	return t.takeWhole(r)
}

func (t *transfer) releaseBuffer() {
	if t.buffer != nil {
		buffers.Put(t.buffer)
	}
}

func (t *transfer) checkLength(announced int64) error {
	if t.Announced = announced; announced > t.limit {
		return errTooLarge
	}
	return nil
}

// consume reads a reply, which should bring the body up to the offset end, if that is known.
func (t *transfer) consume(r io.Reader, end int64) error {
	var digest io.Writer = t.hash
	if t.Quick && t.gateway.concurrentWriters.TryAcquire(1) {
		defer t.gateway.concurrentWriters.Release(1)
		concurrent := newConcurrentWriter(t.hash)
		defer concurrent.close()
		digest = concurrent
	}
	for {
		free := t.buffer[t.Body.Size%bufferSize:]
		n, err := r.Read(free)
		if end != unknownLength && t.Body.Size+int64(n) > end {
			return errBadRange
		}
		_, _ = digest.Write(free[:n]) // Hashing cannot fail.
		t.note(free[:n])
		switch {
		case end == unknownLength && t.Body.Size > t.blindLimit:
			return errTooLarge
		case errors.Is(err, io.EOF) && t.Body.Size < end:
			return errCut
		case errors.Is(err, io.EOF), err != nil && t.Body.Size == end:
			return nil
		case err != nil:
			return err
		}
	}
}

// note counts bytes that were hashed, and shows them to those who look on.
func (t *transfer) note(p []byte) {
	t.Body.Size += int64(len(p))
	t.slice.fetched.Add(int64(len(p)))
	t.received.Add(int64(len(p)))
	t.missing.Store(t.Body.Length - t.Body.Size)
	if t.Body.Summary != nil {
		_, _ = t.Body.Summary.Write(p) // Hashing cannot fail.
	}
	if t.sink != nil {
		_, _ = t.sink.Write(p) // A sink only looks on.
	}
}

// hashState and restoreHash are for the standard library's hashes, all of which can be saved.
func hashState(h hash.Hash) []byte {
	saved, _ := h.(encoding.BinaryMarshaler)
	state, _ := saved.MarshalBinary()
	return state
}

func restoreHash(h hash.Hash, state []byte) error {
	restored, _ := h.(encoding.BinaryUnmarshaler)
	return restored.UnmarshalBinary(state)
}
