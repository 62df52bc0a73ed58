package store

import (
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// batchSize bounds the datasets whose facts are in memory at once.
const batchSize = 5000

// settle decides again every dataset that the Tx bears on, and writes what follows.
func (tx *Tx) settle() error {
	if err := tx.markUnheardOf(); err != nil {
		return err
	}
	if err := tx.writeAddedEvents(); err != nil {
		return err
	}
	if err := tx.touchRelatives(); err != nil {
		return err
	}
	for ids := range slices.Chunk(slices.SortedFunc(maps.Keys(tx.touched), lineage.Uint256.Compare), batchSize) {
		if err := tx.settleBatch(ids); err != nil {
			return err
		}
	}
	if tx.touchedAll {
		if err := tx.eachPageOfIDs(tx.settleUntouched); err != nil {
			return err
		}
	}
	if tx.rivalsChanged {
		if err := tx.reportRivals(); err != nil {
			return err
		}
	}
	return tx.writeChanges()
}

// markUnheardOf finds the new datasets above every stored id. Ids rise, so in a backfill that is nearly all.
func (tx *Tx) markUnheardOf() error {
	if len(tx.added) == 0 {
		return nil
	}
	highest, err := tx.ids(`SELECT dataset_id FROM ledger_events WHERE deployment_id = $1 AND dataset_id IS NOT NULL ORDER BY dataset_id DESC LIMIT 1`, tx.id)
	for id, n := range tx.touched {
		n.unheardOf = !n.restood && (len(highest) == 0 || id.Compare(highest[0]) > 0)
	}
	return err
}

func (tx *Tx) settleUntouched(ids []lineage.Uint256) error {
	return tx.settleBatch(slices.DeleteFunc(ids, func(id lineage.Uint256) bool { return tx.touched[id] != nil }))
}

func (s *Snapshot) eachPageOfIDs(visit func([]lineage.Uint256) error) error {
	query := DatasetQuery{Limit: batchSize}
	for {
		ids, err := s.datasetIDs(query)
		if err != nil || len(ids) == 0 {
			return err
		}
		query.After = new(ids[len(ids)-1])
		if err := visit(ids); err != nil {
			return err
		}
	}
}

// touchRelatives follows a changed submission to its twins, and a changed bounty to its datasets.
func (tx *Tx) touchRelatives() error {
	var submissions []*lineage.Event
	var bounties []lineage.Uint256
	for _, event := range tx.shifted {
		if event.Kind == lineage.BountyCreated {
			bounties = append(bounties, event.BountyID)
		} else {
			submissions = append(submissions, event)
		}
	}
	if len(bounties) > 0 {
		if err := tx.touchWhere(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND bounty_id = ANY($2::numeric[])`, tx.id, tx.keys(distinct(bounties))); err != nil {
			return err
		}
	}
	return tx.touchTwins(submissions)
}

// batch collects the writes that follow from deciding some datasets.
type batch struct {
	*Tx
	evidence []evidenceRow
	deleted  []lineage.Uint256
	inserted []wholeRow
	updated  []*datasetRow
	totals   tally
	causes   []lineage.Cause
	// hadFindings lists the datasets whose open findings may have lost their cause.
	hadFindings []lineage.Uint256
}

func (tx *Tx) settleBatch(ids []lineage.Uint256) error {
	files, err := tx.files(ids, tx.touched)
	if err != nil {
		return err
	}
	b := &batch{Tx: tx, totals: tally{}}
	for _, f := range files {
		if f.row != nil && f.row.hasFindings {
			b.hadFindings = append(b.hadFindings, f.DatasetID)
		}
		if len(f.Events) > 0 {
			err = b.decideAgain(f)
		} else if f.row != nil {
			b.remove(f.row)
		}
		if err != nil {
			return err
		}
	}
	return b.write()
}

// remove unlists a dataset that has no canonical event left. Its history stays.
func (b *batch) remove(old *datasetRow) {
	b.deleted = append(b.deleted, old.id)
	b.totals.count(old, -1)
	if old.amount.valid {
		b.changes = append(b.changes, change{kind: ChangePaymentOrphaned, row: old})
	}
	b.changes = append(b.changes, change{kind: ChangeDatasetRemoved, dataset: &old.id})
}

func (b *batch) decideAgain(f *file) error {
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
	switch {
	case old == nil || old.eventsTag != r.eventsTag || old.artifactTag != r.artifactTag:
		if old != nil {
			b.deleted = append(b.deleted, r.id)
		}
		b.inserted = append(b.inserted, wholeRow{r, d.Submission, d.Payment, d.Artifact})
	case old.verdict != r.verdict:
		b.updated = append(b.updated, r)
	}

	shown := func() any { return b.show(r, &d) }
	if took.verified {
		if err := b.announce(change{kind: ChangeArtifactVerified, dataset: &r.id}, shown); err != nil {
			return err
		}
	}
	if !moved {
		return nil
	}
	if old != nil {
		b.totals.count(old, -1)
		if old.amount.valid && (old.amount != r.amount || old.paymentHash != r.paymentHash || old.paymentTime != r.paymentTime) {
			b.changes = append(b.changes, change{kind: ChangePaymentOrphaned, row: old})
		}
	}
	b.totals.count(r, +1)
	return b.announce(change{kind: statusChanges[r.status], row: r}, shown)
}

func (b *batch) write() error {
	if len(b.deleted) > 0 {
		if err := b.exec(`DELETE FROM ledger_datasets WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`, b.id, b.keys(b.deleted)); err != nil {
			return err
		}
	}
	if err := b.insert(datasetsTable, rowsOf(b.inserted, b.wholeValues)); err != nil {
		return err
	}
	if err := b.update(verdictsTable, rowsOf(b.updated, b.verdictValues)); err != nil {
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
