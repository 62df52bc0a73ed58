package chain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Replies wait for a place before they grow past a size, so that their memory is bounded however many are in flight.
const (
	// smallReplyBytes needs no place.
	smallReplyBytes = 1 << 20
	// mediumReplyBytes holds an ordinary range of logs. Each endpoint has batchesInFlight places for those.
	mediumReplyBytes = 8 << 20
	// maxReplyBytes holds the receipts of the fullest block, and some 80,000 logs. All endpoints share one place
	// for such a reply. A larger one makes the client ask for less.
	maxReplyBytes = 64 << 20

	firstBufferBytes = 32 << 10
)

var errReplyTooLarge = fmt.Errorf("reply is larger than %d MiB", maxReplyBytes>>20)

// replyPlaces has an item in a channel for each place that is taken.
type replyPlaces struct{ medium, large chan struct{} }

func newReplyPlaces() replyPlaces {
	return replyPlaces{medium: make(chan struct{}, batchesInFlight), large: make(chan struct{}, 1)}
}

// replyBuffer holds one reply until it is released.
type replyBuffer struct {
	data                []byte
	places              replyPlaces
	hasMedium, hasLarge bool
}

var replyBuffers = sync.Pool{New: func() any { return new(replyBuffer) }}

func (p replyPlaces) newBuffer() *replyBuffer {
	b := replyBuffers.Get().(*replyBuffer)
	*b = replyBuffer{data: b.data[:0], places: p}
	return b
}

func (b *replyBuffer) release() {
	if b.hasLarge {
		<-b.places.large
	}
	if b.hasMedium {
		<-b.places.medium
		return
	}
	replyBuffers.Put(b)
}

// read replaces the content. announced is the reply's length, or negative if that is not known.
func (b *replyBuffer) read(ctx context.Context, from io.Reader, announced int64) error {
	b.data = b.data[:0]
	if announced > maxReplyBytes {
		return errReplyTooLarge
	}
	size := max(int(announced), firstBufferBytes)
	for {
		if err := b.grow(ctx, size); err != nil {
			return err
		}
		n, err := from.Read(b.data[len(b.data):cap(b.data)])
		b.data = b.data[:len(b.data)+n]
		switch {
		case len(b.data) > maxReplyBytes:
			return errReplyTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(b.data) == cap(b.data):
			size = min(2*(len(b.data)-1), maxReplyBytes)
		}
	}
}

// grow makes room for so many bytes, and for one more, whose reading finds the end.
func (b *replyBuffer) grow(ctx context.Context, size int) error {
	if size < cap(b.data) {
		return nil
	}
	if size > smallReplyBytes && !b.hasMedium {
		if b.hasMedium = takePlace(ctx, b.places.medium); !b.hasMedium {
			return ctx.Err()
		}
	}
	if size > mediumReplyBytes && !b.hasLarge {
		if b.hasLarge = takePlace(ctx, b.places.large); !b.hasLarge {
			return ctx.Err()
		}
	}
	b.data = append(make([]byte, 0, size+1), b.data...)
	return nil
}

func takePlace(ctx context.Context, places chan<- struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
