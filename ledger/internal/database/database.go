// Package database is the ledger's connection to SQLite or PostgreSQL: transactions, bulk writes, locks and migrations.
//
// It runs every statement as it is written. Where the two databases need different ones, the caller writes both.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
)

// Config says which database to open, and how.
type Config struct {
	// Location is a SQLite path, a postgres:// URL, or libpq's keywords.
	Location string
	// MayWrite allows changes to rows, and MayMigrate the creation or upgrade of the database too.
	MayWrite, MayMigrate bool
	// Timeout bounds a wait for the database.
	Timeout time.Duration
	// Connections is the most that are opened to PostgreSQL.
	Connections int
	// Health may be shared by the databases that one process opens. Nil gives this one its own.
	Health *WriteHealth
}

// dialect is how the two databases differ, apart from their SQL.
type dialect interface {
	// name is the database for people, without its secrets.
	name() string
	// list makes one argument of a []string or an []int64.
	list(values any) any
	begin(ctx context.Context, db *sqlx.DB, readOnly bool) (*sqlx.Tx, error)
	insert(ctx context.Context, tx *sqlx.Tx, into Table, rows Rows) error
	update(ctx context.Context, tx *sqlx.Tx, statement Statement, rows Rows) error
	// migrations names the goose dialect and the folder of SQL.
	migrations() (goose.Dialect, string)
	// lock takes a named lock across processes, or returns nil if another holds it.
	lock(ctx context.Context, id int64) (heldLock, error)
	// classify wraps a driver's error with the kind of problem that it shows.
	classify(err error) *Error
}

// DB is an open database.
type DB struct {
	dialect        dialect
	reader, writer *sqlx.DB
	health         *WriteHealth
}

// Open connects, and refuses a database whose schema is not this release's.
func Open(ctx context.Context, config Config) (*DB, error) {
	open := openSQLite
	if IsPostgres(config.Location) {
		open = openPostgres
	}
	db, err := open(config)
	if err != nil {
		return nil, err
	}
	db.health = cmp.Or(config.Health, &WriteHealth{})
	if err := db.prepareSchema(ctx, config); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Close ends every connection.
func (db *DB) Close() error {
	err := errors.Join(db.reader.Close(), db.writer.Close())
	if p, ok := db.dialect.(*postgres); ok {
		p.awaitCancellations()
	}
	return err
}

// Name is the database for people, without its secrets.
func (db *DB) Name() string { return db.dialect.name() }

// Readers is how many reads can run at once.
func (db *DB) Readers() int { return db.reader.Stats().MaxOpenConnections }

// Postgres is the pool of connections, or nil on SQLite.
func (db *DB) Postgres() *sql.DB {
	if _, ok := db.dialect.(*postgres); ok {
		return db.writer.DB
	}
	return nil
}
