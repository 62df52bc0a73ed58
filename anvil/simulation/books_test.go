package simulation

import (
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const (
	flowsFormat     = "%s: funding %s, payments %s, fees %s, refunds %s"
	totalsFormat    = "opening %s, unexplained %s, unplaced %s, closing %s, disputed %s, reconciled %t"
	escrowFormat    = "bounty %v: escrow from %v to %v"
	outflowFormat   = "finding: %s left for %s in transaction %s"
	shortfallFormat = "finding: escrow is short by %s"
)

// inspectBooks holds a statement that needs nobody's attention to its word: all the money is accounted for.
// A false balance can bear out false books until the next audit, so stories that have one are judged only at their end.
func (s *simulation) inspectBooks() {
	statement := s.ledger.statement
	if statement.NeedsAttention() || s.falseAnswers > 0 || s.violated {
		return
	}
	audited := s.head.At(*statement.AuditedBlock)
	if balance := audited.Registry().Balance; statement.Closing.Big().Cmp(balance) != 0 {
		s.failf(hiddenLoss, "the books close block %d with %s, and the registry held %s", audited.Number, statement.Closing, balance)
	}
	for _, theft := range audited.Movements().For(model.Unexplained) {
		if !s.doubted[theft.Cause.Block.Number] {
			s.failf(hiddenLoss, "the statement is clean, and %s left in block %d", theft.Amount, theft.Cause.Block.Number)
		}
	}
}

// modelBooks is the statement of all that is final, and the findings about money.
func (s *simulation) modelBooks() []string {
	movements := s.final.Movements()
	lines := s.modelStatement(nil, movements)
	for _, m := range movements.For(model.Unexplained) {
		lines = append(lines, fmt.Sprintf(outflowFormat, m.Amount, fmt.Sprintf("%#x", m.Party), m.Cause.TxHash))
	}
	if shortfall := s.final.Shortfall(); shortfall.Sign() > 0 {
		lines = append(lines, fmt.Sprintf(shortfallFormat, shortfall))
	}
	return lines
}

func (s *simulation) modelStatement(before, during model.Movements) []string {
	registry := s.head.Registry()
	disputed := during.For(model.Payments).Where(func(m model.Movement) bool {
		status := registry.Dataset(m.Dataset).Status(s.final.Number)
		return status == "disputed" || status == "rejected"
	})
	unplaced := during.For(model.Unplaced)
	lines := []string{
		fmt.Sprintf(totalsFormat, before.Net(), during.For(model.Unexplained).Total(), unplaced.Net(),
			closing(before, during), disputed.Total(), len(unplaced) == 0),
		modelFlows("the registry", during, during.For(model.Fees).Total()),
	}
	if untied := during.Of(0); len(untied.For(model.Funding)) > 0 || during.KeptFees().Sign() != 0 {
		lines = append(lines, modelFlows("no bounty", untied, new(big.Int).Neg(during.KeptFees())))
	}
	for i := range s.final.Registry().Bounties {
		id := uint64(i + 1)
		lines = append(lines,
			modelFlows(fmt.Sprint("bounty ", id), during.Of(id), during.Of(id).Withheld()),
			fmt.Sprintf(escrowFormat, id, before.Of(id).Escrow(), slices.Concat(before, during).Of(id).Escrow()))
	}
	return lines
}

func closing(before, during model.Movements) *big.Int {
	return new(big.Int).Add(before.Net(), during.Net())
}

func modelFlows(whose string, ms model.Movements, fees *big.Int) string {
	return fmt.Sprintf(flowsFormat, whose,
		ms.For(model.Funding).Total(), ms.For(model.Payments).Total(), fees, ms.For(model.Refunds).Total())
}

func shownBooks(l shown) []string {
	lines := shownStatement(l.statement)
	for _, finding := range l.findings {
		switch evidence := finding.Evidence; finding.Kind {
		case lineage.FindingUnexplainedOutflow:
			lines = append(lines, fmt.Sprintf(outflowFormat, evidence["amount"], evidence["recipient"], evidence["tx_hash"]))
		case lineage.FindingEscrowShort:
			lines = append(lines, fmt.Sprintf(shortfallFormat, evidence["shortfall"]))
		}
	}
	return lines
}

func aboutMoney(finding lineage.Finding) bool {
	return finding.Kind == lineage.FindingUnexplainedOutflow || finding.Kind == lineage.FindingEscrowShort
}

func shownStatement(st escrow.Statement) []string {
	lines := []string{
		fmt.Sprintf(totalsFormat, st.Opening, st.Unexplained, st.Unplaced, st.Closing, st.DisputedPayments, st.Reconciled),
		shownFlows("the registry", st.Account),
	}
	for _, line := range st.Bounties {
		switch moved := line.Funding.Sign() != 0 || line.Payments.Sign() != 0 || line.Fees.Sign() != 0 || line.Refunds.Sign() != 0; {
		case line.BountyID != nil:
			lines = append(lines,
				shownFlows(fmt.Sprint("bounty ", line.BountyID), line.Account),
				fmt.Sprintf(escrowFormat, line.BountyID, line.Opening, line.Closing))
		case moved:
			lines = append(lines, shownFlows("no bounty", line.Account))
		}
	}
	return lines
}

func shownFlows(whose string, a escrow.Account) string {
	return fmt.Sprintf(flowsFormat, whose, a.Funding, a.Payments, a.Fees, a.Refunds)
}

// comparePeriod holds the statement from some block's time on against the model's. When value was forced
// with no log, only the audits bound its time, so such stories have no one right answer.
func (s *simulation) comparePeriod(e *app.Engine) {
	movements := s.final.Movements()
	if len(movements.For(model.Unplaced)) > 0 {
		return
	}
	from := s.final.At(s.between(0, s.final.Number)).Time
	statement, err := ledger.Get(s.ctx, e.Ledger, func(snapshot *ledger.Snapshot) (escrow.Statement, error) {
		return snapshot.Statement(ledger.StatementQuery{From: from, To: s.final.Time.Add(time.Second)})
	})
	s.must(err)
	if statement.Reconciled {
		s.failf(hiddenLoss, "a period that ends after the final block is reconciled")
	}
	statement.Reconciled = true
	if differences := difference(shownStatement(statement), s.modelStatement(movements.Split(from))); differences != "" {
		s.failf(inconsistent, "the statement from %s differs from the model's:%s", from, differences)
	}
}
