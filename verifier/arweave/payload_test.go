package arweave

import (
	"crypto/sha256"
	"encoding/json"
	"testing"
)

// rootOf builds the Merkle tree over chunks that end at these offsets.
func rootOf(data []byte, ends ...int64) []byte {
	var level []subtree
	var start int64
	for _, end := range ends {
		digest := sha256.Sum256(data[start:end])
		level, start = append(level, subtree{ID: hashNode(end, digest[:]), End: end}), end
	}
	for len(level) > 1 {
		var above []subtree
		for ; len(level) > 1; level = level[2:] {
			above = append(above, subtree{ID: hashNode(level[0].End, level[0].ID[:], level[1].ID[:]), End: level[1].End})
		}
		level = append(above, level...)
	}
	return level[0].ID[:]
}

// resumedSummary saves and restores its state after every write.
func resumedSummary(t *testing.T, data []byte) *payload {
	h := newPayloadHasher(int64(len(data)))
	for len(data) > 0 {
		n, _ := h.Write(data[:min(len(data), 100_000)])
		saved, err := json.Marshal(h)
		if data, h = data[n:], nil; err != nil || json.Unmarshal(saved, &h) != nil {
			t.Fatalf("the state %s cannot be restored: %v", saved, err)
		}
	}
	return h.sum()
}

func TestATransactionMayCutItsLastChunksInSeveralWays(t *testing.T) {
	for name, ends := range map[string][]int64{
		"halved":                  {maxChunk, maxChunk + maxChunk/2 + 500, 2*maxChunk + 1000},
		"a tiny last one":         {maxChunk, 2 * maxChunk, 2*maxChunk + 1000},
		"a tiny second one":       {maxChunk, maxChunk + 1},
		"an empty last one":       {maxChunk, 2 * maxChunk, 3 * maxChunk, 3 * maxChunk},
		"whole ones alone":        {maxChunk, 2 * maxChunk, 3 * maxChunk},
		"one whole one":           {maxChunk},
		"a last one of some size": {maxChunk, maxChunk + minChunk},
	} {
		data := noise(int(ends[len(ends)-1]))
		tx := transaction{int64(len(data)), rootOf(data, ends...)}
		if !tx.binds(resumedSummary(t, data)) {
			t.Errorf("%s: the signed bytes are not bound", name)
		}
		for _, at := range []int{0, len(data) - 1} {
			data[at]++
			if tx.binds(resumedSummary(t, data)) {
				t.Errorf("%s: bytes that differ at %d are bound", name, at)
			}
			data[at]--
		}
	}
	if rootless := (transaction{size: 10}); rootless.binds(resumedSummary(t, noise(10))) {
		t.Error("a transaction with no root binds bytes")
	}
}
