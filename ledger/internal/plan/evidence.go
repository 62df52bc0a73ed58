package plan

import "github.com/arcv-indexer/arcv-indexer/lineage"

// EvidenceKind is a sort of evidence, as it is stored.
type EvidenceKind string

// The kinds of evidence.
const (
	ChainEvidence    EvidenceKind = "chain"
	ArtifactEvidence EvidenceKind = "artifact"
	AuditEvidence    EvidenceKind = "audit"
	WaiverEvidence   EvidenceKind = "waiver"
)

// Evidence is a record to store.
type Evidence struct {
	Dataset     lineage.Uint256
	Number      int
	Kind        EvidenceKind
	Fingerprint lineage.Fingerprint
	// Block is the height below which a rewind voids the record. It is nil for one that no rewind bears on.
	Block *uint64
	Body  any
}

func (p *planner) keepEvidence(dataset *Stored, accepted lineage.Evidence) {
	number := dataset.LastEvidence
	keep := func(kind EvidenceKind, fingerprint lineage.Fingerprint, block *uint64, body any) {
		number++
		p.Evidence = append(p.Evidence, Evidence{dataset.DatasetID, number, kind, fingerprint, block, body})
	}
	if record := accepted.Chain; record != nil {
		keep(ChainEvidence, record.Fingerprint, new(dataset.NewestBlock()), &record.Evidence)
	}
	if record := accepted.Artifact; record != nil {
		keep(ArtifactEvidence, record.Fingerprint, nil, &record.Evidence)
	}
	if record := accepted.Audit; record != nil {
		keep(AuditEvidence, record.Fingerprint, &record.Evidence.Block.Number, &record.Evidence)
	}
	for _, record := range accepted.Waivers {
		keep(WaiverEvidence, record.Fingerprint, nil, record.Evidence)
	}
}
