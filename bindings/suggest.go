package bindings

import (
	"maps"
	"slices"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Clues holds, for each status value that real datasets have, the meanings that their events allow.
type Clues map[uint8][]lineage.RecordStatus

// Add narrows a value's meanings, and reports whether any is left.
func (clues Clues) Add(value uint8, allowed ...lineage.RecordStatus) bool {
	if before, seen := clues[value]; seen {
		ruledOut := func(s lineage.RecordStatus) bool { return !slices.Contains(allowed, s) }
		allowed = slices.DeleteFunc(slices.Clone(before), ruledOut)
	}
	clues[value] = allowed
	return len(allowed) > 0
}

// Allow reports whether an enum fits every clue.
func (clues Clues) Allow(enum []string) bool {
	for value, allowed := range clues {
		if int(value) >= len(enum) || !slices.Contains(allowed, lineage.RecordStatus(enum[value])) {
			return false
		}
	}
	return true
}

var usualEnums = []string{"none,pending,paid,rejected", "pending,paid,rejected", "none,pending,rejected,paid", "pending,rejected,paid"}

// Suggest is a status enum that fits clues that do not contradict each other. Values that no dataset showed are guesses.
// It keeps to the present enum, or else to a usual one, if that only lacks some values.
func (clues Clues) Suggest(present []string) string {
	for _, usual := range usualEnums {
		if clues.Allow(strings.Split(usual, ",")) {
			return usual
		}
	}
	for _, known := range slices.Concat([]string{strings.Join(present, ",")}, usualEnums) {
		enum := strings.Split(known, ",")
		grown := clues.grow(enum)
		// A contract adds ways to wait or to fail, and no second way to be paid.
		addsPayment := slices.Contains(grown[len(enum):], string(lineage.RecordPaid))
		if clues.Allow(grown) && !addsPayment {
			return strings.Join(grown, ",")
		}
	}
	enum := clues.grow(nil)
	for _, needed := range []lineage.RecordStatus{lineage.RecordPending, lineage.RecordPaid} {
		if !slices.Contains(enum, string(needed)) {
			enum = append(enum, string(needed))
		}
	}
	return strings.Join(enum, ",")
}

// grow adds the values beyond an enum, each with its likeliest meaning.
func (clues Clues) grow(enum []string) []string {
	grown := slices.Clone(enum)
	for highest := int(slices.Max(slices.Collect(maps.Keys(clues)))); len(grown) <= highest; {
		// Taking an unseen value for none stops the run when it turns up, where any other guess could mislead.
		meaning := lineage.RecordNone
		if allowed, seen := clues[uint8(len(grown))]; seen {
			meaning = allowed[0]
		}
		grown = append(grown, string(meaning))
	}
	return grown
}
