package lineage

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// Evidence is at most one new record of each sort, and any waivers.
type Evidence struct {
	Chain    *Stamped[ChainEvidence]
	Artifact *Stamped[ArtifactEvidence]
	Audit    *Stamped[AuditEvidence]
	Waivers  []Stamped[Waiver]
}

// Offer is what one update brings for a dataset besides logs.
type Offer struct {
	Evidence
	// ChainAgain and ArtifactAgain are set if that evidence answers a request to check again.
	ChainAgain, ArtifactAgain bool
	// Reverify asks for every check to be made again, Refetch for the download alone, and Reread for the chain's alone.
	Reverify, Refetch, Reread bool
}

// Accepted is what became of an offer.
type Accepted struct {
	// Evidence holds the records to keep: those that change an outcome.
	Evidence
	// ChainTried and ArtifactTried are set if that work was on inputs that still stand, whatever it found.
	ChainTried, ArtifactTried bool
}

// Accept returns the facts with whatever was gathered on inputs that still stand. Other evidence is dropped.
func Accept(facts Facts, offer *Offer, rules Rules, horizon finality.Horizon) (Facts, Accepted) {
	var accepted Accepted
	// The chain goes first, since its state may be what names the artifact.
	accepted.Chain, accepted.ChainTried = facts.acceptChain(offer.Chain, horizon)
	facts.Chain = withRecord(facts.Chain, accepted.Chain)

	accepted.Artifact, accepted.ArtifactTried = facts.acceptArtifact(offer.Artifact, rules.Mapping)
	facts.Artifacts = withRecord(facts.Artifacts, accepted.Artifact)

	accepted.Audit = facts.acceptAudit(offer.Audit)
	facts.Audits = withRecord(facts.Audits, accepted.Audit)

	accepted.Waivers = offer.Waivers
	facts.Waivers = append(slices.Clip(facts.Waivers), offer.Waivers...)
	return facts, accepted
}

func withRecord[E any](records []Stamped[E], record *Stamped[E]) []Stamped[E] {
	if record == nil {
		return records
	}
	return append(slices.Clip(records), *record)
}

func (f *Facts) acceptChain(offered *Stamped[ChainEvidence], horizon finality.Horizon) (keep *Stamped[ChainEvidence], current bool) {
	if offered == nil {
		return nil, false
	}
	inputs, _ := f.ChainFingerprint(horizon)
	if inputs != offered.Fingerprint {
		return nil, false
	}
	merged, changed := offered.Evidence.After(Latest(f.Chain, inputs))
	if !changed {
		return nil, true
	}
	return &Stamped[ChainEvidence]{Fingerprint: inputs, Evidence: merged}, true
}

func (f *Facts) acceptArtifact(offered *Stamped[ArtifactEvidence], mapping Mapping) (keep *Stamped[ArtifactEvidence], current bool) {
	if offered == nil || offered.Evidence.MayDifferUnder(mapping) {
		return nil, false
	}
	artifact, known := f.Artifact()
	if !known || artifact.Fingerprint() != offered.Fingerprint {
		return nil, false
	}
	merged, changed := offered.Evidence.After(Latest(f.Artifacts, offered.Fingerprint).underMapping(mapping))
	if !changed {
		return nil, true
	}
	return &Stamped[ArtifactEvidence]{Fingerprint: offered.Fingerprint, Evidence: merged}, true
}

func (f *Facts) acceptAudit(offered *Stamped[AuditEvidence]) *Stamped[AuditEvidence] {
	submission := f.First(DatasetSubmitted)
	if offered == nil || submission == nil || submission.Fingerprint() != offered.Fingerprint {
		return nil
	}
	prior := Latest(f.Audits, offered.Fingerprint)
	if prior != nil && prior.Status == offered.Evidence.Status {
		return nil
	}
	return offered
}

// BecameVerified reports whether the decision's artifact is verified, and was not under the facts and rules before it.
// A list of files also becomes verified when the rules begin to take it for a plain file.
func (d *Decision) BecameVerified(before *Facts, rulesBefore Rules) bool {
	if d.ArtifactEvidence == nil || d.ArtifactEvidence.Outcome != ArtifactVerified {
		return false
	}
	return !Latest(before.Artifacts, d.Artifact.Fingerprint()).VerifiedUnder(rulesBefore)
}
