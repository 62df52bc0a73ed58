package bindings

import (
	"encoding/json"
	"slices"
)

// Excerpt is a Spec that stands alone and reads submissions and payments as this contract does:
// its ABI is spelt out, and holds only the entries that Fit needs.
func (c *Contract) Excerpt() (Spec, error) {
	var declared, needed []json.RawMessage
	if err := json.Unmarshal(c.spec.abiOrReference(), &declared); err != nil {
		return Spec{}, err
	}
	for _, declaration := range declared {
		if c.needs(declaration) {
			needed = append(needed, declaration)
		}
	}
	excerpt, err := json.Marshal(needed)
	return Spec{ABI: excerpt, Fields: c.spec.Fields, StatusEnum: c.spec.StatusEnum}, err
}

func (c *Contract) needs(declaration json.RawMessage) bool {
	parsed, err := parseEntries(slices.Concat([]byte("["), declaration, []byte("]")))
	if err != nil {
		return false
	}
	for r, b := range c.bound {
		if b.Type == parsed[0].Type && b.hash == parsed[0].hash {
			// A field mapping is refused unless the entry that it is about is there.
			return r.required || len(c.spec.Fields) > 0
		}
	}
	return false
}
