package lineage

import "strings"

func (d *decider) checkArtifact() Check {
	evidence := d.ArtifactEvidence
	verified := evidence != nil && evidence.Outcome == ArtifactVerified
	switch {
	case d.rejected() && !verified && (evidence == nil || !evidence.Outcome.fails()):
		return skipped("rejected before it could be verified", d.changed)
	case d.Submission == nil:
		return waiting(ReasonSubmissionMissing, "there is no submission to name the artifact", d.changed)
	case d.Artifact == nil:
		return waiting(ReasonArtifactPending, "the log holds only a hash of the Arweave id, which is still to be read from the contract", d.changed)
	case evidence == nil:
		return waiting(ReasonArtifactPending, "not downloaded yet", d.changed)
	case verified:
		return d.verifiedArtifact(evidence)
	case evidence.Outcome == ArtifactInconclusive:
		return waiting(ReasonArtifactUnavailable, evidence.Detail, evidence.Time)
	}
	return d.faultyArtifact(evidence)
}

func (d *decider) verifiedArtifact(evidence *ArtifactEvidence) Check {
	if evidence.Misses >= missesForLoss && !d.rejected() {
		d.report(d.artifactCause(FindingArtifactLost, "it was verified, and can no longer be fetched: "+evidence.MissDetail))
	}
	if d.rules.RequireArchived && !evidence.IsArchived() {
		return waiting(ReasonNotArchived, evidence.Detail+"; --require-archived waits for Arweave to confirm it", evidence.Time)
	}
	return passed(evidence.Detail, evidence.Time)
}

var artifactFaults = map[ArtifactOutcome]struct {
	kind FindingKind
	// pending is the reason for outcomes that do not fail the check.
	pending Reason
}{
	ArtifactMismatchProven:      {kind: FindingArtifactMismatch},
	ArtifactNoncanonicalID:      {kind: FindingNoncanonicalID},
	ArtifactManifestInvalid:     {kind: FindingManifestInvalid},
	ArtifactMismatchUnproven:    {FindingArtifactMismatch, ReasonArtifactUnproven},
	ArtifactManifestUnsupported: {FindingManifestUnsupported, ReasonManifestUnsupported},
	ArtifactTooLarge:            {FindingArtifactTooLarge, ReasonArtifactTooLarge},
}

// faultyArtifact opens the finding at once, so that a validator sees it before paying.
// Only the dispute of a payment waits for the submission to be proved.
func (d *decider) faultyArtifact(evidence *ArtifactEvidence) Check {
	fault, fails := artifactFaults[evidence.Outcome], evidence.Outcome.fails()
	if d.rejected() {
		// The validator has already done what the finding would ask.
		return failed(fault.kind, evidence.Detail, evidence.Time)
	}
	cause := d.artifactCause(fault.kind, evidence.Detail)
	if fault.kind == FindingArtifactMismatch {
		cause.Proven = &fails
	}
	d.report(cause)
	if !fails {
		return waiting(fault.pending, evidence.Detail, evidence.Time)
	}
	if proved := d.prove(&d.Submission.Event); !proved && d.Payment != nil && d.horizon.Covers(d.Payment.Block.Number) {
		return d.awaitingProof(evidence.Detail, evidence.Time)
	}
	return failed(fault.kind, evidence.Detail, evidence.Time)
}

func (d *decider) artifactCause(kind FindingKind, detail string) Cause {
	evidence := map[string]string{"arweave_tx_id": d.Artifact.ArweaveTxID, "data_sha256": d.Artifact.DataSHA256.Hex()}
	if served := d.ArtifactEvidence.Served; served != nil {
		evidence["served_sha256"] = served.Hex()
	}
	if gateways := d.ArtifactEvidence.Gateways; len(gateways) > 0 {
		evidence["gateways"] = strings.Join(gateways, " ")
	}
	key := string(d.ArtifactEvidence.Outcome) + " " + d.Artifact.Fingerprint().Hex()
	return Cause{Kind: kind, Key: key, Detail: detail, Evidence: evidence}
}
