package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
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
	err = do(ctx)
	if cause := context.Cause(ctx); errors.Is(cause, ErrLeadLost) {
		return cause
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

// advisoryLock lasts as long as its connection.
type advisoryLock struct{ conn *sql.Conn }

func (p *postgres) lock(ctx context.Context, id int64) (heldLock, error) {
	conn, err := p.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var taken bool
	err = conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock(hashtext('arcv-indexer ' || coalesce(current_schema(), '')), $1)`, id).Scan(&taken)
	if err == nil && !taken {
		return nil, conn.Close()
	}
	lock := advisoryLock{conn}
	if err == nil {
		_, err = conn.ExecContext(ctx, fmt.Sprintf(`SET idle_session_timeout = %d`, lockSilence.Milliseconds()))
	}
	if err != nil {
		lock.release()
		return nil, err
	}
	return lock, nil
}

func (a advisoryLock) pulse(ctx context.Context) error { return a.conn.PingContext(ctx) }

// release ends the connection, which the pool would otherwise keep with the lock held.
func (a advisoryLock) release() { _ = a.conn.Raw(func(any) error { return driver.ErrBadConn }) }

type fileLock struct{ file *flock.Flock }

func (s *sqlite) lock(_ context.Context, id int64) (heldLock, error) {
	file := flock.New(fmt.Sprintf("%s-lock%d", s.path, id), flock.SetPermissions(0o666))
	if taken, err := file.TryLock(); !taken {
		return nil, err
	}
	return fileLock{file}, nil
}

func (fileLock) pulse(context.Context) error { return nil }
func (f fileLock) release()                  { _ = f.file.Close() }
