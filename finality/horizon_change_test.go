package finality

import "testing"

// horizons are all those over a few blocks, with and without a violation.
func horizons() []Horizon {
	all := []Horizon{{}}
	for final := range uint64(4) {
		block := &BlockRef{Number: final}
		all = append(all, Horizon{Final: block})
		for suspect := range uint64(6) {
			all = append(all, Horizon{Final: block, Violation: &Violation{FirstSuspect: suspect}})
		}
	}
	return all
}

func TestChangedSinceCoversEveryBlockThatIsJudgedOtherwise(t *testing.T) {
	for _, before := range horizons() {
		for _, after := range horizons() {
			blocks, changed := after.ChangedSince(before)
			var anyDiffers bool
			for height := range uint64(8) {
				differs := before.Covers(height) != after.Covers(height) || before.Revoked(height) != after.Revoked(height)
				anyDiffers = anyDiffers || differs
				if differs && (height < blocks.First || height > blocks.Last) {
					t.Fatalf("from %+v to %+v, block %d lies outside %+v", before, after, height, blocks)
				}
			}
			if changed != anyDiffers {
				t.Fatalf("from %+v to %+v, changed is %t", before, after, changed)
			}
		}
	}
}

func TestAgreementStaysAtOrBelowTheFinalBlock(t *testing.T) {
	held := Horizon{Final: &BlockRef{Number: 20}, Agreed: new(uint64(15))}
	for name, test := range map[string]struct {
		horizon Horizon
		want    uint64
	}{
		"it rises":                 {held.WithAgreement(18), 18},
		"it never falls by a vote": {held.WithAgreement(3), 15},
		"it stops at the final":    {held.WithAgreement(99), 20},
		"a rewind lowers it":       {held.BackTo(&BlockRef{Number: 10}), 10},
		"a short rewind leaves it": {held.BackTo(&BlockRef{Number: 17}), 15},
	} {
		if got := *test.horizon.Agreed; got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
	if back := held.BackTo(nil); back != (Horizon{}) {
		t.Errorf("after giving up everything: %+v", back)
	}
}

func TestRewindFrom(t *testing.T) {
	violation := Violation{FirstSuspect: 11, Replaced: BlockRef{Number: 15}}
	for to, want := range map[uint64]uint64{0: 1, 5: 6, 10: 11, 14: 11} {
		if first, possible := violation.RewindFrom(to); !possible || first != want {
			t.Errorf("to %d: got %d, %t; want %d", to, first, possible, want)
		}
	}
	if _, possible := violation.RewindFrom(15); possible {
		t.Error("a rewind to the replaced block is possible")
	}
}
