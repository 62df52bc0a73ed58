package escrow

import (
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// MaxListedOutflows bounds the outflows that a statement lists. Its sums and its verdict count them all.
const MaxListedOutflows = 1000

// Statement is the registry's money over a period:
// opening + funding - payments - fees - refunds - unexplained + unplaced = closing.
type Statement struct {
	ChainID  uint64           `json:"chain_id"`
	Registry common.Address   `json:"registry"`
	Currency lineage.Currency `json:"currency"`
	// From is null for all time. To is then the time of AuditedBlock, which is included, or null before the first audit.
	From *time.Time `json:"from"`
	To   *time.Time `json:"to"`
	// BountyID is set if the figures are one bounty's alone. Opening and Closing are then null if its escrow is not known.
	BountyID *lineage.Uint256 `json:"bounty_id,omitempty"`
	// Reconciled says that the books equalled the chain's balance at or after the period's end, with nothing unplaced in it.
	Reconciled bool `json:"reconciled"`
	// Obstacle says why it is not reconciled.
	Obstacle *lineage.Obstacle `json:"obstacle,omitempty"`
	// AuditedBlock is the last block whose balance the books were compared with, or null.
	AuditedBlock *uint64 `json:"audited_block"`
	// ExactFromBlock is the first block from which every movement is known. Before it, some are unplaced or pruned.
	ExactFromBlock uint64 `json:"exact_from_block"`

	Account
	Unexplained lineage.Amount `json:"unexplained"`
	// Unplaced is signed: an inflow is positive.
	Unplaced lineage.Amount `json:"unplaced"`
	// DisputedPayments is the part of Payments that is disputed.
	DisputedPayments lineage.Amount `json:"disputed_payments"`
	// Unacknowledged counts the period's unexplained outflows, its payments that are disputed or of an unknown amount,
	// and a shortfall that its payments made, of which nobody has taken note.
	Unacknowledged int `json:"unacknowledged"`

	// Bounties are in order of id. Money that belongs to no bounty is last, under a null id, if there is any.
	Bounties []BountyLine `json:"bounties"`
	// Outflows are the first of the period's unexplained and unplaced ones, with any note that was made on each.
	Outflows []Movement `json:"unexplained_outflows"`
}

// Account is the money of a bounty, or of the whole registry, over a period.
type Account struct {
	Opening  *lineage.Amount `json:"opening"`
	Funding  lineage.Amount  `json:"funding"`
	Payments lineage.Amount  `json:"payments"`
	// Fees are those that left the registry. A bounty's are those that left its escrow, which may have been earlier.
	Fees    lineage.Amount  `json:"fees"`
	Refunds lineage.Amount  `json:"refunds"`
	Closing *lineage.Amount `json:"closing"`
}

// BountyLine is one bounty's part of a statement. Its opening and closing are its escrow, or null if that is not known.
type BountyLine struct {
	BountyID *lineage.Uint256 `json:"bounty_id"`
	Account
}

// NeedsAttention reports whether a controller may not yet close the period.
func (s *Statement) NeedsAttention() bool { return !s.Reconciled || s.Unacknowledged > 0 }

// HasFees reports whether any line has one.
func (s *Statement) HasFees() bool {
	return slices.ContainsFunc(s.Bounties, func(line BountyLine) bool { return line.Fees.Sign() != 0 })
}

// HasOverdraft reports whether a bounty made payments in the period, and ends it having paid out more than it held.
func (s *Statement) HasOverdraft() bool {
	return slices.ContainsFunc(s.Bounties, func(line BountyLine) bool {
		return line.BountyID != nil && line.Payments.Sign() > 0 && line.Closing != nil && line.Closing.Sign() < 0
	})
}

// Position is the books at one moment.
type Position struct {
	Totals Totals
	// Bounties has those for which any money had moved.
	Bounties map[lineage.Uint256]Flows
}

// ListedBounty is a bounty that a statement has a line for.
type ListedBounty struct {
	ID          lineage.Uint256
	EscrowKnown bool
}

// Sum fills in a statement's figures from the books at its two ends. bounties are in order of id.
func (s *Statement) Sum(start, end Position, bounties []ListedBounty) {
	s.Account = accountOf(end.Totals.Less(start.Totals.Flows), new(start.Totals.Balance()), new(end.Totals.Balance()))
	s.Unexplained = end.Totals.Unexplained.Minus(start.Totals.Unexplained)
	s.Unplaced = end.Totals.Unplaced.Minus(start.Totals.Unplaced)

	s.Bounties = []BountyLine{}
	untiedBefore, untiedAfter := start.Totals.Flows, end.Totals.Flows
	for _, bounty := range bounties {
		before, after := start.Bounties[bounty.ID], end.Bounties[bounty.ID]
		untiedBefore, untiedAfter = untiedBefore.Less(before), untiedAfter.Less(after)
		line := BountyLine{BountyID: &bounty.ID, Account: accountOf(after.Less(before), nil, nil)}
		if bounty.EscrowKnown {
			line.Opening, line.Closing = new(before.Net()), new(after.Net())
		}
		s.Bounties = append(s.Bounties, line)
	}

	opening, closing := end.Totals.Opening.Plus(untiedBefore.Net()), end.Totals.Opening.Plus(untiedAfter.Net())
	if moved := untiedAfter.Less(untiedBefore); !moved.IsZero() || opening.Sign() != 0 {
		s.Bounties = append(s.Bounties, BountyLine{Account: accountOf(moved, &opening, &closing)})
	}
}

// Narrow makes a summed statement one bounty's. Unexplained and unplaced money is no bounty's.
// It reports false if the statement has no line for the bounty.
func (s *Statement) Narrow(bounty lineage.Uint256) bool {
	i := slices.IndexFunc(s.Bounties, func(line BountyLine) bool { return line.BountyID != nil && *line.BountyID == bounty })
	if i < 0 {
		return false
	}
	s.BountyID = &bounty
	s.Account, s.Bounties = s.Bounties[i].Account, s.Bounties[i:i+1]
	s.Unexplained, s.Unplaced = lineage.Amount{}, lineage.Amount{}
	return true
}

func accountOf(moved Flows, opening, closing *lineage.Amount) Account {
	return Account{
		Opening: opening, Funding: moved.Funding, Payments: moved.Payments, Fees: moved.Fees, Refunds: moved.Refunds, Closing: closing,
	}
}

// NoteOutflow takes an unexplained or unplaced movement of the period into the statement.
func (s *Statement) NoteOutflow(m *Movement) {
	if !m.NeedsExplaining() {
		return
	}
	if m.AcknowledgedBy == nil {
		s.Unacknowledged++
	}
	if len(s.Outflows) < MaxListedOutflows {
		s.Outflows = append(s.Outflows, *m)
	}
}

// NotePayments takes a dataset's payments of the period into the statement, given its status and its open findings.
// One of an unknown amount is not disputed, but could be any sum, so it needs a person too.
func (s *Statement) NotePayments(payments []Movement, status lineage.Status, findings []lineage.Finding) {
	disputed := status == lineage.StatusDisputed || status == lineage.StatusRejected
	// A dispute over a finality violation has no finding of its own.
	unacknowledged := disputed && len(findings) == 0
	for _, finding := range findings {
		inQuestion := disputed || finding.Kind == lineage.FindingAmountUnknown
		unacknowledged = unacknowledged || inQuestion && finding.AcknowledgedAt == nil
	}
	if unacknowledged {
		s.Unacknowledged += len(payments)
	}
	if !disputed {
		return
	}
	for _, payment := range payments {
		s.DisputedPayments = s.DisputedPayments.Plus(payment.Amount)
	}
}
