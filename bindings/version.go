package bindings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// maxVersions bounds the work of fitting a Spec, which a proof file's writer chooses. Few contracts are upgraded ten times.
const maxVersions = 64

// version is one of a contract's ABIs.
type version struct {
	// number counts from 1.
	number int
	// period is its FromBlock, or else that of the version before it. Versions of one period are told apart by what decodes.
	period   uint64
	entries  []entry
	mapping  mapping
	bindings []*binding
}

func parseVersions(spec Spec) ([]*version, error) {
	declared := spec.Versions()
	if len(declared) > maxVersions {
		return nil, fmt.Errorf("%w: there are more than %d versions of it", ErrBadABI, maxVersions)
	}
	var versions []*version
	var period uint64
	for i, d := range declared {
		entries, err := parseEntries(d.ABI)
		if d.FromBlock != 0 && d.FromBlock < period {
			err = fmt.Errorf("it begins at block %d, and an earlier one at %d, but the oldest must come first", d.FromBlock, period)
		}
		if err != nil {
			return nil, inVersion(i+1, len(declared), fmt.Errorf("%w: %w", ErrBadABI, err))
		}
		period = max(period, d.FromBlock)
		versions = append(versions, &version{number: i + 1, period: period, entries: entries})
	}
	return versions, nil
}

func (v *version) bindRoles() error {
	for _, r := range roles {
		matched, err := match(r, v.entries, v.mapping)
		if err != nil && (r.required || v.mapping.mentions(r)) {
			return err
		}
		for _, b := range matched {
			b.version = v
			v.bindings = append(v.bindings, b)
		}
	}
	return nil
}

// playing is the first of the version's entries that plays a role, or nil.
func (v *version) playing(r *role) *binding {
	for _, b := range v.bindings {
		if b.role == r {
			return b
		}
	}
	return nil
}

func (c *Contract) newest() *version { return c.versions[len(c.versions)-1] }

// At is the same contract, which tries first the versions that are in force at a block. Without it, the newest come first.
// Decode and Read go by their log's block, and need no At.
func (c *Contract) At(block uint64) *Contract {
	period := c.periodOf(block)
	if period == c.period {
		return c
	}
	then := *c
	then.period = period
	return &then
}

func (c *Contract) periodOf(block uint64) (period uint64) {
	for _, v := range c.versions {
		if v.period <= block {
			period = v.period
		}
	}
	return period
}

// decodeWithAny decodes with the candidates of one period. If none fits it goes on to the others, newest first,
// since the block of an upgrade has logs from before it too. All that fit within a period must read the same.
func decodeWithAny[T any](
	candidates []*binding, period uint64, decode func(*binding) (T, error), same func(a, b T) bool,
) (T, error) {
	value, err := decodeInPeriod(candidates, period, decode, same)
	for _, b := range candidates {
		if err == nil || errors.Is(err, ErrAmbiguous) {
			break
		}
		if b.version.period == period {
			continue
		}
		other, otherErr := decodeInPeriod(candidates, b.version.period, decode, same)
		if otherErr == nil || errors.Is(err, errNotInPeriod) {
			value, err = other, otherErr
		}
	}
	return value, err
}

var errNotInPeriod = errors.New("no ABI of that block has it")

func decodeInPeriod[T any](
	candidates []*binding, period uint64, decode func(*binding) (T, error), same func(a, b T) bool,
) (first T, err error) {
	var none T
	var fitting *binding
	var misfit error
	for _, b := range candidates {
		if b.version.period != period {
			continue
		}
		value, err := decode(b)
		switch {
		case err != nil:
			misfit = cmp.Or(misfit, err)
		case fitting == nil:
			first, fitting = value, b
		case !same(first, value):
			return none, ambiguity(b, fitting)
		}
	}
	if fitting == nil {
		return none, cmp.Or(misfit, errNotInPeriod)
	}
	return first, nil
}

// CheckVersions returns an *AmbiguityError if two versions give the same bytes different meanings, and no block parts them.
// Fit leaves this out, so that the chain can still be searched for that block.
func (c *Contract) CheckVersions() error {
	for _, r := range roles {
		for i, newer := range c.bound[r] {
			for _, older := range c.bound[r][i+1:] {
				isDecoded := r != submitRole
				if isDecoded && newer.version.period == older.version.period && newer.isConfusedWith(older) {
					return ambiguity(older, newer)
				}
			}
		}
	}
	return nil
}

// isConfusedWith reports whether two entries are encoded alike, and have some field in different places.
func (b *binding) isConfusedWith(other *binding) bool {
	sameIndexing := func(p, q *parameter) bool { return p.indexed == q.indexed }
	encodedAlike := b.hash == other.hash && b.codec.canonical() == other.codec.canonical() &&
		slices.EqualFunc(b.codec.parameters, other.codec.parameters, sameIndexing)
	if !encodedAlike {
		return false
	}
	for f, position := range b.positions {
		if other.has(f) && other.positions[f] != position {
			return true
		}
	}
	return false
}
