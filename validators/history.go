package validators

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// ErrSetUnknown means that no trusted set reaches a block.
var ErrSetUnknown = errors.New("the validator set is not known")

// Change is the registry's events in one block, which the set before them certified. They count from the next block.
type Change struct {
	Certificate Certificate
	Events      []Event
	// Proof ties the events to the block's hash. It is kept for proof files, and this package does not read it.
	Proof []byte
}

// Period is a trusted set, and the blocks after it that have been searched for changes.
type Period struct {
	Pin     Set    `json:"pin"`
	Through uint64 `json:"through"`
}

// History says which set signs which block. Its methods replace its slices and never write to them, so a copy is a snapshot.
type History struct {
	Progress
	// Changes rise by height, and each lies within a period.
	Changes []Change
}

// Pinned reports whether any set is trusted. The methods that speak of the last period need one.
func (h *History) Pinned() bool { return len(h.Periods) > 0 }

// Last is the period that is being followed.
func (h *History) Last() Period { return h.Periods[len(h.Periods)-1] }

// At is the set that signs the block at a height: the one at the end of the block before.
func (h *History) At(height uint64) (*Set, error) {
	for _, period := range slices.Backward(h.Periods) {
		if period.Pin.Block < height && height <= period.Through+1 {
			return h.replay(&period.Pin, height-1)
		}
	}
	return nil, fmt.Errorf("%w at block %d", ErrSetUnknown, height)
}

func (h *History) replay(set *Set, through uint64) (_ *Set, err error) {
	for _, change := range h.Changes {
		height := change.Certificate.Height
		if height <= set.Block || height > through {
			continue
		}
		if set, err = set.After(height, change.Events); err != nil {
			return nil, fmt.Errorf("%w after block %d: %w", ErrSetUnknown, height, err)
		}
	}
	return set.After(through, nil)
}

// Present is the set as far as it has been followed.
func (h *History) Present() (*Set, error) { return h.At(h.Last().Through + 1) }

// Verify checks a certificate against the set of its height.
func (h *History) Verify(certificate *Certificate) error {
	set, err := h.At(certificate.Height)
	if err != nil {
		return err
	}
	return certificate.Verify(set.Voters())
}

// UpgradedAt is the block after which the last period certifies nothing, if there is one.
func (h *History) UpgradedAt() (height uint64, upgraded bool) {
	for _, change := range h.Changes {
		height = change.Certificate.Height
		if height > h.Last().Pin.Block && slices.Contains(change.Events, Event{Kind: Upgraded}) {
			return height, true
		}
	}
	return 0, false
}

// HasChange reports whether a block's events have been taken.
func (h *History) HasChange(height uint64) bool {
	_, found := h.findChange(height)
	return found
}

func (h *History) findChange(height uint64) (place int, found bool) {
	byHeight := func(c Change, height uint64) int { return cmp.Compare(c.Certificate.Height, height) }
	return slices.BinarySearchFunc(h.Changes, height, byHeight)
}

// Advance notes that the blocks up to a height have no change that is still to be taken.
func (h *History) Advance(through uint64) {
	if through > h.Last().Through {
		h.setThrough(through)
		h.Obstacle = nil
	}
}

func (h *History) setThrough(through uint64) {
	h.Periods = slices.Clone(h.Periods)
	h.Periods[len(h.Periods)-1].Through = through
}

// Take adds a change in the next block of the last period, or one that was missed in an earlier block of it.
// The changes after a missed one stay only as far as they still verify.
func (h *History) Take(change Change) error {
	if err := h.check(change); err != nil {
		return err
	}
	height := change.Certificate.Height
	place, found := h.findChange(height)
	if found {
		return nil
	}
	h.Changes = slices.Concat(h.Changes[:place], []Change{change}, h.Changes[place:])
	h.Advance(height)
	h.Search = nil
	h.verifyAbove(height)
	return nil
}

func (h *History) check(change Change) error {
	set, err := h.At(change.Certificate.Height)
	if err != nil {
		return err
	}
	if err := change.Certificate.Verify(set.Voters()); err != nil {
		return err
	}
	if _, err = set.After(change.Certificate.Height, change.Events); errors.Is(err, ErrUpgraded) {
		return nil
	}
	return err
}

// FirstUnsound is the first change above a height that does not follow from the set before it, with the reason.
func (h *History) FirstUnsound(above uint64) (height uint64, err error) {
	for _, change := range h.Changes {
		if height = change.Certificate.Height; height <= above {
			continue
		}
		if err := h.check(change); err != nil {
			return height, err
		}
	}
	return 0, nil
}

func (h *History) verifyAbove(height uint64) {
	if unsound, err := h.FirstUnsound(height); err != nil {
		h.ForgetFrom(unsound)
	}
}

// ForgetFrom gives up what was learnt of the blocks from a height on. The pins stay.
func (h *History) ForgetFrom(first uint64) {
	before := max(first, 1) - 1
	h.Periods = slices.Clone(h.Periods)
	for i := range h.Periods {
		period := &h.Periods[i]
		period.Through = max(period.Pin.Block, min(period.Through, before))
	}
	place, _ := h.findChange(first)
	h.Changes = slices.Clip(h.Changes[:place])
	h.Compared = min(h.Compared, before)
	h.Obstacle, h.Search = nil, nil
	if h.Refusal != nil && h.Refusal.Height >= first {
		h.Refusal = nil
	}
}

// Pin trusts a set from its block on. The sets that were trusted for earlier blocks stay, so that pinning anew after an
// upgrade withdraws nothing. If they lead to other voters at that block, they stay only as far as state bore them out.
func (h *History) Pin(pin Set) {
	if h.Pinned() && h.Last().Pin.equal(&pin) {
		return
	}
	followed, err := h.At(pin.Block + 1)
	known := err == nil
	next := History{Progress: Progress{Revision: h.Revision, Compared: pin.Block}}
	end := pin.Block
	if known && !followed.Voters().Equal(pin.Voters()) {
		end = min(end, h.Compared)
	}
	for _, period := range h.Periods {
		if period.Pin.Block < end {
			next.Periods = append(next.Periods, Period{Pin: period.Pin, Through: min(period.Through, end)})
		}
	}

	last := Period{Pin: pin, Through: pin.Block}
	if known && h.Last().Pin.Block <= pin.Block {
		// The later blocks have been searched already.
		last.Through = h.Last().Through
	}
	next.Periods = append(next.Periods, last)
	for _, change := range h.Changes {
		if next.covers(change.Certificate.Height) {
			next.Changes = append(next.Changes, change)
		}
	}
	next.verifyAbove(pin.Block)
	*h = next
}

func (h *History) covers(height uint64) bool {
	return slices.ContainsFunc(h.Periods, func(p Period) bool { return p.Pin.Block < height && height <= p.Through })
}

func (s Set) equal(other *Set) bool {
	return s.ChainID == other.ChainID && s.Block == other.Block && slices.Equal(s.Validators, other.Validators)
}

// FirstDifference is a height below which both histories give the same sets, as far as the earlier one gives any.
// It reports false if this history only goes further.
func (h *History) FirstDifference(earlier *History) (height uint64, found bool) {
	var heights []uint64
	for i, period := range earlier.Periods {
		switch {
		case i >= len(h.Periods) || !h.Periods[i].Pin.equal(&period.Pin):
			heights = append(heights, period.Pin.Block)
		case h.Periods[i].Through < period.Through:
			heights = append(heights, h.Periods[i].Through)
		}
	}
	if len(h.Periods) > len(earlier.Periods) {
		heights = append(heights, h.Last().Pin.Block)
	}
	for _, change := range h.Changes {
		if !earlier.HasChange(change.Certificate.Height) {
			heights = append(heights, change.Certificate.Height)
		}
	}
	for _, change := range earlier.Changes {
		if !h.HasChange(change.Certificate.Height) {
			heights = append(heights, change.Certificate.Height)
		}
	}
	if len(heights) == 0 {
		return 0, false
	}
	return slices.Min(heights), true
}

// FollowedSince is the oldest pin from which the changes up to a height are known with no gap.
func (h *History) FollowedSince(height uint64) uint64 {
	next := height
	for _, period := range slices.Backward(h.Periods) {
		if period.Pin.Block < next && next <= period.Through+1 {
			next = period.Pin.Block + 1
		}
	}
	return next - 1
}
