package arweave

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

// No request is open-ended. An ar.io gateway charges for all of a range in advance, from a bucket of 98 MiB,
// and arweave.net assembles all of it before it sends a byte.
const (
	// firstRange is what a download begins with, so an artifact up to this size is one request.
	firstRange = 1 << 20
	// Later ranges begin at usualRange, and follow what the gateway manages.
	shortestRange = 64 << 10
	usualRange    = 8 << 20
	longestRange  = 32 << 20

	// A range that takes less than easyRange, beyond the gateway's latency, could be longer.
	// One that has not begun by hardRange when it is given up should be shorter.
	easyRange = 4 * time.Second
	hardRange = 2 * time.Second

	// After a range that took less than quickRange, latency is what limits a download. It then asks for up to rangesAhead
	// before it needs them. HTTP/2 buffers 4 MiB of each, so a process has at most allRangesAhead.
	quickRange     = 500 * time.Millisecond
	rangesAhead    = 3
	allRangesAhead = 6
)

// byteRange is the offsets from start up to, and not including, end.
type byteRange struct{ start, end int64 }

func (r byteRange) size() int64 { return r.end - r.start }

func (r byteRange) String() string { return fmt.Sprintf("%d-%d", r.start, r.end-1) }

// contentRange returns what a 206 holds, and the length of the whole.
func contentRange(header http.Header) (sent byteRange, length int64, ok bool) {
	var last int64
	_, err := fmt.Sscanf(header.Get("Content-Range"), "bytes %d-%d/%d", &sent.start, &last, &length)
	sent.end = last + 1
	return sent, length, err == nil && sent.start >= 0 && sent.start <= last && last < length
}

// rangeSize is the length of range that suits a gateway. Its downloads share it, and the last word stands.
type rangeSize struct{ learnt atomic.Int64 }

func (s *rangeSize) get() int64 {
	if learnt := s.learnt.Load(); learnt > 0 {
		return learnt
	}
	return usualRange
}

func (s *rangeSize) raiseTo(size int64) { s.learnt.Store(min(max(s.get(), size), longestRange)) }

func (s *rangeSize) lowerTo(size int64) { s.learnt.Store(max(min(s.get(), size), shortestRange)) }

// rangeAt is the range to ask for from an offset.
func (t *transfer) rangeAt(start int64) byteRange {
	size := t.gateway.rangeSize.get()
	if start == 0 {
		return byteRange{0, min(size, firstRange)}
	}
	if t.Body.Length == unknownLength {
		return byteRange{start, start + size}
	}
	return byteRange{start, min(start+size, t.Body.Length)}
}

func (t *transfer) request(r byteRange) request {
	return request{path: "/raw/" + t.id, byteRange: r.String()}
}

// fetchRest asks for the bytes that are still missing. It returns nil once the body is whole.
func (t *transfer) fetchRest(ctx context.Context) error {
	// An empty upload has no range at all, so one refusal is enough where there is nothing to lose.
	if t.BadRanges >= maxBadRanges || (t.BadRanges > 0 && t.Body.Size == 0 && !t.Disagrees) {
		return t.fetchWhole(ctx)
	}
	ahead := readAhead{transfer: t}
	defer ahead.drop()
	for {
		began := time.Now()
		t.reading.Store(false)
		asked, r, err := ahead.next(ctx)
		if err != nil {
			t.Quick = false
			t.learnFromFailure(asked, err, time.Since(began))
			if errors.Is(err, errBadRequest) || errors.Is(err, errMethod) {
				return errBadRange // It may be the Range header that it refuses.
			}
			return err
		}
		if r.StatusCode != http.StatusPartialContent {
			ahead.drop()
			return t.take(r)
		}
		latency := time.Since(began)
		if t.Quick {
			ahead.fill(ctx, asked.end)
		}
		if err := t.take(r); err != nil || t.Body.Size == t.Body.Length {
			return err
		}
		took := time.Since(began)
		t.learnFromRange(asked, latency, took)
		t.Quick = took < quickRange && t.Body.Size == asked.end
		if ahead.isEmpty() && (t.slice.Over() || endsWithin(ctx, took)) {
			return ErrSliceOver
		}
	}
}

func (t *transfer) fetchWhole(ctx context.Context) error {
	r, err := t.gateway.send(ctx, request{path: "/raw/" + t.id})
	if err != nil {
		return err
	}
	if err := t.take(r); err != nil {
		return err
	}
	if t.Body.Size < t.Body.Length {
		return errCut
	}
	return nil
}

// endsWithin spares a gateway a range that the deadline would cut.
func endsWithin(ctx context.Context, d time.Duration) bool {
	deadline, has := ctx.Deadline()
	return has && time.Until(deadline) < d
}

// learnFromRange follows a 206 that was not the last.
func (t *transfer) learnFromRange(asked byteRange, latency, took time.Duration) {
	if t.Latency == 0 || latency < t.Latency {
		t.Latency = latency
	}
	if took-t.Latency < easyRange && t.Body.Size == asked.end {
		t.gateway.rangeSize.raiseTo(2 * asked.size())
	}
}

// learnFromFailure follows a range that never began.
func (t *transfer) learnFromFailure(asked byteRange, err error, waited time.Duration) {
	_, failed := errors.AsType[failure](err)
	gaveUp := !failed || unresponsive(err)
	switch {
	case errors.Is(err, errThrottled):
		t.gateway.rangeSize.lowerTo(asked.size() / 4)
	case gaveUp && waited >= hardRange && asked.size() > firstRange:
		t.gateway.rangeSize.lowerTo(max(asked.size()/4, firstRange))
	}
}

// readAhead has the requests for the ranges that follow the one being read. Their bodies wait in the network.
type readAhead struct {
	transfer *transfer
	queue    []*earlyRequest
}

type earlyRequest struct {
	asked  byteRange
	cancel context.CancelFunc
	// reply and err are set once answered is closed.
	answered chan struct{}
	reply    *reply
	err      error
}

func (a *readAhead) isEmpty() bool { return len(a.queue) == 0 }

// next returns the reply for the first bytes that are missing.
func (a *readAhead) next(ctx context.Context) (byteRange, *reply, error) {
	t := a.transfer
	if !a.isEmpty() && a.queue[0].asked.start != t.Body.Size {
		a.drop() // The last range was shorter than asked.
	}
	if a.isEmpty() {
		asked := t.rangeAt(t.Body.Size)
		r, err := t.gateway.send(ctx, t.request(asked))
		return asked, r, err
	}
	early := a.pop()
	if early.err != nil {
		early.cancel()
		return early.asked, nil, early.err
	}
	early.reply.afterClose = early.cancel
	early.reply.watchdog.Reset(t.gateway.stall)
	return early.asked, early.reply, nil
}

func (a *readAhead) pop() *earlyRequest {
	early := a.queue[0]
	a.queue = a.queue[1:]
	<-early.answered
	a.transfer.gateway.rangesAhead.Release(1)
	return early
}

// fill asks for more of what follows an offset.
func (a *readAhead) fill(ctx context.Context, offset int64) {
	t := a.transfer
	if !a.isEmpty() {
		offset = a.queue[len(a.queue)-1].asked.end
	}
	for len(a.queue) < rangesAhead && offset < t.Body.Length {
		if !t.slice.goesOnAfter(offset-t.Body.Size) || !t.gateway.rangesAhead.TryAcquire(1) {
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		early := &earlyRequest{asked: t.rangeAt(offset), cancel: cancel, answered: make(chan struct{})}
		go func() {
			defer close(early.answered)
			if early.reply, early.err = t.gateway.send(ctx, t.request(early.asked)); early.err == nil {
				early.reply.watchdog.Stop() // Nobody reads it yet.
			}
		}()
		a.queue = append(a.queue, early)
		offset = early.asked.end
	}
}

func (a *readAhead) drop() {
	for !a.isEmpty() {
		a.queue[0].cancel()
		if early := a.pop(); early.err == nil {
			early.reply.close()
		}
	}
}
