package ledger

import (
	"strconv"
	"strings"
)

// filter builds the tail of a query from optional conditions. Conditions are constants, and values are always parameters.
type filter struct {
	// taken is how many parameters the head of the query has.
	taken  int
	clause strings.Builder
	args   []any
}

func (f *filter) where(condition string, values ...any) {
	for _, value := range values {
		f.args = append(f.args, value)
		condition = strings.Replace(condition, "?", "$"+strconv.Itoa(f.taken+len(f.args)), 1)
	}
	f.clause.WriteString(" AND " + condition)
}

// page ends the query with keyset paging on a column. after is nil for the first page, and a limit of 0 is none.
func (f *filter) page(column string, after any, descending bool, limit int) string {
	beyond, order := " > ?", ""
	if descending {
		beyond, order = " < ?", " DESC"
	}
	if after != nil {
		f.where(column+beyond, after)
	}
	f.clause.WriteString(" ORDER BY " + column + order)
	if limit > 0 {
		f.args = append(f.args, limit)
		f.clause.WriteString(" LIMIT $" + strconv.Itoa(f.taken+len(f.args)))
	}
	return f.clause.String()
}
