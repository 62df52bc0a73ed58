package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
)

const (
	// schemaLock is held while migrating. Deployments' ids, which name their own locks, start at 1.
	schemaLock = 0
	// lockSilence is how long PostgreSQL keeps a lock for a holder that has gone quiet.
	lockSilence = 30 * time.Second
	// lockPulse is how often a holder shows that it is alive, and learns whether it still holds the lock.
	lockPulse = 2 * time.Second
)

// heldLock is a lock across processes, which its holder's death frees.
type heldLock interface {
	pulse(ctx context.Context) error
	// heldFor is false if a transaction has reached a server on which nobody holds the lock.
	heldFor(ctx context.Context, tx *sqlx.Tx) (bool, error)
	release()
}

// ErrLeadLost means that another process may have become the deployment's indexer.
var ErrLeadLost = errors.New("lost the lock that makes this process the indexer")

// Lead runs do as the deployment's only indexer. While another process is that, it calls standby once and waits.
func (l *Ledger) Lead(ctx context.Context, standby func(), do func(context.Context) error) error {
	return l.store.holding(ctx, l.id, standby, do)
}

// WhileMigrating runs do while no other process changes the schema.
func (s *Store) WhileMigrating(ctx context.Context, do func(context.Context) error) error {
	return s.holding(ctx, schemaLock, func() {}, do)
}

func (s *Store) holding(ctx context.Context, id int64, waiting func(), do func(context.Context) error) error {
	lock, err := s.awaitLock(ctx, id, waiting)
	if err != nil {
		return err
	}
	defer lock.release()

	ctx, cancel := context.WithCancelCause(ctx)
	pulsing := make(chan struct{})
	defer func() { cancel(nil); <-pulsing }()
	go func() {
		defer close(pulsing)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(lockPulse):
				if err := lock.pulse(ctx); err != nil {
					cancel(fmt.Errorf("%w: %w", ErrLeadLost, s.explain(err)))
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

// confirmLock keeps a lock's holder from writing to a server that has taken over since its last pulse.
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

func (s *Store) awaitLock(ctx context.Context, id int64, waiting func()) (heldLock, error) {
	for tries := 0; ; tries++ {
		if lock, err := s.dialect.lock(ctx, id); lock != nil || err != nil {
			return lock, s.explain(err)
		}
		if tries == 0 {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(time.Duration(tries+1)*50*time.Millisecond, time.Second)):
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

func (fileLock) pulse(context.Context) error                     { return nil }
func (fileLock) heldFor(context.Context, *sqlx.Tx) (bool, error) { return true, nil }
func (f fileLock) release()                                      { _ = f.file.Close() }
