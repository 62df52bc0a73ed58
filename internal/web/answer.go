package web

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// standing is how much the ledger knows of a dataset's payment. A page's words about money follow from it alone.
type standing string

const (
	// noPayment has neither a log nor a record that tells of one.
	noPayment standing = "none"
	// unlogged is Paid in contract state, with no log to give the amount.
	unlogged standing = "unlogged"
	// confirming and checking have a log that nothing bears out or contradicts yet.
	confirming standing = "confirming"
	checking   standing = "checking"
	// unbacked has a log, and a receipt without the transfer.
	unbacked standing = "unbacked"
	// contested has a log that something else on the chain contradicts.
	contested standing = "contested"
	// paid has a log that every check of the chain bears out. The artifact may still fail.
	paid standing = "paid"
)

// standingOf takes the contract's record as it was last read, or nil.
func standingOf(d *lineage.Dataset, record *lineage.Record) standing {
	if d.Payment == nil {
		calledPaid := record != nil && record.Status == lineage.RecordPaid
		if calledPaid || d.Reason == lineage.ReasonPaymentLogMissing {
			return unlogged
		}
		return noPayment
	}
	switch {
	case d.Checks.Transfer.Result == lineage.Fail:
		return unbacked
	case d.Status == lineage.StatusRejected, onChain(d, lineage.Fail):
		return contested
	case d.Status == lineage.StatusConfirming:
		return confirming
	case onChain(d, lineage.Pending):
		return checking
	}
	return paid
}

// onChain reports whether any check but the artifact's has this result.
func onChain(d *lineage.Dataset, result lineage.Result) bool {
	return slices.ContainsFunc(d.Checks.With(result), func(name lineage.CheckName) bool {
		return name != lineage.CheckArtifact
	})
}

// Advice is the dataset's next step, unless the contract's record tells of a payment that no log does.
func (d *dataset) Advice() string {
	switch {
	case d.Status == lineage.StatusRejected && d.Standing == unlogged:
		return "It was also rejected, which the contract's rules forbid. The registry's owner should explain it."
	case d.Status == lineage.StatusPending && d.Standing == unlogged:
		return "The log may be in a block that is not indexed yet, and the audit will look for it. Nobody needs to act yet."
	}
	return d.NextStep
}

// Payments are the dataset's canonical payments. A sound contract makes at most one.
func (d *dataset) Payments() (payments []lineage.HistoryEntry) {
	for _, entry := range d.History {
		if entry.Event == lineage.DatasetPaid && !entry.Orphaned {
			payments = append(payments, entry)
		}
	}
	return payments
}

// ToAnother reports whether a payment names another address than the submission does.
func (d *dataset) ToAnother(payment lineage.HistoryEntry) bool {
	return d.Submission != nil && *payment.Contributor != *d.Contributor
}

// IrregularlyPaid reports whether there is more to say than that the contributor was paid once.
func (d *dataset) IrregularlyPaid() bool {
	payments := d.Payments()
	return len(payments) > 1 || slices.ContainsFunc(payments, d.ToAnother)
}

// TransferUnchecked reports whether "was paid" rests on the registry's word, as on every chain but Arc.
func (d *dataset) TransferUnchecked() bool {
	return d.Standing == paid && d.Checks.Transfer.Result == lineage.Skipped && !d.Amount.IsZero()
}

// FailedUnpaid names the checks that speak against paying a pending dataset.
func (d *dataset) FailedUnpaid() []lineage.CheckName {
	if d.Status != lineage.StatusPending || d.Standing != noPayment {
		return nil
	}
	return d.Checks.With(lineage.Fail)
}
