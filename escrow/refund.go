package escrow

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// refund is one bounty's part of an outflow to its sponsor.
type refund struct {
	bounty lineage.Uint256
	amount lineage.Amount
}

// refundsOf explains an outflow as the refund of one named bounty, or else of several at once. It is empty if it is neither.
func (t *transaction) refundsOf(f flow) []refund {
	for i, id := range t.named {
		bounty := t.books.bounty(id)
		if bounty.hasSponsor(f.counterparty) && t.books.mayRefund(bounty, f.amount.Amount()) {
			// It goes last, so that a transaction's refunds pair up with its events in order.
			t.named = append(slices.Delete(t.named, i, i+1), id)
			return []refund{{id, f.amount.Amount()}}
		}
	}
	return t.jointRefunds(f)
}

// jointRefunds takes an outflow apart only if it is all that the sponsor's named bounties hold. Of less, the parts are not known.
func (t *transaction) jointRefunds(f flow) (refunds []refund) {
	var total, escrow lineage.Amount
	for _, id := range t.named {
		bounty := t.books.bounty(id)
		if bounty.hasSponsor(f.counterparty) && bounty.Escrow() != nil && bounty.own().Sign() > 0 {
			refunds = append(refunds, refund{id, bounty.own()})
			total, escrow = total.Plus(bounty.own()), escrow.Plus(bounty.held())
		}
	}
	if !total.Equal(f.amount.Amount()) || !t.books.untiedCovers(total.Minus(escrow)) {
		return nil
	}
	return refunds
}

// mayRefund reports whether an amount may go back to a bounty's sponsor. Whatever exceeds its escrow is untied money.
func (b *Books) mayRefund(bounty *Bounty, amount lineage.Amount) bool {
	// Where the books have seen all money come in, and creations are logged, a bounty without one was made behind their back.
	unseen := b.Totals.Opening.Plus(b.Presumed).Plus(b.Totals.Unplaced)
	madeInSecret := bounty.Creation == nil && b.SawCreation && unseen.Sign() <= 0

	sawAllItsMoney := bounty.Escrow() != nil || madeInSecret
	if sawAllItsMoney && amount.Compare(bounty.own()) > 0 {
		return false
	}
	return b.untiedCovers(amount.Minus(bounty.held()))
}

// untiedCovers reports whether there is that much money which no bounty with a known escrow has a claim on, and is no fee.
func (b *Books) untiedCovers(amount lineage.Amount) bool {
	untied := b.Totals.Balance().Plus(b.Presumed).Minus(b.Totals.Escrow).Minus(b.Totals.keptFees())
	return amount.Sign() <= 0 || amount.Compare(untied) <= 0
}
