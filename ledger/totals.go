package ledger

import (
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Dimension is a way to group totals.
type Dimension string

// The dimensions. A day is a payment's, in UTC.
const (
	overall       Dimension = "all"
	ByBounty      Dimension = "bounty"
	ByContributor Dimension = "contributor"
	ByDay         Dimension = "day"
)

// Counts is the number of datasets with each status.
type Counts struct {
	Pending    int64 `json:"pending" db:"pending"`
	Confirming int64 `json:"confirming" db:"confirming"`
	Verifying  int64 `json:"verifying" db:"verifying"`
	Final      int64 `json:"final" db:"final"`
	Disputed   int64 `json:"disputed" db:"disputed"`
	Rejected   int64 `json:"rejected" db:"rejected"`
}

// Of is the count for a status.
func (c *Counts) Of(status lineage.Status) *int64 {
	return [...]*int64{&c.Pending, &c.Confirming, &c.Verifying, &c.Final, &c.Disputed, &c.Rejected}[slices.Index(lineage.Statuses[:], status)]
}

// Datasets is the sum of the counts.
func (c Counts) Datasets() int64 {
	return c.Pending + c.Confirming + c.Verifying + c.Final + c.Disputed + c.Rejected
}

// Money keeps what is final apart from what is paid and not final.
type Money struct {
	FinalAmount      Amount `json:"final_amount" db:"final_amount"`
	UnresolvedAmount Amount `json:"unresolved_amount" db:"unresolved_amount"`
	DisputedAmount   Amount `json:"disputed_amount" db:"disputed_amount"`
}

// Of is the sum that a payment with this status belongs to. A rejected dataset that was paid all the same is disputed money.
func (m *Money) Of(status lineage.Status) *big.Int {
	switch status {
	case lineage.StatusFinal:
		return m.FinalAmount.Big()
	case lineage.StatusDisputed, lineage.StatusRejected:
		return m.DisputedAmount.Big()
	default:
		return m.UnresolvedAmount.Big()
	}
}

// Paid is the sum of all three.
func (m *Money) Paid() (paid Amount) {
	paid.value.Add(m.FinalAmount.Big(), m.UnresolvedAmount.Big()).Add(&paid.value, m.DisputedAmount.Big())
	return paid
}

// Totals sums a group of datasets. They are kept with big integers, since SQLite's overflow at 9.22 USDC.
type Totals struct {
	// Key is the bounty id, the contributor or the day.
	Key         string `json:"-" db:"key"`
	Submissions int64  `json:"-" db:"submissions"`
	Payments    int64  `json:"payments" db:"payments"`
	// ExtraPayments is the part of Payments that came after a dataset's first.
	ExtraPayments int64 `json:"-" db:"extra_payments"`
	Counts
	Money
}

func (t *Totals) add(other *Totals) {
	t.Submissions += other.Submissions
	t.Payments += other.Payments
	t.ExtraPayments += other.ExtraPayments
	for _, status := range lineage.Statuses {
		*t.Counts.Of(status) += *other.Counts.Of(status)
	}
	for _, status := range [...]lineage.Status{lineage.StatusFinal, lineage.StatusVerifying, lineage.StatusDisputed} {
		sum := t.Money.Of(status)
		sum.Add(sum, other.Money.Of(status))
	}
}

// tally holds totals, or changes to them, by dimension and stored key.
type tally map[Dimension]map[string]*Totals

// count adds a row to each of its groups, or with a sign of -1 takes it out.
// A payment's money goes to its own day, and to the address that received it.
func (t tally) count(r *datasetRow, sign int64) {
	groups := make([]*Totals, 0, 4)
	groups = append(groups, t.group(overall, ""))
	if r.bounty.valid {
		groups = append(groups, t.group(ByBounty, sortableKey(r.bounty.Uint256)))
	}
	holdAllMoney := groups
	if r.contributor != "" {
		groups = append(groups, t.group(ByContributor, r.contributor))
	}

	for _, p := range r.payments() {
		amount := p.amount.Big()
		if sign < 0 {
			amount.Neg(amount)
		}
		recipient := t.group(ByContributor, p.recipient)
		day := t.group(ByDay, time.Unix(p.time, 0).UTC().Format(time.DateOnly))
		for _, group := range slices.Concat(holdAllMoney, []*Totals{recipient, day}) {
			group.Payments += sign
			if p.ordinal > 0 {
				group.ExtraPayments += sign
			}
			sum := group.Money.Of(r.status)
			sum.Add(sum, amount)
			if !slices.Contains(groups, group) {
				groups = append(groups, group)
			}
		}
	}

	for _, group := range groups {
		*group.Counts.Of(r.status) += sign
		if r.bounty.valid {
			group.Submissions += sign
		}
	}
}

func (t tally) group(dimension Dimension, key string) *Totals {
	if t[dimension] == nil {
		t[dimension] = map[string]*Totals{}
	}
	if t[dimension][key] == nil {
		t[dimension][key] = &Totals{Key: key}
	}
	return t[dimension][key]
}

const selectTotals = `
	SELECT key, submissions, payments, pending, confirming, verifying, final, disputed, rejected,
	       final_amount, unresolved_amount, disputed_amount, extra_payments
	FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2`

var totalsTable = table{
	name: "ledger_totals", keyColumns: 3,
	columns: []string{
		"deployment_id", "dimension", "key", "submissions", "payments", "pending", "confirming", "verifying", "final", "disputed", "rejected",
		"final_amount", "unresolved_amount", "disputed_amount", "extra_payments",
	},
	types: []string{
		"integer", "text", "text", "bigint", "bigint", "bigint", "bigint", "bigint", "bigint", "bigint", "bigint",
		"numeric", "numeric", "numeric", "bigint",
	},
}

func (tx *Tx) addToTotals(changes tally) error {
	for dimension, fresh := range changes {
		var stored, changed []*Totals
		var emptied []string
		if err := tx.all(&stored, selectTotals+` AND key = ANY($3::text[])`, tx.id, string(dimension), tx.list(slices.Collect(maps.Keys(fresh)))); err != nil {
			return err
		}
		for _, totals := range stored {
			totals.add(fresh[totals.Key])
			delete(fresh, totals.Key)
			if totals.Datasets() == 0 {
				emptied = append(emptied, totals.Key)
			} else {
				changed = append(changed, totals)
			}
		}
		values := func(t *Totals, row []any) []any {
			return append(row, tx.id, string(dimension), t.Key, t.Submissions, t.Payments, t.Pending, t.Confirming, t.Verifying, t.Final, t.Disputed, t.Rejected,
				t.FinalAmount.String(), t.UnresolvedAmount.String(), t.DisputedAmount.String(), t.ExtraPayments)
		}
		if err := tx.update(totalsTable, rowsOf(changed, values)); err != nil {
			return err
		}
		if err := tx.insert(totalsTable, rowsOf(slices.Collect(maps.Values(fresh)), values)); err != nil {
			return err
		}
		if len(emptied) > 0 {
			if err := tx.exec(`DELETE FROM ledger_totals WHERE deployment_id = $1 AND dimension = $2 AND key = ANY($3::text[])`, tx.id, string(dimension), tx.list(emptied)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Overall is the totals of the whole deployment.
func (s *Snapshot) Overall() (Totals, error) {
	totals, err := s.TotalsOf(overall, "")
	if totals == nil {
		return Totals{}, err
	}
	return *totals, err
}

// TotalsOf is one group's totals, or nil if it has no dataset.
func (s *Snapshot) TotalsOf(dimension Dimension, key string) (*Totals, error) {
	found, err := s.totals(dimension, ` AND key = $3`, storedKey(dimension, key))
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Totals pages through a dimension in the order of its keys, from after the given one ("" for the start).
func (s *Snapshot) Totals(dimension Dimension, after string, limit int) ([]Totals, error) {
	return s.totals(dimension, ` AND key > $3 ORDER BY key LIMIT $4`, storedKey(dimension, after), limit)
}

func (s *Snapshot) totals(dimension Dimension, clause string, args ...any) (found []Totals, err error) {
	err = s.all(&found, selectTotals+clause, append([]any{s.id, string(dimension)}, args...)...)
	if dimension == ByBounty {
		for i := range found {
			found[i].Key = found[i].Key[len("00:"):]
		}
	}
	return found, err
}

func storedKey(dimension Dimension, key string) string {
	if id, err := lineage.ParseUint256(key); dimension == ByBounty && err == nil {
		return sortableKey(id)
	}
	return key
}
