package plan

import (
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

const (
	// MaxShownID bounds a storage id or a name. A real id has 43 characters, and the event keeps all of any other.
	MaxShownID = 200
	// MaxDetail bounds the text of a check, a finding or an acknowledgement, which quote nodes, gateways and people.
	MaxDetail = 2000
)

// ShownTime is one of our own times as people see it, in whole seconds.
func ShownTime(t time.Time) time.Time { return t.Truncate(time.Second).UTC() }

// Show takes the status from the row, as the views do, and explains it with checks derived from the same facts.
func (b *Basis) Show(row *Row, d *lineage.Decision) lineage.Dataset {
	dataset := lineage.Dataset{
		ChainID:     b.ChainID,
		Registry:    b.Registry,
		DatasetID:   row.ID,
		BountyID:    row.Bounty.Pointer(),
		Contributor: contributorOf(d),
		Status:      row.Status,
		Reason:      row.Reason,
		NextStep:    d.NextStep(),
		Amount:      row.Amount.Pointer(),
		Currency:    b.Rules.Currency,
		Checks:      d.Checks,
	}
	dataset.ArtifactSummary = d.ArtifactEvidence.Summary()
	if d.Submission != nil {
		dataset.Submission = new(d.Submission.Ref())
		dataset.DataSHA256 = &d.Submission.DataSHA256
	}
	if d.Artifact != nil {
		dataset.ArweaveTxID = new(text.Printable(d.Artifact.ArweaveTxID, MaxShownID))
	}
	if d.Payment != nil {
		dataset.Payment = &lineage.PaymentRef{LogRef: d.Payment.Ref(), AttestedBy: d.AttestedBy(b.Horizon)}
		dataset.Recipient = &d.Payment.Account
	}
	for _, extra := range d.ExtraPayments {
		shown := lineage.ExtraPayment{LogRef: extra.Ref(), Recipient: extra.Account, Amount: extra.Amount}
		dataset.ExtraPayments = append(dataset.ExtraPayments, shown)
	}
	if d.Payable != nil {
		dataset.Payable = new(*d.Payable)
		dataset.Payable.Detail = text.Printable(d.Payable.Detail, MaxDetail)
	}
	if row.ArchivedKnown {
		dataset.Archived = new(row.Archived)
	}
	if row.Status == lineage.StatusFinal {
		dataset.FinalizedAt = new(ShownTime(row.StatusAt))
	}
	if next := row.Schedules.NextTry(); next != nil {
		dataset.NextTryAt = new(ShownTime(*next))
	}
	for _, check := range dataset.Checks.InOrder() {
		check.Detail = text.Printable(check.Detail, MaxDetail)
	}
	return dataset
}
