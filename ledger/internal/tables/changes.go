package tables

import (
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
)

var changesTable = database.Table{Name: "ledger_changes", Columns: []string{
	"deployment_id", "position", "type", "changed_at", "dataset_id", "finding_id", "snapshot",
	"status", "reason", "bounty_id", "contributor", "recipient", "amount", "payment_block", "payment_time", "payment_ordinal",
}}

func (t Tables) insertChanges(changes []plan.Change, now time.Time, lastPosition uint64) error {
	position := int64(lastPosition)
	return t.Insert(changesTable, database.RowsOf(changes, func(row []any, c plan.Change) []any {
		position++
		var finding, snapshot, reason, paymentBlock, paymentTime, ordinal any
		if c.Finding != 0 {
			finding = int64(c.Finding)
		}
		if c.Message != nil {
			snapshot = JSON(c.Message)
		}
		if c.Status != "" {
			reason = string(c.Reason)
		}
		if c.Amount.Valid {
			paymentBlock, paymentTime = c.PaymentBlock, c.PaymentTime
		}
		if c.Ordinal > 0 {
			ordinal = int64(c.Ordinal)
		}
		row = append(row, t.ID, position, string(c.Type), now.UnixMicro(), t.OptionalKey(c.Dataset.Pointer()), finding, snapshot)
		row = append(row, optionalText(string(c.Status)), reason, t.OptionalKey(c.Bounty.Pointer()))
		row = append(row, optionalText(c.Contributor), optionalText(c.Recipient), optionalAmount(c.Amount))
		return append(row, paymentBlock, paymentTime, ordinal)
	}))
}
