package escrow

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// bountyPart is one bounty's part of a transfer.
type bountyPart struct {
	bounty lineage.Uint256
	amount lineage.Amount
}

// statedParts divides a total among several bounties by what the transaction's events say. No ABI tells which of an event's
// fields is its amount, so it takes the one that sums to just that total over their events. It is empty if none does.
func (t *transaction) statedParts(bounties []lineage.Uint256, total lineage.Amount) []bountyPart {
	if len(bounties) < 2 {
		return nil
	}
	events, fields := map[lineage.Uint256][]*Event{}, 0
	for _, event := range t.events {
		if event.isAboutBounty() {
			events[*event.NamedBounty] = append(events[*event.NamedBounty], event)
			fields = max(fields, len(event.Words))
		}
	}
	for field := range fields {
		var parts []bountyPart
		var sum lineage.Amount
		for _, id := range bounties {
			part := bountyPart{id, sumOfField(events[id], field)}
			parts, sum = append(parts, part), sum.Plus(part.amount)
		}
		if sum.Equal(total) {
			return slices.DeleteFunc(parts, func(part bountyPart) bool { return part.amount.Sign() == 0 })
		}
	}
	return nil
}

func sumOfField(events []*Event, field int) (sum lineage.Amount) {
	for _, event := range events {
		if field < len(event.Words) {
			sum = sum.Plus(event.Words[field].Amount())
		}
	}
	return sum
}
