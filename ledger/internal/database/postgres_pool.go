package database

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jmoiron/sqlx"
)

const (
	// idleConnectionLife soon hands back to the server what a burst of readers took.
	idleConnectionLife = 30 * time.Second
	// shrunkFor is how long a pool keeps to the connections that it has, once the server has refused one more.
	shrunkFor = 10 * time.Second
	// smallestPool has one connection for a lock, and one to work with.
	smallestPool = 2
)

// pool is the connections of one store. Readers and writers share it, since a host limits them together.
type pool struct {
	*sqlx.DB
	size   int
	shrunk atomic.Bool
}

func newPool(db *sql.DB, size int) *pool {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	db.SetConnMaxIdleTime(idleConnectionLife)
	return &pool{DB: sqlx.NewDb(db, "postgres"), size: size}
}

// beginInTurn waits for a connection also where the server allows fewer than the pool would open.
func (p *pool) beginInTurn(ctx context.Context, options *sql.TxOptions, timeout time.Duration) (*sqlx.Tx, error) {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: 10 * time.Millisecond, MaxInterval: time.Second, Multiplier: 2, RandomizationFactor: 0.5,
	}
	for began := time.Now(); ; {
		tx, err := p.BeginTxx(ctx, options)
		if err == nil || !errors.Is(postgresProblem(err), ErrNoConnections) || time.Since(began) > timeout {
			return tx, err
		}
		p.shrink()
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// shrink has callers queue here, and not knock at the server.
func (p *pool) shrink() {
	if p.shrunk.Swap(true) {
		return
	}
	p.SetMaxOpenConns(min(p.size, max(p.Stats().OpenConnections, smallestPool)))
	time.AfterFunc(shrunkFor, func() {
		p.SetMaxOpenConns(p.size)
		p.SetMaxIdleConns(p.size)
		p.shrunk.Store(false)
	})
}
