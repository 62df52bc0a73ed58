// Package ledger keeps the ledger in SQLite or PostgreSQL.
//
// Every fact goes through Ledger.Update, which locks the deployment's row, writes facts, decides
// again each dataset that they touch, and commits statuses, findings, totals and the change feed
// with them. Events and evidence are never deleted.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Access says what a process may do to the database.
type Access int

// The kinds of access. Only Migrate ever creates or upgrades a database.
const (
	Read Access = iota
	Write
	Migrate
)

// DefaultTimeout is far above any one statement, and short enough for a hung connection to be noticed.
const DefaultTimeout = time.Minute

// Config says which database to open, and how.
type Config struct {
	// Location is a SQLite path, a postgres:// URL, or libpq's keywords.
	Location string
	Access   Access
	// Timeout bounds a wait for the database. Zero is DefaultTimeout.
	Timeout time.Duration
	// Now is the clock. Nil is time.Now.
	Now func() time.Time
}

// dialect is how the two databases differ in keeping a ledger. Queries are written for PostgreSQL.
type dialect interface {
	// name is the database for people, without its secrets.
	name() string
	// adapt rewrites a query for this database.
	adapt(query string) string
	// list is the argument for "= ANY($n)", from a []string or an []int64.
	list(values any) any
	// key is an id as it is stored, in a form that sorts as the number does.
	key(id lineage.Uint256) string
	begin(ctx context.Context, db *sqlx.DB, readOnly bool) (*sqlx.Tx, error)
	insert(ctx context.Context, tx *sqlx.Tx, into table, rows rowSource) error
	update(ctx context.Context, tx *sqlx.Tx, in table, rows rowSource) error
	// migrations names the goose dialect and the folder of SQL.
	migrations() (goose.Dialect, string)
	// lock takes a named lock across processes, or returns nil if another holds it.
	lock(ctx context.Context, id int64) (heldLock, error)
	// explain adds the next step to a driver's error.
	explain(err error) error
}

// Store is an open database, which any number of deployments share.
type Store struct {
	dialect        dialect
	reader, writer *sqlx.DB
	now            func() time.Time
}

// Open connects, and refuses a database whose schema is not this release's.
func Open(ctx context.Context, config Config) (*Store, error) {
	if config.Timeout == 0 {
		config.Timeout = DefaultTimeout
	}
	open := openSQLite
	if IsPostgres(config.Location) {
		open = openPostgres
	}
	s, err := open(config)
	if err != nil {
		return nil, err
	}
	if s.now = config.Now; s.now == nil {
		s.now = time.Now
	}
	if err := s.prepareSchema(ctx, config.Access); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends every connection.
func (s *Store) Close() error {
	err := errors.Join(s.reader.Close(), s.writer.Close())
	if p, ok := s.dialect.(*postgres); ok {
		p.awaitCancellations()
	}
	return err
}

// Name is the database for people, without its secrets.
func (s *Store) Name() string { return s.dialect.name() }

// Now is the store's clock, on which due times are set.
func (s *Store) Now() time.Time { return s.now() }

// Postgres is the connection pool for a job queue beside the ledger, or nil on SQLite.
func (s *Store) Postgres() *sql.DB {
	if _, ok := s.dialect.(*postgres); ok {
		return s.writer.DB
	}
	return nil
}

func (s *Store) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return s.dialect.explain(err)
}
