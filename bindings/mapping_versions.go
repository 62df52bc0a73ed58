package bindings

import (
	"slices"
	"strconv"
)

// applicableTo picks, for one of several ABIs, the mappings whose names it has. Of two for one target, the later wins.
func (m mapping) applicableTo(entries []entry) mapping {
	var applicable mapping
	for _, r := range slices.Backward(m) {
		if r.field == wholeEntry && len(entriesNamed(r.role.entryType, r.theirs, entries)) > 0 {
			applicable = append(applicable, r)
		}
	}
	var positions mapping
	for _, r := range slices.Backward(m) {
		if r.field == wholeEntry {
			continue
		}
		if _, err := strconv.Atoi(r.theirs); err == nil {
			positions = append(positions, r)
		} else if len(leavesNamed(r.theirs, applicable.leavesFor(r.target, entries))) > 0 {
			applicable = append(applicable, r)
		}
	}
	// A position may mean another field after an upgrade, so it applies only where no name does.
	for _, r := range positions {
		leaves := applicable.leavesFor(r.target, entries)
		if len(leaves) == 0 {
			continue
		}
		r.used = true
		if len(applicable.locate(r.role, r.field, leaves)) == 0 {
			applicable = append(applicable, r)
		}
	}
	return applicable
}

// leavesFor gathers the leaves of the entries in which a target's field is looked for.
func (m mapping) leavesFor(t target, entries []entry) (leaves []*parameter) {
	for _, r := range roles {
		isMeant := t.role == r || (t.role == nil && slices.Contains(r.fields, t.field))
		if !isMeant {
			continue
		}
		for _, e := range entriesNamed(r.entryType, m.entryName(r), entries) {
			if e.unreadable == nil {
				leaves = append(leaves, r.codecOf(e).leaves...)
			}
		}
	}
	return leaves
}
