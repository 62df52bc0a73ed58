package lineage

import (
	"fmt"
	"strconv"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// conflict is a way in which events break the contract's rules.
type conflict struct {
	key, detail string
	involved    []*Event
}

func (d *decider) checkLineage() Check {
	if conflict := d.findConflict(); conflict != nil {
		return d.failConflict(*conflict)
	}
	switch {
	case d.Submission == nil:
		return waiting(ReasonSubmissionMissing, "no submission has been seen for this dataset id", d.changed)
	case d.Payment == nil:
		return d.unpaid()
	}
	return passed("one submission and one later payment, to the same contributor", d.changed)
}

func (d *decider) failConflict(c conflict) Check {
	evidence := map[string]string{}
	for i, event := range c.involved {
		key := "event_" + strconv.Itoa(i+1)
		evidence[key] = fmt.Sprintf("%s in transaction %s, block %d", event.Kind, event.TxHash.Hex(), event.Block.Number)
	}
	cause := Cause{Kind: FindingLineageConflict, Key: c.key, Detail: c.detail, Evidence: evidence}
	return d.contradiction(cause, d.changed, c.involved...)
}

// unpaid stands in for a check that needs a payment.
func (d *decider) unpaid() Check {
	switch {
	case d.rejected():
		return skipped("rejected, so never paid", d.changed)
	case d.unlogged == RecordPaid:
		return waiting(ReasonPaymentLogMissing, "the contract says Paid, but no endpoint has served the payment's log", d.changed)
	}
	return waiting(ReasonAwaitingPayment, "not paid yet", d.changed)
}

func (d *decider) findConflict() *conflict {
	for _, kind := range [...]EventKind{DatasetSubmitted, DatasetPaid} {
		if second := d.facts.nth(kind, 1); second != nil {
			first := d.facts.First(kind)
			detail := fmt.Sprintf("it was %s more than once: in blocks %d and %d", kind, first.Block.Number, second.Block.Number)
			return &conflict{"twice_" + string(kind), detail, []*Event{&first.Event, &second.Event}}
		}
	}
	if d.Payment != nil && d.Rejection != nil {
		return &conflict{"paid_and_rejected", "it was both paid and rejected", []*Event{&d.Payment.Event, &d.Rejection.Event}}
	}
	if d.Submission == nil {
		return nil
	}
	if len(d.facts.Twins) > 0 {
		twin, shared := &d.facts.Twins[0], "Arweave id"
		if twin.DataSHA256 == d.Submission.DataSHA256 {
			shared = "digest"
		}
		return &conflict{"twin", fmt.Sprintf("dataset %s has the same %s", twin.DatasetID, shared), []*Event{twin}}
	}
	if d.Payment == nil {
		return nil
	}
	return d.findPaymentConflict(&d.Submission.Event, &d.Payment.Event)
}

func (d *decider) findPaymentConflict(submission, payment *Event) *conflict {
	if payment.Compare(submission.Position) < 0 {
		return &conflict{"order", "the payment comes before the submission", []*Event{payment}}
	}
	if payment.Account != submission.Account {
		contributor, recipient := hexutil.Encode(submission.Account[:]), hexutil.Encode(payment.Account[:])
		detail := fmt.Sprintf("it was submitted for %s, but paid to %s", contributor, recipient)
		return &conflict{"contributor", detail, []*Event{payment}}
	}
	return nil
}
