package tables

import (
	"time"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
)

// Apply writes a plan. Its changes are made at now, and numbered from the feed's last position.
func (t Tables) Apply(p *plan.Plan, now time.Time, lastPosition uint64) error {
	if err := t.writeRows(p); err != nil {
		return err
	}
	if err := t.writeExtraPayments(p); err != nil {
		return err
	}
	if err := t.insertEvidence(p.Evidence); err != nil {
		return err
	}
	if err := t.WantProofs(p.WantedProofs); err != nil {
		return err
	}
	if err := t.addToTotals(p.Totals); err != nil {
		return err
	}
	if err := t.writeFindings(p); err != nil {
		return err
	}
	return t.insertChanges(p.Changes, now, lastPosition)
}
