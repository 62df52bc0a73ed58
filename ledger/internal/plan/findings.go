package plan

import (
	"maps"
	"strings"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// Source is who opens and resolves a finding. Each reports all of its causes at once, which resolves those that it leaves out.
type Source string

// The sources.
const (
	SourceDataset       Source = "dataset"
	SourceAudit         Source = "audit"
	SourceConflict      Source = "conflict"
	SourceHalt          Source = "halt"
	SourceAhead         Source = "ahead"
	SourceOutflows      Source = "outflows"
	SourceEscrow        Source = "escrow"
	SourceValidators    Source = "validators"
	SourceSetAside      Source = "set_aside"
	SourceVote          Source = "vote"
	SourceSecondReading Source = "second_reading"
	SourceDuplicate     Source = "duplicate"
)

// Finding is a finding as it is stored, which is without its deployment and its next step.
type Finding struct {
	lineage.Finding
	Source Source
	// Cause is the same for as long as the cause is: see CauseID.
	Cause string
}

// CauseID joins a cause's kind, dataset and key.
func CauseID(cause lineage.Cause) string {
	subject := "-"
	if cause.Dataset != nil {
		subject = cause.Dataset.String()
	}
	return strings.Join([]string{string(cause.Kind), subject, cause.Key}, " ")
}

// CauseKey is the key of the finding's cause.
func (f *Finding) CauseKey() string { return strings.SplitN(f.Cause, " ", 3)[2] }

// ShowFinding completes a stored finding. status is that of its dataset, or empty.
func (b *Basis) ShowFinding(stored *Finding, status lineage.Status) lineage.Finding {
	finding := stored.Finding
	finding.ChainID = b.ChainID
	finding.Registry = hexutil.Encode(b.Registry[:])
	circumstances := lineage.Circumstances{Key: stored.CauseKey(), Status: status, Violation: b.Horizon.Violation}
	finding.NextStep = lineage.NextStepFor(&finding, circumstances)
	return finding
}

// Findings makes a source's open findings those of these causes.
func Findings(basis Basis, source Source, open []*Finding, causes []lineage.Cause) *Plan {
	p := &planner{Plan: &Plan{}, Basis: basis}
	p.reconcileFindings(source, open, causes)
	return p.Plan
}

// Acknowledgement records who has taken note of a finding, and why. It also returns the finding as it is then stored.
func Acknowledgement(basis Basis, finding Finding, by, note string) (*Plan, *Finding) {
	finding.AcknowledgedAt = new(ShownTime(basis.Now))
	finding.AcknowledgedBy = text.Printable(by, MaxShownID)
	finding.Note = text.Printable(note, MaxDetail)
	p := &planner{Plan: &Plan{ChangedFindings: []*Finding{&finding}}, Basis: basis}
	p.announceFinding(lineage.ChangeFindingAcknowledged, &finding)
	return p.Plan, &finding
}

func (p *planner) reconcileFindings(source Source, open []*Finding, causes []lineage.Cause) {
	var wanted []*Finding
	unmatched := make(map[string]*Finding, len(causes))
	for _, cause := range causes {
		finding := findingFor(source, cause)
		if unmatched[finding.Cause] == nil {
			unmatched[finding.Cause] = finding
			wanted = append(wanted, finding)
		}
	}
	for _, finding := range open {
		p.reviseFinding(*finding, unmatched[finding.Cause])
		delete(unmatched, finding.Cause)
	}
	for _, finding := range wanted {
		if unmatched[finding.Cause] != nil {
			p.openFinding(finding)
		}
	}
}

// reviseFinding resolves an open finding if wanted is nil, and otherwise gives it the latest detail and evidence.
func (p *planner) reviseFinding(finding Finding, wanted *Finding) {
	if wanted == nil {
		finding.ResolvedAt = new(ShownTime(p.Now))
		p.ChangedFindings = append(p.ChangedFindings, &finding)
		p.announceFinding(lineage.ChangeFindingResolved, &finding)
		return
	}
	if wanted.Detail != finding.Detail || !maps.Equal(wanted.Evidence, finding.Evidence) {
		finding.Detail, finding.Evidence = wanted.Detail, wanted.Evidence
		p.ChangedFindings = append(p.ChangedFindings, &finding)
	}
}

func (p *planner) openFinding(finding *Finding) {
	p.LastFinding++
	finding.ID = p.LastFinding
	finding.OpenedAt = ShownTime(p.Now)
	p.OpenedFindings = append(p.OpenedFindings, finding)
	p.announceFinding(lineage.ChangeFindingOpened, finding)
}

func findingFor(source Source, cause lineage.Cause) *Finding {
	finding := &Finding{Source: source, Cause: CauseID(cause)}
	finding.Kind, finding.DatasetID, finding.Proven = cause.Kind, cause.Dataset, cause.Proven
	finding.Detail = text.Printable(cause.Detail, MaxDetail)
	finding.Evidence = make(map[string]string, len(cause.Evidence))
	for name, value := range cause.Evidence {
		finding.Evidence[name] = text.Printable(value, MaxShownID)
	}
	if waiver := cause.Waiver; waiver != nil {
		finding.AcknowledgedAt, finding.AcknowledgedBy = new(ShownTime(waiver.Time)), waiver.By
		finding.Note, finding.Waived = waiver.Reason, true
	}
	return finding
}
