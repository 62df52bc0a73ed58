package lineage

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

const someRegistry = "0x5fbdb2315678afecb367f032d93f642f64180aa3"

var (
	namesWhoActs = regexp.MustCompile(`(?i)(operator|sponsor|validators|contributor|bundler|owner) (should|must)|` +
		`nobody needs to act|for a validator`)
	leavesACase = regexp.MustCompile(`(?i)\b(if|unless)\b|%!|<nil>|should \.`)
)

func wantOneCase(t *testing.T, what any, step string) {
	t.Helper()
	if !namesWhoActs.MatchString(step) || leavesACase.MatchString(step) {
		t.Errorf("%v must name who acts, in one case: %s", what, step)
	}
}

func stepOf(cause Cause, status Status) string {
	finding := &Finding{
		ChainID: 5042, Registry: someRegistry, ID: 7, DatasetID: new(NewUint256(42)),
		Kind: cause.Kind, Evidence: cause.Evidence, Proven: cause.Proven,
	}
	return NextStepFor(finding, Circumstances{Key: cause.Key, Status: status, Violation: &finality.Violation{FirstSuspect: 12}})
}

func TestEveryFindingsNextStepNamesWhoActsInOneCase(t *testing.T) {
	for _, kind := range FindingKinds {
		if steps[kind] == nil {
			t.Errorf("%s has no next step", kind)
		}
		for _, status := range Statuses {
			for _, proven := range []bool{false, true} {
				wantOneCase(t, kind, stepOf(Cause{Kind: kind, Key: "fork", Proven: &proven}, status))
			}
		}
	}
	for which := range disagreementSteps {
		wantOneCase(t, which, stepOf(Cause{Kind: FindingEndpointsDisagree, Key: which + " endpoint"}, ""))
	}
}

func TestAWaitNeedsNobodyUntilItsOwnCheckHasStalled(t *testing.T) {
	for reason := range waits {
		d := Decision{Status: StatusVerifying, Reason: reason}
		d.Causes = []Cause{{Kind: FindingCheckStalled, Key: string(CheckArtifact)}}
		if step := d.NextStep(); !strings.HasSuffix(step, "Nobody needs to act yet.") {
			t.Errorf("%s: %s", reason, step)
		}
		d.Causes[0].Key = string(CheckLineage)
		if wantOneCase(t, reason, d.NextStep()); strings.Contains(d.NextStep(), "Nobody") {
			t.Errorf("%s has stalled: %s", reason, d.NextStep())
		}
	}
}

func TestANextStepIsTheCaseThatApplies(t *testing.T) {
	mismatch := func(proven bool) Cause { return Cause{Kind: FindingArtifactMismatch, Proven: &proven} }
	gap := func(g Gap) Cause { return g.cause(500) }
	upgrade := Upgrades{{Block: 9}}
	const deployment = " --chain-id 5042 --registry " + someRegistry + "`"
	for _, c := range []struct {
		cause       Cause
		status      Status
		says, omits string
	}{
		{mismatch(true), StatusDisputed, "The sponsor should take it up", "alidators"},
		{mismatch(true), StatusPending, "Validators should reject it", "sponsor"},
		{mismatch(false), StatusVerifying, "`arcv-indexer reverify 42" + deployment, "alidators"},
		{mismatch(false), StatusPending, "validators should not pay", "sponsor"},
		{Cause{Kind: FindingArtifactLost}, StatusFinal, "stays final", "alidators"},
		{Cause{Kind: FindingArtifactLost}, StatusPending, "should not pay", "final"},
		{Cause{Kind: FindingManifestInvalid}, StatusConfirming, "It was paid", "alidators"},
		{Cause{Kind: FindingAmountUnknown}, StatusVerifying, "acknowledge 7 --waive --reason '", "alidators"},
		{Cause{Kind: FindingReceiptMismatch, Evidence: map[string]string{"block_number": "31"}}, "", "rescan --from 31 --to 31 ", "doctor"},
		{Cause{Kind: FindingReceiptMismatch, Evidence: map[string]string{"block_number": "1; id"}}, "", "reverify 42", "rescan"},
		{ViolationCause(finality.Violation{}), "", "`arcv-indexer rewind --to 11" + deployment, "doctor"},
		{CursorAhead(finality.BlockRef{}, true, new(uint64(8))), "", "rewind --to 8 ", "explorer"},
		{CursorAhead(finality.BlockRef{}, false, nil), "", "let the nodes sync", "rewind"},
		{gap(Gap{PredatesStart: true}), "", "--from-block below 500", "--rpc"},
		{gap(Gap{Pruned: errors.New("pruned")}), "", "--rpc", "--from-block"},
		{gap(Gap{Unlogged: true, Located: new(uint64(6))}), "", "Block 6 changed", "full history"},
		{(&Miscount{}).cause(), "", "how the contract counts", "full history"},
		{NewMisfit(10, "", upgrade).Cause(), "", "after the earlier ones", "first --abi"},
		{NewMisfit(8, "", upgrade).Cause(), "", "first --abi", "after the earlier ones"},
		{NoEndpointFits(nil, ""), "", "arcv-indexer doctor", "remove its"},
	} {
		step := stepOf(c.cause, c.status)
		if wantOneCase(t, c.cause.Kind, step); !strings.Contains(step, c.says) || strings.Contains(step, c.omits) {
			t.Errorf("%s of a dataset that is %q must say %q and not %q: %s", c.cause.Kind, c.status, c.says, c.omits, step)
		}
	}
}

func TestNoNextStepOffersACommandThatWouldBeRefused(t *testing.T) {
	now := time.Now()
	for _, kind := range FindingKinds {
		for _, done := range []Finding{{Kind: kind, ResolvedAt: &now}, {Kind: kind, AcknowledgedAt: &now, Waived: true}} {
			if step := NextStepFor(&done, Circumstances{}); !strings.HasSuffix(step, "Nobody needs to act.") {
				t.Errorf("%s is over: %s", kind, step)
			}
		}
		step := NextStepFor(&Finding{Kind: kind, AcknowledgedAt: &now}, Circumstances{})
		if strings.Contains(step, "acknowledge 0 --reason") || strings.Contains(step, "--waive") != kind.Waivable() {
			t.Errorf("%s is acknowledged: %s", kind, step)
		}
	}
}

func TestAnUnpaidDatasetsNextStepAgreesWithWhetherItIsPayable(t *testing.T) {
	for payable, want := range map[Payable]string{
		{Answer: Yes}: "to pay or reject it.",
		{Answer: No, Reason: PayableDuplicateElsewhere}:                     "Validators should not pay it.",
		{Answer: No, Reason: PayableLineageConflict}:                        "Validators should not pay it.",
		{Answer: Unknown, Reason: PayableLedgerDisagrees}:                   "until they are.",
		{Answer: Unknown, Reason: PayableNotArchived}:                       "has confirmed them. Validators should not pay it yet.",
		{Answer: Unknown, Reason: PayableArtifactPending}:                   "to be downloaded. Validators should not pay it yet.",
		{Answer: Unknown, Reason: PayableReason(ReasonArtifactUnavailable)}: "after an upload. Validators should not pay it yet.",
	} {
		d := Decision{Status: StatusPending, Payable: &payable}
		if !strings.HasSuffix(d.NextStep(), want) {
			t.Errorf("%+v: %s", payable, d.NextStep())
		}
	}
}
