// Package tables loads and stores what an update works on: logs, blocks, evidence, datasets, findings, totals and the feed.
// It decides nothing.
//
// Where a statement looks up a list of keys, PostgreSQL's form has a LATERAL subquery, which OFFSET 0 keeps from being
// flattened. That makes it one index look-up for each key. Left to itself, the planner reads the whole deployment until
// it has fresh statistics, which a backfill outgrows within seconds. In package ledger's BenchmarkPlannerHints, 250 keys
// among 50,000 datasets took 3.6 ms in this form and 35 ms without it, and updating them took 6.7 ms and 53 ms.
package tables

import (
	"database/sql"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Tables are one deployment's rows, within one transaction.
type Tables struct {
	*database.Tx
	// ID is the deployment's, and the first argument of most statements.
	ID int64
}

// Key is an id as it is stored, in a form that sorts as the number does.
func (t Tables) Key(id lineage.Uint256) string {
	if t.IsPostgres() {
		return id.String()
	}
	return sortableKey(id.String())
}

// OptionalKey is Key, or NULL.
func (t Tables) OptionalKey(id *lineage.Uint256) any {
	if id == nil {
		return nil
	}
	return t.Key(*id)
}

// Keys makes one argument of ids, each of them once.
func (t Tables) Keys(ids []lineage.Uint256) any {
	keys := make([]string, 0, len(ids))
	for _, id := range Distinct(ids) {
		keys = append(keys, t.Key(id))
	}
	return database.List(t.Tx, keys)
}

// Heights makes one argument of block numbers, each of them once.
func (t Tables) Heights(heights []uint64) any {
	numbers := make([]int64, len(heights))
	for i, height := range heights {
		numbers[i] = int64(height)
	}
	return t.numbers(numbers)
}

func (t Tables) numbers(numbers []int64) any {
	return database.List(t.Tx, slices.Compact(slices.Sorted(slices.Values(numbers))))
}

// IDs reads a query whose one column is an id.
func (t Tables) IDs(query string, args ...any) (ids []lineage.Uint256, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var id Number
		err := rows.Scan(&id)
		ids = append(ids, id.Uint256)
		return err
	}, query, args...)
	return ids, err
}

// Distinct lists ids in rising order, each of them once.
func Distinct(ids []lineage.Uint256) []lineage.Uint256 {
	sorted := slices.Clone(ids)
	slices.SortFunc(sorted, lineage.Uint256.Compare)
	return slices.Compact(sorted)
}
