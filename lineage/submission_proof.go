package lineage

// WantsSubmissionProof reports whether the submission's block is to be proved by its receipts, and that proof kept.
// State vouches for what was submitted, but only those receipts show where and when. No status waits for them.
func (d *Decision) WantsSubmissionProof(rules Rules) bool {
	return d.Final && d.Submission != nil && d.Payment != nil && rules.Applies(CheckInclusion)
}

// NeedsReceiptKept reports whether a proof file may need the receipt of such a log.
// Under a later ABI, any other log may turn out to be a submission or a payment.
func (k EventKind) NeedsReceiptKept() bool {
	return k == DatasetSubmitted || k == DatasetPaid || k == OtherEvent
}

// IsKeptWhole reports whether the ledger has all the block's logs from proved receipts, and the proofs that it needs of them.
func (b KnownBlock) IsKeptWhole() bool { return b.Proved && b.KeptEveryLog }
