package escrow

import (
	"math/big"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Share is a bounty's part of the funding of a transaction that names several. Such funding belongs to no bounty, but
// it may go back to a sponsor. A transaction's shares never sum to more than came in, so no other money can leave by them.
type Share struct {
	BountyID lineage.Uint256
	Block    uint64
	Amount   lineage.Amount
}

// shareOut divides the transaction's untied funding. What it cannot tell the purpose of is nobody's share.
func (t *transaction) shareOut() {
	var inflows []lineage.Amount
	var left lineage.Amount
	for _, movement := range t.movements() {
		if movement.Kind == Funding && movement.BountyID == nil {
			inflows = append(inflows, movement.Amount)
			left = left.Plus(movement.Amount)
		}
	}
	if len(inflows) == 0 {
		return
	}

	claims := t.fundingEvents()
	if len(claims) == len(inflows) {
		// A batch of calls, each of which brought its own value.
		for i, claim := range claims {
			t.grant(*claim.NamedBounty, inflows[i])
		}
		return
	}
	var open []lineage.Uint256
	for _, claim := range claims {
		if budget := budgetOf(claim); budget.Sign() > 0 && budget.Compare(left) <= 0 {
			t.grant(*claim.NamedBounty, budget)
			left = left.Minus(budget)
		} else {
			open = append(open, *claim.NamedBounty)
		}
	}
	if len(open) == 1 && left.Sign() > 0 {
		t.grant(open[0], left)
	}
	for _, part := range t.statedParts(open, left) {
		t.grant(part.bounty, part.amount)
	}
}

// fundingEvents has the first event about each bounty that the transaction may have funded. One that it refunded is left out.
func (t *transaction) fundingEvents() (events []*Event) {
	seen := map[lineage.Uint256]bool{}
	for _, movement := range t.movements() {
		if movement.Kind == Refund {
			seen[*movement.BountyID] = true
		}
	}
	for _, event := range t.events {
		if event.isAboutBounty() && !seen[*event.NamedBounty] {
			seen[*event.NamedBounty] = true
			events = append(events, event)
		}
	}
	return events
}

func (t *transaction) grant(id lineage.Uint256, amount lineage.Amount) {
	bounty := t.books.bounty(id)
	bounty.Shares = bounty.Shares.Plus(amount)
	t.booking.Shares = append(t.booking.Shares, Share{BountyID: id, Block: t.block.Number, Amount: amount})
}

// budgetOf is what a creation's terms cost: the reward times the target. It is zero for any other event.
func budgetOf(event *Event) (budget lineage.Amount) {
	if event.Kind == lineage.BountyCreated {
		budget.Add(new(big.Int).Mul(event.Amount.Big(), event.TargetCount.Big()))
	}
	return budget
}
