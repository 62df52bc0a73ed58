package anvil

import (
	"encoding/json"
	"slices"
)

// ABIWithout is the contract's ABI, less the events and functions of these names.
func (v Variant) ABIWithout(names ...string) json.RawMessage {
	var entries []map[string]any
	if err := json.Unmarshal(v.ABI(), &entries); err != nil {
		panic(err)
	}
	entries = slices.DeleteFunc(entries, func(entry map[string]any) bool {
		name, _ := entry["name"].(string)
		return slices.Contains(names, name)
	})
	abi, err := json.Marshal(entries)
	if err != nil {
		panic(err)
	}
	return abi
}
