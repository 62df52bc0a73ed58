package tables

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The table is nearly always empty, so its statements need no hint.
var (
	selectExtraPayments = database.Statement{
		Postgres: `
			SELECT dataset_id, ordinal, recipient, amount, payment_block, payment_time FROM ledger_extra_payments
			WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) ORDER BY dataset_id, ordinal`,
		SQLite: `
			SELECT dataset_id, ordinal, recipient, amount, payment_block, payment_time FROM ledger_extra_payments
			WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2)) ORDER BY dataset_id, ordinal`,
	}
	deleteExtraPayments = database.Statement{
		Postgres: `DELETE FROM ledger_extra_payments WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`,
		SQLite:   `DELETE FROM ledger_extra_payments WHERE deployment_id = $1 AND dataset_id IN (SELECT value FROM json_each($2))`,
	}
	extraPaymentsTable = database.Table{Name: "ledger_extra_payments", Columns: []string{
		"deployment_id", "dataset_id", "ordinal", "recipient", "amount", "payment_block", "payment_time",
	}}
)

// attachExtraPayments asks only for the datasets whose rows say that they have some.
func (t Tables) attachExtraPayments(datasets datasetsByID) error {
	var ids []lineage.Uint256
	for id, dataset := range datasets {
		if dataset.Row != nil && dataset.Row.HasExtraPayments {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return t.Each(func(rows *sql.Rows) error {
		var id, amount Number
		var payment plan.Payment
		if err := rows.Scan(&id, &payment.Ordinal, &payment.Recipient, &amount, &payment.Block, &payment.Time); err != nil {
			return err
		}
		payment.Amount = amount.Uint256
		row := datasets[id.Uint256].Row
		row.ExtraPayments = append(row.ExtraPayments, payment)
		return nil
	}, t.SQL(selectExtraPayments), t.ID, t.Keys(ids))
}

func (t Tables) writeExtraPayments(p *plan.Plan) error {
	if len(p.LostExtraPayments) > 0 {
		if err := t.Exec(t.SQL(deleteExtraPayments), t.ID, t.Keys(p.LostExtraPayments)); err != nil {
			return err
		}
	}
	return t.Insert(extraPaymentsTable, database.RowsOf(p.NewExtraPayments, func(row []any, extra plan.ExtraPayment) []any {
		return append(row, t.ID, t.Key(extra.Dataset), extra.Ordinal, extra.Recipient, extra.Amount.String(), extra.Block, extra.Time)
	}))
}
