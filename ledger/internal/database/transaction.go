package database

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
)

// Tx is one open transaction.
type Tx struct {
	ctx context.Context
	db  *DB
	tx  *sqlx.Tx
}

// Read runs do on one consistent state of the database, and blocks no writer.
func (db *DB) Read(ctx context.Context, do func(*Tx) error) error {
	return db.transact(ctx, db.reader, true, do)
}

// Write commits all that do writes, or nothing.
func (db *DB) Write(ctx context.Context, do func(*Tx) error) error {
	err := db.transact(ctx, db.writer, false, do)
	db.health.note(err, time.Now())
	return err
}

func (db *DB) transact(ctx context.Context, pool *sqlx.DB, readOnly bool, do func(*Tx) error) error {
	tx, err := db.dialect.begin(ctx, pool, readOnly)
	if err != nil {
		return errors.Join(ctx.Err(), db.explain(err))
	}
	defer func() { _ = tx.Rollback() }()
	err = do(&Tx{ctx: ctx, db: db, tx: tx})
	if err == nil {
		err = db.explain(tx.Commit())
	}
	if err != nil && ctx.Err() != nil {
		// Drivers report a cancellation in many ways.
		return ctx.Err()
	}
	return err
}

// Statement is SQL that the two databases need in different forms. Both take the same arguments.
type Statement struct {
	Postgres, SQLite string
}

// SQL is the form of a statement that this database runs.
func (t *Tx) SQL(statement Statement) string {
	if t.IsPostgres() {
		return statement.Postgres
	}
	return statement.SQLite
}

// IsPostgres is false on SQLite.
func (t *Tx) IsPostgres() bool { return t.db.Postgres() != nil }

// List makes one argument of many values: an array for PostgreSQL, and JSON for SQLite's json_each.
func List[T string | int64](t *Tx, values []T) any {
	if values == nil {
		values = []T{}
	}
	return t.db.dialect.list(values)
}

// Exec runs a statement that returns no rows.
func (t *Tx) Exec(query string, args ...any) error {
	_, err := t.tx.ExecContext(t.ctx, query, args...)
	return t.db.explain(err)
}

// Get scans one row, and returns sql.ErrNoRows if there is none.
func (t *Tx) Get(into any, query string, args ...any) error {
	return t.db.explain(t.tx.GetContext(t.ctx, into, query, args...))
}

// Select scans all rows into a slice.
func (t *Tx) Select(into any, query string, args ...any) error {
	return t.db.explain(t.tx.SelectContext(t.ctx, into, query, args...))
}

// Each calls scan for every row, and keeps none.
func (t *Tx) Each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		return t.db.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return t.db.explain(err)
		}
	}
	return t.db.explain(rows.Err())
}

var selectClock = Statement{
	Postgres: `SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint`,
	SQLite:   `SELECT CAST(unixepoch('subsec') * 1000000 AS integer)`,
}

// Clock is the database's time, which all machines share. It moves on within a transaction.
func (t *Tx) Clock() (time.Time, error) {
	var micros int64
	err := t.Get(&micros, t.SQL(selectClock))
	return time.UnixMicro(micros).UTC(), err
}
