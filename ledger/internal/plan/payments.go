package plan

import (
	"cmp"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Payment is what the totals and the feed need of one payment.
type Payment struct {
	// Ordinal counts the dataset's payments before this one.
	Ordinal     int
	Recipient   string
	Amount      lineage.Uint256
	Block, Time int64
}

// ExtraPayment is a payment after its dataset's first.
type ExtraPayment struct {
	Dataset lineage.Uint256
	Payment
}

func paymentOf(event *lineage.Observation, ordinal int) Payment {
	return Payment{
		Ordinal:   ordinal,
		Recipient: hexutil.Encode(event.Account[:]),
		Amount:    event.Amount,
		Block:     int64(event.Block.Number),
		Time:      event.Timestamp,
	}
}

// Payments lists all of a dataset's payments, in chain order.
func (r *Row) Payments() []Payment {
	if !r.Amount.Valid {
		return nil
	}
	first := Payment{Recipient: cmp.Or(r.Recipient, r.Contributor), Amount: r.Amount.Uint256, Block: r.PaymentBlock, Time: r.PaymentTime}
	return append([]Payment{first}, r.ExtraPayments...)
}

// reviseExtraPayments stores and announces the extra payments that came, went or changed. Either row may be nil.
func (p *planner) reviseExtraPayments(old, row *Row) {
	var before, after []Payment
	if old != nil {
		before = old.ExtraPayments
	}
	if row != nil {
		after = row.ExtraPayments
	}
	stays := func(i int) bool { return i < len(before) && i < len(after) && before[i] == after[i] }
	for i, payment := range before {
		if !stays(i) {
			p.Changes = append(p.Changes, withdrawal(lineage.ChangeExtraPaymentOrphaned, extraPaymentChange(old, payment)))
		}
	}
	for i, payment := range after {
		if !stays(i) || old.Status != row.Status || old.Bounty != row.Bounty {
			p.Changes = append(p.Changes, extraPaymentChange(row, payment))
		}
	}

	if slices.Equal(before, after) {
		return
	}
	if len(before) > 0 {
		p.LostExtraPayments = append(p.LostExtraPayments, old.ID)
	}
	for _, payment := range after {
		p.NewExtraPayments = append(p.NewExtraPayments, ExtraPayment{row.ID, payment})
	}
}
