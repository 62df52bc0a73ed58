package escrow

import "github.com/arcv-indexer/arcv-indexer/lineage"

// Halve finds the blocks in which the books' error changes, from the block after low through high. errorAt gives
// the chain's balance less the books' at the end of a block, and is not asked for low or high. It stops at limit blocks.
func Halve(low, high Reading, limit int, errorAt func(height uint64) (lineage.Amount, error)) ([]uint64, error) {
	if limit <= 0 || low.Error.Equal(high.Error) {
		return nil, nil
	}
	if high.Height-low.Height == 1 {
		return []uint64{high.Height}, nil
	}
	middle := Reading{Height: low.Height + (high.Height-low.Height)/2}
	var err error
	if middle.Error, err = errorAt(middle.Height); err != nil {
		return nil, err
	}
	earlier, err := Halve(low, middle, limit, errorAt)
	if err != nil {
		return nil, err
	}
	later, err := Halve(middle, high, limit-len(earlier), errorAt)
	return append(earlier, later...), err
}

// Reading is the chain's balance less the books' at the end of a block.
type Reading struct {
	Height uint64
	Error  lineage.Amount
}

// Cancels reports whether an unplaced movement exactly undoes the one before it, as one false balance between them would.
func (m *Movement) Cancels(before *Movement) bool {
	return m.FirstBlock == before.BlockNumber+1 && m.Signed().Plus(before.Signed()).Sign() == 0
}
