package chain

import "testing"

func TestSightingsCoverOnlyRecentBlocksThatWereRead(t *testing.T) {
	var s sightings
	for _, c := range []struct {
		name     string
		read     [2]uint64
		from, to uint64
		known    bool
	}{
		{"a first range", [2]uint64{10, 20}, 10, 20, true},
		{"before it", [2]uint64{10, 20}, 9, 20, false},
		{"beyond it", [2]uint64{10, 20}, 10, 21, false},
		{"the next range", [2]uint64{21, 30}, 10, 30, true},
		{"an old range again", [2]uint64{2, 4}, 4, 30, false},
		{"across a gap", [2]uint64{32, 40}, 30, 40, false},
		{"after the gap", [2]uint64{35, 41}, 32, 41, true},
		{"too far back", [2]uint64{42, 42 + sightedBlocks}, 41, 50, false},
	} {
		s.add(c.read[0], Logs{Through: c.read[1]})
		if _, known := s.within(c.from, c.to); known != c.known {
			t.Errorf("%s: known is %v", c.name, known)
		}
	}
}
