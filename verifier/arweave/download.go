package arweave

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/ethereum/go-ethereum/common"
)

const (
	bufferSize = 32 << 10
	// maxFruitlessResumes bounds the requests in a row that bring a download no further.
	maxFruitlessResumes = 3
	unknownLength       = -1
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Sink sees a body while it is hashed. It is reset whenever a download starts from the first byte.
type Sink interface {
	io.Writer
	Reset()
}

// download is one gateway's copy of an id, fetched in as many requests as it takes.
type download struct {
	gateway *gateway
	id      string
	// limit bounds a body whose length is announced, and blindLimit any other.
	limit, blindLimit int64
	sink              Sink // may be nil

	hash     hash.Hash
	size     int64
	length   int64 // as announced
	unframed bool  // only the connection's end marked the body's, so it may have been cut
	place    place

	err     error
	digest  common.Hash
	payload *payload // known only where a proof needs it
}

// run fetches the body through buffer, where one that fits is left whole.
func (d *download) run(ctx context.Context, buffer []byte) {
	d.hash = sha256.New()
	d.restart()
	var furthest int64
	for fruitless := 0; ; {
		d.err = d.fetchRest(ctx, buffer)
		advanced := d.size >= furthest+minProgress
		fruitless++
		if advanced {
			furthest, fruitless = d.size, 0
		}
		if d.err == nil || ctx.Err() != nil || errors.Is(d.err, errTooLarge) {
			break
		}
		neverBegan := d.size == 0 && furthest == 0
		stalledInPlace := errors.Is(d.err, errStalled) && !advanced
		if neverBegan || stalledInPlace || fruitless > maxFruitlessResumes {
			break
		}
		if errors.Is(d.err, errBadRange) {
			d.restart()
		}
	}
	d.hash.Sum(d.digest[:0])
	if ctx.Err() == nil {
		d.gateway.recordDownload(d.err)
	}
}

func (d *download) restart() {
	d.size, d.length = 0, unknownLength
	d.hash.Reset()
	if d.sink != nil {
		d.sink.Reset()
	}
}

// fetchRest asks for the bytes that are still missing. It returns nil once the body is whole.
func (d *download) fetchRest(ctx context.Context, buffer []byte) error {
	req := request{path: "/raw/" + d.id}
	if d.size > 0 {
		req.byteRange = strconv.FormatInt(d.size, 10) + "-"
	}
	r, err := d.gateway.send(ctx, req)
	if err != nil {
		return err
	}
	defer r.close()
	if r.StatusCode == http.StatusPartialContent {
		start, length := contentRange(r.Header)
		lengthChanged := d.length != unknownLength && length != d.length
		if start != d.size || length < 0 || lengthChanged {
			return errBadRange
		}
		d.length, d.unframed = length, false
	} else {
		d.restart() // A gateway may ignore Range and send everything again.
		d.length, d.place = r.ContentLength, placeFrom(r.Header)
		d.unframed = r.ContentLength < 0 && r.Close && len(r.TransferEncoding) == 0
	}
	if d.length > d.limit {
		return errTooLarge
	}
	return d.consume(r, buffer)
}

func (d *download) consume(body io.Reader, buffer []byte) error {
	for {
		free := buffer[d.size%int64(len(buffer)):]
		n, err := body.Read(free)
		d.size += int64(n)
		if d.length == unknownLength && d.size > d.blindLimit {
			return errTooLarge
		}
		if d.length != unknownLength && d.size > d.length {
			return errBadRange
		}
		d.hash.Write(free[:n])
		if d.sink != nil {
			_, _ = d.sink.Write(free[:n]) // A sink only looks on.
		}
		switch {
		case errors.Is(err, io.EOF) && d.size < d.length:
			return errCut
		case errors.Is(err, io.EOF), err != nil && d.size == d.length:
			return nil
		case err != nil:
			return err
		}
	}
}

// contentRange returns where a 206 starts and the length of the whole, or negative numbers.
func contentRange(header http.Header) (start, length int64) {
	var last int64
	if _, err := fmt.Sscanf(header.Get("Content-Range"), "bytes %d-%d/%d", &start, &last, &length); err != nil {
		return -1, -1
	}
	return start, length
}
