package bindings_test

import (
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/internal/advice"
)

const (
	perDatasetGetter = "function bounties: uint256 -> address sponsor, uint256 rewardPerDataset, uint256 escrow, uint256 paidCount"
	perDatasetEvent  = "event BountyCreated: uint256 indexed bountyId, address sponsor, uint256 rewardPerDataset, uint256 targetCount"
)

func fitWith(entries []string, fields ...string) *bindings.Contract {
	abi := declare(append([]string{submitted, paid, datasets}, entries...)...)
	return must(bindings.Fit(bindings.Spec{ABI: abi, Fields: fields}))
}

func TestAnUnnamedRewardIsRefusedWithFlagsThatMendIt(t *testing.T) {
	for name, c := range map[string]struct {
		entries    []string
		candidates []string
	}{
		"getter and event": {
			[]string{perDatasetGetter, perDatasetEvent},
			[]string{"reward=rewardPerDataset", "reward=escrow"},
		},
		"event alone": {[]string{perDatasetEvent}, []string{"reward=rewardPerDataset"}},
		"unnamed outputs": {
			[]string{"function bounties: uint256 -> address, uint128, bool"},
			[]string{"bounties.reward=1"},
		},
		"another getter": {
			[]string{"function getBounty: uint256 -> address sponsor, uint256 price"},
			[]string{"bounties=getBounty --abi-field reward=price"},
		},
		"another getter with our field": {
			[]string{"function campaigns: uint256 bountyId -> uint256 reward"},
			[]string{"bounties=campaigns"},
		},
		"another event": {
			[]string{"event Opened: uint256 bountyId, address sponsor, uint256 price, uint256 targetCount"},
			[]string{"BountyCreated=Opened --abi-field reward=price"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			listed := "candidates are:\n  --abi-field " + strings.Join(c.candidates, "\n  --abi-field ")
			err := advice.Add(fitWith(c.entries).CheckReward())
			if err == nil || !strings.HasSuffix(err.Error(), listed) {
				t.Fatalf("got %v, want it to end in %q", err, listed)
			}
			for _, candidate := range c.candidates {
				mended := fitWith(c.entries, strings.Split(candidate, " --abi-field ")...)
				if mended.CheckReward() != nil || !mended.RewardSources().Any() {
					t.Errorf("%s does not name a reward", candidate)
				}
			}
			denied := fitWith(c.entries, "reward=none")
			if denied.CheckReward() != nil || denied.RewardSources().Any() {
				t.Error("reward=none does not say that there is none")
			}
		})
	}
}

func TestAnABIWithoutBountiesNeedsNoReward(t *testing.T) {
	contract := fitWith([]string{"function bountyCount: -> uint256", "function bountyExists: uint256 -> bool"})
	if contract.CheckReward() != nil || contract.RewardSources().Any() {
		t.Fatalf("got %v and %+v", contract.CheckReward(), contract.RewardSources())
	}
	if off := strings.Join(contract.SwitchedOff(), "\n"); !strings.Contains(off, "the amount check is skipped") {
		t.Errorf("switched off: %s", off)
	}
}

func TestDenyingTheRewardChangesNoDecoding(t *testing.T) {
	denied := must(bindings.Fit(bindings.Spec{Fields: []string{"reward=None"}}))
	if denied.RewardSources().Any() || denied.Selectors() != reference.Selectors() {
		t.Fatalf("got %+v", denied.RewardSources())
	}
}
