package bindings

import "encoding/json"

// Spec says how a contract differs from the reference. The zero value is the reference.
type Spec struct {
	// ABI is the contract's first, and Upgrades has the later ones, oldest first.
	ABI      json.RawMessage `json:"abi,omitempty"`
	Upgrades []Version       `json:"upgrades,omitempty"`
	// Fields are mappings of the form OURS=THEIRS, such as dataSha256=payloadHash or datasets.status=4.
	// With several ABIs, each applies to those that have its name.
	Fields []string `json:"fields,omitempty"`
	// StatusEnum names the contract's status values in order.
	StatusEnum []string `json:"status_enum,omitempty"`
}

// Version is the ABI of one implementation of a contract.
type Version struct {
	ABI json.RawMessage `json:"abi"`
	// FromBlock is the block of the upgrade to it, or 0. It is needed only where two versions read the same bytes differently.
	FromBlock uint64 `json:"from_block,omitempty"`
}

// Versions lists every ABI, oldest first. Where the Spec has none, that is the reference.
func (s Spec) Versions() []Version {
	first := Version{ABI: s.ABI}
	if len(s.ABI) == 0 {
		first.ABI = json.RawMessage(RegistryMetaData.ABI)
	}
	return append([]Version{first}, s.Upgrades...)
}

// WithVersions is the Spec with these ABIs, oldest first. The first applies from the start, whatever its FromBlock.
func (s Spec) WithVersions(versions []Version) Spec {
	s.ABI, s.Upgrades = nil, nil
	if len(versions) > 0 {
		s.ABI = versions[0].ABI
		s.Upgrades = append(s.Upgrades, versions[1:]...)
	}
	return s
}
