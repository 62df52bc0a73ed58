package database

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
)

const (
	// schemaLock is held while migrating. Deployments' ids, which name their own locks, start at 1.
	schemaLock = 0
	// lockSilence is how long PostgreSQL keeps a lock for a holder that has gone quiet.
	lockSilence = 30 * time.Second
	// heartbeatEvery is how often a holder shows that it is alive, and learns whether it still holds the lock.
	heartbeatEvery = 2 * time.Second
	// lockPollEvery is how often a lock that another process holds is tried again.
	lockPollEvery = 200 * time.Millisecond
)

// heldLock is a lock across processes, which its holder's death frees.
type heldLock interface {
	heartbeat(ctx context.Context) error
	// heldFor is false if a transaction has reached a server on which nobody holds the lock.
	heldFor(ctx context.Context, tx *sqlx.Tx) (bool, error)
	release()
}

// ErrLeadLost means that another process may have become the deployment's indexer.
var ErrLeadLost = errors.New("lost the lock that makes this process the indexer")

// WhileMigrating runs do while no other process changes the schema.
func (db *DB) WhileMigrating(ctx context.Context, do func(context.Context) error) error {
	return db.Holding(ctx, schemaLock, func() {}, do)
}

// Holding runs do under a lock. While another process has it, Holding calls waiting once and tries again.
func (db *DB) Holding(ctx context.Context, id int64, waiting func(), do func(context.Context) error) error {
	lock, err := db.awaitLock(ctx, id, waiting)
	if err != nil {
		return err
	}
	defer lock.release()

	ctx, cancel := context.WithCancelCause(ctx)
	beating := make(chan struct{})
	defer func() { cancel(nil); <-beating }()
	go func() {
		defer close(beating)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(heartbeatEvery):
				if err := lock.heartbeat(ctx); err != nil {
					cancel(fmt.Errorf("%w: %w", ErrLeadLost, db.explain(err)))
				}
			}
		}
	}()
	err = do(context.WithValue(ctx, holderKey{}, holder{lock, cancel}))
	if cause := context.Cause(ctx); errors.Is(cause, ErrLeadLost) {
		return cause
	}
	return err
}

// holder travels in the context of all that is done under a lock.
type holder struct {
	lock heldLock
	stop context.CancelCauseFunc
}

type holderKey struct{}

// confirmLock keeps a lock's holder from writing to a server that has taken over since its last heartbeat.
// That server may lack what the holder wrote when it took the lock, such as its webhooks.
func confirmLock(ctx context.Context, tx *sqlx.Tx) error {
	h, underLock := ctx.Value(holderKey{}).(holder)
	if !underLock {
		return nil
	}
	held, err := h.lock.heldFor(ctx, tx)
	if err == nil && !held {
		err = fmt.Errorf("%w: the server has restarted or failed over", ErrLeadLost)
		h.stop(err)
	}
	return err
}

func (db *DB) awaitLock(ctx context.Context, id int64, waiting func()) (heldLock, error) {
	notify := sync.OnceFunc(waiting)
	for {
		if lock, err := db.dialect.lock(ctx, id); lock != nil || err != nil {
			return lock, db.explain(err)
		}
		notify()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockPollEvery):
		}
	}
}

type fileLock struct{ file *flock.Flock }

func (s *sqlite) lock(_ context.Context, id int64) (heldLock, error) {
	path, err := lockFile(s.path, id)
	if err != nil {
		return nil, err
	}
	file := flock.New(path, flock.SetPermissions(0o666))
	if taken, err := file.TryLock(); !taken {
		return nil, err
	}
	return fileLock{file}, nil
}

func (fileLock) heartbeat(context.Context) error                 { return nil }
func (fileLock) heldFor(context.Context, *sqlx.Tx) (bool, error) { return true, nil }
func (f fileLock) release()                                      { _ = f.file.Close() }
