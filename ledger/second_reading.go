package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// SecondReading is how far the final blocks' logs have been compared with another endpoint's.
func (s *Snapshot) SecondReading() (r lineage.SecondReading, err error) {
	err = s.Bookmark(bookmarkSecondReading, &r)
	r.StartAt(s.FromBlock)
	return r, err
}

// NoteFirstReading records who has served the newest blocks, so that the second reading asks someone else.
func (tx *Tx) NoteFirstReading(run lineage.FirstReading) error {
	return tx.changeSecondReading(func(r *lineage.SecondReading) { r.AddFirstReading(run) })
}

// ReadAgain records that blocks below next are compared, in a reading that began from prior, and what is left unsettled.
func (tx *Tx) ReadAgain(epoch int64, prior lineage.SecondReading, next uint64, unsettled []lineage.Difference) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	return tx.changeSecondReading(func(r *lineage.SecondReading) { r.Advance(prior, next, unsettled) })
}

// NoteLogRefusal records who keeps the second reading waiting. The zero value is nobody.
func (tx *Tx) NoteLogRefusal(refusal lineage.LogRefusal) error {
	return tx.changeSecondReading(func(r *lineage.SecondReading) { r.Refusal = refusal })
}

func (tx *Tx) forgetSecondReadingFrom(height uint64) error {
	return tx.changeSecondReading(func(r *lineage.SecondReading) { r.ForgetFrom(height) })
}

func (tx *Tx) returnSecondReadingTo(height uint64) error {
	return tx.changeSecondReading(func(r *lineage.SecondReading) { r.ReturnTo(height) })
}

func (tx *Tx) changeSecondReading(change func(*lineage.SecondReading)) error {
	r, err := tx.SecondReading()
	if err != nil {
		return err
	}
	unsettled, refusal := slices.Clone(r.Unsettled), r.Refusal
	change(&r)
	if err := tx.SetBookmark(bookmarkSecondReading, r); err != nil {
		return err
	}
	if slices.Equal(unsettled, r.Unsettled) && refusal == r.Refusal {
		return nil
	}
	return tx.report(plan.SourceSecondReading, r.Causes())
}
