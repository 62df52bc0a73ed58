package tables

import (
	"database/sql"
	"time"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// EntryColumns are what Entries scans, from ledger_movements as m.
const EntryColumns = `m.number, m.id, m.kind, m.direction, m.source, m.amount, m.balance, m.counterparty, m.bounty_id, m.dataset_id,
	m.tx_hash, m.first_block, m.first_time, m.block_number, m.block_time,
	m.total_funding, m.total_payments, m.total_fees, m.total_refunds, m.total_withheld, m.total_unexplained, m.total_unplaced,
	m.total_escrow, m.bounty_funding, m.bounty_payments, m.bounty_fees, m.bounty_refunds`

// Entries reads a query of EntryColumns. Their totals lack the opening balance.
func (t Tables) Entries(query string, args ...any) (entries []escrow.Entry, err error) {
	err = t.Each(func(rows *sql.Rows) error {
		var e escrow.Entry
		var bounty, dataset Number
		var seconds int64
		totals := &e.Totals
		err := rows.Scan(&e.Number, &e.ID, &e.Kind, &e.Direction, &e.Source, (*Amount)(&e.Amount), (*Amount)(&e.Balance),
			&e.Counterparty, &bounty, &dataset, &e.TxHash, &e.FirstBlock, &e.FirstTime, &e.BlockNumber, &seconds,
			(*Amount)(&totals.Funding), (*Amount)(&totals.Payments), (*Amount)(&totals.Fees), (*Amount)(&totals.Refunds),
			(*Amount)(&totals.Withheld), (*Amount)(&totals.Unexplained), (*Amount)(&totals.Unplaced), (*Amount)(&totals.Escrow),
			(*Amount)(&e.Bounty.Funding), (*Amount)(&e.Bounty.Payments), (*Amount)(&e.Bounty.Fees), (*Amount)(&e.Bounty.Refunds))
		e.BountyID, e.DatasetID, e.Time = bounty.Pointer(), dataset.Pointer(), time.Unix(seconds, 0).UTC()
		entries = append(entries, e)
		return err
	}, query, args...)
	return entries, err
}

// lastEntry is the zero entry if the query finds none.
func (t Tables) lastEntry(query string, args ...any) (escrow.Entry, error) {
	entries, err := t.Entries(query, args...)
	if len(entries) == 0 {
		return escrow.Entry{}, err
	}
	return entries[0], err
}

// EntryBelow is the last entry of a block below a height, or the zero entry.
func (t Tables) EntryBelow(height uint64) (escrow.Entry, error) {
	return t.lastEntry(`
		SELECT `+EntryColumns+` FROM ledger_movements m
		WHERE deployment_id = $1 AND block_number < $2 ORDER BY block_number DESC, number DESC LIMIT 1`, t.ID, height)
}

// EntryBefore is the last entry before a time, in Unix seconds, or the zero entry.
func (t Tables) EntryBefore(seconds int64) (escrow.Entry, error) {
	return t.lastEntry(`
		SELECT `+EntryColumns+` FROM ledger_movements m
		WHERE deployment_id = $1 AND block_time < $2 ORDER BY block_time DESC, number DESC LIMIT 1`, t.ID, seconds)
}

var movementsTable = database.Table{Name: "ledger_movements", Columns: []string{
	"deployment_id", "number", "id", "kind", "direction", "source", "amount", "balance",
	"counterparty", "bounty_id", "dataset_id", "tx_hash", "first_block", "first_time", "block_number", "block_time",
	"total_funding", "total_payments", "total_fees", "total_refunds", "total_withheld",
	"total_unexplained", "total_unplaced", "total_escrow",
	"bounty_funding", "bounty_payments", "bounty_fees", "bounty_refunds",
}}

// InsertEntries stores entries that follow all stored ones.
func (t Tables) InsertEntries(entries []escrow.Entry) error {
	return t.Insert(movementsTable, database.RowsOf(entries, func(row []any, e escrow.Entry) []any {
		var counterparty, txHash any
		if e.Counterparty != nil {
			counterparty, txHash = e.Counterparty[:], e.TxHash[:]
		}
		row = append(row, t.ID, int64(e.Number), e.ID, string(e.Kind), string(e.Direction), string(e.Source))
		row = append(row, e.Amount.String(), e.Balance.String(), counterparty)
		row = append(row, t.OptionalKey(e.BountyID), t.OptionalKey(e.DatasetID), txHash)
		row = append(row, int64(e.FirstBlock), e.FirstTime, int64(e.BlockNumber), e.Time.Unix())
		row = appendFlows(row, e.Totals.Flows)
		row = append(row, e.Totals.Withheld.String(), e.Totals.Unexplained.String(), e.Totals.Unplaced.String(), e.Totals.Escrow.String())
		return appendFlows(row, e.Bounty)
	}))
}

func appendFlows(row []any, flows escrow.Flows) []any {
	return append(row, flows.Funding.String(), flows.Payments.String(), flows.Fees.String(), flows.Refunds.String())
}

// DeleteEntriesAfter drops the entries that follow a number, and lists the bounties that they were of.
func (t Tables) DeleteEntriesAfter(number uint64) ([]lineage.Uint256, error) {
	bounties, err := t.IDs(`
		SELECT DISTINCT bounty_id FROM ledger_movements WHERE deployment_id = $1 AND number > $2 AND bounty_id IS NOT NULL`, t.ID, number)
	if err != nil {
		return nil, err
	}
	return bounties, t.Exec(`DELETE FROM ledger_movements WHERE deployment_id = $1 AND number > $2`, t.ID, number)
}

var selectBountyFlows = database.Statement{
	Postgres: `
		SELECT wanted.id, found.* FROM unnest($2::numeric[]) AS wanted(id), LATERAL (
			SELECT bounty_funding, bounty_payments, bounty_fees, bounty_refunds FROM ledger_movements
			WHERE deployment_id = $1 AND bounty_id = wanted.id AND (bounty_id, number) <= (wanted.id, $3)
			ORDER BY number DESC LIMIT 1
		) AS found`,
	SQLite: `
		SELECT wanted.value, m.bounty_funding, m.bounty_payments, m.bounty_fees, m.bounty_refunds
		FROM json_each($2) AS wanted CROSS JOIN ledger_movements m
		WHERE m.deployment_id = $1 AND m.number = (
			SELECT max(number) FROM ledger_movements WHERE deployment_id = $1 AND bounty_id = wanted.value AND number <= $3)`,
}

// BountyFlows reads some bounties' running sums as of an entry. It leaves out those for which nothing had moved.
func (t Tables) BountyFlows(ids []lineage.Uint256, number uint64) (map[lineage.Uint256]escrow.Flows, error) {
	all := map[lineage.Uint256]escrow.Flows{}
	if len(ids) == 0 || number == 0 {
		return all, nil
	}
	return all, t.Each(func(rows *sql.Rows) error {
		var id Number
		var flows escrow.Flows
		err := rows.Scan(&id, (*Amount)(&flows.Funding), (*Amount)(&flows.Payments), (*Amount)(&flows.Fees), (*Amount)(&flows.Refunds))
		all[id.Uint256] = flows
		return err
	}, t.SQL(selectBountyFlows), t.ID, t.Keys(ids), number)
}
