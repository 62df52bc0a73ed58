package finality

// Range is the blocks from First through Last.
type Range struct {
	First, Last uint64
}

// FirstOpen is the lowest height that is not held final.
func (h Horizon) FirstOpen() uint64 {
	if h.Final == nil {
		return 0
	}
	return h.Final.Number + 1
}

// firstRevoked is the lowest height that is either open or revoked.
func (h Horizon) firstRevoked() uint64 {
	if h.Violation == nil {
		return h.FirstOpen()
	}
	return min(h.Violation.FirstSuspect, h.FirstOpen())
}

// ChangedSince gives a range outside which Covers and Revoked answer as they did for an earlier horizon.
// It reports false if they do so everywhere.
func (h Horizon) ChangedSince(earlier Horizon) (Range, bool) {
	if h.FirstOpen() == earlier.FirstOpen() && h.firstRevoked() == earlier.firstRevoked() {
		return Range{}, false
	}
	first := min(h.firstRevoked(), earlier.firstRevoked())
	end := max(h.FirstOpen(), earlier.FirstOpen())
	return Range{First: first, Last: end - 1}, true
}

// WithAgreement is the horizon once several endpoints have finalized its chain up to a height.
func (h Horizon) WithAgreement(height uint64) Horizon {
	if h.Final == nil {
		return h
	}
	height = min(height, h.Final.Number)
	if h.Agreed == nil || height > *h.Agreed {
		h.Agreed = &height
	}
	return h
}

// BackTo is the horizon once all above a block is given up, or with nil everything. That ends a violation.
func (h Horizon) BackTo(kept *BlockRef) Horizon {
	back := Horizon{Final: kept}
	if h.Agreed == nil {
		return back
	}
	return back.WithAgreement(*h.Agreed)
}

// RewindFrom is the first block to read again when an operator accepts another chain above a height.
// It reports false if the block at that height is replaced too.
func (v Violation) RewindFrom(to uint64) (first uint64, possible bool) {
	if to > 0 && to >= v.Replaced.Number {
		return 0, false
	}
	// Hashes are held for some blocks only, so all that follow the last shared one are read again.
	return min(to+1, v.FirstSuspect), true
}
