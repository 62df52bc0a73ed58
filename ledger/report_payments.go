package ledger

import (
	"database/sql"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// reportedPayment is a payment as one change left it. Its status is NULL if the change withdrew it.
type reportedPayment struct {
	dataset, bounty, amount tables.Number
	status                  sql.NullString
	recipient               string
	// ordinal counts the dataset's payments before this one.
	ordinal         int
	block, position uint64
	time            int64
}

func (p *reportedPayment) counts() bool { return p.status.Valid }

// countsAs reports whether two states of a payment add the same to what was paid.
func (p *reportedPayment) countsAs(other *reportedPayment) bool {
	if !p.counts() || !other.counts() {
		return p.counts() == other.counts()
	}
	return p.amount == other.amount
}

// eachPayment visits each payment that the period ever had, as it stood at a position and as it stands now.
// A withdrawal repeats its payment's time, so all changes of one payment are neighbours in this order.
func (s *Snapshot) eachPayment(q ReportQuery, asOf uint64, visit func(then, now *reportedPayment)) error {
	var row, then, now reportedPayment
	err := s.db.Each(func(rows *sql.Rows) error {
		err := rows.Scan(&row.time, &row.dataset, &row.ordinal, &row.position,
			&row.status, &row.bounty, &row.recipient, &row.amount, &row.block)
		if err != nil {
			return err
		}
		if row.time != now.time || row.dataset != now.dataset || row.ordinal != now.ordinal {
			visit(&then, &now)
			then = reportedPayment{}
		}
		now = row
		if row.position <= asOf {
			then = row
		}
		return nil
	}, `
		SELECT payment_time, dataset_id, coalesce(payment_ordinal, 0) AS ordinal, position, status, bounty_id,
		       coalesce(recipient, contributor), amount, payment_block
		FROM ledger_changes WHERE deployment_id = $1 AND payment_time >= $2 AND payment_time < $3
		ORDER BY payment_time, dataset_id, ordinal, position`, s.id, q.From.Unix(), q.To.Unix())
	visit(&then, &now)
	return err
}
