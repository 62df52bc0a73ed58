package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// Up to feedSize due downloads are read at a time, and cut into about batchesPerFeed,
	// so that a few large artifacts are shared among processes as evenly as many small ones.
	feedSize       = 4096
	batchesPerFeed = 16
	// longPerDeal is how many long downloads are queued at a time. The first process to look takes them all.
	longPerDeal = 4
)

// queue holds one ledger's jobs, and runs them: in this process, or through River in any.
type queue interface {
	// list returns the jobs that have not ended.
	list(ctx context.Context) ([]queuedJob, error)
	add(ctx context.Context, jobs []job) error
	// close stops this process's jobs, and waits for them.
	close()
}

type queuedJob struct {
	job
	// waiting is set until a process takes it.
	waiting bool
}

// dealer cuts what is due into jobs. It keeps the queue short, so that the ledger's order decides what goes next.
type dealer struct {
	Downloads
	ledger int64
	dueBy  time.Time
	// queued has the jobs of the queue, and then those that are to be added.
	queued []queuedJob
	// taken has the tickets that a batch must leave out.
	taken map[ledger.Ticket]bool
	jobs  []job
}

// dispatch queues the downloads that are due. It counts the jobs that it added, and those that were there before.
func (d Downloads) dispatch(ctx context.Context, l *ledger.Ledger, q queue, dueBy time.Time) (added, queued int, err error) {
	// A job records its work before it ends, so what is read after this list is never out of date.
	dealer := dealer{Downloads: d, ledger: l.ID(), dueBy: dueBy, taken: map[ledger.Ticket]bool{}}
	if dealer.queued, err = q.list(ctx); err != nil {
		return 0, 0, err
	}
	queued = len(dealer.queued)
	for _, j := range dealer.queued {
		for _, ticket := range j.Tickets {
			dealer.taken[ticket] = true
		}
	}
	err = l.View(ctx, func(s *ledger.Snapshot) error {
		if err := dealer.dealLong(s); err != nil {
			return err
		}
		return dealer.dealBatches(s)
	})
	if err == nil && len(dealer.jobs) > 0 {
		err = q.add(ctx, dealer.jobs)
	}
	return len(dealer.jobs), queued, err
}

func (d *dealer) count(fits func(queuedJob) bool) (count int) {
	for _, j := range d.queued {
		if fits(j) {
			count++
		}
	}
	return count
}

func (d *dealer) dealLong(s *ledger.Snapshot) error {
	downloads, err := s.LongDownloads(d.dueBy)
	if err != nil {
		return err
	}
	for _, long := range downloads {
		if !long.Due || d.taken[long.Ticket] {
			continue
		}
		d.taken[long.Ticket] = true
		if long.Crawling && d.draining {
			long.Doublings = 0 // The shortest turn shows whether it still crawls.
		}
		j := job{
			Ledger: d.ledger, Tickets: tickets{long.Ticket}, Paid: long.Paid, Long: true, Crawling: long.Crawling,
			Turn: turnFor(d.Lease, long.Doublings),
		}
		if d.hasRoomFor(j) {
			d.deal(j)
		}
	}
	return nil
}

// hasRoomFor keeps half of the unpaid places from crawling downloads, whose turns can grow to hours.
func (d *dealer) hasRoomFor(long job) bool {
	alike := func(j queuedJob) bool { return j.Long && j.Paid == long.Paid }
	switch {
	case d.count(func(j queuedJob) bool { return alike(j) && j.waiting }) >= longPerDeal:
		return false
	case long.Paid:
		return true
	case long.Crawling && 2*d.count(func(j queuedJob) bool { return alike(j) && j.Crawling }) >= d.unpaidPlaces():
		return false
	}
	return d.count(alike) < d.unpaidPlaces()
}

func (d *dealer) deal(j job) {
	d.jobs = append(d.jobs, j)
	d.queued = append(d.queued, queuedJob{job: j, waiting: true})
}

func (d *dealer) dealBatches(s *ledger.Snapshot) error {
	const enough = batchesPerFeed / 2
	if d.count(func(j queuedJob) bool { return !j.Long && j.Paid && j.waiting }) > enough {
		return nil
	}
	paid, err := s.DuePaidDownloads(d.dueBy, feedSize, d.taken)
	if err != nil {
		return err
	}
	waiting := d.count(func(j queuedJob) bool { return !j.Long && j.waiting })
	d.addBatches(paid, true)
	if waiting > enough || d.hasPaidBacklog() {
		return nil
	}
	others, err := s.DueDownloads(d.dueBy, feedSize, d.taken)
	d.addBatches(others, false)
	return err
}

// hasPaidBacklog reports whether paid downloads are enough to fill a process. Unpaid ones that were dealt then
// would take places and the gateway's time from the last of them.
func (d *dealer) hasPaidBacklog() bool {
	paid := 0
	for _, j := range d.queued {
		if j.Paid && !j.Long {
			paid += len(j.Tickets)
		}
	}
	return paid >= min(d.Places, feedSize)
}

func (d *dealer) addBatches(due []ledger.Ticket, paid bool) {
	for batch := range slices.Chunk(due, len(due)/batchesPerFeed+1) {
		d.deal(job{Ledger: d.ledger, Tickets: batch, Paid: paid, Turn: turnFor(d.Lease, 0)})
	}
	for _, ticket := range due {
		d.taken[ticket] = true
	}
}
