// Package escrow says what each movement of the registry's money was for, and whether the books balance. It is pure.
//
// The books are a fold over final blocks, so the same facts always give the same movements. An outflow is a payment or a
// refund only by what the registry itself logged in the same transaction, and a fee only within what payments have
// withheld. Any other is unexplained. Wherever the chain's balance is known and the books differ from it, the difference
// is booked as unplaced, and never as anything else.
package escrow

import (
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Totals sum all movements up to some point.
type Totals struct {
	// Opening is the balance before the first block.
	Opening lineage.Amount
	Flows
	// Withheld is all that payments have held back from contributors. Fees is the part of it that has left.
	Withheld    lineage.Amount
	Unexplained lineage.Amount
	// Unplaced is signed: an inflow is positive.
	Unplaced lineage.Amount
	// Escrow is what the registry holds for bounties whose escrow is known. One that is overdrawn counts as nothing.
	Escrow lineage.Amount
}

// Balance is what the registry holds by the books.
func (t Totals) Balance() lineage.Amount {
	return t.Opening.Plus(t.Net()).Minus(t.Unexplained).Plus(t.Unplaced)
}

// Flows are the sums of the movements that can belong to a bounty. A bounty's Fees are what its payments withheld.
type Flows struct {
	Funding, Payments, Fees, Refunds lineage.Amount
}

// Net is what came in less what went out.
func (f Flows) Net() lineage.Amount {
	return f.Funding.Minus(f.Payments).Minus(f.Fees).Minus(f.Refunds)
}

// Less takes other flows away from these.
func (f Flows) Less(other Flows) Flows {
	return Flows{
		Funding:  f.Funding.Minus(other.Funding),
		Payments: f.Payments.Minus(other.Payments),
		Fees:     f.Fees.Minus(other.Fees),
		Refunds:  f.Refunds.Minus(other.Refunds),
	}
}

// IsZero reports whether nothing has moved.
func (f Flows) IsZero() bool {
	return f.Funding.Sign() == 0 && f.Payments.Sign() == 0 && f.Fees.Sign() == 0 && f.Refunds.Sign() == 0
}

func (f Flows) with(kind Kind, amount lineage.Amount) Flows {
	switch kind {
	case Funding:
		f.Funding = f.Funding.Plus(amount)
	case Payment:
		f.Payments = f.Payments.Plus(amount)
	case Fee:
		f.Fees = f.Fees.Plus(amount)
	case Refund:
		f.Refunds = f.Refunds.Plus(amount)
	}
	return f
}

// Bounty is one bounty's account.
type Bounty struct {
	Flows
	// Creation is nil until the bounty's creation has been booked.
	Creation *Creation
	// Shares is the sum of its shares in funding that belongs to no bounty.
	Shares lineage.Amount
	// StateSponsor is the sponsor that the contract's state first gave, or nil. It stands in where no creation was seen.
	StateSponsor *common.Address
}

// Creation is what the books know of how a bounty began.
type Creation struct {
	Block   uint64
	Sponsor common.Address
	// WithFunding is false if the money that came with it could not be read, or if money had moved for it before.
	WithFunding bool
}

// Escrow is what the registry holds for the bounty, or nil if the books have not seen all of its money.
func (b *Bounty) Escrow() *lineage.Amount {
	if b.Creation == nil || !b.Creation.WithFunding {
		return nil
	}
	return new(b.Net())
}

// held is the bounty's part of Totals.Escrow.
func (b *Bounty) held() lineage.Amount {
	if escrow := b.Escrow(); escrow != nil && escrow.Sign() > 0 {
		return *escrow
	}
	return lineage.Amount{}
}

// own is what is left of all that came in for the bounty.
func (b *Bounty) own() lineage.Amount { return b.Net().Plus(b.Shares) }

// hasSponsor never goes by the one that state gives now, since an admin may be able to change that.
func (b *Bounty) hasSponsor(account common.Address) bool {
	if b.Creation != nil {
		return b.Creation.Sponsor == account
	}
	return b.StateSponsor != nil && *b.StateSponsor == account
}

// Books are the accounts as of some block. Book moves them on.
type Books struct {
	ChainID  uint64
	Registry common.Address
	// MaxFee is the most of a reward that a payment may withhold.
	MaxFee lineage.Fee
	Totals Totals
	// Bounties must have every account that the blocks to be booked name, if it has been opened.
	Bounties map[lineage.Uint256]*Bounty
	// Last is the number of the last movement, and LastTime its time.
	Last     uint64
	LastTime int64
	// Unaudited is the first block after the last one whose balance was read, and AuditedTime that one's time.
	Unaudited   uint64
	AuditedTime int64
	// SawCreation is set once any bounty's creation has been booked, which shows that the registry logs them.
	SawCreation bool
	// Presumed is the unplaced inflow that the first comparison will book. Where history is refused, that is
	// the money of older bounties, so their refunds may draw on it before then.
	Presumed lineage.Amount
}

func (b *Books) bounty(id lineage.Uint256) *Bounty {
	if b.Bounties[id] == nil {
		b.Bounties[id] = &Bounty{}
	}
	return b.Bounties[id]
}

func (b *Books) addToBounty(id lineage.Uint256, kind Kind, amount lineage.Amount) {
	bounty := b.bounty(id)
	heldBefore := bounty.held()
	bounty.Flows = bounty.with(kind, amount)
	b.Totals.Escrow = b.Totals.Escrow.Minus(heldBefore).Plus(bounty.held())
}

// post adds a movement to the accounts.
func (b *Books) post(movement Movement) Entry {
	b.Totals.Flows = b.Totals.with(movement.Kind, movement.Amount)
	switch movement.Kind {
	case Unexplained:
		b.Totals.Unexplained = b.Totals.Unexplained.Plus(movement.Amount)
	case Unplaced:
		b.Totals.Unplaced = b.Totals.Unplaced.Plus(movement.Signed())
	}

	var entry Entry
	if id := movement.BountyID; id != nil {
		// A fee leaves the bounty's escrow as it is withheld.
		if movement.Kind != Fee {
			b.addToBounty(*id, movement.Kind, movement.Amount)
		}
		entry.Bounty = b.bounty(*id).Flows
	}
	b.Last++
	movement.Number, movement.Balance = b.Last, b.Totals.Balance()
	entry.Movement, entry.Totals = movement, b.Totals
	return entry
}
