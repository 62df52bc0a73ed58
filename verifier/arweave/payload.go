package arweave

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"slices"
)

// The chunk sizes of arweave-js. An upload that was cut otherwise has another root, and so
// stays unproven.
const (
	maxChunk = 256 << 10
	minChunk = 32 << 10
)

// payload is all that a signature says about a body.
type payload struct {
	size     int64
	sha384   deepHash // signed by items
	dataRoot []byte   // signed by transactions
}

// subtree is a node of the Merkle tree over a transaction's chunks.
type subtree struct {
	id     [sha256.Size]byte
	end    int64
	height int
}

// payloadHasher summarizes a body of a known size. It keeps one node for each level of the tree.
type payloadHasher struct {
	size, written, chunkEnd int64
	whole, chunk            hash.Hash
	stack                   []subtree
}

func newPayloadHasher(size int64) *payloadHasher {
	h := &payloadHasher{size: size}
	h.Reset()
	return h
}

func (h *payloadHasher) Reset() {
	*h = payloadHasher{size: h.size, whole: sha512.New384(), chunk: sha256.New()}
	h.planChunk()
}

// planChunk halves the last two chunks if the last would be tiny. The remainder is always a leaf,
// even when it is empty, so it is given no end here and sum closes it.
func (h *payloadHasher) planChunk() {
	switch rest := h.size - h.written; {
	case rest < maxChunk:
		h.chunkEnd = -1
	case rest > maxChunk && rest < maxChunk+minChunk:
		h.chunkEnd = h.written + (rest+1)/2
	default:
		h.chunkEnd = h.written + maxChunk
	}
}

func (h *payloadHasher) Write(p []byte) (int, error) {
	h.whole.Write(p)
	for rest := p; len(rest) > 0; {
		n := int64(len(rest))
		if h.chunkEnd >= 0 {
			n = min(n, h.chunkEnd-h.written)
		}
		h.chunk.Write(rest[:n])
		if rest, h.written = rest[n:], h.written+n; h.written == h.chunkEnd {
			h.closeChunk()
			h.planChunk()
		}
	}
	return len(p), nil
}

func (h *payloadHasher) closeChunk() {
	h.stack = append(h.stack, subtree{id: hashNode(h.written, h.chunk.Sum(nil)), end: h.written})
	h.chunk.Reset()
	for n := len(h.stack); n > 1 && h.stack[n-2].height == h.stack[n-1].height; n-- {
		h.joinLastTwo()
	}
}

func (h *payloadHasher) joinLastTwo() {
	n := len(h.stack)
	left, right := h.stack[n-2], h.stack[n-1]
	h.stack = append(h.stack[:n-2], subtree{hashNode(left.end, left.id[:], right.id[:]), right.end, left.height + 1})
}

// sum may be called once, after the whole body.
func (h *payloadHasher) sum() *payload {
	p := &payload{size: h.written, sha384: deepHash(h.whole.Sum(nil))}
	if h.written > 0 {
		h.closeChunk()
		for len(h.stack) > 1 {
			h.joinLastTwo()
		}
		p.dataRoot = h.stack[0].id[:]
	}
	return p
}

// hashNode hashes the hashes of the parts and of the offset that labels a node.
func hashNode(offset int64, parts ...[]byte) [sha256.Size]byte {
	note := binary.BigEndian.AppendUint64(make([]byte, 24, 32), uint64(offset))
	var hashes []byte
	for _, part := range slices.Concat(parts, [][]byte{note}) {
		digest := sha256.Sum256(part)
		hashes = append(hashes, digest[:]...)
	}
	return sha256.Sum256(hashes)
}
