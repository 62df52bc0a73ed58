// Package lineage joins a dataset's events on its id and decides its status. It is pure: the same
// facts always give the same decision.
//
// Decide guarantees that a dataset becomes final only if every check that applies has passed, and that
// it is disputed only over events that proved receipts have confirmed. The files answer these questions:
//
//   - Which logs count? standing.go.
//   - What do a block's receipts and the contract's state show? payment.go, payment_transfer.go and chain_report.go.
//   - How much may be withheld from a reward? fee.go.
//   - Which evidence counts? offer.go and fingerprint.go.
//   - Is the dataset final, and if not, why? decide.go, and the check_*.go files.
//   - When does a final settlement stay final though a check has not passed again? was_final.go: in a halt,
//     while its amount is first checked, and while its artifact waits to be read again.
//   - May a pending dataset be paid? payable.go, and payable_by_ledger.go.
//   - When is work tried again? schedule.go.
//   - Is a log missing? The audit_*.go files.
//
// Package finality says which blocks are final.
package lineage

import (
	"fmt"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Decision is all that follows from a dataset's facts.
type Decision struct {
	Status Status
	Reason Reason
	Checks Checks
	Causes []Cause
	// Payable is nil unless the dataset is pending.
	Payable *Payable

	// Submission, Payment and Rejection are the first canonical event of each kind, or nil.
	Submission, Payment, Rejection *Observation
	// Bounty is the creation of its bounty, or nil.
	Bounty *Event
	// ExtraPayments are the canonical payments after the first, which the contract should never make.
	ExtraPayments []*Observation
	// Artifact is nil until the storage id is known.
	Artifact *Artifact
	// MaxFee is that of the rules.
	MaxFee Fee

	// The evidence that counts, or nil.
	ChainEvidence    *ChainEvidence
	ArtifactEvidence *ArtifactEvidence

	ChainFingerprint        Fingerprint
	ChainWork, ArtifactWork Work
	// RewardWork is the part of ChainWork that reads the reward at the payment's block.
	RewardWork Work
	// ShortestChainWait is set if the chain work is a later second look, which would be of no use sooner.
	ShortestChainWait time.Duration
	// Final reports whether the submission, payment and rejection are all in final blocks. It is not the status:
	// the checks may still keep such a dataset from StatusFinal.
	Final bool
	// PaymentSigned is set if Arc's validators signed the payment's block.
	PaymentSigned bool
	// Suspects are final blocks whose receipts must be proved before a contradiction can count.
	Suspects []finality.BlockRef
}

// decider is a decision in the making.
type decider struct {
	Decision
	facts   *Facts
	rules   Rules
	horizon finality.Horizon
	now     time.Time
	// unlogged is the dataset's status in final state, where no event accounts for it.
	unlogged RecordStatus
	// changed is when the dataset's newest event was first seen: the time of checks that have no evidence yet.
	changed time.Time
	// awaitsCertificate is set if the finality check lacks only a certificate.
	awaitsCertificate bool
}

// Decide derives a dataset's status, checks, findings and outstanding work. The facts must hold an event.
func Decide(facts *Facts, rules Rules, horizon finality.Horizon, now time.Time) Decision {
	decision := decide(facts, rules, horizon, now)
	if facts.Was != StatusFinal || decision.Status == StatusFinal {
		return decision
	}
	// Some checks make allowances to keep a settlement final. Once another check ends it, they must
	// end too, or the next decision on the same facts would differ.
	noLongerFinal := *facts
	noLongerFinal.Was = ""
	return decide(&noLongerFinal, rules, horizon, now)
}

func decide(facts *Facts, rules Rules, horizon finality.Horizon, now time.Time) Decision {
	d := decider{facts: facts, rules: rules, horizon: horizon, now: now}
	d.gather()
	d.Checks.Lineage = d.run(CheckLineage, d.checkLineage)
	d.Checks.Finality = d.run(CheckFinality, d.checkFinality)
	d.Checks.Receipt = d.run(CheckReceipt, d.checkReceipt)
	d.Checks.Inclusion = d.run(CheckInclusion, d.checkInclusion)
	d.Checks.State = d.run(CheckState, d.checkState)
	d.Checks.Transfer = d.run(CheckTransfer, d.checkTransfer)
	d.Checks.Amount = d.run(CheckAmount, d.checkAmount)
	d.Checks.Artifact = d.run(CheckArtifact, d.checkArtifact)
	d.Status, d.Reason = d.status()
	d.ChainWork, d.ArtifactWork = d.chainWork(), d.artifactWork()
	d.Payable = d.payable()
	d.noticeStalls()
	return d.Decision
}

func (d *decider) gather() {
	f := d.facts
	d.Bounty, d.MaxFee = f.Bounty, d.rules.MaxFee
	d.Submission, d.Payment, d.Rejection = f.First(DatasetSubmitted), f.First(DatasetPaid), f.First(DatasetRejected)
	for i := range f.Events {
		if seen := f.Events[i].SeenAt; seen.After(d.changed) {
			d.changed = seen
		}
		if event := &f.Events[i]; event.Kind == DatasetPaid && event != d.Payment {
			d.ExtraPayments = append(d.ExtraPayments, event)
		}
	}
	d.PaymentSigned = d.Payment != nil && f.Signed.Has(d.Payment.Block)
	d.ChainFingerprint, d.Final = f.ChainFingerprint(d.horizon)
	if d.Final {
		d.ChainEvidence = Latest(f.Chain, d.ChainFingerprint).allowing(d.MaxFee, d.Payment)
	}
	if artifact, known := f.Artifact(); known {
		d.Artifact = &artifact
		d.ArtifactEvidence = Latest(f.Artifacts, artifact.Fingerprint()).Under(d.rules)
	}
	if len(f.Audits) > 0 && d.Submission != nil && d.Payment == nil && d.Rejection == nil {
		if audit := Latest(f.Audits, d.Submission.Fingerprint()); audit != nil {
			d.unlogged = audit.Status
		}
	}
}

var whyOff = map[CheckName]string{
	CheckInclusion: "switched off by --no-inclusion",
	CheckAmount:    "no reward is known for this contract: see --abi-field reward",
	CheckTransfer:  "only Arc logs native transfers",
}

func (d *decider) run(name CheckName, check func() Check) Check {
	if !d.rules.Applies(name) && !d.refutedWithoutLogs(name) {
		return skipped(whyOff[name], d.changed)
	}
	return check()
}

// refutedWithoutLogs is true where transfers are not logged, and something else has shown that the payment's money did not move.
func (d *decider) refutedWithoutLogs(name CheckName) bool {
	return name == CheckTransfer && d.ChainEvidence != nil && d.ChainEvidence.Payment.Transfer.Result == Fail
}

func (d *decider) rejected() bool { return d.Rejection != nil || d.unlogged == RecordRejected }

func (d *decider) status() (Status, Reason) {
	switch {
	case d.rejected():
		return StatusRejected, ReasonRejected
	case d.Payment == nil && d.unlogged != RecordPaid:
		return StatusPending, ReasonAwaitingPayment
	case d.Payment == nil:
		return StatusVerifying, ReasonPaymentLogMissing
	case !d.horizon.Covers(d.Payment.Block.Number) && d.rules.Applies(CheckFinality):
		return StatusConfirming, ReasonAwaitingFinality
	}
	if check := d.Checks.first(Fail); check != nil {
		return StatusDisputed, check.reason
	}
	if check := d.Checks.first(Pending); check != nil {
		return StatusVerifying, check.reason
	}
	if d.horizon.Violation != nil && !d.staysFinalInHalt() {
		return StatusVerifying, ReasonHalted
	}
	return StatusFinal, ""
}

// prove reports whether receipts have confirmed all these events, and names the blocks still needed as suspects.
func (d *decider) prove(events ...*Event) bool {
	proved := true
	for _, event := range events {
		if d.isProved(event.Block) {
			continue
		}
		proved = false
		if d.horizon.Covers(event.Block.Number) && !slices.Contains(d.Suspects, event.Block) {
			d.Suspects = append(d.Suspects, event.Block)
		}
	}
	return proved
}

// isProved looks at evidence of any fingerprint: a proved block stays proved when the dataset gains an event.
func (d *decider) isProved(block finality.BlockRef) bool {
	return slices.ContainsFunc(d.facts.Chain, func(record Stamped[ChainEvidence]) bool {
		return slices.Contains(record.Evidence.Proved, block)
	})
}

// contradiction fails a check and opens its finding, but only once the submission and
// the other events involved are proved: until then the node's logs may be what is wrong.
func (d *decider) contradiction(cause Cause, at time.Time, involved ...*Event) Check {
	if d.Submission != nil {
		involved = append(involved, &d.Submission.Event)
	}
	if !d.prove(involved...) {
		return d.awaitingProof(cause.Detail, at)
	}
	d.report(cause)
	return failed(cause.Kind, cause.Detail, at)
}

func (d *decider) awaitingProof(detail string, at time.Time) Check {
	detail += "; this counts once the logs behind it are final and proved"
	if d.ChainEvidence != nil && d.ChainEvidence.ProofObstacle != "" {
		detail += ": " + d.ChainEvidence.ProofObstacle
	}
	return waiting(ReasonAwaitingProof, detail, at)
}

func (d *decider) report(cause Cause) {
	id := d.facts.DatasetID
	cause.Dataset = &id
	d.Causes = append(d.Causes, cause)
}

func (d *decider) chainWork() Work {
	evidence := Latest(d.facts.Chain, d.ChainFingerprint)
	needsID := d.Submission != nil && d.Artifact == nil
	switch {
	case !d.Final && !needsID:
		return NoWork
	case evidence == nil:
		return FirstTry
	case !d.Final:
		return Retry
	case slices.ContainsFunc(d.Suspects, func(b finality.BlockRef) bool { return !slices.Contains(evidence.Unproved, b) }):
		return FirstTry
	case d.RewardWork != NoWork:
		return d.RewardWork
	case len(d.Suspects) > 0, evidence.State == nil, needsID, d.Payment != nil && !d.ChainEvidence.Payment.Settled():
		return Retry
	case d.ShortestChainWait > 0, d.awaitsCertificate:
		return Retry
	case d.Checks.State.Result == Fail, d.Checks.Lineage.Result == Fail:
		// State is the node's word, and a node that was wrong may be right later.
		return Retry
	}
	return NoWork
}

// noticeStalls reports each check that could run and has been pending for too long.
func (d *decider) noticeStalls() {
	overdue := func(since time.Time) bool { return HasPassed(d.rules.StallAfter, since, d.now) }
	chainStalled := d.Status == StatusVerifying && d.facts.Was == StatusVerifying && d.ChainWork != NoWork && overdue(d.facts.Since)
	artifactStalled := d.artifactStalled()
	for i, check := range d.Checks.InOrder() {
		name := CheckNames[i]
		stalled := chainStalled
		if name == CheckArtifact {
			stalled = artifactStalled
		}
		if stalled && check.Result == Pending {
			d.report(Cause{
				Kind: FindingCheckStalled, Key: string(name),
				Detail:   fmt.Sprintf("the %s check has been pending for over %s: %s", name, d.rules.StallAfter, check.Detail),
				Evidence: map[string]string{"check": string(name)},
			})
		}
	}
}
