package bindings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// noReward is the right side of the --abi-field that says that bounties have no fixed reward.
const noReward = "none"

// RewardSources says where a bounty's reward can be read.
type RewardSources struct{ Log, State bool }

// Any reports whether a payment's amount can be checked at all.
func (s RewardSources) Any() bool { return s.Log || s.State }

// RewardSources has neither source under reward=none.
func (c *Contract) RewardSources() RewardSources {
	if c.rewardDenied {
		return RewardSources{}
	}
	getter := c.bound[bountiesRole]
	return RewardSources{
		Log:   c.bound[createdRole] != nil,
		State: getter != nil && getter.out.fields[reward] != nil,
	}
}

// RewardGetter tells apart the places in state from which contracts read the reward. It is empty for none.
func (c *Contract) RewardGetter() string {
	if !c.RewardSources().State {
		return ""
	}
	getter := c.bound[bountiesRole]
	return fmt.Sprint(getter.signature, slices.Index(getter.out.leaves, getter.out.fields[reward]))
}

// CheckReward fails if the ABI tells of bounties and no field is known to be their reward.
// Going on would let any amount settle. Fit leaves this out, so that a stored ABI can always be read.
func (c *Contract) CheckReward() error {
	if c.rewardDenied || c.RewardSources().Any() || len(c.rewardCandidates) == 0 {
		return nil
	}
	candidates := c.rewardCandidates[:min(len(c.rewardCandidates), maxListed)]
	return fmt.Errorf("--abi has bounties, but no field fits their reward, so no payment's amount could be checked. "+
		"Name the reward of one dataset with --abi-field reward=NAME, or say that there is none with --abi-field reward=none. "+
		"The candidates are:\n  %s", strings.Join(candidates, "\n  "))
}

// findRewardCandidates gives a line of flags for each number that a bounty's getter or event holds, and that has no other use.
func (c *Contract) findRewardCandidates(entries []entry, m mapping) []string {
	var candidates []string
	for _, e := range entries {
		r, l := c.bountyRoleOf(e, m)
		if r == nil {
			continue
		}
		for position, p := range l.leaves {
			if p.form != unsignedForm || hasOtherUse(r, p, l, m) {
				continue
			}
			line := rewardFlags(r, e, p, position, m)
			if !slices.Contains(candidates, line) {
				candidates = append(candidates, line)
			}
		}
	}
	return candidates
}

// bountyRoleOf is the role that an entry would play if it tells of a bounty, with its fields. It is nil for any other entry.
func (c *Contract) bountyRoleOf(e entry, m mapping) (*role, *layout) {
	for r, b := range c.bound {
		if b.hash == e.hash && r != bountiesRole {
			return nil, nil
		}
	}
	in, inErr := newLayout(e.Inputs)
	out, outErr := newLayout(e.Outputs)
	if inErr != nil || outErr != nil {
		return nil, nil
	}
	mentionsBounty := strings.Contains(strings.ToLower(e.Name), "bount")
	switch e.Type {
	case eventEntry:
		if mentionsBounty || len(m.locate(createdRole, bountyID, in.leaves)) > 0 {
			return createdRole, in
		}
	case functionEntry:
		if !in.isOnly(bountyID) || !e.isReadOnly() {
			return nil, nil
		}
		if mentionsBounty || m.names(bountiesRole, e) || len(m.locate(bountiesRole, bountyID, in.leaves)) > 0 {
			return bountiesRole, out
		}
	}
	return nil, nil
}

func hasOtherUse(r *role, p *leaf, l *layout, m mapping) bool {
	for _, f := range []field{datasetID, bountyID, targetCount, pendingCount, paidCount} {
		if slices.Contains(m.locate(r, f, l.leaves), p) {
			return true
		}
	}
	return false
}

func rewardFlags(r *role, e entry, p *leaf, position int, m mapping) string {
	var flags []string
	if !m.names(r, e) {
		flags = append(flags, r.name+"="+e.Name)
	}
	if !identifier.MatchString(p.name) {
		flags = append(flags, r.name+".reward="+strconv.Itoa(position))
	} else if !sameName(p.name, reward.String()) {
		flags = append(flags, "reward="+p.name)
	}
	if len(flags) == 0 {
		// Another of the entry's fields does not fit. Naming the entry makes the error say which.
		flags = append(flags, r.name+"="+e.Name)
	}
	return "--abi-field " + strings.Join(flags, " --abi-field ")
}
