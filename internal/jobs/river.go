package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/riverqueue/river/rivertype"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// maxAttempts covers a dead process and a failover. After that the job is dropped, and its downloads are still due in the ledger.
	maxAttempts = 3
	// maxListed is River's limit, and far more than the dealer lets a queue hold.
	maxListed = 10_000
)

// Kind is that of the first release's jobs too. Those have no tickets, so they end at once.
func (job) Kind() string { return "download" }

func batchQueue(ledger int64) string { return fmt.Sprintf("downloads_%d", ledger) }

func longQueue(ledger int64) string { return fmt.Sprintf("long_downloads_%d", ledger) }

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

// riverQueue leaves the claiming, the order, the time limits and the rescue of jobs to River.
// It lists and adds the jobs of the ledger that it was started for, and works on those of every ledger that it has joined.
type riverQueue struct {
	river.WorkerDefaults[job]
	ledger *ledger.Ledger
	worker *worker
	client *river.Client[*sql.Tx]
	cancel context.CancelFunc
	// joined has a *ledger.Ledger for each id.
	joined sync.Map
	// nextCorrection is when the dealer next has times in the future corrected.
	nextCorrection time.Time
}

func (d Downloads) startRiver(ctx context.Context, l *ledger.Ledger) (*riverQueue, error) {
	if err := Migrate(ctx, l.Store()); err != nil {
		return nil, err
	}
	q := &riverQueue{ledger: l}
	q.joined.Store(l.ID(), l)
	workers := river.NewWorkers()
	river.AddWorker(workers, q)
	timeout := job{Turn: turnFor(d.Lease, 0)}.timeout()
	client, err := river.NewClient(riverdatabasesql.New(l.Store().Postgres()), &river.Config{
		Workers: workers, Queues: d.queuesOf(l),
		MaxAttempts: maxAttempts, JobTimeout: timeout, RescueStuckJobsAfter: timeout,
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: idlePoll / 2,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Minute,
		// River would repeat, in its own words, each database error that is reported here.
		Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, err
	}
	ctx, q.cancel = context.WithCancel(ctx)
	q.client, q.worker = client, d.newWorker(ctx)
	if err := client.Start(ctx); err != nil {
		err = errors.Join(ctx.Err(), err)
		q.cancel()
		q.worker.close()
		return nil, err
	}
	return q, nil
}

func (d Downloads) queuesOf(l *ledger.Ledger) map[string]river.QueueConfig {
	return map[string]river.QueueConfig{
		batchQueue(l.ID()): {MaxWorkers: d.batchPlaces()},
		longQueue(l.ID()):  {MaxWorkers: d.longPlaces()},
	}
}

// join takes another ledger's jobs too.
func (q *riverQueue) join(l *ledger.Ledger) error {
	q.joined.Store(l.ID(), l)
	for name, config := range q.worker.queuesOf(l) {
		if err := q.client.Queues().Add(name, config); err != nil && !errors.Is(err, &river.QueueAlreadyAddedError{}) {
			return err
		}
	}
	return nil
}

func (q *riverQueue) close() {
	q.cancel()
	<-q.client.Stopped()
	q.worker.close()
}

// Timeout is also how long River waits before it rescues the job.
func (q *riverQueue) Timeout(j *river.Job[job]) time.Duration { return j.Args.timeout() }

// Work is called by River.
func (q *riverQueue) Work(ctx context.Context, j *river.Job[job]) error {
	joined, _ := q.joined.Load(j.Args.Ledger)
	l, ok := joined.(*ledger.Ledger)
	if !ok {
		return fmt.Errorf("job %d is in the queue of another deployment", j.ID)
	}
	err := q.worker.work(ctx, l, j.Args)
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		q.worker.failureWarning.Do(func() { q.worker.Logger.Warn("a download could not be recorded; it will be made again", "error", err) })
	}
	return err
}

func (q *riverQueue) list(ctx context.Context) ([]queuedJob, error) {
	if err := q.correctFutureTimes(ctx); err != nil {
		return nil, err
	}
	id := q.ledger.ID()
	listed, err := q.client.JobList(ctx, river.NewJobListParams().Queues(batchQueue(id), longQueue(id)).First(maxListed).States(
		rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled))
	if err != nil {
		return nil, fmt.Errorf("list the jobs in %s: %w", q.ledger.Store().Name(), err)
	}
	jobs := make([]queuedJob, len(listed.Jobs))
	for i, row := range listed.Jobs {
		jobs[i].waiting = row.State == rivertype.JobStateAvailable
		if err := json.Unmarshal(row.EncodedArgs, &jobs[i].job); err != nil {
			return nil, fmt.Errorf("read job %d: %w", row.ID, err)
		}
	}
	return jobs, nil
}

// add wakes this process for a batch, so that a new dataset waits for no poll. Long downloads go in by a transaction,
// which wakes nobody: otherwise this process would take every one of them.
func (q *riverQueue) add(ctx context.Context, jobs []job) error {
	var batches, long []river.InsertManyParams
	for _, j := range jobs {
		options := &river.InsertOpts{Queue: batchQueue(j.Ledger), Priority: j.priority()}
		if j.Long {
			options.Queue = longQueue(j.Ledger)
			long = append(long, river.InsertManyParams{Args: j, InsertOpts: options})
		} else {
			batches = append(batches, river.InsertManyParams{Args: j, InsertOpts: options})
		}
	}
	if len(batches) > 0 {
		if _, err := q.client.InsertMany(ctx, batches); err != nil {
			return err
		}
	}
	if len(long) == 0 {
		return nil
	}
	tx, err := q.ledger.Store().Postgres().BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := q.client.InsertManyTx(ctx, tx, long); err != nil {
		return err
	}
	return tx.Commit()
}

// Work takes downloads that `run` has handed out, for every deployment that the selector fits, until ctx ends.
func (d Downloads) Work(ctx context.Context, s *ledger.Store, selector ledger.Selector) error {
	if err := Migrate(ctx, s); err != nil {
		return err
	}
	// River starts with the first deployment, which may not exist yet.
	var q *riverQueue
	defer func() {
		if q != nil {
			q.close()
		}
	}()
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
			if q == nil {
				q, err = d.startRiver(ctx, l)
			} else {
				err = q.join(l)
			}
			if err != nil {
				return false, err
			}
			joined[l.ID()] = true
			d.Logger.Info("taking downloads", "deployment", deployment.String())
		}
		return false, nil
	})
}
