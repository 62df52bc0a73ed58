package escrow

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// refundsOf explains an outflow as the refund of one named bounty, or else of several at once. It is empty if it is neither.
func (t *transaction) refundsOf(f flow) []bountyPart {
	if refunds := t.statedRefunds(f); len(refunds) > 0 {
		return refunds
	}
	for i, id := range t.named {
		bounty := t.books.bounty(id)
		if bounty.hasSponsor(f.counterparty) && t.books.mayRefund(bounty, f.amount.Amount()) {
			// It goes last, so that a transaction's refunds pair up with its events in order.
			t.named = append(slices.Delete(t.named, i, i+1), id)
			return []bountyPart{{id, f.amount.Amount()}}
		}
	}
	return t.jointRefunds(f)
}

// statedRefunds takes an outflow apart as the events about its recipient's bounties do, if each of them holds its part.
func (t *transaction) statedRefunds(f flow) []bountyPart {
	isAnothers := func(id lineage.Uint256) bool { return !t.books.bounty(id).hasSponsor(f.counterparty) }
	refunds := t.statedParts(slices.DeleteFunc(slices.Clone(t.named), isAnothers), f.amount.Amount())
	var untied lineage.Amount
	for _, refund := range refunds {
		bounty := t.books.bounty(refund.bounty)
		if !t.books.mayRefund(bounty, refund.amount) {
			return nil
		}
		if excess := refund.amount.Minus(bounty.held()); excess.Sign() > 0 {
			untied = untied.Plus(excess)
		}
	}
	if !t.books.untiedCovers(untied) {
		return nil
	}
	return refunds
}

// jointRefunds takes an outflow apart, whatever the events say, if it is all that the sponsor's named bounties hold.
func (t *transaction) jointRefunds(f flow) (refunds []bountyPart) {
	var total, escrow lineage.Amount
	for _, id := range t.named {
		bounty := t.books.bounty(id)
		if bounty.hasSponsor(f.counterparty) && bounty.Escrow() != nil && bounty.own().Sign() > 0 {
			refunds = append(refunds, bountyPart{id, bounty.own()})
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
