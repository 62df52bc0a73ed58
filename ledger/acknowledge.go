package ledger

import (
	"fmt"
	"strings"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// Acknowledge records who has taken note of an open finding, and why. It changes no dataset's status.
func (tx *Tx) Acknowledge(id uint64, by, note string) (lineage.Finding, error) {
	r, err := tx.openFindingRow(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	if r.AcknowledgedAt.Valid {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d was already acknowledged by %s", ErrRefused, id, r.AcknowledgedBy)
	}
	return tx.acknowledge(r, by, note)
}

// Waive acknowledges a finding, also one that was acknowledged before, and skips the check that it holds back.
func (tx *Tx) Waive(id uint64, by, note string) (lineage.Finding, error) {
	r, err := tx.openFindingRow(id)
	if err != nil {
		return lineage.Finding{}, err
	}
	kind := lineage.FindingKind(r.Kind)
	if !kind.Waivable() {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d is %s, and only %s and %s can be waived: leave out --waive to acknowledge it",
			ErrRefused, id, kind, lineage.FindingAmountUnknown, lineage.FindingManifestUnsupported)
	}
	if r.Waived {
		return lineage.Finding{}, fmt.Errorf("%w: finding %d was already waived by %s", ErrRefused, id, r.AcknowledgedBy)
	}

	r.Waived = true
	finding, err := tx.acknowledge(r, by, note)
	if err != nil {
		return finding, err
	}
	causeKey := strings.SplitN(r.Cause, " ", 3)[2]
	n := tx.touch(r.Dataset.Uint256)
	n.waivers = append(n.waivers, lineage.Stamped[lineage.Waiver]{
		Fingerprint: lineage.WaiverFingerprint(kind, causeKey),
		Evidence:    lineage.Waiver{FindingID: id, By: finding.AcknowledgedBy, Reason: finding.Note, Time: *finding.AcknowledgedAt},
	})
	return finding, nil
}

func (tx *Tx) openFindingRow(id uint64) (*findingRow, error) {
	r, err := tx.findingRow(id)
	if err == nil && r.ResolvedAt.Valid {
		return nil, fmt.Errorf("%w: finding %d has already resolved itself", ErrRefused, id)
	}
	return r, err
}

func (tx *Tx) acknowledge(r *findingRow, by, note string) (lineage.Finding, error) {
	r.AcknowledgedAt = someInt(tx.now.UnixMicro())
	r.AcknowledgedBy = text.Printable(by, maxShownID)
	r.Note = text.Printable(note, maxDetail)
	err := tx.exec(`
		UPDATE ledger_findings SET acknowledged_at = $3, acknowledged_by = $4, note = $5, waived = $6
		WHERE deployment_id = $1 AND id = $2`, tx.id, r.ID, r.AcknowledgedAt, r.AcknowledgedBy, r.Note, r.Waived)
	if err != nil {
		return lineage.Finding{}, err
	}
	tx.announceFinding(ChangeFindingAcknowledged, r)
	return tx.showFinding(r), nil
}
