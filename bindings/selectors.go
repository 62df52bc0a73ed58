package bindings

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

// storedRoles are those whose decoding a ledger's facts rest on.
var storedRoles = []*role{submittedRole, paidRole, rejectedRole, createdRole, datasetsRole}

// Selectors is a digest of how events and dataset records decode: their signatures, what is
// indexed, and where each field lies. Two contracts with one digest read the same facts from a
// chain, whatever their enums, spelling or other entries.
func (c *Contract) Selectors() common.Hash {
	// The text must never change, since ledgers store the digest.
	var text []byte
	for _, r := range storedRoles {
		for _, b := range c.bound[r] {
			text = fmt.Appendf(text, "\n%s", b.layout())
			if b.version.period > 0 {
				text = fmt.Appendf(text, " from %d", b.version.period)
			}
		}
	}
	return crypto.Keccak256Hash(text)
}

// Extends reports whether the contract can decode every event and record that an earlier one could, and in the same way.
func (c *Contract) Extends(earlier *Contract) bool { return c.keepsAll(earlier.versions) }

// KeepsFirstVersionOf is Extends for the earlier contract's first ABI alone.
func (c *Contract) KeepsFirstVersionOf(earlier *Contract) bool {
	return c.keepsAll(earlier.versions[:1])
}

func (c *Contract) keepsAll(versions []*version) bool {
	for _, v := range versions {
		for _, b := range v.bindings {
			sameLayout := func(kept *binding) bool { return kept.layout() == b.layout() }
			if slices.Contains(storedRoles, b.role) && !slices.ContainsFunc(c.bound[b.role], sameLayout) {
				return false
			}
		}
	}
	return true
}

// layout spells out an entry's signature, and where each of its values lies.
func (b *binding) layout() string {
	text := fmt.Appendf(nil, "%s %s", b.role.name, b.signature)
	for position, at := range leafLocations(b.codec.parameters, nil, 0) {
		name := "_"
		if f, taken := b.fieldAt(position); taken {
			name = f.String()
		}
		text = fmt.Appendf(text, " %s:%s%d %v %d", name, b.codec.leaves[position].typ, at.topic, at.pointers, at.offset)
	}
	return string(text)
}

// location is where a value lies in a log or a return value.
type location struct {
	// topic is the index of the topic that holds the value, or 0 if the data does.
	topic int
	// pointers are the places of the offsets that lead to the value, each relative to the last one's target.
	pointers []int
	offset   int
}

// leafLocations locates each leaf of parameters that begin at an offset behind some pointers.
func leafLocations(parameters []*parameter, pointers []int, offset int) []location {
	var locations []location
	topic := 0
	for _, p := range parameters {
		if p.indexed {
			topic++
			locations = append(locations, location{topic: topic})
			continue
		}
		at := location{pointers: pointers, offset: offset}
		if isDynamic(p.typ) {
			at = location{pointers: append(slices.Clone(pointers), offset)}
		}
		if p.opens() {
			locations = append(locations, leafLocations(p.members, at.pointers, at.offset)...)
		} else {
			locations = append(locations, at)
		}
		offset += headSize(p.typ)
	}
	return locations
}
