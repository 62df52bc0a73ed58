package arweave

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/binary"
	"io"
	"net/http"
	"strconv"
)

const (
	// maxBundleItems bounds the index that is read to find one item, at 64 bytes an entry. Bundlers
	// pack some thousands.
	maxBundleItems = 1 << 20
	// maxSkip bounds what is thrown away to reach an item on a gateway that ignores Range.
	maxSkip = 256 << 20
)

// place is where a gateway says an item lies. A wrong one only makes the proof fail.
type place struct {
	Root   string `json:"root"`   // the layer-1 transaction; empty if unknown
	Offset int64  `json:"offset"` // of the item's header in the root's data; 0 if unknown
}

// placeFrom reads ar.io's headers, in their present form or the older one.
func placeFrom(header http.Header) place {
	root := header.Get("X-Ar-Io-Root-Transaction-Id")
	if root == "" || CheckID(root) != nil {
		return place{}
	}
	number := func(name string) int64 {
		n, err := strconv.ParseUint(header.Get(name), 10, 60)
		if err != nil {
			return 0
		}
		return int64(n)
	}
	if offset := number("X-Ar-Io-Root-Data-Item-Offset"); offset > 0 {
		return place{root, offset}
	}
	return place{root, number("X-Ar-Io-Data-Item-Offset") + number("X-Ar-Io-Data-Item-Root-Parent-Offset")}
}

// readRange passes read up to length bytes of an id's data, from offset on.
func (h *headerSearch) readRange(ctx context.Context, id string, offset, length int64, read func(io.Reader)) {
	r, err := h.gateway.send(ctx, request{path: "/raw/" + id, byteRange: byteRange{offset, offset + length}.String()})
	if err != nil {
		h.note(err)
		return
	}
	defer r.close()
	defer func() { h.note(r.err) }()
	if r.StatusCode != http.StatusPartialContent {
		if offset > maxSkip {
			return
		}
		if _, err := io.CopyN(io.Discard, r, offset); err != nil {
			return
		}
	}
	read(io.LimitReader(r, length))
}

// itemAt returns the header of the item at an offset in a bundle, or nil if it is not there.
func (h *headerSearch) itemAt(ctx context.Context, id, bundle string, offset int64) (found *item) {
	h.readRange(ctx, bundle, offset, maxItemHeader, func(r io.Reader) {
		data, _ := io.ReadAll(r) // What arrived before a cut may be enough.
		found, _ = parseItem(id, data)
	})
	return found
}

// itemIn looks an item up in a bundle's index. It returns nil if it is not there.
func (h *headerSearch) itemIn(ctx context.Context, id, bundle string) *item {
	if bundle == "" || bundle == id {
		return nil
	}
	var count, offset int64
	h.readRange(ctx, bundle, 0, 32, func(r io.Reader) { count, _ = readNumber(r) })
	if count == 0 || count > maxBundleItems {
		return nil
	}
	h.readRange(ctx, bundle, 32, 64*count, func(r io.Reader) { offset = findInIndex(bufio.NewReader(r), count, id) })
	if offset == 0 {
		return nil
	}
	return h.itemAt(ctx, id, bundle, offset)
}

// findInIndex reads a bundle's count entries, and returns the offset of an item or 0.
func findInIndex(index io.Reader, count int64, id string) int64 {
	offset := 32 + 64*count
	for range count {
		var entry [32]byte
		size, ok := readNumber(index)
		if _, err := io.ReadFull(index, entry[:]); err != nil || !ok {
			return 0
		}
		if base64.RawURLEncoding.EncodeToString(entry[:]) == id {
			return offset
		}
		offset += size
	}
	return 0
}

// readNumber reads a bundle's 256-bit integer. It refuses any above 2^42, so that the sum of a
// whole index fits in an int64.
func readNumber(r io.Reader) (int64, bool) {
	var number [32]byte
	_, err := io.ReadFull(r, number[:])
	n := binary.LittleEndian.Uint64(number[:])
	if err != nil || n > 1<<42 || [24]byte(number[8:]) != [24]byte{} {
		return 0, false
	}
	return int64(n), true
}
