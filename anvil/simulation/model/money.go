package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

// Amounts are never changed in place, so they can be shared.
var zero = new(big.Int)

func plus(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }

func minus(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }

// Transfer is value that entered the registry from a party, or left it for one.
type Transfer struct {
	Out    bool
	Party  common.Address
	Amount *big.Int
	// Hidden means that no node can show it: only the balance does.
	Hidden bool
}

// Signed is the change in the registry's balance. A nil transfer makes none.
func (t *Transfer) Signed() *big.Int {
	switch {
	case t == nil:
		return zero
	case t.Out:
		return minus(zero, t.Amount)
	}
	return t.Amount
}

// Purpose is the line of a statement that a movement belongs on.
type Purpose string

// The purposes.
const (
	Funding     Purpose = "funding"
	Payments    Purpose = "payments"
	Fees        Purpose = "fees"
	Refunds     Purpose = "refunds"
	Unexplained Purpose = "unexplained"
	Unplaced    Purpose = "unplaced"
)

// Movement is a transfer, and what its transaction's logs say it was for.
type Movement struct {
	*Transfer
	// Cause is the event that moved the value, whatever the logs make of it.
	Cause   *Event
	Purpose Purpose
	// Bounty and Dataset are 0 if it belongs to none.
	Bounty, Dataset uint64
	// Withheld is the fee that a payment kept back, or nil.
	Withheld *big.Int
	// Shares divides funding that belongs to no bounty among those that may be refunded it.
	Shares map[uint64]*big.Int
}

// Movements are in chain order.
type Movements []Movement

// Movements lists all that moved up to this block.
func (b *Block) Movements() Movements {
	registry := b.Registry()
	var movements Movements
	for _, transaction := range b.transactions() {
		movements = movements.after(transaction, registry)
	}
	return movements
}

// transactions groups the events up to this block.
func (b *Block) transactions() [][]*Event {
	if b == nil {
		return nil
	}
	transactions := b.Parent.transactions()
	for i, event := range b.Events {
		if i == 0 || event.TxIndex != b.Events[i-1].TxIndex {
			transactions = append(transactions, nil)
		}
		transactions[len(transactions)-1] = append(transactions[len(transactions)-1], event)
	}
	return transactions
}

// after adds the movements of one transaction.
func (ms Movements) after(transaction []*Event, registry *Registry) Movements {
	var named []uint64
	var announced []*Event
	ownFees, aboutBounty := zero, false
	for _, event := range transaction {
		if event.Bounty != 0 && !slices.Contains(named, event.Bounty) {
			named = append(named, event.Bounty)
		}
		if event.Kind == Pay {
			announced = append(announced, event)
			ownFees = plus(ownFees, cmp.Or(event.Fee, zero))
		}
		aboutBounty = aboutBounty || event.Bounty != 0 && event.Dataset == 0
	}
	feeRoom := plus(ms.KeptFees(), ownFees)

	first := len(ms)
	for _, event := range transaction {
		if event.Transfer.Signed().Sign() == 0 {
			continue
		}
		m := Movement{Transfer: event.Transfer, Cause: event, Purpose: Unexplained}
		payment := slices.IndexFunc(announced, func(p *Event) bool { return p.Contributor == m.Party && p.received().Cmp(m.Amount) == 0 })
		mayBeFee := m.Amount.Cmp(feeRoom) <= 0
		refunded := slices.IndexFunc(named, func(id uint64) bool {
			return registry.Bounties[id-1].Sponsor == m.Party && ms.mayRefund(id, m.Amount, registry)
		})
		switch {
		case m.Hidden:
			m.Purpose = Unplaced
		case !m.Out && len(named) == 1:
			m.Purpose, m.Bounty = Funding, named[0]
		case !m.Out:
			m.Purpose = Funding
		case payment >= 0:
			m.Purpose, m.Dataset = Payments, announced[payment].Dataset
			m.Bounty = registry.Dataset(m.Dataset).Submission.Bounty
			m.Withheld = announced[payment].Fee
			announced = slices.Delete(announced, payment, payment+1)
		case mayBeFee && m.Amount.Cmp(ownFees) <= 0 && !aboutBounty:
			m.Purpose, feeRoom, ownFees = Fees, minus(feeRoom, m.Amount), minus(ownFees, m.Amount)
		case refunded >= 0:
			m.Purpose, m.Bounty = Refunds, named[refunded]
		case mayBeFee:
			m.Purpose, feeRoom = Fees, minus(feeRoom, m.Amount)
		}
		ms = append(ms, m)
	}
	ms[first:].shareOut(transaction)
	return ms
}

// mayRefund allows a bounty's escrow, and its shares as far as money that is in no escrow is left.
func (ms Movements) mayRefund(bounty uint64, amount *big.Int, registry *Registry) bool {
	escrow := ms.Of(bounty).Escrow()
	own := escrow
	for _, m := range ms {
		if share := m.Shares[bounty]; share != nil {
			own = plus(own, share)
		}
	}
	if amount.Cmp(escrow) <= 0 || amount.Cmp(own) > 0 {
		return amount.Cmp(escrow) <= 0
	}
	left := minus(ms.Net(), ms.KeptFees())
	for i := range registry.Bounties {
		if other := ms.Of(uint64(i + 1)).Escrow(); uint64(i+1) != bounty && other.Sign() > 0 {
			left = minus(left, other)
		}
	}
	return amount.Cmp(left) <= 0
}

// shareOut divides one transaction's untied funding as far as its logs tell how.
func (ms Movements) shareOut(transaction []*Event) {
	untied := ms.For(Funding).Of(0)
	if len(untied) == 0 {
		return
	}
	var claims []*Event
	for _, event := range transaction {
		isNew := !slices.ContainsFunc(claims, func(claim *Event) bool { return claim.Bounty == event.Bounty })
		if event.Bounty != 0 && event.Dataset == 0 && isNew && len(ms.For(Refunds).Of(event.Bounty)) == 0 {
			claims = append(claims, event)
		}
	}

	shares := map[uint64]*big.Int{}
	ms[len(ms)-1].Shares = shares
	left := untied.Net()
	var others []uint64
	for i, claim := range claims {
		switch {
		case len(claims) == len(untied):
			shares[claim.Bounty] = untied[i].Amount
		case claim.Kind == Fund && claim.Amount.Sign() > 0:
			shares[claim.Bounty] = claim.Transfer.Amount
			left = minus(left, claim.Transfer.Amount)
		default:
			others = append(others, claim.Bounty)
		}
	}
	if len(others) == 1 {
		shares[others[0]] = left
		return
	}

	// Several share it by their top-ups, if those are all that is left.
	toppedUp := map[uint64]*big.Int{}
	for _, event := range transaction {
		if event.Kind == TopUp && slices.Contains(others, event.Bounty) {
			toppedUp[event.Bounty] = plus(cmp.Or(toppedUp[event.Bounty], zero), event.Transfer.Amount)
			left = minus(left, event.Transfer.Amount)
		}
	}
	if left.Sign() == 0 {
		maps.Copy(shares, toppedUp)
	}
}

// Where keeps the movements that match.
func (ms Movements) Where(match func(Movement) bool) Movements {
	return slices.DeleteFunc(slices.Clone(ms), func(m Movement) bool { return !match(m) })
}

// Of keeps one bounty's movements, or with 0 those of no bounty.
func (ms Movements) Of(bounty uint64) Movements {
	return ms.Where(func(m Movement) bool { return m.Bounty == bounty })
}

// For keeps the movements of one purpose.
func (ms Movements) For(purpose Purpose) Movements {
	return ms.Where(func(m Movement) bool { return m.Purpose == purpose })
}

// Split parts the movements before a time from the others.
func (ms Movements) Split(at time.Time) (before, since Movements) {
	before = ms.Where(func(m Movement) bool { return m.Cause.Block.Time.Before(at) })
	return before, ms[len(before):]
}

// Net is what came in less what went out.
func (ms Movements) Net() *big.Int {
	net := zero
	for _, m := range ms {
		net = plus(net, m.Signed())
	}
	return net
}

// Withheld is all that the payments kept back.
func (ms Movements) Withheld() *big.Int {
	withheld := zero
	for _, m := range ms {
		withheld = plus(withheld, cmp.Or(m.Withheld, zero))
	}
	return withheld
}

// KeptFees is what was withheld and has not left.
func (ms Movements) KeptFees() *big.Int { return minus(ms.Withheld(), ms.For(Fees).Total()) }

// Escrow is what one bounty's movements leave it.
func (ms Movements) Escrow() *big.Int { return minus(ms.Net(), ms.Withheld()) }

// received is what a payment should bring its contributor.
func (e *Event) received() *big.Int {
	if e.Fee != nil {
		return e.Transfer.Amount
	}
	return e.Amount
}

// Total is the size of Net.
func (ms Movements) Total() *big.Int { return new(big.Int).Abs(ms.Net()) }

// Shortfall is how much less the registry holds than its bounties' escrow, or zero. An overdrawn bounty has no claim.
func (b *Block) Shortfall() *big.Int {
	registry, movements := b.Registry(), b.Movements()
	shortfall := minus(zero, registry.Balance)
	for i := range registry.Bounties {
		if escrow := movements.Of(uint64(i + 1)).Escrow(); escrow.Sign() > 0 {
			shortfall = plus(shortfall, escrow)
		}
	}
	if shortfall.Sign() < 0 {
		return zero
	}
	return shortfall
}
