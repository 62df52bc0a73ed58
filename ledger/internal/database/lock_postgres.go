package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
)

// ErrSharedSession means that a pooler moves a connection between the server's sessions.
// A lock belongs to a session, so every process would seem to hold it.
var ErrSharedSession = fmt.Errorf("%w: it leads through a pooler in transaction mode, such as PgBouncer "+
	"with pool_mode = transaction, where no lock can keep a second indexer out", ErrBadLocation)

// sessionProbes is how often two connections are compared. On an idle pooler once is enough.
// On a busy one, each round can pass only by chance.
const sessionProbes = 4

// lockSpace keeps our advisory locks apart from other programs', and from those of a ledger in another schema.
const lockSpace = `hashtext('arcv-indexer ' || coalesce(current_schema(), ''))`

// advisoryLock lasts as long as its connection.
type advisoryLock struct {
	conn *sql.Conn
	id   int64
	// session is the process id of the server's session that holds the lock.
	session int
}

// The statements outside transactions have no parameters. With one, the driver would send a statement in two
// parts, and a pooler could give them to different sessions.
func (p *postgres) lock(ctx context.Context, id int64) (heldLock, error) {
	conn, err := p.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.wantOwnSession(ctx, conn); err != nil {
		_ = conn.Close()
		return nil, err
	}
	lock := advisoryLock{conn: conn, id: id}
	var taken bool
	take := fmt.Sprintf(`SELECT pg_try_advisory_lock(%s, %d), pg_backend_pid()`, lockSpace, id)
	err = conn.QueryRowContext(ctx, take).Scan(&taken, &lock.session)
	if err == nil && !taken {
		return nil, conn.Close()
	}
	if err == nil {
		_, err = conn.ExecContext(ctx, fmt.Sprintf(`SET idle_session_timeout = %d`, lockSilence.Milliseconds()))
	}
	if err != nil {
		lock.release()
		return nil, err
	}
	return lock, nil
}

// CheckSessions returns ErrSharedSession if the database is behind a pooler with which no lock can be taken.
func (db *DB) CheckSessions(ctx context.Context) error {
	p, ok := db.dialect.(*postgres)
	if !ok {
		return nil
	}
	conn, err := p.pool.Conn(ctx)
	if err != nil {
		return db.explain(err)
	}
	defer conn.Close()
	return db.explain(p.wantOwnSession(ctx, conn))
}

// wantOwnSession compares a connection with a second one. A pooler that hands out the session used last gives
// both the same. One that takes its sessions in turn gives one connection two.
func (p *postgres) wantOwnSession(ctx context.Context, conn *sql.Conn) error {
	other, err := p.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer other.Close()
	sessions := map[*sql.Conn]int{}
	for range sessionProbes {
		for _, asked := range []*sql.Conn{conn, conn, other} {
			session, err := sessionOf(ctx, asked)
			if err != nil {
				return err
			}
			earlier, known := sessions[asked]
			sessions[asked] = session
			moved := known && session != earlier
			shared := sessions[conn] == sessions[other]
			if moved || shared {
				return ErrSharedSession
			}
		}
	}
	return nil
}

func sessionOf(ctx context.Context, conn *sql.Conn) (session int, err error) {
	err = conn.QueryRowContext(ctx, `SELECT pg_backend_pid()`).Scan(&session)
	return session, err
}

func (a advisoryLock) heartbeat(ctx context.Context) error {
	session, err := sessionOf(ctx, a.conn)
	if err == nil && session != a.session {
		return errors.New("its connection was moved to another session")
	}
	return err
}

// heldFor asks for the lock itself, which succeeds only on a server where nobody has it.
func (a advisoryLock) heldFor(ctx context.Context, tx *sqlx.Tx) (held bool, err error) {
	err = tx.GetContext(ctx, &held, fmt.Sprintf(`SELECT NOT pg_try_advisory_xact_lock_shared(%s, %d)`, lockSpace, a.id))
	return held, err
}

// release ends the connection, which the pool would otherwise keep with the lock held.
func (a advisoryLock) release() { _ = a.conn.Raw(func(any) error { return driver.ErrBadConn }) }
