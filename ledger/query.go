package ledger

import (
	"strconv"
	"strings"
)

// query is a statement with optional conditions. Conditions are constants, and values are always arguments.
type query struct {
	sql  string
	args []any
}

// selectFrom begins a query of the deployment's rows in one table.
func (s *Snapshot) selectFrom(selection string) *query {
	return &query{sql: selection + " WHERE deployment_id = $1", args: []any{s.id}}
}

// add appends SQL that has a question mark for each value.
func (q *query) add(sql string, values ...any) {
	for _, value := range values {
		q.args = append(q.args, value)
		sql = strings.Replace(sql, "?", "$"+strconv.Itoa(len(q.args)), 1)
	}
	q.sql += " " + sql
}

func (q *query) where(condition string, values ...any) { q.add("AND "+condition, values...) }

// page ends the query with keyset paging on a column. after is nil for the first page, and a limit of 0 is none.
func (q *query) page(column string, after any, descending bool, limit int) {
	beyond, order := " > ?", ""
	if descending {
		beyond, order = " < ?", " DESC"
	}
	if after != nil {
		q.where(column+beyond, after)
	}
	q.add("ORDER BY " + column + order)
	if limit > 0 {
		q.add("LIMIT ?", limit)
	}
}
