package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// target is the left side of an --abi-field: a role, a field of one role, or a field of all.
type target struct {
	role  *role
	field field
}

// wholeEntry is the field of a target that names an event or function.
const wholeEntry field = -1

// rename is one --abi-field.
type rename struct {
	target
	flag, theirs string
	// used is set once the ABI is seen to have the name, so that a typo cannot pass.
	used bool
}

type mapping []*rename

func parseMapping(flags []string) (mapping, error) {
	var m mapping
	for _, flag := range flags {
		r, err := parseRename(flag)
		if err != nil {
			return nil, fmt.Errorf("--abi-field %q: %w", flag, err)
		}
		switch earlier := m.find(r.role, r.field); {
		case earlier == nil:
			m = append(m, r)
		case earlier.theirs != r.theirs:
			return nil, fmt.Errorf("--abi-field %q contradicts %q: keep one", flag, earlier.flag)
		}
	}
	return m, nil
}

func parseRename(flag string) (*rename, error) {
	ours, theirs, _ := strings.Cut(strings.Join(strings.Fields(flag), ""), "=")
	if ours == "" || theirs == "" {
		return nil, errors.New("write OURS=THEIRS, as in dataSha256=payloadHash or datasets.status=4")
	}
	r := &rename{flag: flag, theirs: theirs}
	roleName, fieldName, qualified := strings.Cut(ours, ".")
	r.role = roleNamed(roleName)
	var known bool
	switch {
	case r.role != nil && !qualified:
		r.field = wholeEntry
	case r.role != nil:
		if r.field, known = fieldNamed(fieldName); !known || !slices.Contains(r.role.fields, r.field) {
			return nil, fmt.Errorf("the fields of %s are %v", r.role.name, r.role.fields)
		}
	default:
		if r.field, known = fieldNamed(ours); !known {
			var names []string
			for _, role := range roles {
				names = append(names, role.name)
			}
			return nil, fmt.Errorf("the left side takes the reference's name for an event or function %v, or for a field %v", names, fieldNames)
		}
		if _, err := strconv.Atoi(theirs); err == nil {
			return nil, errors.New("a position needs its event or function, as in datasets.status=4")
		}
	}
	return r, nil
}

func (m mapping) find(r *role, f field) *rename {
	for _, candidate := range m {
		if candidate.target == (target{r, f}) {
			return candidate
		}
	}
	return nil
}

// withoutDeniedReward takes out reward=none, which names no field, and reports whether it was there.
func (m mapping) withoutDeniedReward() (mapping, bool) {
	denial := m.find(nil, reward)
	if denial == nil || !strings.EqualFold(denial.theirs, noReward) {
		return m, false
	}
	return slices.DeleteFunc(m, func(r *rename) bool { return r == denial }), true
}

// names reports whether an entry has the name under which the role is looked for.
func (m mapping) names(r *role, e entry) bool {
	name := r.name
	if renamed := m.find(r, wholeEntry); renamed != nil {
		name = renamed.theirs
	}
	return len(candidates(r, name, []entry{e})) > 0
}

// mentions reports whether a flag names the role, which shows that the user expects it to work.
func (m mapping) mentions(r *role) bool {
	return slices.ContainsFunc(m, func(candidate *rename) bool { return candidate.role == r })
}

// locate finds the parameters that could be a role's field. A mapping for that role is the only
// choice. One for all roles yields to our own name where the entry does not have theirs.
func (m mapping) locate(r *role, f field, leaves []*leaf) []*leaf {
	if specific := m.find(r, f); specific != nil {
		specific.used = true
		if i, err := strconv.Atoi(specific.theirs); err == nil && i >= 0 && i < len(leaves) {
			return leaves[i : i+1]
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

func leavesNamed(name string, leaves []*leaf) []*leaf {
	var found []*leaf
	for _, p := range leaves {
		if p.name != "" && sameName(p.name, name) {
			found = append(found, p)
		}
	}
	return found
}

func (m mapping) checkUsed() error {
	for _, r := range m {
		if !r.used {
			return fmt.Errorf("--abi-field %q: no event or function that needs %s has a field %q; correct or remove the flag", r.flag, r.field, r.theirs)
		}
	}
	return nil
}
