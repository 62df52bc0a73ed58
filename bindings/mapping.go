package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// target is the left side of a field mapping: a role, a field of one role, or a field of all.
type target struct {
	role  *role
	field field
}

// wholeEntry is the field of a target that names an event or function.
const wholeEntry field = -1

// rename is one field mapping.
type rename struct {
	target
	// text is the mapping as it was written.
	text, theirs string
	// used is set once the ABI is seen to have the name, so that a typo cannot pass.
	used bool
}

type mapping []*rename

// parseMapping lets one of our names be mapped to several of theirs if there are several ABIs.
func parseMapping(texts []string, severalABIs bool) (mapping, error) {
	var m mapping
	for _, text := range texts {
		r, err := parseRename(text)
		if err != nil {
			return nil, fmt.Errorf("%w %q: %w", ErrBadMapping, text, err)
		}
		isRepeat := slices.ContainsFunc(m, func(other *rename) bool { return other.target == r.target && other.theirs == r.theirs })
		switch earlier := m.find(r.role, r.field); {
		case isRepeat:
		case earlier == nil, severalABIs:
			m = append(m, r)
		default:
			return nil, fmt.Errorf("%w %q: it contradicts %q", ErrBadMapping, text, earlier.text)
		}
	}
	return m, nil
}

func parseRename(text string) (*rename, error) {
	withoutSpaces := strings.Join(strings.Fields(text), "")
	ours, theirs, _ := strings.Cut(withoutSpaces, "=")
	if ours == "" || theirs == "" {
		return nil, errors.New("write OURS=THEIRS, as in dataSha256=payloadHash or datasets.status=4")
	}
	t, err := parseTarget(ours)
	if err != nil {
		return nil, err
	}
	if _, err := strconv.Atoi(theirs); err == nil && t.role == nil {
		return nil, errors.New("a position needs its event or function, as in datasets.status=4")
	}
	return &rename{target: t, text: text, theirs: theirs}, nil
}

func parseTarget(ours string) (target, error) {
	if f, known := fieldNamed(ours); known {
		return target{field: f}, nil
	}
	roleName, fieldName, qualified := strings.Cut(ours, ".")
	r := roleNamed(roleName)
	if r == nil {
		var names []string
		for _, role := range roles {
			names = append(names, role.name)
		}
		return target{}, fmt.Errorf("the left side takes the reference's entries %v or fields %v", names, fieldNames)
	}
	if !qualified {
		return target{role: r, field: wholeEntry}, nil
	}
	f, known := fieldNamed(fieldName)
	if !known || !slices.Contains(r.fields, f) {
		return target{}, fmt.Errorf("the fields of %s are %v", r.name, r.fields)
	}
	return target{role: r, field: f}, nil
}

func (m mapping) find(r *role, f field) *rename {
	for _, candidate := range m {
		if candidate.target == (target{r, f}) {
			return candidate
		}
	}
	return nil
}

// withoutRewardNone takes out reward=none, which names no field, and reports whether it was there.
func (m mapping) withoutRewardNone() (mapping, bool) {
	none := m.find(nil, reward)
	if none == nil || !strings.EqualFold(none.theirs, noReward) {
		return m, false
	}
	return slices.DeleteFunc(m, func(r *rename) bool { return r == none }), true
}

// entryName is the name or selector under which a role is looked for.
func (m mapping) entryName(r *role) string {
	renamed := m.find(r, wholeEntry)
	if renamed == nil {
		return r.name
	}
	renamed.used = true
	return renamed.theirs
}

// names reports whether a role is looked for under this entry's name.
func (m mapping) names(r *role, e entry) bool {
	return e.Type == r.entryType && e.answersTo(m.entryName(r))
}

// mentions reports whether a mapping names the role, which shows that the user expects it to work.
func (m mapping) mentions(r *role) bool {
	return slices.ContainsFunc(m, func(candidate *rename) bool { return candidate.role == r })
}

// locate finds the positions of the leaves that could be a role's field. A mapping for that role is the only
// choice. One for all roles yields to our own name where the entry does not have theirs.
func (m mapping) locate(r *role, f field, leaves []*parameter) []int {
	if specific := m.find(r, f); specific != nil {
		specific.used = true
		position, err := strconv.Atoi(specific.theirs)
		if err == nil && position >= 0 && position < len(leaves) {
			return []int{position}
		}
		return leavesNamed(specific.theirs, leaves)
	}
	if general := m.find(nil, f); general != nil {
		if found := leavesNamed(general.theirs, leaves); found != nil {
			general.used = true
			return found
		}
	}
	return leavesNamed(f.String(), leaves)
}

func leavesNamed(name string, leaves []*parameter) []int {
	var found []int
	for position, p := range leaves {
		if p.name != "" && sameName(p.name, name) {
			found = append(found, position)
		}
	}
	return found
}

func (m mapping) checkUsed() error {
	for _, r := range m {
		switch {
		case r.used:
		case r.field == wholeEntry:
			return fmt.Errorf("%w %q: none of the ABIs has the %s %q", ErrBadMapping, r.text, r.role.entryType, r.theirs)
		default:
			return fmt.Errorf("%w %q: no event or function that needs %s has a field %q", ErrBadMapping, r.text, r.field, r.theirs)
		}
	}
	return nil
}
