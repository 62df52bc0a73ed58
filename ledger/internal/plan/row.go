package plan

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Number is an id or an amount that may be absent. Unlike a pointer, it compares by value.
type Number struct {
	lineage.Uint256
	Valid bool
}

// Some is a number that is present.
func Some(n lineage.Uint256) Number { return Number{n, true} }

// NumberOf is absent for nil.
func NumberOf(n *lineage.Uint256) Number {
	if n == nil {
		return Number{}
	}
	return Some(*n)
}

// Pointer is nil for an absent number.
func (n Number) Pointer() *lineage.Uint256 {
	if !n.Valid {
		return nil
	}
	return &n.Uint256
}

// Tag shortens a hash for an index or a row. Whoever relies on a match compares the real value too.
func Tag(hash common.Hash) int64 { return int64(binary.BigEndian.Uint64(hash[:])) }

// Row is what is stored of a dataset's decision, less the columns that only the views read.
type Row struct {
	ID lineage.Uint256
	// EventsTag and ArtifactTag shorten the two fingerprints. While they stand, only the verdict can change.
	EventsTag, ArtifactTag int64
	Entry
	Verdict
	// Recipient is empty unless the first payment went to another address than the contributor.
	Recipient     string
	ExtraPayments []Payment
}

// Entry is what a dataset adds to the totals, besides its status.
type Entry struct {
	// Bounty is valid once there is a submission, and Amount once there is a payment.
	Bounty, Amount            Number
	Contributor               string
	PaymentBlock, PaymentTime int64
	PaymentHash               common.Hash
}

// Verdict is the part of a row that evidence changes.
type Verdict struct {
	Status   lineage.Status
	Reason   lineage.Reason
	StatusAt time.Time
	// Payable is empty unless the dataset is pending.
	Payable lineage.Answer
	// PaidElsewhere is the one fact that only the row holds. Comparing deployments keeps it.
	PaidElsewhere bool
	// Checks are in the order of lineage.CheckNames.
	Checks                  [len(lineage.CheckNames)]lineage.Result
	Archived, ArchivedKnown bool
	Content                 ArtifactColumns
	// Waivers is JSON for the views, or empty.
	Waivers   string
	Schedules lineage.Schedules
	// These three spare most datasets a look-up for what is rare.
	HasTwin, HasFindings, HasExtraPayments bool
}

// WholeRow is a row to insert, with the events that its other columns copy. Each of those may be nil.
type WholeRow struct {
	*Row
	Submission, Payment *lineage.Observation
	Artifact            *lineage.Artifact
}

// Derive makes the row for a decision, without its time and its schedules.
func Derive(facts *lineage.Facts, d *lineage.Decision) *Row {
	row := &Row{ID: facts.DatasetID, EventsTag: Tag(d.ChainFingerprint), Verdict: deriveVerdict(facts, d)}
	if d.Artifact != nil {
		row.ArtifactTag = Tag(d.Artifact.Fingerprint())
	}
	if contributor := contributorOf(d); contributor != nil {
		row.Contributor = hexutil.Encode(contributor[:])
	}
	if d.Submission != nil {
		row.Bounty = Some(d.Submission.BountyID)
	}
	if d.Payment != nil {
		first := paymentOf(d.Payment, 0)
		row.Amount = Some(first.Amount)
		row.PaymentBlock, row.PaymentTime, row.PaymentHash = first.Block, first.Time, d.Payment.Block.Hash
		if first.Recipient != row.Contributor {
			row.Recipient = first.Recipient
		}
	}
	for i, extra := range d.ExtraPayments {
		row.ExtraPayments = append(row.ExtraPayments, paymentOf(extra, i+1))
	}
	return row
}

func deriveVerdict(facts *lineage.Facts, d *lineage.Decision) Verdict {
	v := Verdict{
		Status:           d.Status,
		Reason:           d.Reason,
		Content:          artifactColumnsOf(d.ArtifactEvidence.Summary()),
		HasTwin:          len(facts.Twins) > 0,
		HasFindings:      len(d.Causes) > 0,
		HasExtraPayments: len(d.ExtraPayments) > 0,
		PaidElsewhere:    facts.PaidElsewhere && d.Submission != nil && d.Payment == nil,
	}
	if d.Payable != nil {
		v.Payable = d.Payable.Answer
	}
	for i, check := range d.Checks.InOrder() {
		v.Checks[i] = check.Result
	}
	if evidence := d.ArtifactEvidence; evidence != nil && evidence.Archived != nil {
		v.Archived, v.ArchivedKnown = *evidence.Archived, true
	}
	if waivers := d.Checks.Waivers(); waivers != nil {
		// Strings, numbers and times always marshal.
		encoded, _ := json.Marshal(waivers)
		v.Waivers = string(encoded)
	}
	return v
}

func contributorOf(d *lineage.Decision) *common.Address {
	if d.Submission != nil {
		return &d.Submission.Account
	}
	if d.Payment != nil {
		return &d.Payment.Account
	}
	return nil
}

// hasSamePayment is false of a nil row.
func (r *Row) hasSamePayment(other *Row) bool {
	return other != nil && r.Amount == other.Amount && r.PaymentHash == other.PaymentHash && r.PaymentTime == other.PaymentTime
}
