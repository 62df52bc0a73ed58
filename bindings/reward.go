package bindings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

// noReward is the right side of the field mapping that says that bounties have no fixed reward.
const noReward = "none"

// RewardSources says where a bounty's reward can be read.
type RewardSources struct{ Log, State bool }

// Any reports whether a payment's amount can be checked at all.
func (s RewardSources) Any() bool { return s.Log || s.State }

// RewardSources has neither source under reward=none.
func (c *Contract) RewardSources() RewardSources {
	if c.noFixedReward {
		return RewardSources{}
	}
	return RewardSources{
		Log:   c.bound[createdRole] != nil,
		State: slices.ContainsFunc(c.bound[bountiesRole], func(getter *binding) bool { return getter.has(reward) }),
	}
}

// RewardGetter tells apart the places in state from which contracts read the reward. It is empty for none.
func (c *Contract) RewardGetter() string {
	if !c.RewardSources().State {
		return ""
	}
	var places []string
	for _, getter := range c.bound[bountiesRole] {
		if getter.has(reward) {
			places = append(places, fmt.Sprint(getter.signature, getter.positions[reward]))
		}
	}
	return strings.Join(slices.Compact(places), " ")
}

// CheckReward returns a *RewardError if the ABI tells of bounties and no field is known to be their reward.
// Going on would let any amount settle. Fit leaves this out, so that a stored ABI can always be read.
func (c *Contract) CheckReward() error {
	if c.noFixedReward || c.RewardSources().Any() || len(c.rewardCandidates) == 0 {
		return nil
	}
	return &RewardError{Candidates: c.rewardCandidates}
}

// findRewardCandidates gives the field mappings for each number that a bounty's getter or event holds, and that has no other use.
func (v *version) findRewardCandidates() [][]string {
	m := v.mapping
	var candidates [][]string
	for _, e := range v.entries {
		r, leaves := v.bountyRoleOf(e)
		for position, p := range leaves {
			if p.typ.T != abi.UintTy || hasOtherUse(r, position, leaves, m) {
				continue
			}
			mappings := rewardMappings(r, e, p, position, m)
			listed := slices.ContainsFunc(candidates, func(other []string) bool { return slices.Equal(other, mappings) })
			if !listed && len(candidates) < maxListed {
				candidates = append(candidates, mappings)
			}
		}
	}
	return candidates
}

// bountyRoleOf is the role that an entry would play if it tells of a bounty, with its fields. Both are nil for any other entry.
func (v *version) bountyRoleOf(e entry) (*role, []*parameter) {
	m := v.mapping
	if e.unreadable != nil {
		return nil, nil
	}
	for _, b := range v.bindings {
		if b.hash == e.hash && b.role != bountiesRole {
			return nil, nil
		}
	}
	mentionsBounty := strings.Contains(strings.ToLower(e.Name), "bount")
	takesBountyID := func(r *role) bool { return len(m.locate(r, bountyID, e.in.leaves)) > 0 }
	switch e.Type {
	case eventEntry:
		if mentionsBounty || takesBountyID(createdRole) {
			return createdRole, e.in.leaves
		}
	case functionEntry:
		if !e.in.isOnly(bountyID) || !e.isReadOnly() {
			return nil, nil
		}
		if mentionsBounty || m.names(bountiesRole, e) || takesBountyID(bountiesRole) {
			return bountiesRole, e.out.leaves
		}
	}
	return nil, nil
}

func hasOtherUse(r *role, position int, leaves []*parameter, m mapping) bool {
	for _, f := range []field{datasetID, bountyID, targetCount, pendingCount, paidCount} {
		if slices.Contains(m.locate(r, f, leaves), position) {
			return true
		}
	}
	return false
}

func rewardMappings(r *role, e entry, p *parameter, position int, m mapping) []string {
	var mappings []string
	if !m.names(r, e) {
		mappings = append(mappings, r.name+"="+e.Name)
	}
	if !identifier.MatchString(p.name) {
		mappings = append(mappings, r.name+".reward="+strconv.Itoa(position))
	} else if !sameName(p.name, reward.String()) {
		mappings = append(mappings, "reward="+p.name)
	}
	if len(mappings) == 0 {
		// Another of the entry's fields does not fit. Naming the entry makes the error say which.
		mappings = append(mappings, r.name+"="+e.Name)
	}
	return mappings
}
