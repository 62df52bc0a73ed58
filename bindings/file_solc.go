package bindings

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxCompiled bounds the comparison of every contract with every other. A large project has a few hundred.
const maxCompiled = 2000

// compiledContract is one contract in solc's output.
type compiledContract struct {
	name string
	abi  json.RawMessage
	// declares has the signature of each entry.
	declares map[string]bool
	// hasEvents and hasOurEvents say whether any entry is an event, and whether one has the name of a required one.
	hasEvents, hasOurEvents bool
}

// fromCompilerOutput finds the registry among the "contracts" of solc's --standard-json or --combined-json.
// Those include its interfaces and base contracts, whose entries it has too.
func fromCompilerOutput(contracts json.RawMessage) (json.RawMessage, error) {
	all := listCompiled("", contracts, 0)
	if len(all) > maxCompiled {
		return nil, fmt.Errorf("solc's output has more than %d contracts", maxCompiled)
	}
	isRegistry := func(c compiledContract) bool { return c.hasOurEvents }
	if !slices.ContainsFunc(all, isRegistry) {
		isRegistry = func(c compiledContract) bool { return c.hasEvents }
	}
	var registries []compiledContract
	for _, c := range all {
		if isRegistry(c) && !slices.ContainsFunc(registries, c.isPartOf) {
			registries = slices.DeleteFunc(registries, func(earlier compiledContract) bool { return earlier.isPartOf(c) })
			registries = append(registries, c)
		}
	}

	switch len(registries) {
	case 0:
		return nil, errors.New(`no contract in solc's output has an "abi" with events: add abi to its output selection`)
	case 1:
		return registries[0].abi, nil
	}
	var names []string
	for _, c := range registries {
		names = append(names, fmt.Sprintf("%.80q", c.name))
	}
	return nil, fmt.Errorf(`several contracts in solc's output could be the registry (%s): save the "abi" of yours as a file of its own`,
		shortList(names))
}

// listCompiled descends by file and then by name. --combined-json has both in one key.
func listCompiled(name string, node json.RawMessage, depth int) (found []compiledContract) {
	var members map[string]json.RawMessage
	if depth > 2 || json.Unmarshal(node, &members) != nil {
		return nil
	}
	if abi := members["abi"]; depth > 0 && abi != nil && abi[0] != '{' {
		return []compiledContract{newCompiled(strings.TrimPrefix(name, ":"), abi)}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		found = append(found, listCompiled(name+":"+key, members[key], depth+1)...)
	}
	return found
}

func newCompiled(name string, abi json.RawMessage) compiledContract {
	// Before 0.8, --combined-json gave each ABI as a string.
	var quoted string
	if json.Unmarshal(abi, &quoted) == nil {
		abi = json.RawMessage(quoted)
	}
	c := compiledContract{name: name, abi: abi, declares: map[string]bool{}}
	// A library's ABI is often empty, which makes it no candidate.
	entries, _ := parseEntries(abi)
	for _, e := range entries {
		c.declares[e.Type+" "+e.signature] = true
		if e.Type == eventEntry {
			c.hasEvents = true
			c.hasOurEvents = c.hasOurEvents || sameName(e.Name, submittedRole.name) || sameName(e.Name, paidRole.name)
		}
	}
	return c
}

func (c compiledContract) isPartOf(other compiledContract) bool {
	for signature := range c.declares {
		if !other.declares[signature] {
			return false
		}
	}
	return true
}
