package jobs

import (
	"context"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	// Records are written together, up to maxRecords at a time, after waiting up to linger for more.
	maxRecords = 2048
	linger     = 100 * time.Millisecond
)

// record is what one slice has to write to the ledger.
type record struct {
	ledger   *ledger.Ledger
	download *ledger.Download
	// evidence is nil unless the attempt has ended. saved has no State if there is nothing to keep.
	evidence *lineage.ArtifactEvidence
	saved    ledger.SavedDownload
	fetched  int64
	// wait postpones the rest of the attempt, if it is not 0.
	wait time.Duration

	// written is called once the record is committed or lost. By then wanted says whether the download
	// should go on, and unpaidUse what the unpaid ones have fetched.
	written   func(error)
	wanted    bool
	unpaidUse lineage.UnpaidUse
}

// recorder writes the records of all of a process's downloads, many to a transaction.
type recorder struct {
	unpaidBudget int64
	// moreToCome reports whether waiting for further records is worth it.
	moreToCome func() bool
	records    chan *record
	stopped    chan struct{}
}

func newRecorder(ctx context.Context, unpaidBudget int64, moreToCome func() bool) *recorder {
	r := &recorder{unpaidBudget, moreToCome, make(chan *record, maxRecords), make(chan struct{})}
	go r.keepWriting(ctx)
	return r
}

// close must follow the last record.
func (r *recorder) close() {
	close(r.records)
	<-r.stopped
}

// write waits for the commit.
func (r *recorder) write(rec *record) error {
	written := make(chan error, 1)
	rec.written = func(err error) { written <- err }
	r.records <- rec
	return <-written
}

func (r *recorder) keepWriting(ctx context.Context) {
	defer close(r.stopped)
	for first := range r.records {
		byLedger := map[*ledger.Ledger][]*record{}
		for _, rec := range r.gather(first) {
			byLedger[rec.ledger] = append(byLedger[rec.ledger], rec)
		}
		for l, records := range byLedger {
			err := l.Update(ctx, func(tx *ledger.Tx) error { return r.apply(tx, records) })
			for _, rec := range records {
				rec.written(err)
			}
		}
	}
}

// gather collects the records that follow the first. It does not keep a download waiting that has more to fetch.
func (r *recorder) gather(first *record) []*record {
	records, urgent := []*record{first}, first.saved.UnderWay
	for deadline := time.Now().Add(linger); len(records) < maxRecords; {
		select {
		case rec, open := <-r.records:
			if !open {
				return records
			}
			records, urgent = append(records, rec), urgent || rec.saved.UnderWay
		default:
			if urgent || !r.moreToCome() || time.Now().After(deadline) {
				return records
			}
			time.Sleep(linger / 50)
		}
	}
	return records
}

func (r *recorder) apply(tx *ledger.Tx, records []*record) (err error) {
	var done []lineage.Uint256
	for _, rec := range records {
		d := rec.download
		if rec.evidence != nil {
			tx.PublishArtifact(d.Dataset, d.ArtifactTask, *rec.evidence)
		}
		if rec.saved.State != nil {
			if rec.wanted, err = tx.SaveDownload(d, rec.saved); err != nil {
				return err
			}
		} else if rec.evidence != nil {
			done = append(done, d.Dataset)
		}
		if rec.wait > 0 {
			if err := tx.PostponeDownload(d, rec.wait); err != nil {
				return err
			}
		}
	}
	if err := tx.ForgetDownloads(done); err != nil {
		return err
	}
	return r.chargeUnpaid(tx, records)
}

func (r *recorder) chargeUnpaid(tx *ledger.Tx, records []*record) error {
	var bytes int64
	var anyUnpaid bool
	for _, rec := range records {
		if !rec.download.Paid {
			bytes, anyUnpaid = bytes+rec.fetched, true
		}
	}
	if !anyUnpaid {
		return nil
	}
	use, err := tx.AddUnpaidUse(bytes, r.unpaidBudget)
	for _, rec := range records {
		rec.unpaidUse = use
	}
	return err
}
