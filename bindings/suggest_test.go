package bindings

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestTheSuggestedEnumFitsItsClues(t *testing.T) {
	const pending, paid, rejected = lineage.RecordPending, lineage.RecordPaid, lineage.RecordRejected
	for want, clues := range map[string]Clues{
		"none,pending,paid,rejected":          {1: {pending}},
		"pending,paid,rejected":               {1: {paid}, 2: {pending, rejected}},
		"none,pending,rejected,paid":          {3: {paid}},
		"pending,rejected,paid":               {0: {pending}, 2: {paid}},
		"none,pending,pending,rejected,paid":  {1: {pending}, 2: {pending}, 3: {rejected}, 4: {paid}},
		"none,pending,paid,rejected,rejected": {2: {paid}, 4: {rejected, pending}},
		"none,none,none,none,paid,pending":    {4: {paid}},
	} {
		got := clues.Suggest(strings.Split(usualEnums[0], ","))
		if _, err := parseEnum([]string{got}); got != want || err != nil || !clues.Allow(strings.Split(got, ",")) {
			t.Errorf("%v suggests %s (%v), want %s", clues, got, err, want)
		}
	}
}

func TestCluesThatContradictEachOtherAreNoticed(t *testing.T) {
	clues := Clues{}
	open := clues.Add(2, lineage.RecordPending, lineage.RecordRejected)
	narrowed := clues.Add(2, lineage.RecordRejected)
	contradicted := !clues.Add(2, lineage.RecordPending)
	if !open || !narrowed || !contradicted {
		t.Fatal(clues)
	}
}
