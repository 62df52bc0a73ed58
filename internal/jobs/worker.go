package jobs

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// worker does jobs. A process has one, whichever queue brings them.
type worker struct {
	Downloads
	slots    *slots
	recorder *recorder
	// These keep a warning from being logged for each of many downloads.
	budgetWarning, crawlWarning, failureWarning rate.Sometimes
}

func (d Downloads) newWorker(ctx context.Context) *worker {
	w := &worker{Downloads: d, slots: newSlots(d.Places)}
	w.recorder = newRecorder(ctx, d.UnpaidBudget, func() bool { return !w.slots.allFree() })
	w.budgetWarning.Interval, w.crawlWarning.Interval, w.failureWarning.Interval = time.Hour, time.Minute, 10*time.Second
	return w
}

// close must follow the last job.
func (w *worker) close() { w.recorder.close() }

// work does one job, and returns once all that it did is in the ledger. Repeating it after any failure is safe.
func (w *worker) work(ctx context.Context, l *ledger.Ledger, j job) error {
	if err := l.Store().AwaitWritable(ctx); err != nil {
		return err
	}
	var downloads []ledger.Download
	var use lineage.UnpaidUse
	err := l.View(ctx, func(s *ledger.Snapshot) (err error) {
		if downloads, err = s.Downloads(j.Tickets); err == nil {
			use, err = s.UnpaidUse()
		}
		return err
	})
	if err != nil {
		return err
	}

	var results jobResults
	place := rank{j.priority(), time.Now()}
	starting, stopStarting := context.WithTimeout(ctx, j.startWindow())
	defer stopStarting()
	for i := range downloads {
		if !j.Long && (starting.Err() != nil || !w.slots.acquire(starting, place)) {
			break
		}
		t := &turn{worker: w, ledger: l, download: &downloads[i], job: j, unpaidUse: use}
		results.pending.Add(1)
		go w.takeTurn(ctx, t, results.add)
	}
	results.pending.Wait()
	return results.failure
}

// takeTurn frees its slot without waiting for the last record to be written.
func (w *worker) takeTurn(ctx context.Context, t *turn, done func(error)) {
	began := time.Now()
	last, err := t.run(ctx)
	answered := last != nil && last.evidence != nil && last.evidence.Outcome != lineage.ArtifactInconclusive
	if last == nil {
		done(err)
	} else {
		last.written = done
		w.recorder.records <- last
	}
	if !t.job.Long {
		w.slots.release(answered, time.Since(began))
	}
}

// jobResults waits for a job's downloads, and keeps the first failure.
type jobResults struct {
	pending sync.WaitGroup
	mu      sync.Mutex
	failure error
}

func (r *jobResults) add(err error) {
	r.mu.Lock()
	r.failure = cmp.Or(r.failure, unlessStale(err))
	r.mu.Unlock()
	r.pending.Done()
}

// unlessStale is the error of a piece of work, unless it only went stale.
func unlessStale(err error) error {
	if errors.Is(err, ledger.ErrStale) {
		return nil
	}
	return err
}
