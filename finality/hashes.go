package finality

import "github.com/ethereum/go-ethereum/common"

// Hashes are those that one source gives for some heights.
type Hashes map[uint64]common.Hash

// Has reports whether the source has this very block.
func (h Hashes) Has(block BlockRef) bool {
	hash, known := h[block.Number]
	return known && hash == block.Hash
}

// Contradicts reports whether the source has another block at this one's height.
func (h Hashes) Contradicts(block BlockRef) bool {
	hash, known := h[block.Number]
	return known && hash != block.Hash
}

// Covers reports whether the source has a block at each of these heights.
func (h Hashes) Covers(heights []uint64) bool {
	for _, height := range heights {
		if _, known := h[height]; !known {
			return false
		}
	}
	return true
}
