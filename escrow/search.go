package escrow

import "github.com/arcv-indexer/arcv-indexer/lineage"

// Discrepancy is a range of blocks in which the books' error changes. An error is the chain's balance less the books'.
type Discrepancy struct {
	First, Last uint64
	// Before is the error as the first block begins, and After as the last one ends.
	Before, After lineage.Amount
}

// Halve finds the first blocks, up to limit, in which the error changes. errorAt gives it at the end of a block.
// If that fails, the blocks found so far come with its error.
func (d Discrepancy) Halve(limit int, errorAt func(height uint64) (lineage.Amount, error)) ([]uint64, error) {
	if limit <= 0 || d.Before.Equal(d.After) {
		return nil, nil
	}
	if d.First == d.Last {
		return []uint64{d.First}, nil
	}
	middle := d.First + (d.Last-d.First)/2
	between, err := errorAt(middle)
	if err != nil {
		return nil, err
	}
	earlier, err := Discrepancy{d.First, middle, d.Before, between}.Halve(limit, errorAt)
	if err != nil {
		return earlier, err
	}
	later, err := Discrepancy{middle + 1, d.Last, between, d.After}.Halve(limit-len(earlier), errorAt)
	return append(earlier, later...), err
}

// UndatedBalance is a balance that was read at one of the blocks of a range, it is not known which.
type UndatedBalance struct {
	Balance lineage.Amount
	// AtFirst and AtLast are the books' balances at the range's two ends.
	AtFirst, AtLast lineage.Amount
}

// End says at which end of its range the balance may be compared with the books. It may be at neither, if money that
// the books know of moved within the range: the difference could then be that money.
func (b UndatedBalance) End() (first, last bool) {
	if b.Balance.Equal(b.AtFirst) {
		return true, false
	}
	return false, b.Balance.Equal(b.AtLast) || b.AtFirst.Equal(b.AtLast)
}

// Cancels reports whether an unplaced movement exactly undoes the one before it, as one false balance between them would.
func (m *Movement) Cancels(before *Movement) bool {
	return m.FirstBlock == before.BlockNumber+1 && m.Signed().Plus(before.Signed()).Sign() == 0
}
