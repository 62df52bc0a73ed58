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

// The chunk sizes of arweave-js. Uploaders may cut the last chunks otherwise: a node never halves them, and an empty one
// may be left out. An upload that was cut in any other way has another root, and so stays unproven.
const (
	maxChunk = 256 << 10
	minChunk = 32 << 10
)

// payload is all that a signature says about a body.
type payload struct {
	Size     int64    `json:"size"`
	SHA384   deepHash `json:"sha384"`    // signed by items
	DataRoot []byte   `json:"data_root"` // signed by transactions
	// OtherRoot is the data's root with its last chunks cut the other way. Most sizes have none.
	OtherRoot []byte `json:"other_root,omitempty"`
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
	// Unhalved branches off where the last two chunks are halved, and cuts them whole. Only its root counts.
	Unhalved *payloadHasher `json:"unhalved,omitempty"`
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
		branch := payloadProgress{Size: h.Size, Written: h.Written, ChunkEnd: h.Written + maxChunk, Stack: slices.Clone(h.Stack)}
		h.Unhalved = &payloadHasher{branch, sha512.New384(), sha256.New()}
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
		if h.Unhalved != nil {
			_, _ = h.Unhalved.Write(rest[:n]) // Hashing cannot fail.
		}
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
		h.Stack = append(h.Stack[:n-2], join(h.Stack[n-2], h.Stack[n-1]))
	}
}

func join(left, right subtree) subtree {
	return subtree{hashNode(left.End, left.ID[:], right.ID[:]), right.End, left.Height + 1}
}

// sum may be called once, after the whole body.
func (h *payloadHasher) sum() *payload {
	p := &payload{Size: h.Written, SHA384: deepHash(h.whole.Sum(nil))}
	switch {
	case h.Written == 0:
		return p
	case h.Unhalved != nil:
		p.OtherRoot = h.Unhalved.sum().DataRoot
	case h.Written%maxChunk == 0:
		p.OtherRoot = h.root()
	}
	h.closeChunk()
	p.DataRoot = h.root()
	return p
}

// root is that of the chunks that have been closed.
func (h *payloadHasher) root() []byte {
	tree := h.Stack[len(h.Stack)-1]
	for _, left := range slices.Backward(h.Stack[:len(h.Stack)-1]) {
		tree = join(left, tree)
	}
	return tree.ID[:]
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
