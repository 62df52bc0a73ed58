package lineage

import (
	"reflect"
	"slices"
	"time"
)

// RulesVersion rises whenever the same facts could give another decision. A ledger that was decided under
// a lower version is decided again. The first release stored none, so its rules and its evidence read as 0.
const RulesVersion = 4

// Rules are the settings that a decision depends on. When they change, every dataset is decided again.
type Rules struct {
	// Version is the RulesVersion that the ledger was last decided under.
	Version int `json:"version,omitempty"`
	// Off lists the checks that do not apply to this deployment.
	Off             []CheckName `json:"off,omitempty"`
	RequireArchived bool        `json:"require_archived,omitempty"`
	// ListsArePlain takes a list of files in another format for a plain file, as --manifest-format none asks.
	ListsArePlain bool `json:"lists_are_plain,omitempty"`
	// Mapping adds formats of manifest to the built-in ones.
	Mapping Mapping `json:"manifest_mapping,omitzero"`
	// Certified lets nothing be final unless Arc's validators signed the blocks of its payment and its submission.
	Certified bool `json:"certified,omitempty"`
	// NoRewardInState is set if the ABI has no getter for a bounty's reward.
	NoRewardInState bool `json:"no_reward_in_state,omitempty"`
	// Currency is what the registry pays in. A ledger takes zero for the chain's own coin.
	Currency Currency `json:"currency,omitzero"`
	// MaxFee is the most of a reward that may be withheld.
	MaxFee Fee `json:"max_fee,omitempty"`
	// StallAfter is how long a check may be pending before it is a finding.
	StallAfter time.Duration `json:"stall_after"`
}

// Applies reports whether the deployment makes this check.
func (r Rules) Applies(name CheckName) bool { return !slices.Contains(r.Off, name) }

// Without is the same rules with a check switched off.
func (r Rules) Without(name CheckName) Rules {
	if r.Applies(name) {
		r.Off = append(slices.Clone(r.Off), name)
	}
	return r
}

// Equal reports whether the same facts get the same checks and status under both. A stall only opens a finding.
func (r Rules) Equal(other Rules) bool {
	r.StallAfter, other.StallAfter = 0, 0
	return reflect.DeepEqual(r, other)
}
