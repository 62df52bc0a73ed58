// Package plan turns decisions into writes: rows, evidence, totals, findings and entries of the change feed.
//
// It is pure. Every rule is lineage's, and this package only keeps the books that follow from them.
package plan

import (
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Basis is what all plans of one update share.
type Basis struct {
	ChainID  uint64
	Registry common.Address
	// PriorRules are those that the ledger had as the update began.
	Rules, PriorRules lineage.Rules
	Horizon           finality.Horizon
	Now               time.Time
	// LastFinding is the highest id that a finding has.
	LastFinding uint64
	// HasWebhook is set if changes need a message for webhooks, which is many times their size.
	HasWebhook bool
}

// Stored is all that the ledger holds of one dataset.
type Stored struct {
	lineage.Facts
	// Row is nil for a dataset that the ledger does not list.
	Row *Row
	// LastEvidence numbers the newest evidence, void or not.
	LastEvidence int
}

// Plan is a set of writes that commit together.
type Plan struct {
	// A row is deleted and inserted again if its events changed, and updated if only its verdict did.
	Deleted  []lineage.Uint256
	Inserted []WholeRow
	Updated  []*Row
	// A dataset's extra payments are replaced together.
	LostExtraPayments []lineage.Uint256
	NewExtraPayments  []ExtraPayment

	Evidence []Evidence
	// WantedProofs are the heights of submissions that are to be proved. Some may be proved or wanted already.
	WantedProofs []uint64
	// Totals holds what is to be added to the stored ones.
	Totals Tally

	OpenedFindings, ChangedFindings []*Finding
	Changes                         []Change
}

// planner is a plan in the making.
type planner struct {
	*Plan
	Basis
	causes []lineage.Cause
	// statuses are those of the datasets that have a cause. No other source's findings depend on a status.
	statuses map[Number]lineage.Status
}

// Datasets decides each dataset again, with any evidence that is offered for it. open are their open findings.
func Datasets(basis Basis, datasets []*Stored, offers map[lineage.Uint256]*lineage.Offer, open []*Finding) *Plan {
	p := &planner{Plan: &Plan{Totals: Tally{}}, Basis: basis, statuses: map[Number]lineage.Status{}}
	for _, dataset := range datasets {
		offer := offers[dataset.DatasetID]
		if offer == nil {
			offer = &lineage.Offer{}
		}
		if len(dataset.Events) > 0 {
			p.decide(dataset, offer)
		} else if dataset.Row != nil {
			p.remove(dataset.Row)
		}
	}
	p.reconcileFindings(SourceDataset, open, p.causes)
	return p.Plan
}

// remove unlists a dataset that has no canonical event left. Its history stays.
func (p *planner) remove(old *Row) {
	p.Deleted = append(p.Deleted, old.ID)
	p.recount(old, nil)
	removal := Change{Type: lineage.ChangeDatasetRemoved, Dataset: Some(old.ID)}
	if old.Status == lineage.StatusFinal && p.HasWebhook {
		removal.Message = map[string]any{"chain_id": p.ChainID, "registry": p.Registry, "dataset_id": old.ID, "status": nil}
	}
	p.Changes = append(p.Changes, removal)
}

func (p *planner) decide(dataset *Stored, offer *lineage.Offer) {
	facts, accepted := lineage.Accept(dataset.Facts, offer, p.Rules, p.Horizon)
	decision := lineage.Decide(&facts, p.Rules, p.Horizon, p.Now)
	p.keepEvidence(dataset, accepted.Evidence)
	p.causes = append(p.causes, decision.Causes...)
	if len(decision.Causes) > 0 {
		p.statuses[Some(dataset.DatasetID)] = decision.Status
	}

	old, row := dataset.Row, Derive(&facts, &decision)
	rescheduling := lineage.Rescheduling{
		Offer: offer, Accepted: accepted, Decision: &decision, NewestBlock: facts.NewestBlock(), Now: p.Now,
	}
	row.StatusAt = p.Now
	if old != nil {
		rescheduling.Prior = old.Schedules
		rescheduling.EventsChanged = old.EventsTag != row.EventsTag
		rescheduling.ArtifactChanged = old.ArtifactTag != row.ArtifactTag
		rescheduling.BecamePaid = row.Amount.Valid && !old.Amount.Valid
		if !hasNewStatus(old, row) {
			row.StatusAt = old.StatusAt
		}
	}
	row.Schedules = lineage.Reschedule(rescheduling)

	if decision.BecameVerified(&dataset.Facts, p.PriorRules) {
		p.announceDataset(Change{Type: lineage.ChangeArtifactVerified, Dataset: Some(row.ID)}, old, row, &decision)
	}
	p.book(old, row, &decision)
	p.writeRow(old, row, &decision)
	hasNewEvents := old == nil || rescheduling.EventsChanged
	if hasNewEvents && decision.WantsSubmissionProof(p.Rules) {
		p.WantedProofs = append(p.WantedProofs, decision.Submission.Block.Number)
	}
}

// hasNewStatus reports whether a dataset's status, or what the status is about, is another than before.
func hasNewStatus(old, row *Row) bool {
	return old == nil || old.Status != row.Status || old.Entry != row.Entry
}

// book brings the totals and the feed up to a dataset's new row.
func (p *planner) book(old, row *Row, decision *lineage.Decision) {
	switch {
	case hasNewStatus(old, row):
		p.recount(old, row)
		p.announceDataset(statusChange(row), old, row, decision)
	case old.Recipient != row.Recipient:
		// Reports need the correction, and webhooks do not.
		p.recount(old, row)
		p.Changes = append(p.Changes, statusChange(row))
	case !slices.Equal(old.ExtraPayments, row.ExtraPayments), old.Payable != row.Payable:
		p.recount(old, row)
	}
}

// recount moves a dataset within the totals, and withdraws the payments that no longer count.
// old is nil for a new dataset, and row for one that is no longer listed.
func (p *planner) recount(old, row *Row) {
	if old != nil {
		p.Totals.Remove(old)
	}
	if row != nil {
		p.Totals.Add(row)
	}
	p.reviseExtraPayments(old, row)
	if old != nil && old.Amount.Valid && !old.hasSamePayment(row) {
		p.Changes = append(p.Changes, withdrawal(lineage.ChangePaymentOrphaned, statusChange(old)))
	}
}

// writeRow chooses the smallest write that will do.
func (p *planner) writeRow(old, row *Row, decision *lineage.Decision) {
	whole := WholeRow{Row: row, Submission: decision.Submission, Payment: decision.Payment, Artifact: decision.Artifact}
	switch {
	case old == nil:
		p.Inserted = append(p.Inserted, whole)
	case old.EventsTag != row.EventsTag || old.ArtifactTag != row.ArtifactTag || old.Recipient != row.Recipient:
		p.Deleted = append(p.Deleted, row.ID)
		p.Inserted = append(p.Inserted, whole)
	case old.Verdict != row.Verdict:
		p.Updated = append(p.Updated, row)
	}
}
