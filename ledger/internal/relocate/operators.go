package relocate

import (
	"fmt"
	"time"
)

// Operators belong to a database and to no deployment, so the target may know some of the source's already.

var (
	operatorsTable = &table{name: "ledger_operators", columns: []column{{Name: "name"}, {Name: "budget_day"}, {Name: "spent"}}}
	keysTable      = &table{name: "ledger_operator_keys", columns: []column{
		{Name: "address", Type: "bytea"}, {Name: "operator"}, {Name: "enrolled_at"}, {Name: "revoked_at"},
	}}
)

// merge writes the source's rows one at a time.
func (c *copier) merge(t *table, write func(row []any) error) error {
	var rows int64
	err := t.scan(c.from, func(row []any) error {
		rows++
		return write(row)
	}, t.selectAll())
	if err == nil {
		c.done(t.name, rows)
	}
	return err
}

// mergeOperators counts a day's calls in both databases against the one budget.
func (c *copier) mergeOperators() error {
	return c.merge(operatorsTable, func(row []any) error {
		return c.to.Exec(`
			INSERT INTO ledger_operators AS held (name, budget_day, spent) VALUES ($1, $2, $3)
			ON CONFLICT (name) DO UPDATE SET
				budget_day = greatest(held.budget_day, excluded.budget_day),
				spent = CASE WHEN held.budget_day >= excluded.budget_day THEN held.spent ELSE 0 END
				      + CASE WHEN held.budget_day <= excluded.budget_day THEN excluded.spent ELSE 0 END`, row...)
	})
}

// mergeKeys leaves a key revoked if either database has revoked it.
func (c *copier) mergeKeys() error {
	return c.merge(keysTable, func(row []any) error {
		var holder string
		err := c.to.Get(&holder, `
			INSERT INTO ledger_operator_keys AS held (address, operator, enrolled_at, revoked_at) VALUES ($1, $2, $3, $4)
			ON CONFLICT (address) DO UPDATE SET
				enrolled_at = least(held.enrolled_at, excluded.enrolled_at), revoked_at = least(held.revoked_at, excluded.revoked_at)
			RETURNING operator`, row...)
		if err == nil && holder != row[1] {
			return fmt.Errorf("%w the key %#x as operator %q, and the source has it as %q", ErrConflict, row[0], holder, row[1])
		}
		return err
	})
}

// freeCallIDs drops the target's expired receipts whose call id the source has used too. One that still answers retries is a conflict.
func (c *copier) freeCallIDs() error {
	now, err := c.to.Clock()
	if err != nil {
		return err
	}
	ids := &table{columns: []column{{Name: "operator"}, {Name: "call_id", Type: "bytea"}}}
	return ids.scan(c.from, func(row []any) error {
		var expiries []int64
		err := c.to.Select(&expiries, `DELETE FROM ledger_call_receipts WHERE operator = $1 AND call_id = $2 RETURNING expires_at`, row...)
		if err == nil && len(expiries) > 0 && expiries[0] >= now.UnixMicro() {
			return fmt.Errorf("%w a call of operator %q with the id %#x until %s, and the source has another with that id",
				ErrConflict, row[0], row[1], time.UnixMicro(expiries[0]).UTC().Format(time.RFC3339))
		}
		return err
	}, `SELECT operator, call_id FROM ledger_call_receipts WHERE call_id IS NOT NULL`)
}
