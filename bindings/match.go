package bindings

import (
	"fmt"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

// binding is an ABI entry that plays a role.
type binding struct {
	entry
	role    *role
	version *version
	// codec has the role's fields.
	codec *codec
	// positions says which of codec's leaves carries each field.
	positions map[field]int
}

func (b *binding) has(f field) bool {
	_, ok := b.positions[f]
	return ok
}

// parameter is the leaf that carries a field which the binding has.
func (b *binding) parameter(f field) *parameter { return b.codec.leaves[b.positions[f]] }

// fieldAt is the field that a leaf carries, if any.
func (b *binding) fieldAt(position int) (field, bool) {
	for f, taken := range b.positions {
		if taken == position {
			return f, true
		}
	}
	return 0, false
}

// maxListed keeps an error message about a large ABI readable.
const maxListed = 40

// match finds the entries that play a role. An ABI that was merged from several versions may have more than one.
func match(r *role, entries []entry, m mapping) ([]*binding, error) {
	name := m.entryName(r)
	named := entriesNamed(r.entryType, name, entries)
	if len(named) == 0 {
		return nil, entryError(r, EntryMissing, "the ABI has no %s %q (it has: %s)", r.entryType, name, listNames(r.entryType, entries))
	}
	var (
		fitting []*binding
		misfit  error
	)
	for _, e := range named {
		if b, err := bindEntry(r, e, m); err != nil {
			misfit = err
		} else {
			fitting = append(fitting, b)
		}
	}
	// No overload of an event is left out because it does not fit: it might announce payments too.
	leavesEventOut := r.entryType == eventEntry && len(named) > 1 && misfit != nil
	if leavesEventOut || !canShareRole(fitting) {
		return nil, entryError(r, EntryOverloaded, "the ABI has more than one %s %q (%s)", r.entryType, name, listSelectors(named))
	}
	if len(fitting) == 0 {
		return nil, misfit
	}
	return fitting, nil
}

// canShareRole reports whether entries of one ABI are versions of one thing, which their bytes tell apart.
func canShareRole(overloads []*binding) bool {
	if len(overloads) > maxVersions {
		return false
	}
	for i, b := range overloads {
		for _, other := range overloads[:i] {
			isOtherFunction := b.Type == functionEntry && b.hash != other.hash
			if isOtherFunction || b.isConfusedWith(other) {
				return false
			}
		}
	}
	return true
}

// entriesNamed are the entries with this name or selector. Merged ABIs repeat entries: those count once.
func entriesNamed(entryType, name string, entries []entry) []entry {
	var found []entry
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Type != entryType || !e.answersTo(name) {
			continue
		}
		if key := fmt.Sprint(e.Name, e.Anonymous, e.Inputs, e.Outputs); !seen[key] {
			seen[key] = true
			found = append(found, e)
		}
	}
	return found
}

func listNames(entryType string, entries []entry) string {
	var names []string
	for _, e := range entries {
		if e.Type == entryType {
			names = append(names, e.Name)
		}
	}
	if names == nil {
		return "none"
	}
	return shortList(names)
}

func listSelectors(entries []entry) string {
	var selectors []string
	for _, e := range entries {
		selectors = append(selectors, fmt.Sprintf("%#x for %s", e.selector(), e.signature))
	}
	return shortList(selectors)
}

// listLeaves lists parameters with the positions that a field mapping takes.
func listLeaves(c *codec) string {
	var leaves []string
	for position, p := range c.leaves {
		leaf := fmt.Sprintf("%d: %s", position, p.typ)
		if identifier.MatchString(p.name) {
			leaf += " " + p.name
		}
		leaves = append(leaves, leaf)
	}
	return "(" + shortList(leaves) + ")"
}

func shortList(items []string) string {
	if len(items) > maxListed {
		return strings.Join(items[:maxListed], ", ") + ", and more"
	}
	return strings.Join(items, ", ")
}

// bindEntry checks that an entry can play a role, and finds the role's fields in it.
func bindEntry(r *role, e entry, m mapping) (*binding, error) {
	if problem := e.problem(); problem != "" {
		return nil, fmt.Errorf("%w: %s %s %s", ErrBadABI, e.Type, e.Name, problem)
	}
	b := &binding{entry: e, role: r, codec: r.codecOf(e), positions: map[field]int{}}
	if r.entryType == functionEntry {
		if ok, want := suitsFunction(r, e); !ok {
			return nil, entryError(r, EntryUnsuitable, "the ABI's function %s takes %s and returns %s, but %s must %s",
				e.Name, listLeaves(e.in), listLeaves(e.out), r.name, want)
		}
	}
	return b, b.placeFields(m)
}

// suitsFunction reports whether a function takes and returns what a role needs, and says what that is.
func suitsFunction(r *role, e entry) (ok bool, want string) {
	switch r {
	case countRole:
		return len(e.in.leaves) == 0 && e.out.isOnly(datasetID), "take nothing and return an unsigned integer"
	case usedHashesRole, usedIDsRole:
		takesHash := e.in.isOnly(dataSHA256)
		takesID := r == usedIDsRole && e.in.isOnly(arweaveTxID)
		returnsBool := len(e.out.leaves) == 1 && e.out.leaves[0].typ.T == abi.BoolTy
		return (takesHash || takesID) && returnsBool, "take one key and return a bool"
	case submitRole:
		return len(e.in.leaves) == len(r.fields), fmt.Sprintf("take exactly %v", r.fields)
	default:
		return e.in.isOnly(datasetID), "take one unsigned integer"
	}
}

// isOnly reports whether there is one leaf, of a type that could carry the field.
func (c *codec) isOnly(f field) bool {
	if len(c.leaves) != 1 {
		return false
	}
	ok, _ := f.accepts(c.leaves[0].typ)
	return ok
}

// placeFields gives each of the role's fields its parameter.
func (b *binding) placeFields(m mapping) error {
	var lacking error
	for _, f := range b.role.fields {
		problem := b.placeField(f, m)
		if problem == "" {
			continue
		}
		lacking = &FieldError{
			Role:    b.role.name,
			Field:   f.String(),
			message: fmt.Sprintf("the ABI's %s %s %s; its fields are %s", b.Type, b.Name, problem, listLeaves(b.codec)),
		}
		// Each part of a bounty is of use alone.
		optional := b.role == bountiesRole && m.find(b.role, f) == nil
		if !optional {
			return lacking
		}
	}
	if len(b.positions) == 0 {
		return lacking
	}
	return nil
}

func (b *binding) placeField(f field, m mapping) (problem string) {
	found := m.locate(b.role, f, b.codec.leaves)
	if len(found) == 0 {
		return fmt.Sprintf("has no field for %s", f)
	}
	if len(found) > 1 {
		return fmt.Sprintf("has %d fields that could be %s", len(found), f)
	}
	position := found[0]
	typ := b.codec.leaves[position].typ
	if ok, want := f.accepts(typ); !ok {
		return fmt.Sprintf("has %s for %s, which must be %s", typ, f, want)
	}
	if other, taken := b.fieldAt(position); taken {
		return fmt.Sprintf("has one field for both %s and %s", other, f)
	}
	b.positions[f] = position
	return ""
}
