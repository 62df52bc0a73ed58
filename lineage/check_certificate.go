package lineage

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

// AttestedBy says who vouched for the payment's block. It is nil while there is no payment in a final block.
func (d *Decision) AttestedBy(horizon finality.Horizon) *finality.Attester {
	if d.Payment == nil {
		return nil
	}
	attester := horizon.AttestedBy(d.Payment.Block.Number)
	if attester != nil && d.PaymentSigned {
		return new(finality.ByValidators)
	}
	return attester
}

// underCertificates is the finality check once the validators' word is added to the nodes'.
// A certificate for another block holds a settlement back under any policy. A missing one does so only under Rules.Certified.
func (d *decider) underCertificates(check Check) Check {
	if d.Payment == nil || !d.Final {
		return check
	}
	events := []*Observation{d.Payment}
	if d.Submission != nil {
		events = append(events, d.Submission)
	}
	for _, event := range events {
		if d.facts.Signed.Contradicts(event.Block) {
			return d.certificateConflict(&event.Event)
		}
	}
	if !d.rules.Certified {
		return check
	}

	// The submission's block is asked for at once, so that it is read together with the payment's.
	submissionProved := d.Submission != nil && d.prove(&d.Submission.Event)
	if check.Result != Pass {
		return check
	}
	for _, event := range events {
		if !d.facts.Signed.Has(event.Block) {
			d.awaitsCertificate = true
			detail := fmt.Sprintf("block %d, in which it was %s, has no valid certificate yet", event.Block.Number, event.Kind)
			return waiting(ReasonCertificatePending, detail, d.ChainEvidence.Time)
		}
	}
	if !submissionProved {
		return d.awaitingProof("the submission must be in a signed block", d.ChainEvidence.Time)
	}
	return passed("Arc's validators signed the blocks of the payment and of the submission", d.ChainEvidence.Time)
}

// certificateConflict disputes nothing: the fault is a node's, and the right block may hold the same event.
func (d *decider) certificateConflict(event *Event) Check {
	// Reading the block again corrects the ledger, if an endpoint has the right one.
	d.prove(event)
	signed := d.facts.Signed[event.Block.Number]
	detail := fmt.Sprintf("a node is on a fork: it gave block %s, in which the dataset was %s, and Arc's validators signed %s",
		event.Block, event.Kind, signed.Hex())
	d.report(Cause{Kind: FindingCertificateConflict, Detail: detail, Evidence: map[string]string{
		"block_number": strconv.FormatUint(event.Block.Number, 10), "held_hash": event.Block.Hash.Hex(), "signed_hash": signed.Hex(),
	}})
	return waiting(ReasonCertificateConflict, detail, d.changed)
}

// lacksSubmission reports whether a block that was read for a certified settlement is the submission's, and does not hold it.
// The ledger corrects its log by such a reading, and until then the block proves nothing.
func (t *ChainTask) lacksSubmission(block *BlockReport, rules Rules) bool {
	if !rules.Certified || t.Submission == nil || t.Submission.Block != block.Block {
		return false
	}
	isSubmission := func(log Log) bool { return log.Event == *t.Submission || t.Submission.DiffersOnlyInTxHash(log.Event) }
	return !slices.ContainsFunc(block.Logs, isSubmission)
}

// HeightsToCertify lists the blocks whose certificates some tasks need: each that is to be read, and under Rules.Certified
// those of a payment and its submission, even if they have been read.
func HeightsToCertify(tasks []ChainTask, rules Rules) (heights []uint64) {
	for i := range tasks {
		task := &tasks[i]
		for _, block := range task.Blocks() {
			heights = append(heights, block.Number)
		}
		if rules.Certified && task.Payment != nil && task.Submission != nil {
			heights = append(heights, task.Payment.Block.Number, task.Submission.Block.Number)
		}
	}
	return heights
}
