package lineage

// Payable is what the ledger alone says about paying a pending dataset. JudgePayable gives the same answer,
// unless the contract's newest state stands against it.
type Payable struct {
	Answer Answer        `json:"answer"`
	Reason PayableReason `json:"reason"`
	Detail string        `json:"detail"`
}

// payable is nil unless the dataset is pending. Its objections come in JudgePayable's order.
func (d *decider) payable() *Payable {
	if d.Status != StatusPending {
		return nil
	}
	var judged Payability
	switch {
	case len(d.facts.Twins) > 0:
		judged = sameArtifactAs(d.facts.Twins[0].DatasetID)
	case d.facts.PaidElsewhere:
		judged = payability(No, PayableDuplicateElsewhere, "another registry has already paid for the same digest or Arweave id")
	case d.Checks.Lineage.Result == Fail, d.Checks.State.Result == Fail:
		judged, _ = d.Checks.objection()
	case d.Checks.Lineage.reason == ReasonAwaitingProof:
		judged = payability(Unknown, PayableLedgerDisagrees, "%s", d.Checks.Lineage.Detail)
	case d.Checks.State.reason == ReasonAwaitingProof:
		judged = payability(Unknown, PayableLedgerDisagrees, "%s", d.Checks.State.Detail)
	default:
		judged = payableByArtifact(d.ArtifactEvidence.asItStands(), d.ManifestWaiver())
	}
	return &Payable{judged.Answer, judged.Reason, judged.Detail}
}

// asItStands is stored evidence less what no longer vouches for the bytes: a pass that has since gone missing,
// or that was read under other rules. Nil stays nil.
func (e *ArtifactEvidence) asItStands() *ArtifactEvidence {
	switch {
	case e == nil:
		return nil
	case e.Misses > 0:
		detail := "its artifact had its digest, and the last fetch did not bring it again: " + e.MissDetail
		return &ArtifactEvidence{Outcome: ArtifactInconclusive, Detail: detail, Time: e.Time}
	case e.Outdated():
		return nil
	}
	return e
}

// IsWaiting reports whether the answer is unknown only for a step that every upload goes through.
func (p *Payable) IsWaiting() bool {
	return p.Reason == PayableArtifactPending || p.Reason == PayableNotArchived
}
