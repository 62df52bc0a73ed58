package verifier

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// partSize is how much of a manifest's text is held before it goes to the store. Hundreds may be downloading at once.
const partSize = 64 << 10

var errPartGone = errors.New("a part of the saved progress is gone")

// ShardLog keeps a manifest's progress from one attempt to the next. It is touched only if the artifact
// is a manifest, and by one call at a time. An error from it ends the attempt.
type ShardLog interface {
	// Verified returns what was recorded for this artifact.
	Verified(ctx context.Context) ([]lineage.ShardEvidence, error)
	// Record adds shards, replacing any with the same Index.
	Record(ctx context.Context, shards []lineage.ShardEvidence) error
}

// Parts keeps a long manifest's text and its list of shards out of memory, each part under its SHA-256.
type Parts interface {
	// Keep must not hold on to the bytes.
	Keep(ctx context.Context, parts map[common.Hash][]byte) error
	// Kept returns nil if it has no such part.
	Kept(ctx context.Context, key common.Hash) ([]byte, error)
}

// Store is where one artifact's check keeps what is too long for its state.
type Store interface {
	ShardLog
	Parts
}

// keepParts returns their keys, in order.
func keepParts(ctx context.Context, store Parts, parts ...[]byte) ([]common.Hash, error) {
	keys, byKey := make([]common.Hash, len(parts)), make(map[common.Hash][]byte, len(parts))
	for i, part := range parts {
		keys[i] = sha256.Sum256(part)
		byKey[keys[i]] = part
	}
	return keys, store.Keep(ctx, byKey)
}

func readPart(ctx context.Context, parts Parts, key common.Hash) ([]byte, error) {
	data, err := parts.Kept(ctx, key)
	if err == nil && sha256.Sum256(data) != key {
		return nil, errPartGone
	}
	return data, err
}

// memoryStore serves an attempt that is made in one go.
type memoryStore struct {
	ShardLog
	parts map[common.Hash][]byte
}

func newMemoryStore(log ShardLog) *memoryStore {
	if log == nil {
		log = noShardLog{}
	}
	return &memoryStore{log, map[common.Hash][]byte{}}
}

func (m *memoryStore) Keep(_ context.Context, parts map[common.Hash][]byte) error {
	for key, data := range parts {
		m.parts[key] = slices.Clone(data)
	}
	return nil
}

func (m *memoryStore) Kept(_ context.Context, key common.Hash) ([]byte, error) {
	return m.parts[key], nil
}

type noShardLog struct{}

func (noShardLog) Verified(context.Context) ([]lineage.ShardEvidence, error) { return nil, nil }

func (noShardLog) Record(context.Context, []lineage.ShardEvidence) error { return nil }

// spool is a sink that passes a body on to a store.
type spool struct {
	spoolState
	ctx   context.Context
	parts Parts
	// err is the first failure of the store, after which the state is of no use.
	err error
}

type spoolState struct {
	Keys []common.Hash `json:"keys,omitempty"`
	// Tail is what follows the parts.
	Tail []byte `json:"tail,omitempty"`
}

func (s *spool) Write(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	s.Tail = append(s.Tail, p...)
	if len(s.Tail) >= partSize {
		var keys []common.Hash
		keys, s.err = keepParts(s.ctx, s.parts, s.Tail)
		s.Keys, s.Tail = append(s.Keys, keys...), s.Tail[:0]
	}
	return len(p), s.err
}

func (s *spool) Reset() { s.spoolState = spoolState{} }

func (s *spool) MarshalBinary() ([]byte, error) { return json.Marshal(s.spoolState) }

func (s *spool) UnmarshalBinary(state []byte) error {
	s.Reset()
	return json.Unmarshal(state, &s.spoolState)
}

// read returns all that was written, which has this size.
func (s *spool) read(size int64) ([]byte, error) {
	data := make([]byte, 0, size)
	for _, key := range s.Keys {
		part, err := readPart(s.ctx, s.parts, key)
		if err != nil {
			return nil, err
		}
		data = append(data, part...)
	}
	return append(data, s.Tail...), nil
}
