package ledger

import (
	"math/big"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// ReportQuery chooses the payments whose block time is at or after From, and before To.
type ReportQuery struct {
	From, To time.Time
	// AsOf is a position in the change feed, or nil for the present one.
	AsOf *uint64
	// AsOfTime, if it is set, is when the change at AsOf must have been made.
	AsOfTime *time.Time
}

// Report is what was paid in a period. All but Complete, Obstacle and UnexplainedMoney follows from the period and AsOf alone.
type Report struct {
	ChainID  uint64           `json:"chain_id"`
	Registry common.Address   `json:"registry"`
	Currency lineage.Currency `json:"currency"`
	From     time.Time        `json:"from"`
	To       time.Time        `json:"to"`
	AsOf     uint64           `json:"as_of,string"`
	// AsOfTime is when the change at AsOf was made. It tells apart ledgers that reached the same position.
	AsOfTime *time.Time `json:"as_of_time"`
	// AsOfCursor names both, and so repeats the report on this ledger alone.
	AsOfCursor string `json:"as_of_cursor"`
	// Complete means that the audit has passed the period's end, and the period still has exactly these payments.
	Complete bool `json:"complete"`
	// Obstacle says why it is not complete. It tells of the present, so the JSON, which must be repeatable, leaves it out.
	Obstacle *lineage.Obstacle `json:"-"`
	// FirstBlock and LastBlock hold the period's first and last payment. They are nil if it has none.
	FirstBlock *uint64 `json:"first_block"`
	LastBlock  *uint64 `json:"last_block"`
	Sum
	UnexplainedMoney
	// A payment whose submission is missing has no bounty, and is summed last under a nil id.
	Bounties     []BountySum      `json:"bounties"`
	Contributors []ContributorSum `json:"contributors"`
}

// UnexplainedMoney is what a period's statement now has that is neither funding, a payment nor a refund.
type UnexplainedMoney struct {
	// HasUnexplained is also set by unplaced money that cancels out, or whose blocks lie only partly in the period.
	HasUnexplained bool           `json:"has_unexplained"`
	Unexplained    lineage.Amount `json:"unexplained"`
	// Unplaced is signed: an inflow is positive.
	Unplaced lineage.Amount `json:"unplaced"`
}

// Sum is some payments: paid = final + unresolved + disputed.
type Sum struct {
	Payments   int64          `json:"payments"`
	PaidAmount lineage.Amount `json:"paid_amount"`
	lineage.Money
}

// BountySum is one bounty's part of a report.
type BountySum struct {
	BountyID *lineage.Uint256 `json:"bounty_id"`
	Sum
}

// ContributorSum is one contributor's part of a report.
type ContributorSum struct {
	Contributor common.Address `json:"contributor"`
	Sum
}

// add changes the amounts in place, so no copy of the sum may be in use.
func (sum *Sum) add(status lineage.Status, amount *big.Int) {
	sum.Payments++
	for _, total := range [...]*big.Int{sum.PaidAmount.Big(), sum.Of(status).Big()} {
		total.Add(total, amount)
	}
}

// groupedSums keeps its lines in one list, since a report can have 100,000 of them.
type groupedSums[Key comparable, Line any] struct {
	lines  []Line
	places map[Key]int
}

// lineOf is valid until the next call.
func (g *groupedSums[Key, Line]) lineOf(key Key) *Line {
	place, found := g.places[key]
	if !found {
		place = len(g.lines)
		g.places[key] = place
		g.lines = append(g.lines, *new(Line))
	}
	return &g.lines[place]
}

// Report sums a period from the change feed, so a past position gives the same figures for ever.
// It holds one payment at a time. A position that the feed has not reached is ErrRefused.
func (s *Snapshot) Report(q ReportQuery) (Report, error) {
	cursor, err := s.reportedChange(q)
	if err != nil {
		return Report{}, err
	}
	r := Report{
		ChainID: s.ChainID, Registry: s.Registry, Currency: s.Currency(), From: q.From.UTC(), To: q.To.UTC(),
		AsOf: cursor.Position, AsOfCursor: cursor.String(),
	}
	if r.AsOf > 0 {
		r.AsOfTime = new(tables.Time(cursor.changedAt))
	}
	if r.Obstacle, err = s.reportObstacle(q.To); err != nil {
		return Report{}, err
	}
	if r.UnexplainedMoney, err = s.unexplainedMoney(q.From, q.To); err != nil {
		return Report{}, err
	}

	bounties := groupedSums[tables.Number, BountySum]{[]BountySum{}, map[tables.Number]int{}}
	contributors := groupedSums[common.Address, ContributorSum]{[]ContributorSum{}, map[common.Address]int{}}
	err = s.eachPayment(q, r.AsOf, func(then, now *reportedPayment) {
		if !then.countsAs(now) && r.Obstacle == nil {
			r.Obstacle = lineage.PaymentsChanged()
		}
		if !then.counts() {
			return
		}
		recipient := common.HexToAddress(then.recipient)
		bounty, contributor := bounties.lineOf(then.bounty), contributors.lineOf(recipient)
		bounty.BountyID, contributor.Contributor = then.bounty.Pointer(), recipient
		amount := then.amount.Big()
		for _, sum := range [...]*Sum{&r.Sum, &bounty.Sum, &contributor.Sum} {
			sum.add(lineage.Status(then.status.String), amount)
		}
		if r.FirstBlock == nil {
			r.FirstBlock, r.LastBlock = new(then.block), new(then.block)
		}
		*r.FirstBlock, *r.LastBlock = min(*r.FirstBlock, then.block), max(*r.LastBlock, then.block)
	})
	r.Complete = r.Obstacle == nil
	r.Bounties, r.Contributors = bounties.lines, contributors.lines
	slices.SortFunc(r.Bounties, missingLast)
	slices.SortFunc(r.Contributors, func(a, b ContributorSum) int { return a.Contributor.Cmp(b.Contributor) })
	return r, err
}

func (s *Snapshot) unexplainedMoney(from, to time.Time) (UnexplainedMoney, error) {
	before, last, err := s.periodOfEntries(from, to)
	if err != nil {
		return UnexplainedMoney{}, err
	}
	hasUnplaced, _, err := s.unplacedIn(StatementQuery{From: from, To: to})
	unexplained := last.Totals.Unexplained.Minus(before.Totals.Unexplained)
	return UnexplainedMoney{
		HasUnexplained: hasUnplaced || unexplained.Sign() > 0,
		Unexplained:    unexplained,
		Unplaced:       last.Totals.Unplaced.Minus(before.Totals.Unplaced),
	}, err
}

func missingLast(a, b BountySum) int {
	switch {
	case a.BountyID == nil:
		return 1
	case b.BountyID == nil:
		return -1
	}
	return a.BountyID.Compare(*b.BountyID)
}
