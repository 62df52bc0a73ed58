package lineage

import (
	"slices"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"
	"pgregory.net/rapid"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

var noon = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// fixture is a settlement with every check passed. Tests spoil it.
type fixture struct {
	submission, payment *Event
	others              []Event
	facts               Facts
	chain               *ChainEvidence
	artifact            *ArtifactEvidence
	rules               Rules
	horizon             finality.Horizon
	now                 time.Time
}

func at(block uint64) Position {
	return Position{Block: finality.BlockRef{Number: block, Hash: common.Hash{byte(block)}}}
}

func settled() *fixture {
	id, contributor, reward, pass := NewUint256(42), common.Address{0xc0}, NewUint256(25), Outcome{Result: Pass}
	f := &fixture{
		submission: &Event{
			Position: at(10), Kind: DatasetSubmitted, DatasetID: id, BountyID: NewUint256(7),
			Account: contributor, DataSHA256: common.Hash{0xd1}, ArweaveTxID: "id",
		},
		payment:  &Event{Position: at(12), Kind: DatasetPaid, DatasetID: id, Account: contributor, Amount: reward},
		facts:    Facts{DatasetID: id, Was: StatusVerifying, Since: noon},
		artifact: &ArtifactEvidence{Outcome: ArtifactVerified, Archived: new(true), RulesVersion: RulesVersion},
		rules:    Rules{StallAfter: 24 * time.Hour},
		horizon:  finality.Horizon{Final: &finality.BlockRef{Number: 20}},
		now:      noon,
	}
	f.chain = &ChainEvidence{
		Payment: PaymentEvidence{pass, pass, pass, TransferEvidence{Transfer: pass}},
		State:   &StateReading{Record: Record{RecordPaid, NewUint256(7), common.Hash{0xd1}, "id", contributor}, Reward: &reward},
		Rules:   RulesVersion,
		Proved:  []finality.BlockRef{at(10).Block, at(12).Block, at(14).Block},
	}
	return f
}

// stamped gives the facts, with evidence that was gathered on exactly these events.
func (f *fixture) stamped() *Facts {
	facts := f.facts
	for _, event := range []*Event{f.submission, f.payment} {
		if event != nil {
			facts.Events = append(facts.Events, Observation{*event, noon})
		}
	}
	for _, event := range f.others {
		facts.Events = append(facts.Events, Observation{event, noon})
	}
	if fingerprint, _ := facts.ChainFingerprint(f.horizon); f.chain != nil {
		facts.Chain = []Stamped[ChainEvidence]{{fingerprint, *f.chain}}
	}
	if artifact, known := facts.Artifact(); known && f.artifact != nil {
		facts.Artifacts = []Stamped[ArtifactEvidence]{{artifact.Fingerprint(), *f.artifact}}
	}
	return &facts
}

func (f *fixture) decide() Decision { return Decide(f.stamped(), f.rules, f.horizon, f.now) }

func (f *fixture) audited(status RecordStatus) {
	f.payment = nil
	f.facts.Audits = []Stamped[AuditEvidence]{{f.submission.Fingerprint(), AuditEvidence{Status: status}}}
}

type spoiler struct {
	name    string
	spoil   func(*fixture)
	status  Status
	reason  Reason
	finding FindingKind
}

func disputes(name string, kind FindingKind, spoil func(*fixture)) spoiler {
	return spoiler{name, spoil, StatusDisputed, Reason(kind), kind}
}

func delays(name string, reason Reason, spoil func(*fixture)) spoiler {
	return spoiler{name, spoil, StatusVerifying, reason, ""}
}

var spoilers = []spoiler{
	{"unpaid", func(f *fixture) { f.payment = nil }, StatusPending, ReasonAwaitingPayment, ""},
	{"not final", func(f *fixture) { f.horizon.Final = &finality.BlockRef{Number: 11} }, StatusConfirming, ReasonAwaitingFinality, ""},
	{"nothing final", func(f *fixture) { f.horizon.Final = nil }, StatusConfirming, ReasonAwaitingFinality, ""},
	{"paid and rejected", func(f *fixture) {
		f.others, f.chain.State.Record.Status = []Event{{Position: at(14), Kind: DatasetRejected}}, RecordRejected
	}, StatusRejected, ReasonRejected, FindingLineageConflict},
	{"revoked", func(f *fixture) {
		f.horizon.Violation = &finality.Violation{FirstSuspect: 12}
	}, StatusDisputed, Reason(FindingFinalityViolation), ""},
	{"unproven mismatch", func(f *fixture) {
		f.artifact.Outcome = ArtifactMismatchUnproven
	}, StatusVerifying, ReasonArtifactUnproven, FindingArtifactMismatch},
	{"too large", func(f *fixture) {
		f.artifact.Outcome = ArtifactTooLarge
	}, StatusVerifying, ReasonArtifactTooLarge, FindingArtifactTooLarge},

	disputes("other contributor", FindingLineageConflict, func(f *fixture) { f.payment.Account[1] = 1 }),
	disputes("other amount", FindingLineageConflict, func(f *fixture) {
		f.payment.Amount, f.chain.RewardAtPayment = NewUint256(26), rewardsRead(25)
	}),
	disputes("paid first", FindingLineageConflict, func(f *fixture) { f.submission.Position = at(14) }),
	disputes("paid twice", FindingLineageConflict, func(f *fixture) { f.others = []Event{{Position: at(14), Kind: DatasetPaid}} }),
	disputes("twin", FindingLineageConflict, func(f *fixture) { f.facts.Twins = []Event{{Position: at(14), ArweaveTxID: "id"}} }),
	disputes("failed receipt", FindingReceiptMismatch, func(f *fixture) { f.chain.Payment.Receipt.Result = Fail }),
	disputes("no transfer", FindingTransferMissing, func(f *fixture) { f.chain.Payment.Transfer.Result = Fail }),
	disputes("still pending in state", FindingStateMismatch, func(f *fixture) { f.chain.State.Record.Status = RecordPending }),
	disputes("other bounty in state", FindingStateMismatch, func(f *fixture) { f.chain.State.Record.BountyID = NewUint256(8) }),
	disputes("other digest in state", FindingStateMismatch, func(f *fixture) { f.chain.State.Record.DataSHA256[5] = 1 }),
	disputes("other id in state", FindingStateMismatch, func(f *fixture) { f.chain.State.Record.ArweaveTxID = "ID" }),
	disputes("other contributor in state", FindingStateMismatch, func(f *fixture) { f.chain.State.Record.Contributor[5] = 1 }),
	disputes("proven mismatch", FindingArtifactMismatch, func(f *fixture) { f.artifact.Outcome = ArtifactMismatchProven }),

	delays("no submission", ReasonSubmissionMissing, func(f *fixture) { f.submission = nil }),
	delays("no chain evidence", ReasonFinalityPending, func(f *fixture) { f.chain = nil }),
	delays("hash not read", ReasonFinalityPending, func(f *fixture) { f.chain.Payment.Canonical.Result = Pending }),
	delays("not included", ReasonInclusionPending, func(f *fixture) { f.chain.Payment.Inclusion.Result = Pending }),
	delays("state not read", ReasonStatePending, func(f *fixture) { f.chain.State = nil }),
	delays("not downloaded", ReasonArtifactPending, func(f *fixture) { f.artifact = nil }),
	delays("not served", ReasonArtifactUnavailable, func(f *fixture) { f.artifact.Outcome = ArtifactInconclusive }),
	delays("not archived", ReasonNotArchived, func(f *fixture) { f.artifact.Archived, f.rules.RequireArchived = nil, true }),
	delays("halted", ReasonHalted, func(f *fixture) { f.horizon.Violation = &finality.Violation{FirstSuspect: 13} }),
	delays("paid only in state", ReasonPaymentLogMissing, func(f *fixture) { f.audited(RecordPaid) }),
}

func kindsOf(causes []Cause) (kinds []FindingKind) {
	for _, cause := range causes {
		kinds = append(kinds, cause.Kind)
	}
	return kinds
}

func TestEveryCheckPassedIsFinal(t *testing.T) {
	d := settled().decide()
	if d.Status != StatusFinal || d.Reason != "" || len(d.Causes) > 0 || d.ChainWork != NoWork || d.ArtifactWork != NoWork {
		t.Fatalf("%+v", d)
	}
}

func TestSpoilingOneThing(t *testing.T) {
	for _, s := range spoilers {
		t.Run(s.name, func(t *testing.T) {
			f := settled()
			s.spoil(f)
			d := f.decide()
			var want []FindingKind
			if s.finding != "" {
				want = append(want, s.finding)
			}
			if d.Status != s.status || d.Reason != s.reason || !slices.Equal(kindsOf(d.Causes), want) {
				t.Fatalf("got %s (%s) with %v", d.Status, d.Reason, kindsOf(d.Causes))
			}
			wantOneCase(t, d.Reason, d.NextStep())
		})
	}
}

func TestNothingIsDisputedOverUnprovedLogs(t *testing.T) {
	for _, s := range spoilers {
		if s.status != StatusDisputed || s.finding == "" {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			f := settled()
			s.spoil(f)
			f.chain.Proved = []finality.BlockRef{f.payment.Block}
			d := f.decide()
			awaitsProof := d.Status == StatusVerifying && d.Reason == ReasonAwaitingProof
			if !awaitsProof || !slices.Contains(d.Suspects, f.submission.Block) || d.ChainWork != FirstTry {
				t.Fatalf("got %s (%s), suspects %v, work %d", d.Status, d.Reason, d.Suspects, d.ChainWork)
			}
		})
	}
}

func TestEvidenceCountsOnlyForItsInputs(t *testing.T) {
	changes := map[string]func(submission, payment *Observation){
		"payment's block":    func(_, p *Observation) { p.Block.Hash[9] = 1 },
		"submission's block": func(s, _ *Observation) { s.Block.Hash[9] = 1 },
		"transaction":        func(_, p *Observation) { p.TxHash[9] = 1 },
		"log index":          func(_, p *Observation) { p.LogIndex++ },
		"digest":             func(s, _ *Observation) { s.DataSHA256[9] = 1 },
		"storage id":         func(s, _ *Observation) { s.ArweaveTxID += "x" },
	}
	for name, change := range changes {
		f := settled()
		facts := f.stamped()
		change(&facts.Events[0], &facts.Events[1])
		d := Decide(facts, f.rules, f.horizon, f.now)
		keepsArtifact := name != "digest" && name != "storage id"
		if d.ChainEvidence != nil || (d.ArtifactEvidence != nil) != keepsArtifact || d.Status == StatusFinal {
			t.Errorf("another %s: %+v", name, d)
		}
	}
}

func TestEvidenceFromBeforeFinalityDoesNotCount(t *testing.T) {
	f := settled()
	final := f.horizon
	f.horizon.Final = nil
	if d := Decide(f.stamped(), f.rules, final, f.now); d.Status != StatusVerifying || d.ChainWork != FirstTry {
		t.Fatalf("%+v", d)
	}
}

func TestAnIndexedIDIsTakenFromStateIfItHashesRight(t *testing.T) {
	f := settled()
	f.submission.ArweaveTxID, f.submission.ArweaveTxIDHash = "", crypto.Keccak256Hash([]byte("id"))
	if d := f.decide(); d.Status != StatusFinal || d.Artifact.ArweaveTxID != "id" {
		t.Fatalf("%+v", d)
	}
	f.chain.State.Record.ArweaveTxID = "other"
	if d := f.decide(); d.Reason != Reason(FindingStateMismatch) || d.Artifact != nil {
		t.Fatalf("%+v", d)
	}
}

func TestWhatStaysFinal(t *testing.T) {
	f := settled()
	f.facts.Was, f.horizon.Violation, f.artifact.Misses = StatusFinal, &finality.Violation{FirstSuspect: 13}, missesForLoss
	if d := f.decide(); d.Status != StatusFinal || !slices.Equal(kindsOf(d.Causes), []FindingKind{FindingArtifactLost}) {
		t.Fatalf("%+v", d)
	}
}

func TestOnlyChecksThatCouldRunStall(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*fixture)
		want  int
	}{
		"state and amount": {func(f *fixture) { f.chain.State = nil }, 2},
		"artifact":         {func(f *fixture) { f.payment, f.artifact = nil, nil }, 1},
		"unpaid":           {func(f *fixture) { f.payment = nil }, 0},
		"confirming":       {func(f *fixture) { f.horizon.Final = nil }, 0},
		"rejected":         {func(f *fixture) { f.audited(RecordRejected); f.artifact = nil }, 0},
	} {
		f := settled()
		c.spoil(f)
		early := len(f.decide().Causes)
		f.now = noon.Add(f.rules.StallAfter)
		if late := f.decide().Causes; early != 0 || len(late) != c.want {
			t.Errorf("%s: %d findings at once, then %v", name, early, late)
		}
	}
}

func TestOnlyAFinalSettlementStopsAskingWhetherItIsArchived(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*fixture)
		later Work
	}{
		"final":    {func(*fixture) {}, NoWork},
		"unpaid":   {func(f *fixture) { f.payment = nil }, Retry},
		"required": {func(f *fixture) { f.rules.RequireArchived = true }, Retry},
		"missed":   {func(f *fixture) { f.artifact.Misses = 1 }, Retry},
	} {
		f := settled()
		f.artifact.SetConfirmation(FileServerOnly)
		c.spoil(f)
		early := f.decide().ArtifactWork
		if f.now = noon.Add(48 * time.Hour); early != Retry || f.decide().ArtifactWork != c.later {
			t.Errorf("%s: the work is %d, and then %d", name, early, f.decide().ArtifactWork)
		}
	}
}

func TestAnInconclusiveTryReplacesNothing(t *testing.T) {
	good := settled()
	timedOut := ChainEvidence{StateObstacle: "timeout", Payment: PaymentEvidence{Receipt: Outcome{Detail: "timeout"}}}
	merged, changed := timedOut.After(good.chain)
	if changed || !merged.Payment.Settled() || merged.State == nil {
		t.Errorf("chain: %+v", merged)
	}
	concluded := []ArtifactOutcome{ArtifactVerified, ArtifactMismatchProven, ArtifactNoncanonicalID, ArtifactManifestInvalid}
	for outage, outcomes := range map[bool][]ArtifactOutcome{
		false: concluded,
		true:  append(concluded, ArtifactMismatchUnproven, ArtifactManifestUnsupported, ArtifactTooLarge),
	} {
		for _, outcome := range outcomes {
			inconclusive := ArtifactEvidence{Outcome: ArtifactInconclusive, Outage: outage}
			if merged, _ := inconclusive.After(&ArtifactEvidence{Outcome: outcome}); merged.Outcome != outcome {
				t.Errorf("%s became %s (outage: %t)", outcome, merged.Outcome, outage)
			}
		}
	}
	fromAnother := ArtifactEvidence{Outcome: ArtifactVerified, Gateways: []string{"other"}, RulesVersion: RulesVersion}
	if _, changed := fromAnother.After(good.artifact); changed {
		t.Error("the same pass from another gateway is new evidence")
	}
}

func TestAProvenMismatchOutranksAPassInEitherOrder(t *testing.T) {
	proven, verified := ArtifactEvidence{Outcome: ArtifactMismatchProven}, ArtifactEvidence{Outcome: ArtifactVerified}
	later, _ := proven.After(&verified)
	earlier, _ := verified.After(&proven)
	if later.Outcome != ArtifactMismatchProven || earlier.Outcome != ArtifactMismatchProven {
		t.Fatalf("got %s and %s", later.Outcome, earlier.Outcome)
	}
}

func TestNoMixOfFaultsIsFinal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := settled()
		for _, s := range rapid.SliceOfN(rapid.SampledFrom(spoilers), 1, 5).Draw(t, "spoilers") {
			// A spoiler needs the part that it spoils.
			if f.submission != nil && f.payment != nil && f.chain != nil && f.chain.State != nil && f.artifact != nil {
				s.spoil(f)
			}
		}
		if d := f.decide(); d.Status == StatusFinal || d.Reason == "" {
			t.Fatalf("%+v", d)
		}
	})
}
