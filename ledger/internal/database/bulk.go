package database

import (
	"context"
	"database/sql"
)

// rowsBetweenChecks is how many rows are written between two looks at the context.
const rowsBetweenChecks = 1024

// Table names the columns of a bulk insert.
type Table struct {
	Name    string
	Columns []string
}

// Rows are the values of a bulk write. They are made one row at a time, so that one buffer serves them all.
type Rows struct {
	count    int
	appendTo func(row []any, i int) []any
}

// RowsOf has a row for each item. appendValues appends the item's columns to an empty row.
func RowsOf[T any](items []T, appendValues func(row []any, item T) []any) Rows {
	return Rows{
		count:    len(items),
		appendTo: func(row []any, i int) []any { return appendValues(row, items[i]) },
	}
}

// Insert writes any number of rows: it is not bound by a limit on parameters.
func (t *Tx) Insert(into Table, rows Rows) error {
	if rows.count == 0 {
		return nil
	}
	return t.db.explain(t.db.dialect.insert(t.ctx, t.tx, into, rows))
}

// Update changes any number of rows. PostgreSQL's statement runs once, with an array for each column.
// SQLite's runs once for each row.
func (t *Tx) Update(statement Statement, rows Rows) error {
	if rows.count == 0 {
		return nil
	}
	return t.db.explain(t.db.dialect.update(t.ctx, t.tx, statement, rows))
}

func execEach(ctx context.Context, statement *sql.Stmt, rows Rows) error {
	var row []any
	for i := range rows.count {
		if i%rowsBetweenChecks == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row = rows.appendTo(row[:0], i)
		// With a context, each call would start a goroutine to watch it.
		if _, err := statement.Exec(row...); err != nil {
			return err
		}
	}
	return nil
}
