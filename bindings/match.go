package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// binding is an ABI entry that plays a role.
type binding struct {
	entry
	role *role
	// in holds an event's parameters or a function's inputs, and out a function's outputs.
	in, out *layout
}

// maxListed keeps an error message about a large ABI readable.
const maxListed = 40

// match finds the one entry that plays a role.
func match(r *role, entries []entry, m mapping) (*binding, error) {
	name := r.name
	if renamed := m.find(r, wholeEntry); renamed != nil {
		name, renamed.used = renamed.theirs, true
	}
	var (
		fitting []*binding
		misfit  error
	)
	named := candidates(r, name, entries)
	for _, e := range named {
		if b, err := bindEntry(r, e, m); err != nil {
			misfit = fmt.Errorf("--abi: %s %s %w", e.Type, e.Name, err)
		} else {
			fitting = append(fitting, b)
		}
	}
	switch {
	case len(named) == 0:
		return nil, fmt.Errorf("--abi has no %s %q: name the one that does its job with --abi-field %s=NAME, or if this is a proxy's ABI give its implementation's. It has: %s",
			r.entryType, name, r.name, list(entries, r.entryType, func(e entry) string { return e.Name }))
	// An overloaded event is never settled by what fits: the other might announce payments too.
	case len(fitting) > 1, len(named) > 1 && r.entryType == eventEntry:
		return nil, fmt.Errorf("--abi has more than one %s %q: choose with --abi-field %s=SELECTOR among: %s",
			r.entryType, name, r.name, list(named, r.entryType, func(e entry) string { return fmt.Sprintf("%#x for %s", e.selector(), e.signature) }))
	case len(fitting) == 0:
		return nil, misfit
	}
	return fitting[0], nil
}

// candidates are the entries with this name or selector. Merged ABIs repeat entries: those count once.
func candidates(r *role, name string, entries []entry) []entry {
	var found []entry
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Type != r.entryType || !sameName(e.Name, name) && !strings.EqualFold(fmt.Sprintf("%#x", e.selector()), name) {
			continue
		}
		if key := fmt.Sprint(e.Name, e.Anonymous, e.Inputs, e.Outputs); !seen[key] {
			seen[key] = true
			found = append(found, e)
		}
	}
	return found
}

func list(entries []entry, entryType string, describe func(entry) string) string {
	var parts []string
	for _, e := range entries {
		if e.Type != entryType {
			continue
		}
		if len(parts) == maxListed {
			parts = append(parts, "and more")
			break
		}
		parts = append(parts, describe(e))
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// bindEntry lays an entry out for a role. Its error continues a sentence that names the entry.
func bindEntry(r *role, e entry, m mapping) (*binding, error) {
	in, inErr := newLayout(e.Inputs)
	out, outErr := newLayout(e.Outputs)
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	b := &binding{entry: e, role: r, in: in, out: out}
	if r.entryType == eventEntry {
		return b, b.fitEvent(m)
	}
	if len(in.topics)+len(out.topics) > 0 {
		return nil, errors.New("has an indexed parameter, which only an event can")
	}
	return b, b.fitFunction(m)
}

func (b *binding) fitEvent(m mapping) error {
	switch {
	case b.Anonymous:
		return errors.New("is anonymous, so its logs cannot be told from others")
	case len(b.in.topics) > 3:
		return errors.New("has more than three indexed parameters, which no log can hold")
	}
	return b.place(b.in, m)
}

func (b *binding) fitFunction(m mapping) error {
	wrong := func(want string) error {
		return fmt.Errorf("takes %s and returns %s, but %s must %s; name another with --abi-field %[3]s=NAME",
			b.in.describe(), b.out.describe(), b.role.name, want)
	}
	switch b.role {
	case countRole:
		if len(b.in.leaves) > 0 || !b.out.isOnly(datasetID) {
			return wrong("take nothing and return an unsigned integer")
		}
	case usedHashesRole, usedIDsRole:
		keyed := b.in.isOnly(dataSHA256) || b.role == usedIDsRole && b.in.isOnly(arweaveTxID)
		if !keyed || len(b.out.leaves) != 1 || b.out.leaves[0].form != boolForm {
			return wrong("take one key and return a bool")
		}
	case submitRole:
		if len(b.in.leaves) != len(b.role.fields) {
			return wrong(fmt.Sprintf("take exactly %v", b.role.fields))
		}
		return b.place(b.in, m)
	default:
		if !b.in.isOnly(datasetID) {
			return wrong("take one unsigned integer")
		}
		return b.place(b.out, m)
	}
	return nil
}

// isOnly reports whether the layout has one parameter, of a type that could carry the field.
func (l *layout) isOnly(f field) bool {
	if len(l.leaves) != 1 {
		return false
	}
	ok, _ := f.accepts(l.leaves[0].shape)
	return ok
}

// place gives each of the role's fields its parameter.
func (b *binding) place(l *layout, m mapping) error {
	var lacking error
	for _, f := range b.role.fields {
		problem := b.placeField(l, f, m)
		if problem == "" {
			continue
		}
		lacking = fmt.Errorf("%s: give its name or position with --abi-field %s.%s=… from %s", problem, b.role.name, f, l.describe())
		// Each part of a bounty is of use alone.
		if b.role != bountiesRole || m.find(b.role, f) != nil {
			return lacking
		}
	}
	if l.fields == [fieldCount]*leaf{} {
		return lacking
	}
	return nil
}

func (b *binding) placeField(l *layout, f field, m mapping) (problem string) {
	found := m.locate(b.role, f, l.leaves)
	if len(found) == 0 {
		return fmt.Sprintf("has no field for %s", f)
	}
	if len(found) > 1 {
		return fmt.Sprintf("has %d fields that could be %s", len(found), f)
	}
	if ok, want := f.accepts(found[0].shape); !ok {
		return fmt.Sprintf("has %s for %s, which must be %s", found[0].canonical, f, want)
	}
	if other := slices.Index(l.fields[:], found[0]); other >= 0 {
		return fmt.Sprintf("has one field for both %s and %s", field(other), f)
	}
	l.fields[f] = found[0]
	return ""
}
