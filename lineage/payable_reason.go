package lineage

// PayableReason is a fixed code for why a dataset may not be paid, or not yet. It is empty for a yes.
type PayableReason string

// The reasons for a no.
const (
	PayablePaid               PayableReason = PayableReason(RecordPaid)
	PayableRejected           PayableReason = PayableReason(RecordRejected)
	PayableLineageConflict    PayableReason = PayableReason(FindingLineageConflict)
	PayableDuplicateElsewhere PayableReason = PayableReason(FindingDuplicateElsewhere)
	PayableStateMismatch      PayableReason = PayableReason(FindingStateMismatch)
)

// The reasons for an answer that is not known yet.
const (
	PayableUnknownDataset      PayableReason = "unknown_dataset"
	PayableArtifactPending     PayableReason = PayableReason(ReasonArtifactPending)
	PayableNotArchived         PayableReason = PayableReason(ReasonNotArchived)
	PayableInsufficientBalance PayableReason = "insufficient_balance"
	PayableBalanceUnknown      PayableReason = "balance_unknown"
	PayableWouldRevert         PayableReason = "would_revert"
	PayableLedgerDisagrees     PayableReason = "ledger_disagrees"
	PayableEndpointsDisagree   PayableReason = PayableReason(FindingEndpointsDisagree)
	PayableTimeout             PayableReason = "timeout"
)

// PayableReasons lists those above, the reason of each artifact outcome, and the empty one.
func PayableReasons() []PayableReason {
	reasons := []PayableReason{
		PayablePaid, PayableRejected, PayableLineageConflict, PayableDuplicateElsewhere, PayableStateMismatch,
		PayableUnknownDataset, PayableArtifactPending, PayableNotArchived, PayableInsufficientBalance, PayableBalanceUnknown,
		PayableWouldRevert, PayableLedgerDisagrees, PayableEndpointsDisagree, PayableTimeout,
	}
	for _, outcome := range ArtifactOutcomes {
		reasons = append(reasons, PayableReason(outcome.Reason()))
	}
	return reasons
}
