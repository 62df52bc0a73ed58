package lineage

import "strings"

func (d *decider) checkArtifact() Check {
	evidence := d.ArtifactEvidence
	verified := evidence != nil && evidence.Outcome == ArtifactVerified
	fails := evidence != nil && evidence.Outcome.Fails()
	switch {
	case d.rejected() && !verified && !fails:
		return skipped("rejected before it could be verified", d.changed)
	case d.Submission == nil:
		return waiting(ReasonSubmissionMissing, "there is no submission to name the artifact", d.changed)
	case d.Artifact == nil:
		const detail = "the log holds only a hash of the Arweave id, which is still to be read from the contract"
		return waiting(ReasonArtifactPending, detail, d.changed)
	case evidence == nil:
		return waiting(ReasonArtifactPending, "no download has finished yet", d.changed)
	case evidence.HasDigest():
		return d.matchingArtifact(evidence)
	case evidence.Outcome == ArtifactInconclusive:
		return waiting(ReasonArtifactUnavailable, evidence.Detail, evidence.Time)
	}
	return d.faultyArtifact(evidence)
}

// matchingArtifact judges bytes that had their digest.
func (d *decider) matchingArtifact(evidence *ArtifactEvidence) Check {
	if evidence.Misses >= missesForLoss && !d.rejected() {
		d.report(d.artifactCause(FindingArtifactLost, "it was verified, and can no longer be fetched: "+evidence.MissDetail))
	}
	if evidence.Outcome == ArtifactManifestUnsupported {
		return d.unsupportedManifest(evidence)
	}
	return d.unlessHeldBack(evidence, passed(evidence.Detail, evidence.Time))
}

func (d *decider) unsupportedManifest(evidence *ArtifactEvidence) Check {
	if waiver := d.reportWaivable(d.artifactCause(FindingManifestUnsupported, evidence.Detail)); waiver != nil {
		return d.unlessHeldBack(evidence, waived(waiver, evidence.Detail))
	}
	return waiting(ReasonManifestUnsupported, evidence.Detail, evidence.Time)
}

// ManifestWaiver is the waiver of an unsupported manifest, even while the check waits for something else. It may be nil.
func (d *Decision) ManifestWaiver() *Waiver {
	for _, cause := range d.Causes {
		if cause.Kind == FindingManifestUnsupported {
			return cause.Waiver
		}
	}
	return nil
}

// unlessHeldBack gives the check that the bytes have earned, unless the upload is not archived or must be read again.
func (d *decider) unlessHeldBack(evidence *ArtifactEvidence, earned Check) Check {
	notArchived := func(why string) Check { return waiting(ReasonNotArchived, evidence.Detail+"; "+why, evidence.Time) }
	confirmation := evidence.Confirmation()
	switch {
	case d.rejected():
		// Nothing more is asked about it, so it must not wait.
		return earned
	case confirmation == Unconfirmed:
		return notArchived("a gateway says that Arweave has not confirmed it, and none says that it has")
	case confirmation == Unlisted:
		return notArchived("the gateways know of no transaction or bundled item with its id")
	case d.rules.RequireArchived && confirmation != Confirmed:
		return notArchived("--require-archived waits for Arweave to confirm it")
	case d.staysFinalUntilArtifactIsRead(evidence):
		return earned
	case evidence.Outdated() && evidence.MissDetail != "":
		return waiting(ReasonArtifactUnavailable, "it must be read again "+evidence.whyReadAgain()+": "+evidence.MissDetail, evidence.Time)
	case evidence.Outdated():
		return waiting(ReasonArtifactPending, "it is waiting to be read again "+evidence.whyReadAgain(), evidence.Time)
	case confirmation == ConfirmationUnknown, confirmation == PartlyAnswered:
		return notArchived("no gateway could say whether Arweave has confirmed it")
	}
	return earned
}

// faultyArtifact opens the finding at once, so that a validator sees it before paying.
// Only the dispute of a payment waits for the submission to be proved.
func (d *decider) faultyArtifact(evidence *ArtifactEvidence) Check {
	kind, fails := evidence.Outcome.Finding(), evidence.Outcome.Fails()
	if d.rejected() {
		// The validator has already done what the finding would ask.
		return failed(kind, evidence.Detail, evidence.Time)
	}
	cause := d.artifactCause(kind, evidence.Detail)
	if kind == FindingArtifactMismatch {
		cause.Proven = &fails
	}
	d.report(cause)
	if !fails {
		return waiting(evidence.Outcome.Reason(), evidence.Detail, evidence.Time)
	}
	proved := d.prove(&d.Submission.Event)
	paidInFinalBlock := d.Payment != nil && d.horizon.Covers(d.Payment.Block.Number)
	if paidInFinalBlock && !proved {
		return d.awaitingProof(evidence.Detail, evidence.Time)
	}
	return failed(kind, evidence.Detail, evidence.Time)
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
