package api

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/arcv-indexer/arcv-indexer/ledger"
)

const (
	// pollEvery is the most that a stream trails the ledger, for one small query.
	pollEvery = 100 * time.Millisecond
	// batchSize bounds what a stream that is not being read keeps in memory, at about 100 kB.
	batchSize = 200
)

// feed serves any number of streams from one poller, which runs only while there is a stream.
// It polls because the writer may be another process.
type feed struct {
	store   *ledger.Store
	batches singleflight.Group

	mu          sync.Mutex
	subscribers int
	stop        context.CancelFunc
	// ends holds each ledger's last position, and moved is closed when one changes.
	ends  map[int64]uint64
	moved chan struct{}
}

func newFeed(s *ledger.Store) *feed { return &feed{store: s, moved: make(chan struct{})} }

func (f *feed) subscribe() (leave func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.subscribers++; f.subscribers == 1 {
		var ctx context.Context
		ctx, f.stop = context.WithCancel(context.Background())
		go f.poll(ctx)
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.subscribers--; f.subscribers == 0 {
			f.stop()
		}
	}
}

func (f *feed) poll(ctx context.Context) {
	for ctx.Err() == nil {
		// Each stream meets a lasting error itself, at its next heartbeat.
		if deployments, err := f.store.Deployments(ctx); err == nil {
			f.publish(deployments)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

func (f *feed) publish(deployments []ledger.Deployment) {
	ends := make(map[int64]uint64, len(deployments))
	for i := range deployments {
		ends[f.store.Ledger(&deployments[i]).ID()] = deployments[i].FeedPosition
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !maps.Equal(ends, f.ends) {
		close(f.moved)
		f.ends, f.moved = ends, make(chan struct{})
	}
}

// await returns when the ledger has a change after the cursor, or at the latest after the timeout.
func (f *feed) await(ctx context.Context, ledger *ledger.Ledger, cursor ledger.FeedCursor, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for ctx.Err() == nil {
		f.mu.Lock()
		end, moved := f.ends[ledger.ID()], f.moved
		f.mu.Unlock()
		if end > cursor.Position {
			return
		}
		select {
		case <-ctx.Done():
		case <-moved:
		}
	}
}

// batch is some changes, written as events, and the cursor after them.
type batch struct {
	events []byte
	last   ledger.FeedCursor
}

// after reads the changes that follow a cursor. Streams that ask for the same at once share one read.
func (f *feed) after(ctx context.Context, l *ledger.Ledger, cursor ledger.FeedCursor) (batch, error) {
	if ctx.Err() != nil {
		return batch{}, ctx.Err()
	}
	shared, err, _ := f.batches.Do(fmt.Sprint(l.ID(), " ", cursor), func() (any, error) {
		// The stream that asked first may end while others wait.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		changes, err := ledger.Get(ctx, l, func(s *ledger.Snapshot) ([]ledger.Change, error) { return s.Feed(cursor, batchSize) })
		var events bytes.Buffer
		last := cursor
		for i := 0; i < len(changes) && err == nil; i++ {
			last, err = changes[i].Cursor, writeEvent(&events, &changes[i])
		}
		return batch{events.Bytes(), last}, err
	})
	return shared.(batch), err
}
