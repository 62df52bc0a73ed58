package bindings

import (
	"encoding/json"
	"slices"
)

// Excerpt is a Spec that stands alone and reads submissions and payments as this contract does:
// its ABIs are spelt out, and hold only the entries that Fit needs.
func (c *Contract) Excerpt() (Spec, error) {
	excerpts := c.spec.Versions()
	for i, v := range c.versions {
		var declared []json.RawMessage
		err := json.Unmarshal(excerpts[i].ABI, &declared)
		if err != nil {
			return Spec{}, err
		}
		needed := slices.DeleteFunc(declared, func(declaration json.RawMessage) bool { return !c.needs(v, declaration) })
		if excerpts[i].ABI, err = json.Marshal(needed); err != nil {
			return Spec{}, err
		}
	}
	return c.spec.WithVersions(excerpts), nil
}

func (c *Contract) needs(v *version, declaration json.RawMessage) bool {
	parsed, err := parseEntries(slices.Concat([]byte("["), declaration, []byte("]")))
	if err != nil {
		return false
	}
	for _, b := range v.bindings {
		if b.Type == parsed[0].Type && b.hash == parsed[0].hash {
			// A field mapping is refused unless the entry that it is about is there.
			return b.role.required || len(c.spec.Fields) > 0
		}
	}
	return false
}
