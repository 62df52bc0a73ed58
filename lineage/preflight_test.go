package lineage

import (
	"errors"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

func acceptableSubmission() SubmitFacts {
	one, three := NewUint256(1), NewUint256(3)
	return SubmitFacts{
		Registry: common.Address{1}, Contributor: common.Address{2}, DataSHA256: common.Hash{3}, WellFormedID: true,
		Bounty:       BountyRecord{TargetCount: &three, PendingCount: &one, PaidCount: &one},
		BountyExists: new(true), DigestUnused: new(true), ArweaveIDUnused: new(true),
	}
}

// Each fault is added to all those that the contract checks later, and must then name the revert.
func TestPredictSubmitRevertsInTheContractsOrder(t *testing.T) {
	facts := acceptableSubmission()
	if got := PredictSubmit(&facts, ""); got.Revert != nil || AllMet(got.Conditions) != Yes {
		t.Fatalf("got %+v", got)
	}
	for _, c := range []struct {
		revert string
		spoil  func()
	}{
		{"CapacityExhausted", func() { facts.Bounty.PaidCount = new(NewUint256(2)) }},
		{"DuplicateArweaveTxId", func() { facts.ArweaveIDUnused = new(false) }},
		{"DuplicateHash", func() { facts.DigestUnused = new(false) }},
		{"InvalidPayload", func() { facts.WellFormedID = false }},
		{"InvalidPayload", func() { facts.WellFormedID, facts.DataSHA256 = true, common.Hash{} }},
		{"InvalidAddress", func() { facts.Contributor = facts.Registry }},
		{"InvalidAddress", func() { facts.Contributor = common.Address{} }},
		{"UnknownBounty", func() { facts.BountyExists = new(false) }},
	} {
		c.spoil()
		if got := PredictSubmit(&facts, ""); got.Revert == nil || *got.Revert != c.revert || AllMet(got.Conditions) != No {
			t.Errorf("got %+v, want %s", got, c.revert)
		}
	}
}

func TestPredictSubmitCannotSayYesWithoutAGetter(t *testing.T) {
	for name, drop := range map[string]func(*SubmitFacts){
		"bounties":         func(f *SubmitFacts) { f.BountyExists = nil },
		"counters":         func(f *SubmitFacts) { f.Bounty.PendingCount = nil },
		"usedHashes":       func(f *SubmitFacts) { f.DigestUnused = nil },
		"usedArweaveTxIds": func(f *SubmitFacts) { f.ArweaveIDUnused = nil },
	} {
		facts := acceptableSubmission()
		drop(&facts)
		if got := PredictSubmit(&facts, ""); got.Revert != nil || AllMet(got.Conditions) != Unknown {
			t.Errorf("without %s: got %+v", name, got)
		}
	}
}

func TestUploadConditions(t *testing.T) {
	for _, c := range []struct {
		idFault error
		outcome ArtifactOutcome
		want    Answer
	}{
		{nil, ArtifactVerified, Yes},
		{nil, ArtifactMismatchUnproven, Unknown},
		{nil, ArtifactMismatchProven, No},
		{errors.New("another spelling"), ArtifactInconclusive, No},
	} {
		if got := UploadConditions(c.idFault, &ArtifactEvidence{Outcome: c.outcome}); AllMet(got) != c.want {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}
