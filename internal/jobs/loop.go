// Package jobs does the work that the ledger says is due: chain checks, downloads, and fetching final artifacts again.
//
// It keeps no queue of its own that could be lost: what is due, and when, is always in the ledger,
// and doing a piece twice is harmless.
//
// For downloads, dispatch.go cuts what is due into short jobs (job.go). A queue brings each to a worker: River on PostgreSQL,
// and otherwise one in this process. The worker gives each download a turn (turn.go), whose slices the recorder writes.
package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/arcv-indexer/arcv-indexer/indexer"
)

// idlePoll is how soon a retry that falls due, or another process's request, is noticed.
const idlePoll = 500 * time.Millisecond

// stepFunc does one piece of work, and reports whether there was any.
type stepFunc func(context.Context) (busy bool, err error)

// keepWorking repeats a step for as long as it finds work, and then whenever there may be more.
// It returns when ctx ends or the ledger is lost.
func keepWorking(ctx context.Context, logger *slog.Logger, what string, wake func() <-chan struct{}, step stepFunc) error {
	retry := &backoff.ExponentialBackOff{InitialInterval: idlePoll, MaxInterval: 30 * time.Second, Multiplier: 2}
	for ctx.Err() == nil {
		woken, wait := wake(), idlePoll
		busy, err := step(ctx)
		failed := unlessStale(err) != nil && ctx.Err() == nil
		switch {
		case indexer.LostLedger(err):
			return err
		case failed:
			logger.Warn(what+" failed; trying again", "error", err)
			woken, wait = nil, retry.NextBackOff()
		case busy:
			retry.Reset()
			continue
		}
		select {
		case <-ctx.Done():
		case <-woken:
		case <-time.After(wait):
		}
	}
	return ctx.Err()
}

// never is the wake-up of work that only the clock makes due.
func never() <-chan struct{} { return nil }
