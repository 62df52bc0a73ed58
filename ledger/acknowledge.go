package ledger

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Acknowledge records who has taken note of an open finding, and why. It changes no dataset's status.
func (tx *Tx) Acknowledge(id uint64, by, note string) (lineage.Finding, error) {
	finding, err := tx.openFinding(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	if finding.AcknowledgedAt != nil {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d was already acknowledged by %s", ErrRefused, id, finding.AcknowledgedBy)
	}
	writes, acknowledged := plan.Acknowledgement(tx.planBasis(), *finding, by, note)
	if err := tx.apply(writes); err != nil {
		return lineage.Finding{}, err
	}
	return tx.showFinding(acknowledged)
}

// Waive acknowledges a finding, also one that was acknowledged before, and skips the check that it holds back.
func (tx *Tx) Waive(id uint64, by, note string) (lineage.Finding, error) {
	finding, err := tx.openFinding(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	if !finding.Kind.Waivable() {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d is %s, and only %s and %s can be waived",
			ErrNotWaivable, id, finding.Kind, lineage.FindingAmountUnknown, lineage.FindingManifestUnsupported)
	}
	if finding.Waived {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d was already waived by %s", ErrRefused, id, finding.AcknowledgedBy)
	}

	finding.Waived = true
	writes, waived := plan.Acknowledgement(tx.planBasis(), *finding, by, note)
	offer := tx.offer(*finding.DatasetID)
	offer.Waivers = append(offer.Waivers, lineage.Stamped[lineage.Waiver]{
		Fingerprint: lineage.WaiverFingerprint(finding.Kind, finding.CauseKey()),
		Evidence:    lineage.Waiver{FindingID: id, By: waived.AcknowledgedBy, Reason: waived.Note, Time: *waived.AcknowledgedAt},
	})
	if err := tx.apply(writes); err != nil {
		return lineage.Finding{}, err
	}
	return tx.showFinding(waived)
}

func (tx *Tx) openFinding(id uint64) (*plan.Finding, error) {
	finding, err := tx.storedFinding(id)
	if err == nil && finding.ResolvedAt != nil {
		return nil, fmt.Errorf("%w: finding %d has already resolved itself", ErrRefused, id)
	}
	return finding, err
}
