package lineage

import (
	"fmt"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Circumstances are what a finding's next step depends on, beside the finding itself.
type Circumstances struct {
	// Key is that of the finding's cause.
	Key string
	// Status is that of its dataset, or empty.
	Status    Status
	Violation *finality.Violation
}

// NextStepFor says who should do what about a finding, in the one case that applies.
//
// The text holds nothing from outside but numbers. A command in it stands between backticks, and ends with
// the flags that name the deployment. Only whoever shows it can add the flags that say where the ledger is.
func NextStepFor(f *Finding, c Circumstances) string {
	switch {
	case f.ResolvedAt != nil:
		return "Its cause is gone. Nobody needs to act."
	case f.Waived:
		return "The check is waived, so the dataset may settle without it. Nobody needs to act."
	}
	step := stepFor(situation{*f, c})
	text := step.action
	for _, r := range step.remedies {
		text += fmt.Sprintf(" To %s, the operator runs %s.", r.purpose, f.command(r.arguments))
	}
	return text
}

func (f *Finding) command(arguments string) string {
	return fmt.Sprintf("`arcv-indexer %s --chain-id %d --registry %s`", arguments, f.ChainID, f.Registry)
}

// AcknowledgeCommand takes the finding out of alerts. It is written as the commands in a next step are.
func (f *Finding) AcknowledgeCommand() string {
	return f.command(fmt.Sprintf("acknowledge %d --reason 'seen, and being dealt with'", f.ID))
}

// NextStep says what a dataset waits for and who acts, in the one case that applies. Commands are left to its findings.
func (d *Decision) NextStep() string {
	switch d.Status {
	case StatusFinal:
		return d.stepWhenFinal()
	case StatusRejected:
		if d.Payment != nil {
			return "It was also rejected, which the contract's rules forbid. The registry's owner should explain it."
		}
		return "The validator rejected it. It will not be paid, and nobody needs to act."
	case StatusPending:
		return d.stepWhenUnpaid()
	}
	if wait, waits := waits[d.Reason]; waits {
		if d.hasStalled() {
			return wait.what + " This has lasted too long: " + wait.whenStalled
		}
		return wait.what + " Nobody needs to act yet."
	}
	switch d.Reason {
	case ReasonHalted:
		return "Nothing turns final during a finality violation. The operator must resolve that finding."
	case ReasonArtifactUnproven:
		return d.actionFor(FindingArtifactMismatch)
	}
	return d.actionFor(FindingKind(d.Reason))
}

func (d *Decision) stepWhenFinal() string {
	switch {
	case d.cause(FindingArtifactLost) != nil:
		return "Its artifact can no longer be fetched. " + d.actionFor(FindingArtifactLost)
	case d.Checks.Waivers() != nil:
		return "It is final, in part on a person's word. Nobody needs to act."
	}
	return "Every check that applies has passed. Nobody needs to act."
}

// obstaclesToPayment are the findings that an unpaid dataset can have, the gravest first.
var obstaclesToPayment = []FindingKind{
	FindingLineageConflict, FindingStateMismatch, FindingNoncanonicalID, FindingArtifactMismatch,
	FindingManifestInvalid, FindingManifestUnsupported, FindingArtifactTooLarge, FindingArtifactLost,
}

func (d *Decision) stepWhenUnpaid() string {
	for _, kind := range obstaclesToPayment {
		if cause := d.cause(kind); cause != nil && cause.Waiver == nil {
			return d.actionFor(kind)
		}
	}
	switch p := d.Payable; {
	case p == nil, p.Answer == Yes:
		return "It waits for a validator to pay or reject it."
	case p.Reason == PayableDuplicateElsewhere:
		return "Another registry has already paid for the same digest or Arweave id. Validators should not pay it."
	case p.Answer == No:
		return "It breaks the registry's rules. Validators should not pay it."
	case p.Reason == PayableLedgerDisagrees:
		return "Something does not agree, and the receipts that settle it are not proved yet. Validators should not pay it until they are."
	case p.Reason == PayableNotArchived && d.ArtifactEvidence != nil && d.ArtifactEvidence.FileServer:
		return "The bytes are right, but a plain file server cannot say whether Arweave has confirmed them. " +
			"The operator should add a full --gateway, and validators should not pay it until then."
	}
	if wait, waits := waits[Reason(d.Payable.Reason)]; waits {
		return wait.what + " Validators should not pay it yet."
	}
	return "Its artifact is not verified. Validators should not pay it yet."
}

// cause is the decision's first of a kind, or nil.
func (d *Decision) cause(kind FindingKind) *Cause {
	at := slices.IndexFunc(d.Causes, func(cause Cause) bool { return cause.Kind == kind })
	if at < 0 {
		return nil
	}
	return &d.Causes[at]
}

// hasStalled reports whether the check that gives the dataset its reason is overdue.
func (d *Decision) hasStalled() bool {
	pending := d.Checks.With(Pending)
	return len(pending) > 0 && slices.ContainsFunc(d.Causes, func(cause Cause) bool {
		return cause.Kind == FindingCheckStalled && cause.Key == string(pending[0])
	})
}

// actionFor does without a cause where the finding is the whole deployment's, as for a finality violation.
func (d *Decision) actionFor(kind FindingKind) string {
	s := situation{Finding{Kind: kind}, Circumstances{Status: d.Status}}
	if cause := d.cause(kind); cause != nil {
		s.Key, s.Evidence, s.Proven = cause.Key, cause.Evidence, cause.Proven
	}
	return stepFor(s).action
}

// wait is a reason that ends by itself, and what must be done once it has not.
type wait struct{ what, whenStalled string }

const mendEndpoints = "the operator should mend or replace the --rpc endpoints."

var (
	waitForChain = wait{"The payment is still being checked against the chain.", mendEndpoints}
	waitForLog   = wait{
		"One of its logs is missing, and the audit is looking for it.", "the operator should add an --rpc with full history.",
	}
)

var waits = map[Reason]wait{
	ReasonAwaitingFinality:  {"The payment's block is not final yet.", mendEndpoints},
	ReasonPaymentLogMissing: waitForLog,
	ReasonSubmissionMissing: waitForLog,
	ReasonFinalityPending:   waitForChain,
	ReasonReceiptPending:    waitForChain,
	ReasonInclusionPending:  waitForChain,
	ReasonStatePending:      waitForChain,
	ReasonTransferPending:   waitForChain,
	ReasonAmountPending:     waitForChain,
	ReasonAwaitingProof: {
		"Something does not agree, and the receipts that settle it are not proved yet.",
		"the operator should add an --rpc that has them.",
	},
	ReasonCertificatePending: {
		"It waits for the certificates of Arc's validators.", "the operator should add an --rpc that serves them.",
	},
	ReasonArtifactPending: {
		"The artifact is waiting to be downloaded.", "the operator should add a --gateway, or raise --downloads.",
	},
	ReasonArtifactUnavailable: {
		"No gateway serves the artifact yet, which can take hours after an upload.", "the bundler should check the upload.",
	},
	ReasonNotArchived: {
		"The bytes are right, but no gateway says that Arweave has confirmed them.",
		"the bundler should check the upload, and the operator the gateways.",
	},
}
