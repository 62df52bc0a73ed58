package escrow

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// isRoutine reports whether the booked transaction's events bear out all of its transfers, and suggest no other.
// Any other transaction must not rest on a node's logs: two false or missing transfers can cancel in the balance.
func (t *transaction) isRoutine() bool {
	funded := false
	for _, movement := range t.movements() {
		switch {
		case movement.Kind == Payment, movement.Kind == Fee && !t.collectsFees:
		case !funded && t.fundsCreation(&movement.Movement):
			funded = true
		default:
			return false
		}
	}
	if funded {
		return true
	}
	if slices.ContainsFunc(t.events, func(e *Event) bool { return e.Kind == lineage.BountyCreated }) {
		return false
	}
	// Beside a dataset's event, one about its bounty is a count or a closing. Alone, it may be a top-up or a refund.
	aboutDataset := slices.ContainsFunc(t.events, func(e *Event) bool { return e.NamesDataset })
	return aboutDataset || !slices.ContainsFunc(t.events, (*Event).isAboutBounty)
}

// fundsCreation reports whether a movement is just what one of the transaction's creations calls for, from its sponsor.
func (t *transaction) fundsCreation(m *Movement) bool {
	if m.Kind != Funding || m.BountyID == nil {
		return false
	}
	return slices.ContainsFunc(t.events, func(e *Event) bool {
		return e.Account == *m.Counterparty && budgetOf(e).Equal(m.Amount)
	})
}
