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

// Reasons lists every reason: none for a final dataset, those above, and the kinds of finding, by which one is disputed.
func Reasons() []Reason {
	reasons := []Reason{
		"",
		ReasonRejected, ReasonAwaitingPayment, ReasonAwaitingFinality, ReasonHalted, ReasonPaymentLogMissing,
		ReasonSubmissionMissing, ReasonAwaitingProof, ReasonFinalityPending, ReasonCertificatePending, ReasonCertificateConflict,
		ReasonReceiptPending, ReasonInclusionPending, ReasonStatePending, ReasonTransferPending, ReasonAmountPending,
		ReasonAmountUnknown, ReasonArtifactPending, ReasonArtifactUnavailable, ReasonArtifactUnproven, ReasonArtifactTooLarge,
		ReasonManifestUnsupported, ReasonNotArchived,
	}
	for _, kind := range FindingKinds {
		reasons = append(reasons, Reason(kind))
	}
	return reasons
}
