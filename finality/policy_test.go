package finality

import "testing"

func TestParsePolicy(t *testing.T) {
	for text, want := range map[string]string{
		"finalized": "finalized", " Safe ": "safe", "confirmations:12": "confirmations:12", "Confirmations: 1": "confirmations:1",
		"": "", "latest": "", "safe:3": "",
		"confirmations": "", "confirmations:0": "", "confirmations:-1": "", "confirmations:99999999999": "",
	} {
		policy, err := ParsePolicy(text)
		if (err != nil) != (want == "") || err == nil && policy.String() != want {
			t.Errorf("%q gives %v, %v; want %q", text, policy, err, want)
		}
	}
}

func TestTheHeadIsOneConfirmation(t *testing.T) {
	for _, c := range []struct {
		confirmations, head, want uint64
		exists                    bool
	}{{1, 10, 10, true}, {3, 10, 8, true}, {3, 2, 0, true}, {3, 1, 0, false}, {0, 10, 0, false}} {
		if got, exists := (Policy{confirmations: c.confirmations}).Confirmed(c.head); got != c.want || exists != c.exists {
			t.Errorf("%+v gives %d, %v", c, got, exists)
		}
	}
}

func TestAViolationRevokesOnlyFinalBlocksAboveTheFork(t *testing.T) {
	horizon := Horizon{Final: &BlockRef{Number: 10}, Violation: &Violation{FirstSuspect: 7}}
	for height, want := range map[uint64]bool{6: false, 7: true, 10: true, 11: false} {
		if horizon.Revoked(height) != want {
			t.Errorf("block %d: want %v", height, want)
		}
	}
	if (Horizon{}).Covers(0) {
		t.Error("an empty horizon covers block 0")
	}
}
