package jobs

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

// localQueue runs jobs in this process, with the places and the order that River gives them.
type localQueue struct {
	worker  *worker
	ledger  *ledger.Ledger
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// finished is signalled as jobs end. Signals that are not read merge into one.
	finished chan struct{}

	mu      sync.Mutex
	jobs    []*queuedJob
	failure error
}

func (d Downloads) newLocalQueue(ctx context.Context, l *ledger.Ledger) *localQueue {
	q := &localQueue{ledger: l, finished: make(chan struct{}, 1)}
	q.ctx, q.cancel = context.WithCancel(ctx)
	q.worker = d.newWorker(q.ctx)
	return q
}

// list fails once for each failure of jobs.
func (q *localQueue) list(context.Context) (jobs []queuedJob, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, j := range q.jobs {
		jobs = append(jobs, *j)
	}
	err, q.failure = q.failure, nil
	return jobs, err
}

func (q *localQueue) add(_ context.Context, jobs []job) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, j := range jobs {
		q.jobs = append(q.jobs, &queuedJob{job: j, waiting: true})
	}
	slices.SortStableFunc(q.jobs, func(a, b *queuedJob) int { return cmp.Compare(a.priority(), b.priority()) })
	q.startWaiting()
	return nil
}

// startWaiting needs the lock.
func (q *localQueue) startWaiting() {
	freeIfLong := map[bool]int{true: q.worker.longPlaces(), false: q.worker.batchPlaces()}
	for _, j := range q.jobs {
		if !j.waiting {
			freeIfLong[j.Long]--
		}
	}
	for _, j := range q.jobs {
		if j.waiting && freeIfLong[j.Long] > 0 {
			freeIfLong[j.Long]--
			j.waiting = false
			q.running.Go(func() { q.finish(j, q.worker.work(q.ctx, q.ledger, j.job)) })
		}
	}
}

func (q *localQueue) finish(j *queuedJob, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = slices.DeleteFunc(q.jobs, func(other *queuedJob) bool { return other == j })
	q.failure = cmp.Or(q.failure, err, q.ctx.Err())
	if q.ctx.Err() == nil {
		q.startWaiting()
	}
	select {
	case q.finished <- struct{}{}:
	default:
	}
}

func (q *localQueue) close() {
	q.cancel()
	q.running.Wait()
	q.worker.close()
}
