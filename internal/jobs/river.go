package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// DefaultLease is well within the two minutes in which a dead worker's downloads must resume.
	DefaultLease = 30 * time.Second
	// What is due is cut into about queuedBatches, so that a few huge artifacts are shared as evenly as many small ones.
	queuedBatches = 16
)

// downloadJob is River's part: it brings a lease to one worker. Retries and due times stay in the ledger.
type downloadJob struct {
	Ledger int64 `json:"ledger"`
	Lease  int64 `json:"lease"`
}

func (downloadJob) Kind() string { return "download" }

func queueOf(ledger *ledger.Ledger) string { return fmt.Sprintf("downloads_%d", ledger.ID()) }

// A job ends once its downloads have begun, so two at a time keep a process's slots full: one starts while the other loads.
var queueConfig = river.QueueConfig{MaxWorkers: 2}

// Migrate creates or upgrades River's tables. On SQLite there are none.
func Migrate(ctx context.Context, s *ledger.Store) error {
	if s.Postgres() == nil {
		return nil
	}
	migrator, err := rivermigrate.New(riverdatabasesql.New(s.Postgres()), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	return s.WhileMigrating(ctx, func(ctx context.Context) error {
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("create the job queue in %s: %w", s.Name(), err)
		}
		return nil
	})
}

// working runs do while this process takes downloads: from the queues of the given ledgers, and any that do adds.
func (d Downloads) working(ctx context.Context, s *ledger.Store, do func(*river.Client[*sql.Tx]) error, ledgers ...*ledger.Ledger) error {
	if err := Migrate(ctx, s); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	w := d.newWorker(ctx, s, ledgers)
	defer w.close(ctx)
	defer cancel()

	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[downloadJob]) error {
		// The downloads outlive the job, so they get the process's context.
		w.take(ctx, job.Args)
		return nil
	}))
	// River will not start with no queue, and `work` may start before any deployment exists.
	queues := map[string]river.QueueConfig{}
	for _, ledger := range ledgers {
		queues[queueOf(ledger)] = queueConfig
	}
	if len(queues) == 0 {
		queues["downloads_none"] = river.QueueConfig{MaxWorkers: 1, FetchPollInterval: time.Hour}
	}
	client, err := river.NewClient(riverdatabasesql.New(s.Postgres()), &river.Config{
		Workers: workers, Queues: queues,
		MaxAttempts: 1, JobTimeout: -1, FetchCooldown: 5 * time.Millisecond, FetchPollInterval: idlePoll / 2,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Minute,
		// River would repeat, in its own words, each database error that the loops here report.
		Logger: slog.New(slog.DiscardHandler),
	})
	if err == nil {
		err = client.Start(ctx)
	}
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	defer func() { cancel(); <-client.Stopped() }()
	return do(client)
}

// share hands a ledger's due downloads to River, and works on them too.
func (d Downloads) share(ctx context.Context, ledger *ledger.Ledger) error {
	return d.working(ctx, ledger.Store(), func(client *river.Client[*sql.Tx]) error {
		return keepWorking(ctx, d.Logger, "handing out downloads", ledger.Updated, func(ctx context.Context) (bool, error) {
			return d.dispatch(ctx, client, ledger)
		})
	}, ledger)
}

func (d Downloads) dispatch(ctx context.Context, client *river.Client[*sql.Tx], l *ledger.Ledger) (bool, error) {
	tickets, err := ledger.Get(ctx, l, func(s *ledger.Snapshot) ([]ledger.Ticket, error) {
		leased, err := s.Leased()
		if err != nil || leased.Queued > queuedBatches/2 {
			return nil, err
		}
		return s.DueDownloads(l.Store().Now(), 2*feedSize, leased.Tickets)
	})
	if err != nil || len(tickets) == 0 {
		return false, err
	}
	leases, err := l.Lease(ctx, slices.Collect(slices.Chunk(tickets, len(tickets)/queuedBatches+1)), d.Lease)
	if err != nil {
		return false, err
	}
	// If this fails, the leases expire and their tickets are handed out again.
	jobs := make([]river.InsertManyParams, len(leases))
	for i, lease := range leases {
		jobs[i] = river.InsertManyParams{Args: downloadJob{l.ID(), lease}, InsertOpts: &river.InsertOpts{Queue: queueOf(l)}}
	}
	_, err = client.InsertMany(ctx, jobs)
	return true, err
}

// Work takes downloads that `run` has handed out, for every deployment that the selector fits, until ctx ends.
func (d Downloads) Work(ctx context.Context, s *ledger.Store, selector ledger.Selector) error {
	return d.working(ctx, s, func(client *river.Client[*sql.Tx]) error {
		joined := map[int64]bool{}
		return keepWorking(ctx, d.Logger, "listing deployments", never, func(ctx context.Context) (bool, error) {
			deployments, err := s.Deployments(ctx)
			if err != nil {
				return false, err
			}
			for i := range deployments {
				deployment := &deployments[i]
				l := s.Ledger(deployment)
				if joined[l.ID()] || !selector.Matches(deployment) {
					continue
				}
				d.Logger.Info("taking downloads", "deployment", deployment.String())
				if err := client.Queues().Add(queueOf(l), queueConfig); err != nil {
					return false, err
				}
				joined[l.ID()] = true
			}
			return false, nil
		})
	})
}
