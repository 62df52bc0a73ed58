package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// batchSize bounds the datasets whose facts are in memory at once.
const batchSize = 5000

// batch collects the writes that follow from deciding some datasets.
type batch struct {
	*Tx
	// unlisted are the datasets that have no row yet. They are decided as they are written.
	unlisted []*file
	deleted  []lineage.Uint256
	replaced []wholeRow
	updated  []*datasetRow
	evidence []evidenceRow
	totals   tally
	causes   []lineage.Cause
	// hadFindings lists the datasets whose open findings may have lost their cause.
	hadFindings []lineage.Uint256
	// A dataset's extra payments are replaced together.
	lostExtraPayments []lineage.Uint256
	newExtraPayments  []extraPaymentRow
}

func (tx *Tx) settleBatch(ids []lineage.Uint256) error {
	files, err := tx.files(ids, tx.touched)
	if err != nil {
		return err
	}
	b := &batch{Tx: tx, totals: tally{}}
	for _, f := range files {
		if f.row != nil {
			b.revise(f)
		} else if len(f.Events) > 0 {
			b.unlisted = append(b.unlisted, f)
		}
	}
	return b.write()
}

// revise brings a listed dataset's row up to date, with the smallest write that will do.
func (b *batch) revise(f *file) {
	old := f.row
	if old.hasFindings {
		b.hadFindings = append(b.hadFindings, old.id)
	}
	if len(f.Events) == 0 {
		b.remove(old)
		return
	}
	switch r := b.decideAgain(f); {
	case old.eventsTag != r.eventsTag || old.artifactTag != r.artifactTag || old.recipient != r.recipient:
		b.deleted, b.replaced = append(b.deleted, r.id), append(b.replaced, r)
	case old.verdict != r.verdict:
		b.updated = append(b.updated, r.datasetRow)
	}
}

// remove unlists a dataset that has no canonical event left. Its history stays.
func (b *batch) remove(old *datasetRow) {
	b.deleted = append(b.deleted, old.id)
	b.totals.count(old, -1)
	b.reviseExtraPayments(old, nil)
	if old.amount.valid {
		b.changes = append(b.changes, change{kind: ChangePaymentOrphaned, row: old})
	}
	removal := change{kind: ChangeDatasetRemoved, dataset: &old.id, endsFinal: old.status == lineage.StatusFinal}
	b.announce(removal, func() any { return b.removedDataset(old.id) })
}

// decideAgain returns a dataset's new row, and notes the evidence, totals, findings and changes that go with it.
func (b *batch) decideAgain(f *file) wholeRow {
	n := b.touched[f.DatasetID]
	if n == nil {
		n = &news{}
	}
	took := b.accept(f, n)
	d := b.decide(f, b.now)
	b.causes = append(b.causes, d.Causes...)

	old, r := f.row, derive(f, &d)
	b.reschedule(r, f, &d, n, took)
	moved := old == nil || old.status != r.status || old.entry != r.entry
	if r.statusAt = b.now.UnixMicro(); !moved {
		r.statusAt = old.statusAt
	}
	shown := func() any { return b.show(r, &d) }
	if took.verified {
		b.announce(change{kind: ChangeArtifactVerified, dataset: &r.id}, shown)
	}
	if moved || old.recipient != r.recipient || !slices.Equal(old.extraPayments, r.extraPayments) {
		b.recount(old, r)
	}
	switch statusChange := (change{kind: statusChanges[r.status], row: r}); {
	case moved:
		statusChange.endsFinal = old != nil && old.status == lineage.StatusFinal
		b.announce(statusChange, shown)
	case old.recipient != r.recipient:
		// Reports need the correction, and it is no news to a webhook.
		b.changes = append(b.changes, statusChange)
	}
	return wholeRow{r, d.Submission, d.Payment, d.Artifact}
}

// recount moves a dataset within the totals, and withdraws a payment that another has replaced. old is nil for a new one.
func (b *batch) recount(old, r *datasetRow) {
	b.totals.count(r, +1)
	b.reviseExtraPayments(old, r)
	if old == nil {
		return
	}
	b.totals.count(old, -1)
	if old.amount.valid && (old.amount != r.amount || old.paymentHash != r.paymentHash || old.paymentTime != r.paymentTime) {
		b.changes = append(b.changes, change{kind: ChangePaymentOrphaned, row: old})
	}
}

func (b *batch) write() error {
	if err := b.writeRows(); err != nil {
		return err
	}
	if err := b.writeExtraPayments(); err != nil {
		return err
	}
	if err := b.writeEvidence(b.evidence); err != nil {
		return err
	}
	if err := b.addToTotals(b.totals); err != nil {
		return err
	}
	if err := b.reportForDatasets(b.hadFindings, b.causes); err != nil {
		return err
	}
	return b.writeChanges()
}

func (b *batch) writeRows() error {
	if len(b.deleted) > 0 {
		if err := b.exec(`DELETE FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`, b.id, b.keys(b.deleted)); err != nil {
			return err
		}
	}
	if err := b.insert(datasetsTable, rowsOf(b.replaced, b.wholeValues)); err != nil {
		return err
	}
	if err := b.update(verdictsTable, rowsOf(b.updated, b.verdictValues)); err != nil {
		return err
	}
	// PostgreSQL takes in one row while we decide the next.
	return b.insert(datasetsTable, rowsOf(b.unlisted, func(f *file, row []any) []any { return b.wholeValues(b.decideAgain(f), row) }))
}
