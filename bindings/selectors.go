package bindings

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
)

// Selectors is a digest of how events and dataset records decode: their signatures, what is
// indexed, and where each field lies. Two contracts with one digest read the same facts from a
// chain, whatever their enums, spelling or other entries.
func (c *Contract) Selectors() common.Hash {
	return c.selectorsOf(submittedRole, paidRole, rejectedRole, createdRole, datasetsRole)
}

// SelectorsWithoutBounties is what Selectors would be if no event fitted BountyCreated.
func (c *Contract) SelectorsWithoutBounties() common.Hash {
	return c.selectorsOf(submittedRole, paidRole, rejectedRole, datasetsRole)
}

// selectorsOf hashes a text that must never change, since ledgers store the digest.
func (c *Contract) selectorsOf(decoded ...*role) common.Hash {
	var text []byte
	for _, r := range decoded {
		b := c.bound[r]
		if b == nil {
			continue
		}
		text = fmt.Appendf(text, "\n%s %s", r.name, b.signature)
		for position, at := range leafLocations(b.codec.parameters, nil, 0) {
			name := "_"
			if f, taken := b.fieldAt(position); taken {
				name = f.String()
			}
			text = fmt.Appendf(text, " %s:%s%d %v %d", name, b.codec.leaves[position].typ, at.topic, at.pointers, at.offset)
		}
	}
	return crypto.Keccak256Hash(text)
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
