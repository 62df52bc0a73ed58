package lineage

import "time"

// FindingKind is a sort of thing that needs a person.
type FindingKind string

// The kinds of finding.
const (
	FindingArtifactMismatch    FindingKind = "artifact_mismatch"
	FindingArtifactLost        FindingKind = "artifact_lost"
	FindingArtifactTooLarge    FindingKind = "artifact_too_large"
	FindingNoncanonicalID      FindingKind = "noncanonical_id"
	FindingManifestInvalid     FindingKind = "manifest_invalid"
	FindingManifestUnsupported FindingKind = "manifest_unsupported"
	FindingLineageConflict     FindingKind = "lineage_conflict"
	FindingReceiptMismatch     FindingKind = "receipt_mismatch"
	FindingStateMismatch       FindingKind = "state_mismatch"
	FindingTransferMissing     FindingKind = "transfer_missing"
	FindingAmountUnknown       FindingKind = "amount_unknown"
	FindingConflictingLog      FindingKind = "conflicting_log"
	FindingLogsMissing         FindingKind = "logs_missing"
	FindingHistoryUnavailable  FindingKind = "history_unavailable"
	FindingFinalityViolation   FindingKind = "finality_violation"
	FindingCheckStalled        FindingKind = "check_stalled"
	FindingEndpointsDisagree   FindingKind = "endpoints_disagree"
	FindingCertificateInvalid  FindingKind = "certificate_invalid"
	FindingCertificateConflict FindingKind = "certificate_conflict"
	FindingValidatorsUnknown   FindingKind = "validators_unknown"
	FindingEndpointSetAside    FindingKind = "endpoint_set_aside"
	FindingCursorAhead         FindingKind = "cursor_ahead"
	FindingUnexplainedOutflow  FindingKind = "unexplained_outflow"
	FindingEscrowShort         FindingKind = "escrow_short"
	FindingContractUpgraded    FindingKind = "contract_upgraded"
	FindingDuplicateElsewhere  FindingKind = "duplicate_elsewhere"
)

// FindingKinds lists every kind.
var FindingKinds = [...]FindingKind{
	FindingArtifactMismatch, FindingArtifactLost, FindingArtifactTooLarge, FindingNoncanonicalID,
	FindingManifestInvalid, FindingManifestUnsupported, FindingLineageConflict, FindingReceiptMismatch,
	FindingStateMismatch, FindingTransferMissing, FindingConflictingLog, FindingLogsMissing,
	FindingHistoryUnavailable, FindingFinalityViolation, FindingCheckStalled, FindingAmountUnknown,
	FindingEndpointsDisagree, FindingEndpointSetAside, FindingCursorAhead,
	FindingUnexplainedOutflow, FindingEscrowShort,
	FindingCertificateInvalid, FindingCertificateConflict, FindingValidatorsUnknown,
	FindingContractUpgraded, FindingDuplicateElsewhere,
}

// Cause is a condition that holds now and needs a person. The ledger keeps one open finding for each.
type Cause struct {
	Kind    FindingKind
	Dataset *Uint256
	// Key tells apart causes of one kind and dataset. A new key is a new finding, which nobody has acknowledged.
	Key      string
	Detail   string
	Evidence map[string]string
	// Proven is set for an artifact mismatch.
	Proven *bool
	// Waiver is set if a person has already decided on this very cause. Its finding then opens as waived.
	Waiver *Waiver
}

// Finding is a cause on record, as the CLI, the API and webhooks show it.
type Finding struct {
	ChainID        uint64            `json:"chain_id"`
	Registry       string            `json:"registry"`
	ID             uint64            `json:"id,string"`
	Kind           FindingKind       `json:"kind"`
	DatasetID      *Uint256          `json:"dataset_id"`
	Detail         string            `json:"detail"`
	NextStep       string            `json:"next_step"`
	Evidence       map[string]string `json:"evidence"`
	Proven         *bool             `json:"proven,omitempty"`
	OpenedAt       time.Time         `json:"opened_at"`
	ResolvedAt     *time.Time        `json:"resolved_at"`
	AcknowledgedAt *time.Time        `json:"acknowledged_at"`
	AcknowledgedBy string            `json:"acknowledged_by,omitempty"`
	// Note is why it was acknowledged.
	Note string `json:"note,omitempty"`
	// Waived is set if the acknowledgement also let the dataset settle without the check.
	Waived bool `json:"waived,omitempty"`
}
