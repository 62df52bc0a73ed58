package ledger

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// session is one open transaction.
type session struct {
	ctx   context.Context
	store *Store
	tx    *sqlx.Tx
}

func (s *Store) reading(ctx context.Context, do func(session) error) error {
	return s.transact(ctx, s.reader, true, do)
}

func (s *Store) writing(ctx context.Context, do func(session) error) error {
	return s.transact(ctx, s.writer, false, do)
}

func (s *Store) transact(ctx context.Context, db *sqlx.DB, readOnly bool, do func(session) error) error {
	tx, err := s.dialect.begin(ctx, db, readOnly)
	if err != nil {
		return errors.Join(ctx.Err(), s.explain(err))
	}
	defer func() { _ = tx.Rollback() }()
	if err = do(session{ctx, s, tx}); err == nil {
		err = s.explain(tx.Commit())
	}
	if err != nil && ctx.Err() != nil {
		// Drivers report a cancellation in many ways.
		return ctx.Err()
	}
	return err
}

func (s session) exec(query string, args ...any) error {
	_, err := s.tx.ExecContext(s.ctx, s.store.dialect.adapt(query), args...)
	return s.store.explain(err)
}

// get scans one row, and returns sql.ErrNoRows if there is none.
func (s session) get(into any, query string, args ...any) error {
	return s.store.explain(s.tx.GetContext(s.ctx, into, s.store.dialect.adapt(query), args...))
}

func (s session) all(into any, query string, args ...any) error {
	return s.store.explain(s.tx.SelectContext(s.ctx, into, s.store.dialect.adapt(query), args...))
}

// each scans rows without reflection, for the queries that return thousands.
func (s session) each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := s.tx.QueryContext(s.ctx, s.store.dialect.adapt(query), args...)
	if err != nil {
		return s.store.explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return s.store.explain(err)
		}
	}
	return s.store.explain(rows.Err())
}

// ids reads a query whose one column is an id.
func (s session) ids(query string, args ...any) (ids []lineage.Uint256, err error) {
	err = s.each(func(rows *sql.Rows) error {
		var id number
		err := rows.Scan(&id)
		ids = append(ids, id.Uint256)
		return err
	}, query, args...)
	return ids, err
}

func (s session) key(id lineage.Uint256) string { return s.store.dialect.key(id) }

// optionalKey is key, or NULL.
func (s session) optionalKey(id *lineage.Uint256) any {
	if id == nil {
		return nil
	}
	return s.key(*id)
}

// keys is the argument for "= ANY($n)" on an id column.
func (s session) keys(ids []lineage.Uint256) any {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = s.key(id)
	}
	return s.list(keys)
}

func (s session) list(values any) any { return s.store.dialect.list(values) }

// table names the columns of a bulk write.
type table struct {
	name    string
	columns []string
	// keyColumns is how many leading columns identify the row in an update.
	keyColumns int
	// types are the PostgreSQL types of the columns in an update.
	types []string
}

// rowSource appends the values of row i, so that one buffer serves a whole bulk write.
type rowSource struct {
	count  int
	values func(i int, row []any) []any
}

func rowsOf[T any](items []T, values func(item T, row []any) []any) rowSource {
	return rowSource{len(items), func(i int, row []any) []any { return values(items[i], row) }}
}

// insert and update take any number of rows: neither is bound by a limit on parameters.
func (s session) insert(into table, rows rowSource) error {
	if rows.count == 0 {
		return nil
	}
	return s.store.explain(s.store.dialect.insert(s.ctx, s.tx, into, rows))
}

func (s session) update(in table, rows rowSource) error {
	if rows.count == 0 {
		return nil
	}
	return s.store.explain(s.store.dialect.update(s.ctx, s.tx, in, rows))
}

// execEach runs a prepared statement once for each row.
func execEach(ctx context.Context, statement *sql.Stmt, rows rowSource) error {
	var row []any
	for i := range rows.count {
		if i%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row = rows.values(i, row[:0])
		// With a context, each call would start a goroutine to watch it.
		if _, err := statement.Exec(row...); err != nil {
			return err
		}
	}
	return nil
}
