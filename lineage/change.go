package lineage

// ChangeType is what an entry of the change feed tells of.
type ChangeType string

// The types of change.
const (
	ChangeDatasetPending     ChangeType = "dataset.pending"
	ChangeDatasetConfirming  ChangeType = "dataset.confirming"
	ChangeDatasetVerifying   ChangeType = "dataset.verifying"
	ChangeDatasetRejected    ChangeType = "dataset.rejected"
	ChangeSettlementFinal    ChangeType = "settlement.final"
	ChangeSettlementDisputed ChangeType = "settlement.disputed"
	// ChangeDatasetRemoved means that none of the dataset's events is canonical any more.
	ChangeDatasetRemoved ChangeType = "dataset.removed"
	// ChangePaymentOrphaned repeats a payment that no longer counts. The dataset's new status follows it.
	ChangePaymentOrphaned ChangeType = "payment.orphaned"
	// ChangeExtraPaymentCounted gives a payment after a dataset's first, with the dataset's status, each time that either changes.
	ChangeExtraPaymentCounted ChangeType = "extra_payment.counted"
	// ChangeExtraPaymentOrphaned repeats such a payment when it no longer counts.
	ChangeExtraPaymentOrphaned ChangeType = "extra_payment.orphaned"
	ChangeArtifactVerified     ChangeType = "artifact.verified"
	ChangeFindingOpened        ChangeType = "finding.opened"
	ChangeFindingResolved      ChangeType = "finding.resolved"
	ChangeFindingAcknowledged  ChangeType = "finding.acknowledged"
)

// ChangeTypes lists them all.
var ChangeTypes = [...]ChangeType{
	ChangeDatasetPending, ChangeDatasetConfirming, ChangeDatasetVerifying, ChangeDatasetRejected, ChangeSettlementFinal,
	ChangeSettlementDisputed, ChangeDatasetRemoved, ChangePaymentOrphaned, ChangeExtraPaymentCounted,
	ChangeExtraPaymentOrphaned, ChangeArtifactVerified, ChangeFindingOpened, ChangeFindingResolved,
	ChangeFindingAcknowledged,
}

var statusChanges = map[Status]ChangeType{
	StatusPending:    ChangeDatasetPending,
	StatusConfirming: ChangeDatasetConfirming,
	StatusVerifying:  ChangeDatasetVerifying,
	StatusRejected:   ChangeDatasetRejected,
	StatusFinal:      ChangeSettlementFinal,
	StatusDisputed:   ChangeSettlementDisputed,
}

// Change is the type of change that announces a status.
func (s Status) Change() ChangeType { return statusChanges[s] }

// Notifies reports whether webhooks are sent for this type.
func (t ChangeType) Notifies() bool {
	switch t {
	case ChangeArtifactVerified, ChangeSettlementFinal, ChangeSettlementDisputed, ChangeFindingOpened, ChangeFindingResolved:
		return true
	}
	return false
}
