package journal

import (
	"encoding/csv"
	"io"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// csvEncoder writes two rows for each entry. It writes no opening balance: the tool that imports it has its own.
type csvEncoder struct {
	table    *csv.Writer
	currency lineage.Currency
}

func newCSVEncoder(w io.Writer, currency lineage.Currency) csvEncoder {
	return csvEncoder{csv.NewWriter(w), currency}
}

func (c csvEncoder) begin() error {
	return c.table.Write([]string{"JournalNo", "JournalDate", "AccountName", "Debits", "Credits", "Description", "Name"})
}

func (c csvEncoder) write(e *entry) error {
	amount, description, name := c.currency.Decimal(e.Amount.Big()), e.summary(), e.counterparty()
	if e.TxHash != nil {
		description += " in transaction " + e.TxHash.Hex()
	}
	if err := c.table.Write([]string{e.ID, e.date, e.debited, amount, "", description, name}); err != nil {
		return err
	}
	return c.table.Write([]string{e.ID, e.date, e.credited, "", amount, description, name})
}

func (c csvEncoder) flush() error {
	c.table.Flush()
	return c.table.Error()
}
