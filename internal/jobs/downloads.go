package jobs

import (
	"context"
	"log/slog"
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

const (
	// DefaultDownloads hides a distant gateway's latency. Only a gateway that keeps up ever sees that many.
	DefaultDownloads = 384
	// DefaultUnpaidBudget is in bytes a day. Storing that much on Arweave costs about a thousand dollars.
	DefaultUnpaidBudget = 100 << 30

	// batchesAtOnce keeps a process's slots full while some batches load and others publish.
	batchesAtOnce = 8
	// Long downloads that no settlement waits for have unpaidPlaces in all processes together.
	// Each process has paidPlaces more, so a paid one never waits for them.
	unpaidPlaces = 48
	paidPlaces   = 16
)

// Downloads checks artifacts.
type Downloads struct {
	Artifacts *verifier.Artifacts
	// Places is the most downloads that have their first look at once in this process. It bounds the long ones too.
	Places int
	// Lease is a job's time limit, after which a dead process's downloads go to another.
	Lease time.Duration
	// UnpaidBudget is the bytes a day that all unpaid datasets share.
	UnpaidBudget int64
	Logger       *slog.Logger

	// draining is set within Drain.
	draining bool
}

func (d Downloads) batchPlaces() int { return min(batchesAtOnce, d.Places) }

func (d Downloads) unpaidPlaces() int { return min(unpaidPlaces, d.Places) }

func (d Downloads) longPlaces() int { return d.unpaidPlaces() + min(paidPlaces, d.Places) }

// Drain tries once, in this process, every download that waits for no clock. It asks even gateways that have
// lately served a wrong body, and leaves a download that crawls for later.
func (d Downloads) Drain(ctx context.Context, l *ledger.Ledger) error {
	d.draining = true
	q := d.newLocalQueue(ctx, l)
	defer q.close()
	for {
		added, queued, err := d.dispatch(ctx, l, q, ledger.Untried)
		if err != nil {
			return err
		}
		if added+queued == 0 {
			return l.ForgetUnwantedDownloads(ctx)
		}
		if added == 0 {
			<-q.finished
		}
	}
}

// Run downloads what falls due until ctx ends. On PostgreSQL it shares the work with every `work` process.
func (d Downloads) Run(ctx context.Context, l *ledger.Ledger) error {
	// A start ends early only if the database is out of reach.
	return keepWorking(ctx, d.Logger, "starting the downloads", never, func(ctx context.Context) (bool, error) {
		return false, d.run(ctx, l)
	})
}

func (d Downloads) run(ctx context.Context, l *ledger.Ledger) error {
	settings := ledger.DownloadSettings{Gateways: d.Artifacts.Gateways(), MaxSize: d.Artifacts.MaxSize(), UnpaidBudget: d.UnpaidBudget}
	if err := l.Update(ctx, func(tx *ledger.Tx) error { return tx.NoteDownloadSettings(settings) }); err != nil {
		return err
	}
	q, err := d.openQueue(ctx, l)
	if err != nil {
		return err
	}
	defer q.close()
	return keepWorking(ctx, d.Logger, "downloading", l.Updated, func(ctx context.Context) (bool, error) {
		added, _, err := d.dispatch(ctx, l, q, l.Store().Now())
		return added > 0, err
	})
}

func (d Downloads) openQueue(ctx context.Context, l *ledger.Ledger) (queue, error) {
	if l.Store().Postgres() == nil {
		return d.newLocalQueue(ctx, l), nil
	}
	return d.startRiver(ctx, l)
}
