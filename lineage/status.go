package lineage

import (
	"fmt"
	"slices"
	"strings"
)

// Status is where a dataset stands.
type Status string

// The statuses.
const (
	StatusPending    Status = "pending"
	StatusConfirming Status = "confirming"
	StatusVerifying  Status = "verifying"
	StatusFinal      Status = "final"
	StatusDisputed   Status = "disputed"
	StatusRejected   Status = "rejected"
)

// Statuses lists the statuses along a dataset's way, then the two that leave it.
var Statuses = [...]Status{StatusPending, StatusConfirming, StatusVerifying, StatusFinal, StatusDisputed, StatusRejected}

// ParseStatus reads a status in any letter case.
func ParseStatus(text string) (Status, error) {
	status := Status(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(Statuses[:], status) {
		return "", fmt.Errorf("%q is not a status: use pending, confirming, verifying, final, disputed or rejected", text)
	}
	return status, nil
}

// ParseStatuses reads the values of a repeated parameter, each of which may be a list with commas. It passes over empty ones.
func ParseStatuses(values []string) (statuses []Status, err error) {
	for name := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if strings.TrimSpace(name) == "" {
			continue
		}
		status, err := ParseStatus(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(statuses, status) {
			statuses = append(statuses, status)
		}
	}
	return statuses, nil
}

// Reason is a fixed code for why a dataset is not final. A disputed dataset's reason is the kind of its finding.
type Reason string

// The reasons of datasets that are not disputed.
const (
	ReasonRejected            Reason = "rejected"
	ReasonAwaitingPayment     Reason = "awaiting_payment"
	ReasonAwaitingFinality    Reason = "awaiting_finality"
	ReasonHalted              Reason = "halted"
	ReasonPaymentLogMissing   Reason = "payment_log_missing"
	ReasonSubmissionMissing   Reason = "submission_missing"
	ReasonAwaitingProof       Reason = "awaiting_proof"
	ReasonFinalityPending     Reason = "finality_pending"
	ReasonCertificatePending  Reason = "certificate_pending"
	ReasonCertificateConflict Reason = Reason(FindingCertificateConflict)
	ReasonReceiptPending      Reason = "receipt_pending"
	ReasonInclusionPending    Reason = "inclusion_pending"
	ReasonStatePending        Reason = "state_pending"
	ReasonTransferPending     Reason = "transfer_pending"
	ReasonAmountPending       Reason = "amount_pending"
	ReasonAmountUnknown       Reason = Reason(FindingAmountUnknown)
	ReasonArtifactPending     Reason = "artifact_pending"
	ReasonArtifactUnavailable Reason = "artifact_unavailable"
	ReasonArtifactUnproven    Reason = "artifact_mismatch_unproven"
	ReasonArtifactTooLarge    Reason = Reason(FindingArtifactTooLarge)
	ReasonManifestUnsupported Reason = Reason(FindingManifestUnsupported)
	ReasonNotArchived         Reason = "not_archived"
)

// Advice says in a sentence or two what the reason means, and who must act.
func (r Reason) Advice() string {
	switch r {
	case "":
		return "Every check that applies has passed. Nobody needs to act."
	case ReasonRejected:
		return "The validator rejected it. It will not be paid."
	case ReasonAwaitingPayment:
		return "It waits for a validator to pay or reject it."
	case ReasonAwaitingFinality:
		return "The payment's block is not final yet. Nobody needs to act."
	case ReasonHalted:
		return "Nothing turns final during a finality violation. The operator must resolve that finding."
	case ReasonPaymentLogMissing, ReasonSubmissionMissing:
		return "One of its logs is missing, and the audit is looking for it. If this lasts, the operator should read the open findings."
	case ReasonAwaitingProof:
		return "Something does not agree, and the receipts that settle it are not proved yet. " +
			"If this lasts, the operator should add an endpoint that has them."
	case ReasonFinalityPending, ReasonReceiptPending, ReasonInclusionPending,
		ReasonStatePending, ReasonTransferPending, ReasonAmountPending:
		return "The payment is still being checked against the chain. If this lasts, the operator should look at the RPC endpoints."
	case ReasonCertificatePending:
		return "It waits for the certificates of Arc's validators. If this lasts, the operator should run `arcv-indexer doctor`."
	case ReasonArtifactPending:
		return "The artifact is waiting to be downloaded. Nobody needs to act."
	case ReasonArtifactUnavailable:
		return "No gateway serves the artifact yet, which can take hours after an upload. " +
			"If this lasts, the bundler should check the upload."
	case ReasonArtifactUnproven:
		return "The gateways serve other bytes, but nothing ties those to the id. " +
			"If this lasts, the operator should add an independent gateway."
	case ReasonNotArchived:
		return "The bytes are right, but no gateway says that Arweave has confirmed them. " +
			"If this lasts, the bundler should check the upload, and the operator the gateways."
	default:
		return FindingKind(r).NextStep()
	}
}
