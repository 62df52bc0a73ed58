package lineage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// blockCheck shows one of the outcomes that JudgePayment has read off the payment's block.
type blockCheck struct {
	outcome func(PaymentEvidence) Outcome
	pass    string
	pending Reason
	failure FindingKind
}

func (d *decider) checkFinality() Check {
	if d.Payment != nil && d.horizon.Revoked(d.Payment.Block.Number) {
		// The deployment has one finding for the violation, not one for each settlement.
		return failed(FindingFinalityViolation, "the payment's block was held final, and the chain has since forked below it", d.changed)
	}
	return d.underCertificates(d.fromBlock(blockCheck{
		outcome: func(p PaymentEvidence) Outcome { return p.Canonical },
		pass:    "the payment's block is final, and is the canonical one at its height",
		pending: ReasonFinalityPending,
	}))
}

func (d *decider) checkReceipt() Check {
	pending := ReasonReceiptPending
	if e := d.ChainEvidence; e != nil && e.Payment.Canonical.Result == Pass && e.Payment.Inclusion.Result == Pending {
		// The receipt was read, and only waits to be proved.
		pending = ReasonInclusionPending
	}
	return d.fromBlock(blockCheck{
		outcome: func(p PaymentEvidence) Outcome { return p.Receipt },
		pass:    "the transaction succeeded, and its receipt holds this log from the registry",
		pending: pending, failure: FindingReceiptMismatch,
	})
}

func (d *decider) checkInclusion() Check {
	return d.fromBlock(blockCheck{
		outcome: func(p PaymentEvidence) Outcome { return p.Inclusion },
		pass:    "the block's receipts hash to its receiptsRoot, and its header to its hash",
		pending: ReasonInclusionPending,
	})
}

func (d *decider) checkTransfer() Check {
	if d.Payment != nil && d.Payment.Amount.IsZero() {
		return skipped("a zero amount moves nothing", d.changed)
	}
	moved := "the amount"
	if e := d.ChainEvidence; e != nil && e.Payment.Received != nil {
		moved = d.rules.Currency.describe(e.Payment.Received.Big()) + ", which is the amount less a fee,"
	}
	return d.fromBlock(blockCheck{
		outcome: func(p PaymentEvidence) Outcome { return p.Transfer },
		pass:    "a " + TransferLogName(d.rules.Currency.Address) + " moves " + moved + " from the registry to the contributor",
		pending: ReasonTransferPending, failure: FindingTransferMissing,
	})
}

func (d *decider) fromBlock(check blockCheck) Check {
	if d.Payment == nil {
		return d.unpaid()
	}
	if d.ChainEvidence == nil {
		return d.untried(check.pending)
	}
	at := d.ChainEvidence.Time
	switch outcome := check.outcome(d.ChainEvidence.Payment); outcome.Result {
	case Pass:
		return passed(check.pass, at)
	case Fail:
		evidence := map[string]string{
			"tx_hash": d.Payment.TxHash.Hex(), "block_hash": d.Payment.Block.Hash.Hex(), "endpoint": d.ChainEvidence.Endpoint,
			"block_number": strconv.FormatUint(d.Payment.Block.Number, 10),
		}
		return d.contradiction(Cause{Kind: check.failure, Detail: outcome.Detail, Evidence: evidence}, at)
	default:
		return waiting(check.pending, cmp.Or(outcome.Detail, "not checked yet"), at)
	}
}

func (d *decider) untried(reason Reason) Check {
	if !d.Final {
		return waiting(ReasonAwaitingFinality, "waits for its block to be final", d.changed)
	}
	return waiting(reason, "not checked yet", d.changed)
}

// checkState also covers datasets that are not paid, since a node can alter a submission or invent a rejection too.
func (d *decider) checkState() Check {
	evidence := d.ChainEvidence
	switch {
	case evidence == nil && d.Payment == nil && d.Rejection == nil:
		return d.unpaid()
	case evidence == nil:
		return d.untried(ReasonStatePending)
	case evidence.State == nil:
		return waiting(ReasonStatePending, evidence.StateObstacle, evidence.Time)
	}
	var submission *Event
	if d.Submission != nil {
		submission = &d.Submission.Event
	}
	differences := recordDifferences(evidence.State.Record, submission, d.Payment != nil, d.Rejection != nil)
	if len(differences) > 0 {
		return d.stateMismatch(differences)
	}
	switch {
	case d.Submission == nil:
		return waiting(ReasonSubmissionMissing, "there is no submission to compare the record with", evidence.Time)
	case d.Rejection != nil:
		return passed("the contract says Rejected, with the submitted fields", evidence.Time)
	case d.Payment == nil:
		return d.unpaid()
	}
	return passed("the contract says Paid, with the submitted bounty, digest, storage id and contributor", evidence.Time)
}

func (d *decider) stateMismatch(differences []string) Check {
	evidence := d.ChainEvidence
	cause := Cause{
		Kind:   FindingStateMismatch,
		Detail: "the contract's record disagrees with the logs: " + strings.Join(differences, "; "),
		Evidence: map[string]string{
			"block_number": strconv.FormatUint(evidence.State.Block.Number, 10),
			"endpoint":     evidence.Endpoint,
		},
	}
	var closing []*Event
	for _, event := range [...]*Observation{d.Payment, d.Rejection} {
		if event != nil {
			closing = append(closing, &event.Event)
		}
	}
	return d.contradiction(cause, evidence.Time, closing...)
}

// recordDifferences says where the contract's record disagrees with a dataset's events. The submission may be nil.
func recordDifferences(record Record, submission *Event, paid, rejected bool) (differences []string) {
	differ := func(field string, got, want any) {
		differences = append(differences, fmt.Sprintf("%s is %v, not %v", field, got, want))
	}
	if record.Status == RecordNone {
		return []string{"the contract has no dataset with this id"}
	}
	// With neither event any status fits: the record may be newer than the logs. The audit compares those.
	switch {
	case rejected && record.Status != RecordRejected:
		differ("its status", record.Status, RecordRejected)
	case paid && !rejected && record.Status != RecordPaid:
		differ("its status", record.Status, RecordPaid)
	}
	if submission == nil {
		return differences
	}
	if record.BountyID != submission.BountyID {
		differ("its bounty", record.BountyID, submission.BountyID)
	}
	if record.DataSHA256 != submission.DataSHA256 {
		differ("its digest", record.DataSHA256.Hex(), submission.DataSHA256.Hex())
	}
	if record.Contributor != submission.Account {
		differ("its contributor", hexutil.Encode(record.Contributor[:]), hexutil.Encode(submission.Account[:]))
	}
	if !submission.namesArweaveID(record.ArweaveTxID) {
		differ("its Arweave id", fmt.Sprintf("%.64q", record.ArweaveTxID), "the one in the log")
	}
	return differences
}
