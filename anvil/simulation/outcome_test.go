package simulation

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// healingRounds is far more than any repair needs.
const healingRounds = 40

// settle ends the faults. The ledger must then come to equal the model with no restart, and a fresh index too.
func (s *simulation) settle() {
	s.tell("THE FAULTS STOP")
	s.heal(s.endpoints...)
	s.healGateways()
	s.forgetEndpointLimits()
	highest := s.head.Number
	for _, tip := range s.abandoned {
		highest = max(highest, tip.Number)
	}
	for s.final.Number <= highest {
		s.mineEmpty(1)
		s.finalize(s.head.Number)
	}
	s.step(indexing)
	s.rewind()
	s.step(indexing)
	s.rescanUnwitnessed()
	s.awaitHealing(s.final.Number)

	s.leaveOnePaymentOpen()
	// A process that was refused old state audits at the head for a while, so complete_through would trail.
	s.restart()
	s.sync(s.engine)
	s.inspect(chainView{clear: true})
	s.checkDerivation()
	s.compare("the ledger", s.engine)

	fresh := s.open(s.newDatabase())
	defer fresh.Close()
	s.sync(fresh)
	clear(s.doubted)
	s.compare("a fresh index", fresh)
	s.comparePeriod(fresh)
}

// rescanUnwitnessed is the one help that the ledger gets. A log that changed no state leaves no trace
// for an audit, so if a node hid it, only reading its block again can bring it.
func (s *simulation) rescanUnwitnessed() {
	for b := s.head; b != nil; b = b.Parent {
		if s.doubted[b.Number] && slices.ContainsFunc(b.Events, func(d *model.Event) bool { return s.unwitnessed(d) }) {
			s.rescan(b.Number, b.Number)
		}
	}
}

// unwitnessed reports whether an event, or another on its dataset, changed no state. Either can stand in for the other.
// A bounty that was created with no money is as invisible, unless a dataset leads the audit to the bounty's record.
func (s *simulation) unwitnessed(event *model.Event) bool {
	if event.Kind == model.Fund && event.Amount.Sign() == 0 {
		isItsOwn := func(d *model.Dataset) bool { return d.Submission.Bounty == event.Bounty }
		return slices.Contains(s.lacksGetters, "bounties") || !slices.ContainsFunc(s.head.Registry().Datasets, isItsOwn)
	}
	if event.Kind != model.Pay && event.Kind != model.Reject {
		return false
	}
	d := s.head.Registry().Dataset(event.Dataset)
	return slices.ContainsFunc(slices.Concat(d.Payments, d.Rejections), func(other *model.Event) bool { return other.LogOnly })
}

func (s *simulation) awaitHealing(through uint64) {
	for round := 1; ; round++ {
		// The ledger has its own clock, and the waits between searches for money run on the process's.
		s.clock.Add(int64(time.Hour))
		time.Sleep(time.Hour)
		for _, p := range []part{indexing, auditing, checking, retrying, proving} {
			_ = s.run(s.ctx, p)
		}
		s.inspect(chainView{})
		differences := difference(s.shownLines(s.ledger), s.modelLines())
		if complete := s.ledger.Complete(); complete == nil || *complete < through {
			differences += fmt.Sprintf("\nthe ledger is not complete through block %d", through)
		}
		if differences == "" {
			return
		}
		if round == healingRounds {
			s.failf(neverHealed, "%s", differences)
		}
		s.mineEmpty(1)
		s.finalize(s.head.Number)
	}
}

func (s *simulation) leaveOnePaymentOpen() {
	s.mine(fund(nextBounty(s.head.Registry()), rewards[1]))
	r := s.head.Registry()
	id := uint64(len(r.Datasets)) + 1
	s.mine(submit(id, uint64(len(r.Bounties)), contributors[0], s.upload(model.Right)))
	s.mine(s.pay(s.head.Registry().Dataset(id), genchain.Pay{}))
}

// sync is Engine.Sync with its parts in a fixed order.
func (s *simulation) sync(e *app.Engine) {
	_, err := e.Indexer.CatchUp(s.ctx)
	s.must(err)
	for untried := true; untried; {
		s.must(e.Downloads.Drain(s.ctx, e.Ledger))
		s.must(e.ChainChecks.Drain(s.ctx))
		untried, err = ledger.Get(s.ctx, e.Ledger, (*ledger.Snapshot).HasUntriedWork)
		s.must(err)
	}
	// The first audit may be of state that an earlier process read.
	for range 2 {
		_, err = e.Indexer.Audit(s.ctx)
		s.must(err)
		held, err := e.Ledger.Deployment(s.ctx)
		s.must(err)
		if complete := held.Complete(); complete != nil && *complete >= s.final.Number {
			return
		}
	}
}

func (s *simulation) compare(name string, e *app.Engine) {
	status, err := ledger.Get(s.ctx, e.Ledger, (*ledger.Snapshot).Status)
	s.must(err)
	complete := "nothing"
	if status.CompleteThrough != nil {
		complete = fmt.Sprint(*status.CompleteThrough)
	}
	shown := append(s.shownLines(s.read(e)), "complete through "+complete, fmt.Sprintf("%d payments, %s final, %s disputed, %s unresolved",
		status.Payments, status.FinalAmount.Big(), status.DisputedAmount.Big(), status.UnresolvedAmount.Big()))
	for _, st := range lineage.Statuses {
		shown = append(shown, fmt.Sprintf("%d are %s", *status.Counts.Of(st), st))
	}
	if differences := difference(shown, slices.Concat(s.modelLines(), s.modelTotals())); differences != "" {
		s.failf(neverHealed, "%s differs from the model:%s", name, differences)
	}
}

func (s *simulation) modelTotals() []string {
	var payments int
	var final, disputed, unresolved big.Int
	sums := map[string]*big.Int{
		"final":    &final,
		"disputed": &disputed, "rejected": &disputed,
		"confirming": &unresolved, "verifying": &unresolved,
	}
	counts := map[string]int{}
	for _, d := range s.head.Registry().Datasets {
		status := d.Status(s.final.Number)
		counts[status]++
		for _, payment := range d.Payments {
			payments++
			sums[status].Add(sums[status], payment.Amount)
		}
	}
	lines := []string{
		fmt.Sprint("complete through ", s.final.Number),
		fmt.Sprintf("%d payments, %s final, %s disputed, %s unresolved", payments, &final, &disputed, &unresolved),
	}
	for _, status := range lineage.Statuses {
		lines = append(lines, fmt.Sprintf("%d are %s", counts[string(status)], status))
	}
	return lines
}

// placeIsKnown reports whether the ledger must have the place of a submission right. State vouches for what was submitted.
// Where in the chain is the node's word until its payment is final.
func (s *simulation) placeIsKnown(d *model.Dataset) bool {
	isProved := len(d.Payments) > 0 && d.Payments[0].Block.Number <= s.final.Number
	return isProved || !s.doubted[d.Submission.Block.Number]
}

func (s *simulation) modelLines() (lines []string) {
	for _, d := range s.head.Registry().Datasets {
		id := d.Submission.Dataset
		lines = append(lines, fmt.Sprintf("dataset %d is %s: %s", id, d.Status(s.final.Number), submissionOf(d.Submission)))
		if s.placeIsKnown(d) {
			lines = append(lines, fmt.Sprintf("dataset %d was submitted %s", id, placeOf(d.Submission)))
		}
		if len(d.Payments) > 0 {
			lines = append(lines, fmt.Sprintf("dataset %d was paid %s", id, paymentOf(d.Payments[0])))
		}
		for _, kind := range d.Findings() {
			lines = append(lines, fmt.Sprintf("finding %s on dataset %d", kind, id))
		}
	}
	return append(lines, s.modelBooks()...)
}

func (s *simulation) shownLines(l shown) (lines []string) {
	registry := s.head.Registry()
	for i := range l.datasets {
		shown := &l.datasets[i]
		id := shown.DatasetID
		lines = append(lines, fmt.Sprintf("dataset %s is %s: %s", id, shown.Status, shownSubmission(shown)))
		if d := registry.Dataset(number(id)); shown.Submission != nil && (d == nil || s.placeIsKnown(d)) {
			lines = append(lines, fmt.Sprintf("dataset %s was submitted %s", id, shownPlace(shown.Submission)))
		}
		if shown.Payment != nil {
			lines = append(lines, fmt.Sprintf("dataset %s was paid %s", id, shownPayment(shown)))
		}
	}
	for _, finding := range slices.DeleteFunc(slices.Clone(l.findings), aboutMoney) {
		// An upload that is missing stalls its check, rightly, but only in a ledger that is old enough.
		if finding.Kind == lineage.FindingCheckStalled && finding.Evidence["check"] == string(lineage.CheckArtifact) {
			if d := registry.Dataset(number(*finding.DatasetID)); d != nil && d.Submission.Artifact.Upload == model.Missing {
				continue
			}
		}
		lines = append(lines, fmt.Sprintf("finding %s on dataset %v", finding.Kind, finding.DatasetID))
	}
	return append(lines, shownBooks(l)...)
}

const (
	placeFormat      = "in block %d (%x) at %d, transaction %d (%x), log %d"
	submissionFormat = "bounty %v, contributor %x, digest %x, id %s"
)

func placeOf(d *model.Event) string {
	return fmt.Sprintf(placeFormat, d.Block.Number, d.Block.Hash, d.Block.Time.Unix(), d.TxIndex, d.TxHash, d.LogIndex)
}

func shownPlace(ref *lineage.LogRef) string {
	return fmt.Sprintf(placeFormat, ref.BlockNumber, ref.BlockHash, ref.Time.Unix(), ref.TxIndex, ref.TxHash, ref.LogIndex)
}

func submissionOf(d *model.Event) string {
	return fmt.Sprintf(submissionFormat, d.Bounty, d.Contributor, d.Artifact.Digest, d.Artifact.ID)
}

func shownSubmission(d *lineage.Dataset) string {
	if d.Submission == nil {
		return "no submission"
	}
	return fmt.Sprintf(submissionFormat, d.BountyID, *d.Contributor, *d.DataSHA256, *d.ArweaveTxID)
}

func paymentOf(d *model.Event) string { return d.Amount.String() + " " + placeOf(d) }

func shownPayment(d *lineage.Dataset) string {
	return d.Amount.String() + " " + shownPlace(d.Payment.Log())
}

// difference lists the lines that one side has more often than the other.
func difference(shown, wanted []string) string {
	var report strings.Builder
	wanted = slices.Clone(wanted)
	for _, line := range shown {
		if i := slices.Index(wanted, line); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			report.WriteString("\nledger: " + line)
		}
	}
	for _, line := range wanted {
		report.WriteString("\nmodel:  " + line)
	}
	return report.String()
}
