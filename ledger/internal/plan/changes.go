package plan

import "github.com/arcv-indexer/arcv-indexer/lineage"

// Change is an entry of the change feed. A zero field does not apply.
type Change struct {
	Type    lineage.ChangeType
	Dataset Number
	Finding uint64

	// A change of status repeats the dataset's entry, so that any past report can be made again.
	Status                 lineage.Status
	Reason                 lineage.Reason
	Bounty, Amount         Number
	Contributor, Recipient string
	// These are set with Amount. Ordinal counts the dataset's payments before this one.
	PaymentBlock, PaymentTime int64
	Ordinal                   int

	// Message is the dataset or finding as it is now, if a webhook is to be sent it.
	Message any
}

func statusChange(row *Row) Change {
	return Change{
		Type:         row.Status.Change(),
		Dataset:      Some(row.ID),
		Status:       row.Status,
		Reason:       row.Reason,
		Bounty:       row.Bounty,
		Amount:       row.Amount,
		Contributor:  row.Contributor,
		Recipient:    row.Recipient,
		PaymentBlock: row.PaymentBlock,
		PaymentTime:  row.PaymentTime,
	}
}

func extraPaymentChange(row *Row, payment Payment) Change {
	change := statusChange(row)
	change.Type = lineage.ChangeExtraPaymentCounted
	change.Amount, change.Recipient = Some(payment.Amount), payment.Recipient
	change.PaymentBlock, change.PaymentTime, change.Ordinal = payment.Block, payment.Time, payment.Ordinal
	return change
}

// withdrawal repeats the change that counted a payment, without a status.
func withdrawal(kind lineage.ChangeType, counted Change) Change {
	counted.Type, counted.Status, counted.Reason = kind, "", ""
	return counted
}

// announceDataset adds a change to the feed. Webhooks must hear of any status that follows final, whatever its type.
func (p *planner) announceDataset(change Change, old, row *Row, decision *lineage.Decision) {
	endsFinal := change.Status != "" && old != nil && old.Status == lineage.StatusFinal
	if p.HasWebhook && (change.Type.Notifies() || endsFinal) {
		change.Message = p.Show(row, decision)
	}
	p.Changes = append(p.Changes, change)
}

func (p *planner) announceFinding(kind lineage.ChangeType, finding *Finding) {
	change := Change{Type: kind, Dataset: NumberOf(finding.DatasetID), Finding: finding.ID}
	if p.HasWebhook && kind.Notifies() {
		change.Message = p.ShowFinding(finding, p.statuses[change.Dataset])
	}
	p.Changes = append(p.Changes, change)
}
