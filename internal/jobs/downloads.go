package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// feedSize is how many due downloads are read from the ledger at a time.
const feedSize = 2048

// Downloads checks artifacts.
type Downloads struct {
	Artifacts *verifier.Artifacts
	// Places is the most short downloads that run at once in this process.
	Places int
	// Lease is how long a dead process keeps its downloads from the others.
	Lease  time.Duration
	Logger *slog.Logger
}

// feeder hands one ledger's due downloads to a pool in the same process.
type feeder struct {
	ledger *ledger.Ledger
	pool   *pool
	// finished is signalled as downloads end.
	finished chan struct{}

	mu       sync.Mutex
	underWay map[ledger.Ticket]bool
	failure  error
}

func (d Downloads) feeder(ctx context.Context, l *ledger.Ledger) *feeder {
	return &feeder{
		ledger:   l,
		pool:     newPool(ctx, d.Artifacts, d.Places),
		finished: make(chan struct{}, 1),
		underWay: map[ledger.Ticket]bool{},
	}
}

// feed starts what is due, and reports how many it started and how many were running before.
func (f *feeder) feed(ctx context.Context, dueBy time.Time) (started, running int, err error) {
	f.mu.Lock()
	underWay, err := maps.Clone(f.underWay), f.failure
	f.failure = nil
	f.mu.Unlock()
	if err != nil {
		return 0, len(underWay), err
	}
	downloads, err := ledger.Get(ctx, f.ledger, func(s *ledger.Snapshot) ([]ledger.Download, error) {
		tickets, err := s.DueDownloads(dueBy, feedSize, underWay)
		if err != nil {
			return nil, err
		}
		return s.Downloads(tickets)
	})
	for _, download := range downloads {
		f.mu.Lock()
		f.underWay[download.Ticket] = true
		f.mu.Unlock()
		f.pool.start(ctx, task{download, f.ledger, f.finish})
	}
	return len(downloads), len(underWay), err
}

func (f *feeder) finish(ticket ledger.Ticket, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.underWay, ticket)
	f.failure = cmp.Or(f.failure, unlessStale(err))
	signal(f.finished)
}

// signal does not wait: signals that are not read merge into one.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// Drain tries once, in this process, every download that waits for no clock.
func (d Downloads) Drain(ctx context.Context, l *ledger.Ledger) error {
	ctx, cancel := context.WithCancel(ctx)
	f := d.feeder(ctx, l)
	defer f.pool.close()
	defer cancel()
	for {
		started, running, err := f.feed(ctx, ledger.Untried)
		if err != nil || started+running == 0 {
			return err
		}
		if started == 0 {
			<-f.finished
		}
	}
}

// Run downloads what falls due until ctx ends. On PostgreSQL it shares the work with every `work` process.
func (d Downloads) Run(ctx context.Context, ledger *ledger.Ledger) error {
	if ledger.Store().Postgres() != nil {
		// Sharing ends early only if the database was out of reach as it began.
		share := func(ctx context.Context) (bool, error) { return false, d.share(ctx, ledger) }
		return keepWorking(ctx, d.Logger, "starting the job queue", never, share)
	}
	ctx, cancel := context.WithCancel(ctx)
	f := d.feeder(ctx, ledger)
	defer f.pool.close()
	defer cancel()
	return keepWorking(ctx, d.Logger, "downloading", ledger.Updated, func(ctx context.Context) (bool, error) {
		started, _, err := f.feed(ctx, ledger.Store().Now())
		return started > 0, err
	})
}
