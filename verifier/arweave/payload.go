package arweave

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// The chunk sizes of arweave-js. An upload that was cut otherwise has another root, and so
// stays unproven.
const (
	maxChunk = 256 << 10
	minChunk = 32 << 10
)

// payload is all that a signature says about a body.
type payload struct {
	Size     int64    `json:"size"`
	SHA384   deepHash `json:"sha384"`    // signed by items
	DataRoot []byte   `json:"data_root"` // signed by transactions
}

// subtree is a node of the Merkle tree over a transaction's chunks.
type subtree struct {
	ID     common.Hash `json:"id"`
	End    int64       `json:"end"`
	Height int         `json:"height"`
}

// payloadHasher summarizes a body of a known size. It keeps one node for each level of the tree.
type payloadHasher struct {
	payloadProgress
	whole, chunk hash.Hash
}

// payloadProgress is a payloadHasher without its running hashes.
type payloadProgress struct {
	Size     int64     `json:"size"`
	Written  int64     `json:"written"`
	ChunkEnd int64     `json:"chunk_end"`
	Stack    []subtree `json:"stack"`
}

type savedPayloadHasher struct {
	payloadProgress
	Whole []byte `json:"whole"`
	Chunk []byte `json:"chunk"`
}

func newPayloadHasher(size int64) *payloadHasher {
	h := &payloadHasher{payloadProgress{Size: size}, sha512.New384(), sha256.New()}
	h.planChunk()
	return h
}

func (h *payloadHasher) MarshalJSON() ([]byte, error) {
	return json.Marshal(savedPayloadHasher{h.payloadProgress, hashState(h.whole), hashState(h.chunk)})
}

func (h *payloadHasher) UnmarshalJSON(text []byte) error {
	var saved savedPayloadHasher
	if err := json.Unmarshal(text, &saved); err != nil {
		return err
	}
	*h = payloadHasher{saved.payloadProgress, sha512.New384(), sha256.New()}
	return errors.Join(restoreHash(h.whole, saved.Whole), restoreHash(h.chunk, saved.Chunk))
}

// planChunk halves the last two chunks if the last would be tiny. The remainder is always a leaf,
// even when it is empty, so it is given no end here and sum closes it.
func (h *payloadHasher) planChunk() {
	switch rest := h.Size - h.Written; {
	case rest < maxChunk:
		h.ChunkEnd = -1
	case rest > maxChunk && rest < maxChunk+minChunk:
		h.ChunkEnd = h.Written + (rest+1)/2
	default:
		h.ChunkEnd = h.Written + maxChunk
	}
}

func (h *payloadHasher) Write(p []byte) (int, error) {
	h.whole.Write(p)
	for rest := p; len(rest) > 0; {
		n := int64(len(rest))
		if h.ChunkEnd >= 0 {
			n = min(n, h.ChunkEnd-h.Written)
		}
		h.chunk.Write(rest[:n])
		if rest, h.Written = rest[n:], h.Written+n; h.Written == h.ChunkEnd {
			h.closeChunk()
			h.planChunk()
		}
	}
	return len(p), nil
}

func (h *payloadHasher) closeChunk() {
	h.Stack = append(h.Stack, subtree{ID: hashNode(h.Written, h.chunk.Sum(nil)), End: h.Written})
	h.chunk.Reset()
	for n := len(h.Stack); n > 1 && h.Stack[n-2].Height == h.Stack[n-1].Height; n-- {
		h.joinLastTwo()
	}
}

func (h *payloadHasher) joinLastTwo() {
	n := len(h.Stack)
	left, right := h.Stack[n-2], h.Stack[n-1]
	h.Stack = append(h.Stack[:n-2], subtree{hashNode(left.End, left.ID[:], right.ID[:]), right.End, left.Height + 1})
}

// sum may be called once, after the whole body.
func (h *payloadHasher) sum() *payload {
	p := &payload{Size: h.Written, SHA384: deepHash(h.whole.Sum(nil))}
	if h.Written > 0 {
		h.closeChunk()
		for len(h.Stack) > 1 {
			h.joinLastTwo()
		}
		p.DataRoot = h.Stack[0].ID[:]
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
