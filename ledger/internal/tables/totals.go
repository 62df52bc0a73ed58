package tables

import (
	"database/sql"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Totals are kept by Go with big integers, since SQLite's overflow at 9.22 USDC.
const totalsColumns = `key, submissions, payments, extra_payments, pending, confirming, verifying, final, disputed, rejected,
	final_amount, unresolved_amount, disputed_amount, payable, unpayable`

// groupKey is a group's key as it is stored. Bounties sort as numbers.
func groupKey(dimension lineage.Dimension, key string) string {
	if dimension != lineage.ByBounty {
		return key
	}
	if id, err := lineage.ParseUint256(key); err == nil {
		return sortableKey(id.String())
	}
	return key
}

func (t Tables) groupKeys(dimension lineage.Dimension, keys []string) any {
	stored := make([]string, len(keys))
	for i, key := range keys {
		stored[i] = groupKey(dimension, key)
	}
	return database.List(t.Tx, stored)
}

// totals reads a query of totalsColumns within one dimension.
func (t Tables) totals(dimension lineage.Dimension, query string, args ...any) (found []lineage.Totals, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var group lineage.Totals
		err := rows.Scan(&group.Key, &group.Submissions, &group.Payments, &group.ExtraPayments,
			&group.Pending, &group.Confirming, &group.Verifying, &group.Final, &group.Disputed, &group.Rejected,
			(*Amount)(&group.FinalAmount), (*Amount)(&group.UnresolvedAmount), (*Amount)(&group.DisputedAmount),
			&group.Payable, &group.Unpayable)
		if dimension == lineage.ByBounty {
			group.Key = DigitsOf(group.Key)
		}
		found = append(found, group)
		return err
	}, query, args...)
	return found, err
}

var selectTotalsOf = database.Statement{
	Postgres: `
		SELECT found.* FROM unnest($3::text[]) AS wanted(key), LATERAL (
			SELECT ` + totalsColumns + ` FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2 AND key = wanted.key OFFSET 0
		) AS found`,
	SQLite: `
		SELECT ` + totalsColumns + ` FROM ledger_totals
		WHERE deployment_id = $1 AND dimension = $2 AND key IN (SELECT value FROM json_each($3))`,
}

// TotalsOf reads those of some distinct groups that have a dataset, in any order.
func (t Tables) TotalsOf(dimension lineage.Dimension, keys []string) ([]lineage.Totals, error) {
	return t.totals(dimension, t.SQL(selectTotalsOf), t.ID, string(dimension), t.groupKeys(dimension, keys))
}

// TotalsAfter pages through a dimension in the order of its keys. The empty key comes before all others.
func (t Tables) TotalsAfter(dimension lineage.Dimension, after string, limit int) ([]lineage.Totals, error) {
	return t.totals(dimension, `
		SELECT `+totalsColumns+` FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2 AND key > $3 ORDER BY key LIMIT $4`,
		t.ID, string(dimension), groupKey(dimension, after), limit)
}

// AllTotals reads a whole dimension, in the order of its keys.
func (t Tables) AllTotals(dimension lineage.Dimension) ([]lineage.Totals, error) {
	return t.totals(dimension, `SELECT `+totalsColumns+` FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2 ORDER BY key`,
		t.ID, string(dimension))
}

// OpenBounties reads the totals of the bounties that have an open dataset. Its conditions are those of an index.
// A dataset that is both paid and rejected counts as -1, which can cancel a pending one.
func (t Tables) OpenBounties() ([]lineage.Totals, error) {
	return t.totals(lineage.ByBounty, `
		SELECT `+totalsColumns+` FROM ledger_totals
		WHERE deployment_id = $1 AND dimension = 'bounty'
		  AND (submissions - payments + extra_payments - rejected <> 0 OR pending > 0)`, t.ID)
}

var (
	totalsTable = database.Table{Name: "ledger_totals", Columns: []string{
		"deployment_id", "dimension", "key", "submissions", "payments", "extra_payments",
		"pending", "confirming", "verifying", "final", "disputed", "rejected", "final_amount", "unresolved_amount", "disputed_amount",
		"payable", "unpayable",
	}}
	updateTotals = database.Statement{
		Postgres: `
			UPDATE ledger_totals SET
				submissions = new.submissions, payments = new.payments, extra_payments = new.extra_payments,
				pending = new.pending, confirming = new.confirming, verifying = new.verifying,
				final = new.final, disputed = new.disputed, rejected = new.rejected,
				final_amount = new.final_amount, unresolved_amount = new.unresolved_amount, disputed_amount = new.disputed_amount,
				payable = new.payable, unpayable = new.unpayable
			FROM unnest(
				$1::integer[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[],
				$7::bigint[], $8::bigint[], $9::bigint[], $10::bigint[], $11::bigint[], $12::bigint[],
				$13::numeric[], $14::numeric[], $15::numeric[], $16::bigint[], $17::bigint[]
			) AS new(
				deployment_id, dimension, key, submissions, payments, extra_payments,
				pending, confirming, verifying, final, disputed, rejected, final_amount, unresolved_amount, disputed_amount,
				payable, unpayable
			), LATERAL (
				SELECT ctid FROM ledger_totals
				WHERE deployment_id = new.deployment_id AND dimension = new.dimension AND key = new.key OFFSET 0
			) AS found
			WHERE ledger_totals.ctid = found.ctid`,
		SQLite: `
			UPDATE ledger_totals SET
				submissions = ?4, payments = ?5, extra_payments = ?6,
				pending = ?7, confirming = ?8, verifying = ?9, final = ?10, disputed = ?11, rejected = ?12,
				final_amount = ?13, unresolved_amount = ?14, disputed_amount = ?15, payable = ?16, unpayable = ?17
			WHERE deployment_id = ?1 AND dimension = ?2 AND key = ?3`,
	}
)

func (t Tables) addToTotals(changes plan.Tally) error {
	for dimension, groups := range changes {
		if err := t.addToDimension(dimension, groups); err != nil {
			return err
		}
	}
	return nil
}

func (t Tables) addToDimension(dimension lineage.Dimension, changes map[string]*lineage.Totals) error {
	stored, err := t.TotalsOf(dimension, slices.Collect(maps.Keys(changes)))
	if err != nil {
		return err
	}
	unstored := maps.Clone(changes)
	var changed []*lineage.Totals
	for i := range stored {
		group := &stored[i]
		group.Add(changes[group.Key])
		delete(unstored, group.Key)
		if group.Datasets() > 0 {
			changed = append(changed, group)
		} else if err := t.deleteTotals(dimension, group.Key); err != nil {
			return err
		}
	}

	appendTotals := func(row []any, group *lineage.Totals) []any {
		row = append(row, t.ID, string(dimension), groupKey(dimension, group.Key), group.Submissions, group.Payments, group.ExtraPayments)
		row = append(row, group.Pending, group.Confirming, group.Verifying, group.Final, group.Disputed, group.Rejected)
		row = append(row, group.FinalAmount.String(), group.UnresolvedAmount.String(), group.DisputedAmount.String())
		return append(row, group.Payable, group.Unpayable)
	}
	if err := t.Update(updateTotals, database.RowsOf(changed, appendTotals)); err != nil {
		return err
	}
	return t.Insert(totalsTable, database.RowsOf(slices.Collect(maps.Values(unstored)), appendTotals))
}

func (t Tables) deleteTotals(dimension lineage.Dimension, key string) error {
	return t.Exec(`DELETE FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2 AND key = $3`,
		t.ID, string(dimension), groupKey(dimension, key))
}
