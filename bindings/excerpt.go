package bindings

import (
	"encoding/json"
	"slices"
)

// Excerpt is a Spec that stands alone and reads submissions and payments as this contract does:
// its ABI is spelt out, and holds only the entries that Fit needs.
func (c *Contract) Excerpt() (Spec, error) {
	spec := c.spec
	if len(spec.ABI) == 0 {
		spec.ABI = json.RawMessage(RegistryMetaData.ABI)
	}
	var declared []json.RawMessage
	err := json.Unmarshal(spec.ABI, &declared)
	if err == nil {
		spec.ABI, err = json.Marshal(slices.DeleteFunc(declared, func(declaration json.RawMessage) bool { return !c.needs(declaration) }))
	}
	return spec, err
}

func (c *Contract) needs(declaration json.RawMessage) bool {
	parsed, err := parseEntries(slices.Concat([]byte("["), declaration, []byte("]")))
	if err != nil {
		return false
	}
	for r, b := range c.bound {
		// A field mapping is refused unless the entry that it is about is there.
		if b.Type == parsed[0].Type && b.hash == parsed[0].hash && (r.required || len(c.spec.Fields) > 0) {
			return true
		}
	}
	return false
}
