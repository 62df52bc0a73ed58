package lineage

import "strings"

const (
	// missesForLoss is how many tries in a row must fail before a verified artifact counts as lost.
	// One is too few: gateways answer 404 for any trouble of their own.
	missesForLoss = 2
	// artifactRulesVersion is the RulesVersion that last changed how an artifact's bytes are read.
	artifactRulesVersion = 3
)

// Fails reports whether the outcome is a contradiction that no later attempt is expected to heal.
func (o ArtifactOutcome) Fails() bool {
	return o == ArtifactMismatchProven || o == ArtifactNoncanonicalID || o == ArtifactManifestInvalid
}

// Finding is the kind of finding that the outcome opens, or "" if it opens none.
func (o ArtifactOutcome) Finding() FindingKind {
	switch o {
	case ArtifactMismatchProven, ArtifactMismatchUnproven:
		return FindingArtifactMismatch
	case ArtifactNoncanonicalID:
		return FindingNoncanonicalID
	case ArtifactManifestInvalid:
		return FindingManifestInvalid
	case ArtifactManifestUnsupported:
		return FindingManifestUnsupported
	case ArtifactTooLarge:
		return FindingArtifactTooLarge
	}
	return ""
}

// Reason is what a dataset reports while the outcome holds it back. It is "" for ArtifactVerified.
func (o ArtifactOutcome) Reason() Reason {
	switch o {
	case ArtifactInconclusive:
		return ReasonArtifactUnavailable
	case ArtifactMismatchUnproven:
		return ReasonArtifactUnproven
	case ArtifactManifestUnsupported:
		return ReasonManifestUnsupported
	case ArtifactTooLarge:
		return ReasonArtifactTooLarge
	}
	return Reason(o.Finding())
}

// IsArchived reports whether Arweave is known to have confirmed the artifact.
func (e *ArtifactEvidence) IsArchived() bool { return e.Archived != nil && *e.Archived }

// HasDigest reports whether the bytes had their digest, and nothing was found against them.
// Downloading them again could show nothing new.
func (e *ArtifactEvidence) HasDigest() bool {
	return e.Outcome == ArtifactVerified || e.Outcome == ArtifactManifestUnsupported
}

// Outdated reports whether the bytes must be read again: under this release's rules, or under a changed mapping.
func (e *ArtifactEvidence) Outdated() bool {
	return e.HasDigest() && (e.RulesVersion < artifactRulesVersion || e.remapped)
}

func (e *ArtifactEvidence) whyReadAgain() string {
	if e.remapped {
		return "under the changed manifest formats"
	}
	return "under this release's rules"
}

// admitsUncheckedShards is true of what the first release stored for a manifest that was not valid JSON.
// It said the same of some JSON Lines datasets, so only a download can fail the artifact.
func (e *ArtifactEvidence) admitsUncheckedShards() bool {
	return e.Outdated() && strings.HasSuffix(e.Detail, "is not one valid JSON object, so no shard was checked")
}

// Under is the evidence as these rules see it. A list in another format may be a plain file, and
// a fault that was found under another mapping is none. Nil stays nil.
func (e *ArtifactEvidence) Under(rules Rules) *ArtifactEvidence {
	e = e.underMapping(rules.Mapping)
	if e != nil && e.remapped && !e.HasDigest() {
		return &ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: "it is waiting to be read again " + e.whyReadAgain(), Time: e.Time}
	}
	if e == nil || e.List == "" || !rules.ListsArePlain {
		return e
	}
	plain := *e
	plain.Outcome = ArtifactVerified
	plain.Detail = PlainFileDetail + "; it looks like a list of files, which --manifest-format none leaves unchecked"
	return &plain
}

// VerifiedUnder reports whether these rules take the bytes, and every shard, as the committed ones. Nil is not verified.
func (e *ArtifactEvidence) VerifiedUnder(rules Rules) bool {
	return e != nil && e.Under(rules).Outcome == ArtifactVerified
}

// After folds a new attempt into the evidence before it, and reports whether the outcome changed.
// A signature outranks a gateway's word, whichever came first. Short of that, bytes that had
// their digest are judged only by reading them: failing to fetch them again is a miss.
func (e ArtifactEvidence) After(prior *ArtifactEvidence) (merged ArtifactEvidence, changed bool) {
	concluded := e.HasDigest() || e.Outcome.Fails()
	switch {
	case prior == nil:
		return e, true
	case e.supersedes(prior):
		return e, true
	case prior.Outcome == ArtifactMismatchProven:
		return *prior, false
	case prior.HasDigest() && !concluded:
		return prior.missed(&e)
	case prior.Outcome.Fails() && !concluded:
		return *prior, false
	case prior.Outcome != ArtifactInconclusive && e.Outcome == ArtifactInconclusive && e.Outage:
		// An outage must not resolve a finding. A 404 may: the other bytes were an error page.
		return *prior, false
	}
	if !e.Outcome.Fails() {
		e.SetConfirmation(e.Confirmation().after(prior.Confirmation()))
	}
	return e, !e.sameOutcome(prior)
}

// missed notes a try that did not bring the bytes again.
func (e ArtifactEvidence) missed(try *ArtifactEvidence) (merged ArtifactEvidence, changed bool) {
	merged = e
	merged.MissDetail = try.Detail
	// An upgrade fetches every artifact at once, and an outage then must not report them all as lost.
	denied := try.Outcome == ArtifactInconclusive && !try.Outage
	if denied || !e.Outdated() {
		merged.Misses = min(e.Misses+1, missesForLoss)
	}
	if try.Confirmation().AwaitsConfirmation() {
		merged.SetConfirmation(try.Confirmation().after(e.Confirmation()))
	}
	return merged, e.MissDetail == "" || !merged.sameOutcome(&e)
}

func (e *ArtifactEvidence) sameOutcome(other *ArtifactEvidence) bool {
	switch {
	case e.Outcome != other.Outcome, e.RulesVersion != other.RulesVersion, e.Reading != other.Reading:
		return false
	case e.Misses != other.Misses, e.Confirmation() != other.Confirmation():
		return false
	}
	return e.Outcome == ArtifactVerified || e.Detail == other.Detail
}
