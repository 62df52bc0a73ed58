package journal

import (
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/escrow"
)

// entry is a movement between the registry's account and the account of its kind.
type entry struct {
	*escrow.Movement
	date     string
	debited  string
	credited string
}

func entryOf(m *escrow.Movement, options *Options) *entry {
	registry, other := options.Accounts.Registry, options.Accounts.of(m.Kind)
	e := &entry{Movement: m, date: dateOf(m.Time, options.Zone), debited: registry, credited: other}
	if m.Direction == escrow.Out {
		e.debited, e.credited = other, registry
	}
	return e
}

func dateOf(t time.Time, zone *time.Location) string { return t.In(zone).Format(time.DateOnly) }

// summary leaves out the note on an acknowledged outflow, which would change an entry that is already imported.
func (e *entry) summary() string {
	var words string
	switch e.Kind {
	case escrow.Funding:
		words = "Funding"
	case escrow.Payment:
		words = "Payment for dataset " + e.DatasetID.String()
	case escrow.Fee:
		words = "Fee"
	case escrow.Refund:
		words = "Refund"
	case escrow.Unexplained:
		words = "Unexplained outflow"
	case escrow.Unplaced:
		words = fmt.Sprintf("Unplaced %sflow in %s", e.Direction, e.Blocks())
	}
	if e.BountyID != nil {
		words += " of bounty " + e.BountyID.String()
	}
	return words
}

// counterparty is empty for an unplaced movement.
func (e *entry) counterparty() string {
	if e.Counterparty == nil {
		return ""
	}
	return hexutil.Encode(e.Counterparty[:])
}
