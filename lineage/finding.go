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

var nextSteps = map[FindingKind]string{
	FindingDuplicateElsewhere: "The sponsor should decide whether paying for it again was intended. " +
		"If so, the operator should record why with `arcv-indexer acknowledge`.",
	FindingUnexplainedOutflow: "The registry's owner should explain where the money went. " +
		"If it was rightly sent, the operator should record why with `arcv-indexer acknowledge`.",
	FindingEscrowShort: "The registry's owner should restore the money. " +
		"Until then, some bounties cannot be paid out or refunded in full.",
	FindingArtifactMismatch: "If it is unpaid, validators should not pay it. " +
		"If the mismatch is proven, the sponsor should take it up with the bundler; " +
		"if not, the operator should add an independent --gateway.",
	FindingArtifactLost: "The operator should add another --gateway, and ask the bundler to seed the data again. " +
		"The settlement stays final.",
	FindingArtifactTooLarge: "If the size is real, the operator should raise --max-artifact-size and run `arcv-indexer reverify`.",
	FindingNoncanonicalID:   "The bundler should look for the same object under its canonical id: it may have been registered twice.",
	FindingManifestInvalid: "If it is unpaid, validators should not pay it. " +
		"The contributor must submit a corrected manifest as a new dataset.",
	FindingManifestUnsupported: "The files that it lists were not checked. " +
		"The operator should describe its format with --manifest-format and --manifest-field, " +
		"or check the files and run `arcv-indexer acknowledge --waive`, " +
		"or give --manifest-format none if such lists are the data itself.",
	FindingLineageConflict: "The registry's owner should explain these events: the contract did what its rules forbid.",
	FindingReceiptMismatch: "The operator should compare the transaction on another endpoint, " +
		"then run `arcv-indexer rescan` on its block.",
	FindingStateMismatch: "The operator should run `arcv-indexer doctor` to rule out a wrong --status-enum or --abi. " +
		"If they are right, the registry's owner should explain the record.",
	FindingTransferMissing: "The registry's owner should explain the payment: it was announced, and the money did not move.",
	FindingAmountUnknown: "The operator should add an --rpc endpoint that keeps old state, " +
		"or confirm the amount with the sponsor and run `arcv-indexer acknowledge --waive`.",
	FindingConflictingLog: "The block's receipts settle this once it is final. " +
		"The operator should stop using an endpoint that does it often.",
	FindingLogsMissing:        "The audit keeps looking. If this lasts, the operator should add an --rpc endpoint with full history.",
	FindingHistoryUnavailable: "The operator should lower --from-block, or add an --rpc endpoint that keeps this history.",
	FindingFinalityViolation: "The operator should find out which chain is right. " +
		"To accept the new one, run `arcv-indexer rewind --to` the last block that both share.",
	FindingEndpointsDisagree: "The operator should compare the named endpoints with an independent node, " +
		"and mend or remove the --rpc that is wrong or stuck.",
	FindingCertificateInvalid: "The operator should compare the endpoint with an independent one, and remove it if it is wrong. " +
		"If all serve the same, the validator set may be wrong: check --validators.",
	FindingCertificateConflict: "The operator should replace the --rpc that is on the fork, and then rewind if indexing halts. " +
		"The finding ends once the signed block has been read.",
	FindingValidatorsUnknown: "The operator should add an --rpc with full history, or else pin the present set: " +
		"write it with `arcv-indexer validators` from independent endpoints, and give that file to --validators.",
	FindingEndpointSetAside: "The operator should run `arcv-indexer doctor`, and mend the endpoint or the setting that it names. " +
		"The endpoint returns by itself.",
	FindingCursorAhead: "The operator should compare the block with an explorer's head. " +
		"If the chain has no such block, run the `arcv-indexer rewind` that the detail names; if it has, the nodes must sync.",
	FindingContractUpgraded: "The operator should repeat --abi for each version of the contract, oldest first, " +
		"and check them with `arcv-indexer doctor`, which names any --abi-field or --status-enum that they need. No --rescope is needed.",
	FindingCheckStalled: "The operator should read the check's detail with `arcv-indexer show`, and run `arcv-indexer doctor`.",
}

// NextStep says who should do what about a finding of this kind.
func (k FindingKind) NextStep() string { return nextSteps[k] }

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
