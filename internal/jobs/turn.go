package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
	"github.com/arcv-indexer/arcv-indexer/verifier/arweave"
)

const (
	// A slice ends, and its progress is saved, once it has fetched sliceBytes and has lasted sliceTime. Saving costs
	// a round trip to the gateway and a commit, which are then a small part of it. The end of a turn ends a slice too.
	sliceBytes = 32 << 20
	sliceTime  = 2 * time.Second
	// freeBytes is what an unpaid download may begin with when the budget is spent, so that small ones never wait for it.
	freeBytes = 1 << 20
	// wantedEvery is how often a running download asks whether it is still wanted.
	wantedEvery = 2 * time.Second
	// crawlWait is for a download that Drain has left. A `run` then takes it up.
	crawlWait = time.Minute
)

// turn is one download's part of a job: a first look or a long turn, of one or more slices.
type turn struct {
	*worker
	ledger    *ledger.Ledger
	download  *ledger.Download
	job       job
	unpaidUse lineage.UnpaidUse

	began, deadline time.Time
	saved           ledger.SavedDownload
	fetched         int64
	advanced        bool
}

// run returns the last record, which is still to be written, or nil if there is none.
func (t *turn) run(ctx context.Context) (*record, error) {
	t.began = time.Now()
	t.deadline = t.began.Add(t.job.firstLook())
	if t.job.Long {
		t.deadline = t.began.Add(t.job.Turn)
		if wait := t.budgetWait(); wait > 0 {
			return &record{ledger: t.ledger, download: t.download, wait: wait}, nil
		}
	}
	if t.download.Paid {
		ctx = arweave.AsPaid(ctx)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	watch := time.AfterFunc(wantedEvery, func() { t.watch(ctx, stop) })
	defer watch.Stop()

	last, err := t.runSlices(ctx)
	if err != nil && errors.Is(context.Cause(ctx), ledger.ErrStale) {
		return nil, nil
	}
	return last, err
}

func (t *turn) runSlices(ctx context.Context) (last *record, err error) {
	store := t.ledger.DownloadStore(t.download)
	if t.download.HasProgress {
		if t.saved, err = store.Saved(ctx); err != nil {
			return nil, err
		}
	}
	for {
		result, err := t.Artifacts.Continue(ctx, verifier.Slice{
			ArtifactTask: t.download.ArtifactTask, State: t.saved.State, Store: store, AskAgain: t.draining,
			Deadline: t.deadline, Bounds: t.bounds(),
		})
		if err != nil {
			return nil, err
		}
		rec := t.recordOf(result)
		if result.Evidence != nil {
			return rec, nil
		}
		timeIsLeft := time.Until(t.deadline) > t.deadline.Sub(t.began)/10
		if !result.ReachedBounds || !timeIsLeft {
			t.endTurn(rec, result)
			return rec, nil
		}
		if result.Advanced && result.Fetched >= sliceBytes {
			rec.saved.Doublings = 0
		}
		if err := t.recorder.write(rec); err != nil || !rec.wanted {
			return nil, err
		}
		t.saved, t.unpaidUse = rec.saved, rec.unpaidUse
		if wait := t.budgetWait(); wait > 0 {
			return &record{ledger: t.ledger, download: t.download, wait: wait}, nil
		}
	}
}

func (t *turn) bounds() arweave.Bounds {
	bounds := arweave.Bounds{Bytes: sliceBytes, Earliest: time.Now().Add(min(sliceTime, t.job.Turn/10))}
	if !t.download.Paid {
		bounds.MostBytes = max(t.unpaidUse.Room(t.UnpaidBudget, t.ledger.Store().Now()), freeBytes)
	}
	return bounds
}

// budgetWait is how long the download must wait for the unpaid budget, or 0.
func (t *turn) budgetWait() time.Duration {
	if t.download.Paid {
		return 0
	}
	wait := t.unpaidUse.Wait(t.UnpaidBudget, t.ledger.Store().Now())
	if wait > 0 {
		t.budgetWarning.Do(func() {
			t.Logger.Warn("unpaid datasets have used up --unpaid-budget, so their long downloads wait for it or for a payment",
				"dataset", t.download.Dataset.String(), "wait", wait.Round(time.Second).String())
		})
	}
	return wait
}

func (t *turn) recordOf(result verifier.SliceResult) *record {
	t.fetched += result.Fetched
	t.advanced = t.advanced || result.Advanced
	rec := &record{ledger: t.ledger, download: t.download, evidence: result.Evidence, fetched: result.Fetched}
	rec.saved = ledger.SavedDownload{State: result.State, Progress: result.Progress}
	if result.Evidence == nil {
		rec.saved.UnderWay, rec.saved.Doublings = true, t.saved.Doublings
	}
	return rec
}

// endTurn says how a download goes on that a long turn has not finished. A first look is too short to tell.
func (t *turn) endTurn(last *record, result verifier.SliceResult) {
	if !t.job.Long {
		return
	}
	if !t.advanced {
		// The gateway ignores ranges, or is slow to answer. Only more time can help.
		last.saved.Doublings = min(last.saved.Doublings+1, maxDoublings)
	}
	last.saved.Crawling = lineage.Crawls(t.fetched, time.Since(t.began), result.Lacking)
	if last.saved.Crawling && t.draining {
		last.wait = crawlWait
		t.crawlWarning.Do(func() {
			t.Logger.Warn("a download is too slow to wait for, and the next sync or run goes on with it; another --gateway may be faster",
				"dataset", t.download.Dataset.String(), "bytes", result.Progress.Bytes)
		})
	}
}

// watch stops the download when it is no longer wanted, as after a rejection. A database that is away stops nothing.
func (t *turn) watch(ctx context.Context, stop context.CancelCauseFunc) {
	for {
		wanted, err := ledger.Get(ctx, t.ledger, func(s *ledger.Snapshot) (bool, error) { return s.IsWanted(t.download) })
		if err == nil && !wanted {
			stop(ledger.ErrStale)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wantedEvery):
		}
	}
}
