package escrow

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// keptFees is what has been withheld from contributors, and has yet to leave the registry.
func (t Totals) keptFees() lineage.Amount { return t.Withheld.Minus(t.Fees) }

// withhold takes a fee out of a bounty's escrow. The bounty may be nil.
func (b *Books) withhold(id *lineage.Uint256, fee lineage.Amount) {
	if fee.Sign() == 0 {
		return
	}
	b.Totals.Withheld = b.Totals.Withheld.Plus(fee)
	if id != nil {
		b.addToBounty(*id, Fee, fee)
	}
}

// mayBeFee reports whether an outflow is within all that was withheld, less the fees so far.
func (t *transaction) mayBeFee(f flow) bool {
	return f.amount.Amount().Compare(t.feeRoom) <= 0
}

// isOwnFee reports whether an outflow is within what the transaction's own payments withheld.
// Beside an event about a bounty it may as well be a refund, which then comes first.
func (t *transaction) isOwnFee(f flow) bool {
	isWithheld := f.amount.Amount().Compare(t.ownFees) <= 0 && t.mayBeFee(f)
	return isWithheld && !slices.ContainsFunc(t.events, (*Event).isAboutBounty)
}

// postOwnFee names a bounty if all that the transaction withheld is from that one.
func (t *transaction) postOwnFee(movement Movement) {
	t.ownFees = t.ownFees.Minus(movement.Amount)
	movement.BountyID = t.payments[0].PaidFrom
	for _, p := range t.payments {
		if p.PaidFrom == nil || movement.BountyID == nil || *p.PaidFrom != *movement.BountyID {
			movement.BountyID = nil
		}
	}
	t.postFee(movement)
}

func (t *transaction) postFee(movement Movement) {
	t.feeRoom = t.feeRoom.Minus(movement.Amount)
	movement.Kind = Fee
	t.post(movement)
}
