package jobs

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// releaseTimeout bounds the wait for the database as a process stops and gives its leases back.
const releaseTimeout = 3 * time.Second

// worker holds leases for as long as their downloads run, however long that is.
type worker struct {
	Downloads
	store *ledger.Store
	pool  *pool
	// emptied is signalled when a lease has no ticket left, and stopped is closed when renewing has ended.
	emptied, stopped chan struct{}

	mu      sync.Mutex
	ledgers map[int64]*ledger.Ledger
	leases  map[int64]map[ledger.Ticket]bool
	// lastFailure keeps one failed commit from being logged for each of its downloads.
	lastFailure error
}

func (d Downloads) newWorker(ctx context.Context, s *ledger.Store, ledgers []*ledger.Ledger) *worker {
	w := &worker{
		Downloads: d,
		store:     s,
		pool:      newPool(ctx, d.Artifacts, d.Places),
		emptied:   make(chan struct{}, 1),
		stopped:   make(chan struct{}),
		ledgers:   map[int64]*ledger.Ledger{},
		leases:    map[int64]map[ledger.Ticket]bool{},
	}
	for _, ledger := range ledgers {
		w.ledgers[ledger.ID()] = ledger
	}
	go w.keepRenewing(ctx)
	return w
}

// close waits for the downloads, which ctx has ended, and frees them for other processes at once.
func (w *worker) close(ctx context.Context) {
	w.pool.close()
	<-w.stopped
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	w.renew(ctx)
}

// take returns once all of a lease's downloads have begun. After a failure the lease expires, and is handed out again.
func (w *worker) take(ctx context.Context, job downloadJob) {
	l := w.ledger(job.Ledger)
	tickets, err := w.store.TakeLease(ctx, job.Lease, w.Lease)
	if len(tickets) == 0 {
		w.report(ctx, err)
		return
	}
	downloads, err := ledger.Get(ctx, l, func(s *ledger.Snapshot) ([]ledger.Download, error) { return s.Downloads(tickets) })
	if err != nil {
		w.report(ctx, err)
		return
	}
	held := make(map[ledger.Ticket]bool, len(downloads))
	for _, download := range downloads {
		held[download.Ticket] = true
	}
	w.mu.Lock()
	w.leases[job.Lease] = held
	w.mu.Unlock()
	if len(downloads) == 0 {
		signal(w.emptied)
	}
	finished := func(ticket ledger.Ticket, err error) {
		w.report(ctx, unlessStale(err))
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(held, ticket)
		if len(held) == 0 {
			signal(w.emptied)
		}
	}
	for _, download := range downloads {
		w.pool.start(ctx, task{download, l, finished})
	}
}

func (w *worker) ledger(id int64) *ledger.Ledger {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ledgers[id] == nil {
		w.ledgers[id] = w.store.LedgerByID(id)
	}
	return w.ledgers[id]
}

func (w *worker) report(ctx context.Context, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != w.lastFailure { //nolint:errorlint // The same value is the same failure.
		w.lastFailure = err
		w.Logger.Warn("a download could not be recorded; it will be made again", "error", err)
	}
}

func (w *worker) keepRenewing(ctx context.Context) {
	defer close(w.stopped)
	// Several renewals can fail before a lease runs out.
	renewal := time.NewTicker(w.Lease / 6)
	defer renewal.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-renewal.C:
		case <-w.emptied:
		}
		w.renew(ctx)
	}
}

func (w *worker) renew(ctx context.Context) {
	remaining := map[int64][]ledger.Ticket{}
	w.mu.Lock()
	for id, held := range w.leases {
		remaining[id] = slices.Collect(maps.Keys(held))
	}
	w.mu.Unlock()
	if len(remaining) == 0 {
		return
	}
	if err := w.store.RenewLeases(ctx, remaining, w.Lease); err != nil {
		w.report(ctx, err)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.leases, func(id int64, _ map[ledger.Ticket]bool) bool {
		tickets, renewed := remaining[id]
		return renewed && len(tickets) == 0
	})
}
