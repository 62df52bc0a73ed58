package ledger

import (
	"database/sql"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// payment is what the totals and the feed need of one payment.
type payment struct {
	// ordinal counts the dataset's payments before this one.
	ordinal     int
	recipient   string
	amount      lineage.Uint256
	block, time int64
}

// payments lists all of a dataset's payments, in chain order.
func (r *datasetRow) payments() []payment {
	if !r.amount.valid {
		return nil
	}
	first := payment{recipient: r.contributor, amount: r.amount.Uint256, block: r.paymentBlock, time: r.paymentTime}
	if r.recipient != "" {
		first.recipient = r.recipient
	}
	return append([]payment{first}, r.extraPayments...)
}

func extraPaymentsOf(d *lineage.Decision) (extra []payment) {
	for i, event := range d.ExtraPayments {
		extra = append(extra, payment{
			ordinal: i + 1, recipient: hexutil.Encode(event.Account[:]), amount: event.Amount,
			block: int64(event.Block.Number), time: event.Timestamp,
		})
	}
	return extra
}

// attachExtraPayments asks only for the datasets whose rows say that they have some, which is rare.
func (s *Snapshot) attachExtraPayments(byID map[lineage.Uint256]*file) error {
	var ids []lineage.Uint256
	for id, f := range byID {
		if f.row != nil && f.row.hasExtraPayments {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return s.each(func(rows *sql.Rows) error {
		var id, amount number
		var p payment
		if err := rows.Scan(&id, &p.ordinal, &p.recipient, &amount, &p.block, &p.time); err != nil {
			return err
		}
		p.amount = amount.Uint256
		row := byID[id.Uint256].row
		row.extraPayments = append(row.extraPayments, p)
		return nil
	}, `
		SELECT dataset_id, ordinal, recipient, amount, payment_block, payment_time FROM ledger_extra_payments
		WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) ORDER BY dataset_id, ordinal`, s.id, s.keys(ids))
}

// reviseExtraPayments tells the feed of the extra payments that came, went or changed, and notes them to be stored.
// old is nil for a new dataset, and r for one that is no longer listed.
func (b *batch) reviseExtraPayments(old, r *datasetRow) {
	var before, after []payment
	if old != nil {
		before = old.extraPayments
	}
	if r != nil {
		after = r.extraPayments
	}
	for i := range before {
		if i >= len(after) || after[i] != before[i] {
			b.changes = append(b.changes, change{kind: ChangeExtraPaymentOrphaned, row: old, extra: &before[i]})
		}
	}
	for i := range after {
		known := i < len(before) && after[i] == before[i]
		if !known || old.status != r.status || old.bounty != r.bounty {
			b.changes = append(b.changes, change{kind: ChangeExtraPaymentCounted, row: r, extra: &after[i]})
		}
	}

	if slices.Equal(before, after) {
		return
	}
	if len(before) > 0 {
		b.lostExtraPayments = append(b.lostExtraPayments, old.id)
	}
	for _, p := range after {
		b.newExtraPayments = append(b.newExtraPayments, extraPaymentRow{r.id, p})
	}
}

type extraPaymentRow struct {
	dataset lineage.Uint256
	payment
}

var extraPaymentsTable = table{name: "ledger_extra_payments", columns: []string{
	"deployment_id", "dataset_id", "ordinal", "recipient", "amount", "payment_block", "payment_time",
}}

func (b *batch) writeExtraPayments() error {
	if len(b.lostExtraPayments) > 0 {
		err := b.exec(`DELETE FROM ledger_extra_payments WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[])`,
			b.id, b.keys(b.lostExtraPayments))
		if err != nil {
			return err
		}
	}
	return b.insert(extraPaymentsTable, rowsOf(b.newExtraPayments, func(p extraPaymentRow, row []any) []any {
		return append(row, b.id, b.key(p.dataset), p.ordinal, p.recipient, p.amount.String(), p.block, p.time)
	}))
}

// irregularlyPaidIDs is datasetIDs among the datasets that were paid twice or to another address. Any of
// their payments may fit the query's address and its period, which no index of a dataset's own columns shows.
func (s *Snapshot) irregularlyPaidIDs(q DatasetQuery) ([]lineage.Uint256, error) {
	const hasExtraPayment = `EXISTS (
		SELECT 1 FROM ledger_extra_payments p WHERE p.deployment_id = d.deployment_id AND p.dataset_id = d.dataset_id AND `
	addresses := q.addresses()
	if len(addresses) == 0 && !q.hasPeriod() {
		return nil, nil
	}

	// Comparing text made from a column keeps the planner off that column's index, and on the small one of these datasets.
	f := filter{taken: 1}
	if q.Status != "" {
		f.where("status || '' = ?", string(q.Status))
	}
	if q.BountyID != nil {
		f.where("bounty_id || '' = ?", s.key(*q.BountyID))
	}
	for _, address := range addresses {
		f.where("(contributor || '' = ? OR recipient = ? OR "+hasExtraPayment+"p.recipient = ?))", address, address, address)
	}
	if q.hasPeriod() {
		first, last := q.paidSeconds()
		f.where("(payment_time BETWEEN ? AND ? OR "+hasExtraPayment+"p.payment_time BETWEEN ? AND ?))", first, last, first, last)
	}
	if _, err := lineage.ParseAddress(q.Search); q.Search != "" && err != nil {
		if err := s.search(&f, q.Search); err != nil {
			return nil, err
		}
	}
	clause := f.page("dataset_id", s.optionalKey(q.After), q.Descending, q.Limit)
	return s.ids(`
		SELECT dataset_id FROM ledger_datasets d
		WHERE deployment_id = $1 AND (recipient IS NOT NULL OR has_extra_payments)`+clause, append([]any{s.id}, f.args...)...)
}
