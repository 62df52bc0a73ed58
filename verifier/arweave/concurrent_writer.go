package arweave

import (
	"io"
	"sync"
)

const (
	// chunkSize is large enough that handing a chunk to another core costs little beside hashing it.
	chunkSize = 512 << 10
	chunks    = 3
	// maxConcurrentWriters holds a process's chunks to 3 MiB. More downloads than that fill the cores by themselves.
	maxConcurrentWriters = 2
)

var chunkPool = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// concurrentWriter lets a hash run on another core. On a fast link, hashing is half of a download's work.
// Reading the next bytes, and looking for a manifest in them, is the other half.
type concurrentWriter struct {
	filling    []byte
	full, free chan []byte
}

// newConcurrentWriter passes bytes on to w, which must never fail.
func newConcurrentWriter(w io.Writer) *concurrentWriter {
	c := &concurrentWriter{full: make(chan []byte, chunks), free: make(chan []byte, chunks)}
	for range chunks {
		c.free <- chunkPool.Get().(*[chunkSize]byte)[:0]
	}
	c.filling = <-c.free
	go func() {
		defer close(c.free)
		for chunk := range c.full {
			_, _ = w.Write(chunk)
			c.free <- chunk[:0]
		}
	}()
	return c
}

// Write copies p, which must be no longer than a chunk.
func (c *concurrentWriter) Write(p []byte) (int, error) {
	if len(c.filling)+len(p) > chunkSize {
		c.full <- c.filling
		c.filling = <-c.free
	}
	c.filling = append(c.filling, p...)
	return len(p), nil
}

// close returns once every byte has been passed on.
func (c *concurrentWriter) close() {
	c.full <- c.filling
	close(c.full)
	for chunk := range c.free {
		chunkPool.Put((*[chunkSize]byte)(chunk[:chunkSize]))
	}
}
