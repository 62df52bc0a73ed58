package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// AuditFeatures says which of the optional events and getters the contract's ABI has.
type AuditFeatures struct {
	BountyEvent, BountyGetter bool
	// RejectionEvent is set only if every rejection has that event.
	RejectionEvent bool
}

// AuditFacts is all that an audit compares: the contract's state, and the ledger as of that state's block.
type AuditFacts struct {
	Features  AuditFeatures
	FromBlock uint64
	// Complete is the last block at which an audit held, or nil.
	Complete *uint64
	Upgrades Upgrades
	State    *ContractState
	Holdings *Holdings
	// MissingSubmissions is the result of a SubmissionSearch.
	MissingSubmissions []*Gap
	// Open has the open datasets of each bounty for which State.NeedsRecords, and those that an earlier audit called Paid.
	Open []OpenDataset
	// HasPayments and HasRejections say whether the ledger holds any such event.
	HasPayments, HasRejections bool
	// Created has the ledger's creation of each bounty in State, if it holds one.
	Created map[Uint256]*Event
}

// Discrepancies is how the ledger differs from the contract's state.
type Discrepancies struct {
	Gaps []*Gap
	// Statuses are what final state says of datasets whose logs do not say it.
	Statuses []UnloggedStatus
	// Miscounts is empty while there are gaps or unread records, which would explain them.
	Miscounts []*Miscount
	// Watched lists the bounties whose counters were not seen to agree.
	Watched []Uint256

	// Bounties do not bear on completeness. MissingBounties lack their creation,
	// and AlteredBounties has the block of each creation that state contradicts.
	MissingBounties []*Gap
	AlteredBounties []uint64

	// unread is set if the state lacks a record that the comparison needs.
	unread bool
	facts  *AuditFacts
	// unknown and misfit are what Examine has found.
	unknown unknownLogs
	misfit  *Misfit
}

// UnloggedStatus is a dataset's status in final state.
type UnloggedStatus struct {
	Submission *Event
	Status     RecordStatus
}

// Miscount is a count of the contract's that differs from the ledger's, and that no dataset explains.
type Miscount struct {
	// Bounty is nil for the number of datasets.
	Bounty *Uint256
	detail string
	// reported is set once it has lasted long enough to be a finding.
	reported bool
}

// Key names the count from one audit to the next.
func (m *Miscount) Key() string {
	if m.Bounty == nil {
		return "datasetCount"
	}
	return "counters " + m.Bounty.String()
}

// Audit compares the ledger with the contract's state.
func Audit(facts *AuditFacts) *Discrepancies {
	d := &Discrepancies{facts: facts, Gaps: slices.Clone(facts.MissingSubmissions)}
	d.compareOpenDatasets()
	d.compareCounts()
	if len(d.Gaps) > 0 || d.unread {
		d.Miscounts = nil
	}
	if facts.Features.BountyEvent {
		d.compareBounties()
	}
	d.unknown = unknownLogs{blocks: map[uint64]bool{}, afterUpgrade: len(facts.Upgrades) > 0}
	for _, gap := range d.Gaps {
		gap.unknown = &d.unknown
	}
	return d
}

func (d *Discrepancies) compareOpenDatasets() {
	state := d.facts.State
	closedMeanwhile := map[Uint256]bool{}
	for _, event := range d.facts.Holdings.Later {
		if event.Kind != DatasetSubmitted && event.Block <= state.Last.Number {
			closedMeanwhile[event.DatasetID] = true
		}
	}

	for _, dataset := range d.facts.Open {
		submission := dataset.Submission
		if closedMeanwhile[submission.DatasetID] {
			continue
		}
		status, read := state.Statuses[submission.DatasetID]
		switch {
		case !read:
			d.unread = true
			continue
		case status == RecordPaid:
			d.addGap(submission, DatasetPaid, !d.facts.HasPayments)
		case status == RecordRejected && d.facts.Features.RejectionEvent:
			// Where a rejection has a log, state alone rejects nothing.
			d.addGap(submission, DatasetRejected, !d.facts.HasRejections)
			status = RecordPending
		}
		if status.Closed() || dataset.CalledPaid {
			d.Statuses = append(d.Statuses, UnloggedStatus{submission, status})
		}
	}
}

func (d *Discrepancies) addGap(submission *Event, kind EventKind, firstOfKind bool) {
	d.Gaps = append(d.Gaps, &Gap{
		Kind:        kind,
		ID:          submission.DatasetID,
		Contributor: submission.Account,
		FirstBlock:  submission.Block.Number,
		LastBlock:   d.facts.State.Last.Number,
		FirstOfKind: firstOfKind,
	})
}

// compareCounts checks the number of datasets, and each bounty's counters once the unlogged statuses are allowed for.
func (d *Discrepancies) compareCounts() {
	state, holdings := d.facts.State, d.facts.Holdings
	if uint64(holdings.Submissions) > state.Count {
		detail := fmt.Sprintf("the contract counts %d datasets and the ledger %d", state.Count, holdings.Submissions)
		d.Miscounts = append(d.Miscounts, &Miscount{detail: detail})
	}
	rejected := map[Uint256]int64{}
	for _, unlogged := range d.Statuses {
		if unlogged.Status == RecordRejected {
			rejected[unlogged.Submission.BountyID]++
		}
	}
	// moved counts the events that may have come while the counters were read.
	moved := map[Uint256]int64{}
	for _, event := range holdings.Later {
		if event.Block <= state.CountersThrough {
			moved[event.BountyID]++
		}
	}

	for _, id := range slices.SortedFunc(maps.Keys(holdings.Bounties), Uint256.Compare) {
		record, read := state.Bounties[id]
		if !read && d.facts.Features.BountyGetter {
			// It became active after the state was read.
			d.Watched = append(d.Watched, id)
			continue
		}
		held := holdings.Bounties[id]
		held.Pending -= rejected[id]
		if record.fits(held, holdings.Slack[id]) {
			continue
		}
		d.Watched = append(d.Watched, id)
		if !record.fits(held, holdings.Slack[id]+state.Undated[id]+moved[id]) {
			d.Miscounts = append(d.Miscounts, &Miscount{Bounty: &id, detail: describeCounters(id, record, held)})
		}
	}
}

func describeCounters(id Uint256, record BountyRecord, held Counters) string {
	var counted []string
	if record.PendingCount != nil {
		counted = append(counted, record.PendingCount.String()+" pending")
	}
	if record.PaidCount != nil {
		counted = append(counted, record.PaidCount.String()+" paid")
	}
	return fmt.Sprintf("bounty %s counts %s, while the ledger has %d pending and %d paid",
		id, strings.Join(counted, " and "), held.Pending, held.Paid)
}

func (d *Discrepancies) compareBounties() {
	state := d.facts.State
	for _, id := range slices.SortedFunc(maps.Keys(state.Bounties), Uint256.Compare) {
		creation := d.facts.Created[id]
		switch {
		case creation == nil:
			gap := &Gap{Kind: BountyCreated, ID: id, FirstBlock: d.facts.FromBlock, LastBlock: state.Last.Number}
			d.MissingBounties = append(d.MissingBounties, gap)
		case state.Bounties[id].contradicts(creation):
			d.AlteredBounties = append(d.AlteredBounties, creation.Block.Number)
		}
	}
}

func (r BountyRecord) contradicts(creation *Event) bool {
	return knownToDiffer(r.Reward, creation.Amount) ||
		knownToDiffer(r.Sponsor, creation.Account) ||
		knownToDiffer(r.TargetCount, creation.TargetCount)
}

func knownToDiffer[T comparable](known *T, value T) bool { return known != nil && *known != value }

// Differs reports whether a log is missing or does not decode, or a count is off.
func (d *Discrepancies) Differs() bool {
	return len(d.Gaps) > 0 || len(d.Miscounts) > 0 || d.misfit != nil
}

// Holds reports whether the ledger is complete through the state's block.
func (d *Discrepancies) Holds() bool { return !d.Differs() && !d.unread }

// SameGaps reports whether two comparisons miss the same logs.
func (d *Discrepancies) SameGaps(other *Discrepancies) bool {
	return slices.EqualFunc(d.Gaps, other.Gaps, (*Gap).sameLogs)
}

// Has reports whether a gap from an earlier comparison is still open, and whole.
func (d *Discrepancies) Has(gap *Gap) bool {
	return slices.ContainsFunc(d.Gaps, gap.sameLogs) || slices.ContainsFunc(d.MissingBounties, gap.sameLogs)
}

// ReportRepeatedMiscounts makes a finding of each miscount whose key the audit before saw too, and reports whether there
// is one. A new miscount waits, since the verifier may be just about to report the dataset that explains it.
func (d *Discrepancies) ReportRepeatedMiscounts(earlierKeys []string) (reported bool) {
	for _, miscount := range d.Miscounts {
		if slices.Contains(earlierKeys, miscount.Key()) {
			miscount.reported = true
			reported = true
		}
	}
	return reported
}

// Causes lists the findings: each gap, and each miscount that is reported. A misfit stands for them all.
func (d *Discrepancies) Causes() (causes []Cause) {
	if misfit := d.Misfit(); misfit != nil {
		return []Cause{misfit.Cause()}
	}
	for _, gap := range d.Gaps {
		causes = append(causes, gap.cause(d.facts.FromBlock))
	}
	for _, miscount := range d.Miscounts {
		if miscount.reported {
			causes = append(causes, miscount.cause())
		}
	}
	return causes
}

func (m *Miscount) cause() Cause {
	cause := Cause{
		Kind: FindingLogsMissing,
		Key:  m.Key(),
		Detail: m.detail + ", and no dataset explains it: " +
			"a log is missing, the endpoint's state is wrong, or the contract counts in another way",
	}
	if m.Bounty != nil {
		cause.Evidence = map[string]string{"bounty_id": m.Bounty.String()}
	}
	return cause
}

// IncompleteFrom is the lowest block at which the findings show the ledger to be incomplete. It reports false if there are none.
func (d *Discrepancies) IncompleteFrom() (height uint64, incomplete bool) {
	audited, breached := d.facts.State.Block.Number, d.facts.Holdings.hasSlack()
	var heights []uint64
	for _, gap := range d.Gaps {
		switch {
		case gap.Located != nil:
			heights = append(heights, *gap.Located)
		case breached:
			// Earlier audits relied on counters, which may have hidden this gap.
			heights = append(heights, gap.FirstBlock)
		default:
			heights = append(heights, min(gap.LastBlock, audited))
		}
	}
	for _, miscount := range d.Miscounts {
		if miscount.reported {
			heights = append(heights, audited)
		}
	}
	if len(heights) == 0 {
		return 0, false
	}
	return slices.Min(heights), true
}

// hasSlack reports whether some dataset is reported for a fault that bears on the counters.
func (h *Holdings) hasSlack() bool {
	for _, slack := range h.Slack {
		if slack > 0 {
			return true
		}
	}
	return false
}
