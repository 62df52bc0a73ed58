package lineage

import "math/big"

// Counters are a bounty's datasets, counted as the contract counts them.
type Counters struct{ Pending, Paid int64 }

// hasCounters reports whether the record has both counters, which together show any payment or rejection.
func (r BountyRecord) hasCounters() bool { return r.PendingCount != nil && r.PaidCount != nil }

// fits reports whether each counter that the record has is within slack of the ledger's.
func (r BountyRecord) fits(held Counters, slack int64) bool {
	return within(r.PendingCount, held.Pending, slack) && within(r.PaidCount, held.Paid, slack)
}

func within(counter *Uint256, held, slack int64) bool {
	if counter == nil {
		return true
	}
	difference := new(big.Int).Sub(counter.Big(), big.NewInt(held))
	return difference.CmpAbs(big.NewInt(slack)) <= 0
}

// Breach is what a dataset that is reported for breaking the contract's rules may have done to its counts.
// The audit allows for that much, so that one reported fault does not keep the ledger incomplete for ever.
type Breach struct {
	// Slack is how far the counters of each of these bounties may be off.
	Slack    int64
	Bounties []Uint256
	// Unrecorded is a submission that the contract announced and did not store, or nil.
	Unrecorded *Event
}

// Breach is the zero value unless a failed check bears on the counts. A twin or a wrong amount does not.
func (d *Decision) Breach(facts *Facts) (breach Breach) {
	if d.Submission == nil {
		return breach
	}
	breach.Bounties = []Uint256{d.Submission.BountyID}
	if d.Checks.Lineage.Result == Fail {
		// A sound dataset has two events at most. The contract may or may not have counted each other one.
		breach.Slack = int64(len(facts.Events) - 1)
		if d.Payment != nil || d.Rejection != nil {
			breach.Slack--
		}
	}
	if d.Checks.State.Result != Fail {
		return breach
	}
	breach.Slack++
	switch record := d.ChainEvidence.State.Record; {
	case record.Status == RecordNone:
		breach.Unrecorded = &d.Submission.Event
	case record.BountyID != d.Submission.BountyID:
		breach.Bounties = append(breach.Bounties, record.BountyID)
	}
	return breach
}

// RejectedByState reports whether nothing but an audit's reading of state says that the dataset is rejected.
func (d *Decision) RejectedByState() bool { return d.Status == StatusRejected && d.Rejection == nil }
