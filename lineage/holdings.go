package lineage

import "math"

// Holdings is what the ledger holds as of one block, to compare with contract state there.
type Holdings struct {
	Block uint64
	// Submissions leaves out those that the contract is reported not to have stored.
	Submissions int64
	// HighestID is that of the submissions, or nil.
	HighestID *Uint256
	// Bounties has those that could differ: the ones with an open dataset, or with any event since the last audit that held.
	Bounties map[Uint256]Counters
	// Slack is how far reported faults may have put a bounty's counters off.
	Slack map[Uint256]int64
	// Later has the submissions, payments and rejections above the block.
	Later []LaterEvent
	// ClosedLater lists datasets whose payment or rejection lies above the block.
	ClosedLater []Uint256
}

// LaterEvent is an event that state read after the holdings' block may reflect.
type LaterEvent struct {
	Kind                EventKind
	DatasetID, BountyID Uint256
	Block               uint64
}

// TakeBack subtracts a dataset's events above the block from holdings that began as the present totals.
func (h *Holdings) TakeBack(facts *Facts) {
	submission := facts.First(DatasetSubmitted)
	if submission == nil {
		return
	}
	now, then := facts.CountersAt(math.MaxUint64), facts.CountersAt(h.Block)
	counters := h.Bounties[submission.BountyID]
	counters.Pending += then.Pending - now.Pending
	counters.Paid += then.Paid - now.Paid
	h.Bounties[submission.BountyID] = counters

	for _, kind := range [...]EventKind{DatasetSubmitted, DatasetPaid, DatasetRejected} {
		event := facts.First(kind)
		if event != nil && event.Block.Number > h.Block {
			h.Later = append(h.Later, LaterEvent{kind, facts.DatasetID, submission.BountyID, event.Block.Number})
		}
	}
	if submission.Block.Number > h.Block {
		h.Submissions--
	} else if then.Pending == 1 {
		h.ClosedLater = append(h.ClosedLater, facts.DatasetID)
	}
}

// AllowFor adds what a dataset that is reported for breaking the rules may have done to the counts.
func (h *Holdings) AllowFor(breach Breach) {
	for _, bounty := range breach.Bounties {
		h.Slack[bounty] += breach.Slack
	}
	if breach.Unrecorded != nil && breach.Unrecorded.Block.Number <= h.Block {
		h.Submissions--
	}
}

// CountersAt counts one dataset as the totals do, so one that is both paid and rejected is -1 pending.
func (f *Facts) CountersAt(block uint64) Counters {
	count := func(kind EventKind) int64 {
		if event := f.First(kind); event != nil && event.Block.Number <= block {
			return 1
		}
		return 0
	}
	if count(DatasetSubmitted) == 0 {
		return Counters{}
	}
	return Counters{Pending: 1 - count(DatasetPaid) - count(DatasetRejected), Paid: count(DatasetPaid)}
}

// Counters are a bounty's totals as the contract counts them, which is without extra payments.
func (t *Totals) Counters() Counters {
	paid := t.Payments - t.ExtraPayments
	return Counters{Pending: t.Submissions - paid - t.Rejected, Paid: paid}
}

// OpenDataset is a submission with no payment or rejection event as of some block.
type OpenDataset struct {
	Submission *Event
	// CalledPaid is set if an earlier audit found it Paid in state.
	CalledPaid bool
}

// ClosedDataset is a dataset whose record was once read as Paid or Rejected.
type ClosedDataset struct {
	Submission *Event
	Status     RecordStatus
	// Unlogged is set for a rejection that only state has told of.
	Unlogged bool
}

// Closed reports false for an open dataset, and for one whose record has yet to be accepted.
func (d *Decision) Closed() (ClosedDataset, bool) {
	if d.RejectedByState() {
		return ClosedDataset{Submission: &d.Submission.Event, Status: RecordRejected, Unlogged: true}, true
	}
	if d.Checks.State.Result == Pass {
		return ClosedDataset{Submission: &d.Submission.Event, Status: d.ChainEvidence.State.Record.Status}, true
	}
	return ClosedDataset{}, false
}
