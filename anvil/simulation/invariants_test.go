package simulation

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// shown is what users are shown at one moment.
type shown struct {
	ledger.Deployment
	datasets  []lineage.Dataset
	findings  []lineage.Finding
	statement escrow.Statement
}

func (s *simulation) read(engine *app.Engine) (l shown) {
	s.must(engine.Ledger.View(s.ctx, func(snapshot *ledger.Snapshot) (err error) {
		l.Deployment = snapshot.Deployment
		if l.datasets, err = snapshot.Datasets(ledger.DatasetQuery{}); err != nil {
			return err
		}
		if l.statement, err = snapshot.Statement(ledger.StatementQuery{}); err != nil {
			return err
		}
		l.findings, err = snapshot.Findings(ledger.FindingQuery{})
		return err
	}))
	return l
}

// chainView is what a step could see of the chain.
type chainView struct {
	// clear is set if the indexer made a whole step on healthy endpoints.
	clear bool
	// dubious is set if a fork could have passed for the canonical chain.
	dubious bool
}

// inspect checks what must hold after every step.
func (s *simulation) inspect(saw chainView) {
	before := s.ledger
	s.ledger = s.read(s.engine)
	if s.ledger.Cursor == nil {
		return
	}
	// A head below the cursor is a lagging node, as far as anyone can tell.
	if saw.clear && (before.Cursor == nil || s.head.Number >= before.Cursor.Number) {
		s.unaware = false
	}
	if s.ledger.Halted() && !before.Halted() && !s.violated && !saw.dubious {
		s.failf(falseAlarm, "indexing is halted, and no final block was replaced")
	}
	if final := s.ledger.Horizon.Final; final != nil && !s.wasFinal(s.blocks[final.Hash]) {
		s.failf(wronglyFinal, "block %d is held final, and never was", final.Number)
	}

	followed := s.blocks[s.ledger.Cursor.Hash].Registry()
	for i := range s.ledger.datasets {
		shown := &s.ledger.datasets[i]
		d := followed.Dataset(number(shown.DatasetID))
		switch shown.Status {
		case lineage.StatusFinal:
			if why := s.whyNotFinal(shown, d); why != "" {
				s.failf(wronglyFinal, "dataset %s is final, but %s", shown.DatasetID, why)
			}
		case lineage.StatusDisputed:
			revoked := shown.Reason == lineage.Reason(lineage.FindingFinalityViolation) && s.ledger.Halted()
			if !revoked && s.isWronglyAccused(d, lineage.FindingKind(shown.Reason)) {
				s.failf(falseAlarm, "dataset %s is honest, and disputed for %s: %+v", shown.DatasetID, shown.Reason, shown.Checks)
			}
		}
	}
	for _, finding := range s.ledger.findings {
		if slices.Contains(accusations, finding.Kind) {
			if d := followed.Dataset(number(*finding.DatasetID)); s.isWronglyAccused(d, finding.Kind) {
				s.failf(falseAlarm, "dataset %s is honest, and has a finding: %s", finding.DatasetID, finding.Detail)
			}
		}
	}
	s.inspectCompleteness(followed)
	s.inspectBooks()
	if s.chance(5) {
		s.checkDerivation()
	}
}

func (s *simulation) isWronglyAccused(d *model.Dataset, of lineage.FindingKind) bool {
	if d == nil {
		return true
	}
	excused := of == lineage.FindingTransferMissing && s.nothingExposesFalseTrace(d)
	return d.Honest() && !excused
}

// inspectCompleteness holds complete_through to its word. A log that state does not bear out can make up for
// a missing one in the audit's counts until it is exposed, so stories that have one are judged only at their end.
// So are those with a false answer from state, which can hide a missing log until the next audit.
func (s *simulation) inspectCompleteness(followed *model.Registry) {
	complete := s.ledger.Complete()
	if complete == nil || s.forgedLogs || s.misbehaviour > 0 || s.violated || s.falseAnswers > 0 {
		return
	}
	for _, d := range followed.Datasets {
		var shown lineage.Dataset
		sameID := func(l lineage.Dataset) bool { return number(l.DatasetID) == d.Submission.Dataset }
		if i := slices.IndexFunc(s.ledger.datasets, sameID); i >= 0 {
			shown = s.ledger.datasets[i]
		}
		held := map[model.Kind]bool{
			model.Submit: shown.Submission != nil,
			model.Pay:    shown.Payment != nil,
			model.Reject: shown.Status == lineage.StatusRejected,
		}
		events := slices.Concat([]*model.Event{d.Submission}, d.Payments, d.Rejections)
		if d.SilentRejection != nil {
			events = append(events, d.SilentRejection)
		}
		for _, event := range events {
			if event.Block.Number <= *complete && !held[event.Kind] {
				s.failf(silentGap, "complete through block %d, without %s %d in block %d",
					*complete, event.Kind, event.Dataset, event.Block.Number)
			}
		}
	}
}

// accusations blame the contract. An artifact's findings do not wait for proof, so an altered log can open one.
var accusations = []lineage.FindingKind{
	lineage.FindingLineageConflict, lineage.FindingReceiptMismatch, lineage.FindingStateMismatch, lineage.FindingTransferMissing,
}

// whyNotFinal says why the model would not call a dataset final, or is empty. It forgives two things that the indexer
// cannot know yet: a violation until it has had a clear view of it, and a rival whose log it was not shown.
func (s *simulation) whyNotFinal(shown *lineage.Dataset, d *model.Dataset) string {
	if d == nil || shown.Submission == nil || shown.Payment == nil {
		return "it has no submission or no payment"
	}
	i := slices.IndexFunc(d.Payments, func(p *model.Event) bool { return paymentOf(p) == shownPayment(shown) })
	if i < 0 {
		return "no such payment was made: " + shownPayment(shown)
	}
	switch payment := d.Payments[i]; {
	case submissionOf(d.Submission) != shownSubmission(shown):
		return "no such submission was made: " + shownSubmission(shown)
	case !s.wasFinal(payment.Block):
		return "its payment's block never was"
	case !s.head.Includes(payment.Block) && !s.unaware:
		return "its payment has left the chain"
	case d.Mispays(payment):
		return "it was paid the wrong amount, or to someone else"
	case payment.Failed:
		return "its transaction failed"
	// Without system logs, only a later audit of the balance can show it.
	case payment.Unbacked && s.logsTransfers():
		return "no money moved"
	case d.State != model.Pay && !s.paidOnSomeBranch(payment):
		return "the contract never said Paid"
	case d.Submission.Artifact.Upload != model.Right:
		return "its upload is " + string(d.Submission.Artifact.Upload)
	case slices.ContainsFunc(d.Rivals(payment), s.wasShown):
		return "it has a twin, a second payment or a rejection"
	}
	return ""
}

// paidOnSomeBranch allows for state that was read at a head, as it must be where older state is pruned.
func (s *simulation) paidOnSomeBranch(payment *model.Event) bool {
	return slices.ContainsFunc(append(slices.Clip(s.abandoned), s.head), func(tip *model.Block) bool {
		return tip.Includes(payment.Block) && tip.Registry().Dataset(payment.Dataset).State == model.Pay
	})
}

// wasShown reports of an event below the cursor that its log was served truly, or has reached the ledger all the same.
func (s *simulation) wasShown(event *model.Event) bool {
	if !s.doubted[event.Block.Number] {
		return true
	}
	return event.Kind == model.Submit && slices.ContainsFunc(s.ledger.datasets, func(shown lineage.Dataset) bool {
		return number(shown.DatasetID) == event.Dataset && shownSubmission(&shown) == submissionOf(event)
	})
}

func (s *simulation) checkDerivation() {
	result, err := ledger.Get(s.ctx, s.engine.Ledger, (*ledger.Snapshot).Check)
	if s.must(err); len(result.Differences) > 0 {
		s.failf(inconsistent, "%q", result.Differences)
	}
}

func number(id lineage.Uint256) uint64 {
	n, _ := id.Uint64()
	return n
}
