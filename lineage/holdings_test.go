package lineage

import "testing"

func TestTakeBack(t *testing.T) {
	f := settled()
	facts := &Facts{Events: []Observation{{Event: *f.submission}, {Event: *f.payment}}}
	bounty := f.submission.BountyID
	for block, want := range map[uint64]struct {
		submissions        int64
		counters           Counters
		later, closedLater int
	}{
		9:  {0, Counters{}, 2, 0},
		10: {1, Counters{Pending: 1}, 1, 1},
		12: {1, Counters{Paid: 1}, 0, 0},
	} {
		h := Holdings{Block: block, Submissions: 1, Bounties: map[Uint256]Counters{bounty: {Paid: 1}}}
		h.TakeBack(facts)
		countsFit := h.Submissions == want.submissions && h.Bounties[bounty] == want.counters
		if !countsFit || len(h.Later) != want.later || len(h.ClosedLater) != want.closedLater {
			t.Errorf("as of block %d: got %+v, want %+v", block, h, want)
		}
	}
}
