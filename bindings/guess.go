package bindings

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
)

// guessedRoles are in the order in which each gives the evidence for the next. The others only serve preflight or save calls.
var guessedRoles = []*role{submittedRole, datasetsRole, paidRole, rejectedRole, createdRole, bountiesRole}

// maxPlacements bounds the ways to place a role's fields that are weighed for one entry. Real ones have a few hundred at most.
const maxPlacements = 20_000

// Guess is the field mappings that ABIs seem to need, besides those that were given.
type Guess struct {
	Fields []string
	// Unconfirmed names the roles that were guessed from names and types alone, as the sample shows nothing of them.
	Unconfirmed []string
}

// Guesser works out which entries and fields of ABIs are ours, where they have other names.
// The contract's logs and state rule out most choices, and names decide among the rest. Where two are as good, it takes neither.
type Guesser struct {
	versions []*version
	// fields are the given mappings, and then the guessed ones.
	fields []string
	sample sample

	// datasets has the fields of each sampled submission, by id. payments has an amount for each dataset, and rewards for each bounty.
	datasets          map[common.Hash]map[field]common.Hash
	payments, rewards map[common.Hash]common.Hash
}

// NewGuesser fails only if an ABI or a given mapping cannot be read.
func NewGuesser(spec Spec) (*Guesser, error) {
	versions, err := parseVersions(spec)
	if err != nil {
		return nil, err
	}
	if _, err := parseMapping(spec.Fields, len(versions) > 1); err != nil {
		return nil, err
	}
	return &Guesser{
		versions: versions, fields: slices.Clone(spec.Fields),
		datasets: map[common.Hash]map[field]common.Hash{}, payments: map[common.Hash]common.Hash{}, rewards: map[common.Hash]common.Hash{},
	}, nil
}

// HasWork reports whether some role is not filled, and an entry could fill it. If not, the chain need not be sampled.
func (g *Guesser) HasWork() bool {
	for _, r := range guessedRoles {
		for _, v := range g.versions {
			if g.filling(r, v) == nil && len(g.candidates(r, v)) > 0 {
				return true
			}
		}
	}
	return false
}

// Guess is called once, after TakeLogs and TakeAnswers.
func (g *Guesser) Guess() (guess Guess) {
	for _, r := range guessedRoles {
		// What is guessed for the newest ABI, whose getters the contract has now, mostly serves the older ones too.
		for _, v := range slices.Backward(g.versions) {
			if g.filling(r, v) == nil {
				g.guessRole(r, v, &guess)
			}
			for _, b := range g.filling(r, v) {
				g.learnFrom(b)
			}
		}
	}
	return guess
}

func (g *Guesser) guessRole(r *role, v *version, guess *Guess) {
	var best []weighed
	for _, b := range g.candidates(r, v) {
		w := g.weigh(b)
		switch {
		case !w.isPlausible():
		case len(best) == 0 || w.compare(best[0]) > 0:
			best = []weighed{w}
		case w.compare(best[0]) == 0:
			best = append(best, w)
		}
	}
	if len(best) != 1 {
		return
	}
	mappings := best[0].mappings(g.mappingFor(v))
	before := g.fields
	g.fields = slices.Concat(before, mappings)
	if _, err := parseMapping(g.fields, len(g.versions) > 1); err != nil || g.filling(r, v) == nil {
		// A given mapping or an overload is in the way, and Fit will name it.
		g.fields = before
		return
	}
	guess.Fields = append(guess.Fields, mappings...)
	if !best[0].confirmed && !slices.Contains(guess.Unconfirmed, r.name) {
		guess.Unconfirmed = append(guess.Unconfirmed, r.name)
	}
}

// mappingFor has the mappings so far, as they apply to one ABI.
func (g *Guesser) mappingFor(v *version) mapping {
	// Each was parsed before it was added.
	m, _ := parseMapping(g.fields, len(g.versions) > 1)
	if len(g.versions) > 1 {
		return m.applicableTo(v.entries)
	}
	return m
}

// filling has the entries that fill a role under the mappings so far. It is nil if the role is open.
func (g *Guesser) filling(r *role, v *version) []*binding {
	matched, err := match(r, v.entries, g.mappingFor(v))
	if err != nil || (r == bountiesRole && !matched[0].has(reward)) {
		return nil
	}
	return matched
}

// candidates has every way in which an entry's types could fill a role. What is named already, by the ABI or a mapping, stays so.
func (g *Guesser) candidates(r *role, v *version) (candidates []*binding) {
	m := g.mappingFor(v)
	if _, noFixedReward := slices.Clone(m).withoutRewardNone(); noFixedReward && slices.Contains(r.fields, reward) {
		return nil
	}
	entries := entriesNamed(r.entryType, m.entryName(r), v.entries)
	if len(entries) == 0 && m.find(r, wholeEntry) == nil {
		entries = slices.DeleteFunc(slices.Clone(v.entries), func(e entry) bool {
			isTaken := slices.ContainsFunc(roles, func(other *role) bool { return m.names(other, e) })
			return isTaken || e.Type != r.entryType || !mayPlay(r, e.Name)
		})
	}
	fields := r.fields
	if r == bountiesRole {
		fields = []field{reward}
	}
	for _, e := range entries {
		if e.problem() == "" && (e.Type == eventEntry || isGetter(e)) {
			unplaced := &binding{entry: e, role: r, version: v, codec: r.codecOf(e), positions: map[field]int{}}
			candidates = append(candidates, placements(unplaced, fields, m)...)
		}
	}
	return candidates
}

// isGetter reports whether an entry reads something by one id.
func isGetter(e entry) bool {
	return e.Type == functionEntry && e.problem() == "" && e.isReadOnly() && e.in.isOnly(datasetID) && len(e.out.leaves) > 0
}

// placements lists the ways to give each field a leaf of its own. It is empty if there are too many to weigh.
func placements(unplaced *binding, fields []field, m mapping) []*binding {
	placed := []*binding{unplaced}
	for _, f := range fields {
		var further []*binding
		for _, b := range placed {
			for _, position := range b.positionsFor(f, m) {
				next := *b
				next.positions = maps.Clone(b.positions)
				next.positions[f] = position
				further = append(further, &next)
			}
			if len(further) > maxPlacements {
				return nil
			}
		}
		placed = further
	}
	return placed
}

// positionsFor lists the free leaves that could carry a field.
func (b *binding) positionsFor(f field, m mapping) (positions []int) {
	named := m.locate(b.role, f, b.codec.leaves)
	for position, p := range b.codec.leaves {
		_, taken := b.fieldAt(position)
		typeFits, _ := f.accepts(p.typ)
		nameFits := slices.Contains(named, position) || (len(named) == 0 && mayCarry(f, p.name))
		if !taken && typeFits && nameFits {
			positions = append(positions, position)
		}
	}
	return positions
}

// weighed is a candidate with what speaks for it.
type weighed struct {
	*binding
	// entryHinted is set if the entry's name suggests the role, and fieldHints counts the leaves that suggest their fields.
	entryHinted bool
	fieldHints  int
	// The sample has confirmed or contradicted it, or neither.
	confirmed, contradicted bool
}

func (g *Guesser) weigh(b *binding) weighed {
	w := weighed{binding: b, entryHinted: g.mappingFor(b.version).names(b.role, b.entry) || suggestsRole(b.role, b.Name)}
	for f := range b.positions {
		if suggestsField(f, b.parameter(f)) {
			w.fieldHints++
		}
	}
	// One faulty dataset must not outweigh the others.
	agreeing, differing := g.compareWithSample(b)
	w.confirmed, w.contradicted = agreeing > differing, differing > 0 && differing >= agreeing
	return w
}

// isPlausible asks more of a role that indexing can do without: a deadline taken for a target would be worse than no target.
func (w weighed) isPlausible() bool {
	if w.contradicted {
		return false
	}
	if w.role.required {
		// The five types of a submission or a record are rare enough to go by. A payment's three are not.
		return w.role != paidRole || w.entryHinted || w.confirmed
	}
	isHinted := func(f field) bool { return !w.has(f) || suggestsField(f, w.parameter(f)) }
	return w.entryHinted && isHinted(targetCount) && (w.confirmed || isHinted(reward))
}

func (w weighed) compare(other weighed) int {
	rank := func(yes bool) int {
		if yes {
			return 1
		}
		return 0
	}
	return cmp.Or(
		cmp.Compare(rank(w.entryHinted), rank(other.entryHinted)),
		cmp.Compare(rank(w.confirmed), rank(other.confirmed)),
		cmp.Compare(w.fieldHints, other.fieldHints),
	)
}

// mappings says what a mapping lacks to give this binding. Each names its role, so that it bears on no other.
func (b *binding) mappings(m mapping) (mappings []string) {
	if !m.names(b.role, b.entry) {
		mappings = append(mappings, b.role.name+"="+b.Name)
	}
	for _, f := range b.role.fields {
		position, placed := b.positions[f]
		if !placed || slices.Equal(m.locate(b.role, f, b.codec.leaves), []int{position}) {
			continue
		}
		theirs := b.parameter(f).name
		if !identifier.MatchString(theirs) || len(leavesNamed(theirs, b.codec.leaves)) > 1 {
			theirs = strconv.Itoa(position)
		}
		mappings = append(mappings, b.role.name+"."+f.String()+"="+theirs)
	}
	return mappings
}
