package ledger

import "github.com/arcv-indexer/arcv-indexer/lineage"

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

var statusChanges = map[lineage.Status]ChangeType{
	lineage.StatusPending:    ChangeDatasetPending,
	lineage.StatusConfirming: ChangeDatasetConfirming,
	lineage.StatusVerifying:  ChangeDatasetVerifying,
	lineage.StatusRejected:   ChangeDatasetRejected,
	lineage.StatusFinal:      ChangeSettlementFinal,
	lineage.StatusDisputed:   ChangeSettlementDisputed,
}

// Notifies reports whether webhooks are sent for this type.
func (t ChangeType) Notifies() bool {
	return t == ChangeArtifactVerified || t == ChangeSettlementFinal || t == ChangeSettlementDisputed ||
		t == ChangeFindingOpened || t == ChangeFindingResolved
}

// change is an entry of the feed that is still to be written.
type change struct {
	kind ChangeType
	// row is set for a change of status or payment, and dataset for other changes to one.
	row     *datasetRow
	dataset *lineage.Uint256
	finding uint64
	// extra is set, with row, for a change to a payment after the first.
	extra *payment
	// endsFinal is set if the dataset was final until this change, which webhooks must hear of whatever its type.
	endsFinal bool
	// snapshot is the dataset or finding as it was then, in JSON.
	snapshot string
}

// announce adds a change to the feed. Its subject is copied only if a webhook will need it,
// since a copy is many times the size of the change.
func (tx *Tx) announce(c change, subject func() any) {
	if tx.hasWebhook && (c.kind.Notifies() || c.endsFinal) {
		c.snapshot = mustJSON(subject())
	}
	tx.changes = append(tx.changes, c)
}

var changesTable = table{name: "ledger_changes", columns: []string{
	"deployment_id", "position", "type", "changed_at", "finding_id", "snapshot",
	"dataset_id", "status", "reason", "bounty_id", "contributor", "recipient", "amount",
	"payment_block", "payment_time", "payment_ordinal",
}}

// writeChanges numbers changes from the counter on the locked row, so positions follow commit order with no gaps.
func (tx *Tx) writeChanges() error {
	changes := tx.changes
	tx.changes = nil
	return tx.insert(changesTable, rowsOf(changes, func(c change, row []any) []any {
		tx.FeedPosition++
		var finding, snapshot, status, reason any
		if c.finding != 0 {
			finding = int64(c.finding)
		}
		if c.snapshot != "" {
			snapshot = c.snapshot
		}
		row = append(row, tx.id, int64(tx.FeedPosition), string(c.kind), tx.now.UnixMicro(), finding, snapshot)
		if c.row == nil {
			return append(row, tx.optionalKey(c.dataset), nil, nil, nil, nil, nil, nil, nil, nil, nil)
		}
		if c.kind != ChangePaymentOrphaned && c.kind != ChangeExtraPaymentOrphaned {
			status, reason = string(c.row.status), string(c.row.reason)
		}
		row = append(row, tx.key(c.row.id), status, reason)
		if p := c.extra; p != nil {
			bounty := tx.optionalKey(c.row.bounty.pointer())
			return append(row, bounty, c.row.contributor, p.recipient, p.amount.String(), p.block, p.time, p.ordinal)
		}
		row = tx.entryValues(c.row, row)
		if !c.row.amount.valid {
			return append(row, nil, nil, nil)
		}
		return append(row, c.row.paymentBlock, c.row.paymentTime, nil)
	}))
}
