package escrow

import (
	"cmp"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// transaction is the only scope in which an event explains a transfer.
type transaction struct {
	block     *Block
	index     uint64
	hash      common.Hash
	events    []*Event
	transfers []lineage.Transfer

	books   *Books
	at      int64
	booking *Booking
	// firstEntry is where its own begin among the booking's.
	firstEntry int
	// named lists the bounties that its events name, each once, in the order in which they are next refunded.
	named []lineage.Uint256
	// payments are in order. unbooked holds those that one of its transfers backs, until that is booked.
	payments []*payment
	unbooked map[flow][]*payment
	// ownFees is what those payments withheld, and feeRoom that with what earlier ones did, each less the fees that have left.
	ownFees, feeRoom lineage.Amount
	// collectsFees is set if it takes out what earlier transactions withheld.
	collectsFees bool
	// repeats counts the movements so far that are alike, to give each an id of its own.
	repeats map[flow]int
}

// flow is all that an event can say of a transfer.
type flow struct {
	direction    Direction
	counterparty common.Address
	amount       lineage.Uint256
}

func (t *transaction) book() {
	t.firstEntry = len(t.booking.Entries)
	t.readEvents()
	t.readPayments()
	source := cmp.Or(t.block.Examined, FromLog)
	for _, transfer := range t.transfers {
		if f, moves := t.flowOf(transfer); moves {
			t.bookTransfer(f, source)
		}
	}
	for _, p := range t.payments {
		if !p.isBacked {
			t.bookUnbacked(p)
		}
	}
	t.shareOut()
}

// movements are those that the transaction has booked so far.
func (t *transaction) movements() []Entry { return t.booking.Entries[t.firstEntry:] }

func (t *transaction) readEvents() {
	isNamed := map[lineage.Uint256]bool{}
	for _, event := range t.events {
		if id := event.NamedBounty; id != nil && !isNamed[*id] {
			isNamed[*id] = true
			t.named = append(t.named, *id)
		}
		if event.Kind == lineage.BountyCreated {
			t.openBounty(event)
		}
	}
}

// openBounty heeds only a bounty's first creation, so that announcing it again gives it no other sponsor.
func (t *transaction) openBounty(creation *Event) {
	bounty := t.books.bounty(creation.BountyID)
	if bounty.Creation != nil {
		return
	}
	t.books.SawCreation = true
	hasInflow := slices.ContainsFunc(t.transfers, func(transfer lineage.Transfer) bool { return transfer.To == t.books.Registry })
	moneyWasRead := hasInflow || t.block.Examined != ""
	bounty.Creation = &Creation{Block: t.block.Number, Sponsor: creation.Account, WithFunding: moneyWasRead && bounty.IsZero()}
}

// flowOf reports false for a transfer of nothing, of the registry to itself, or between others.
func (t *transaction) flowOf(transfer lineage.Transfer) (f flow, moves bool) {
	switch {
	case transfer.Amount.IsZero(), transfer.From == transfer.To:
		return flow{}, false
	case transfer.To == t.books.Registry:
		return flow{In, transfer.From, transfer.Amount}, true
	}
	return flow{Out, transfer.To, transfer.Amount}, transfer.From == t.books.Registry
}

// bookTransfer gives a transfer the first kind that fits it.
func (t *transaction) bookTransfer(f flow, source Source) {
	movement := t.movementOf(f, source)
	if f.direction == In {
		movement.Kind = Funding
		if len(t.named) == 1 {
			movement.BountyID = new(t.named[0])
		}
		t.post(movement)
	} else if payments := t.unbooked[f]; len(payments) > 0 {
		t.unbooked[f] = payments[1:]
		t.postPayment(movement, payments[0])
	} else if t.isOwnFee(f) {
		t.postOwnFee(movement)
	} else if refunds := t.refundsOf(f); len(refunds) > 0 {
		t.postRefunds(movement, refunds)
	} else if t.mayBeFee(f) {
		t.collectsFees = true
		t.postFee(movement)
	} else {
		movement.Kind = Unexplained
		t.post(movement)
	}
}

// postRefunds books an outflow as a movement for each bounty. The first keeps the outflow's id.
func (t *transaction) postRefunds(outflow Movement, refunds []bountyPart) {
	for i, refund := range refunds {
		movement := outflow
		movement.Kind, movement.BountyID, movement.Amount = Refund, &refund.bounty, refund.amount
		if i > 0 {
			movement.ID = t.books.idOf(outflow.ID, refund.bounty)
		}
		t.post(movement)
	}
}

func (t *transaction) movementOf(f flow, source Source) Movement {
	if t.repeats == nil {
		t.repeats = map[flow]int{}
	}
	t.repeats[f]++
	return Movement{
		ID:           t.books.idOf(t.block.Number, t.index, f.direction, hexutil.Encode(f.counterparty[:]), f.amount, t.repeats[f]),
		Direction:    f.direction,
		Amount:       f.amount.Amount(),
		Counterparty: &f.counterparty,
		FirstBlock:   t.block.Number,
		BlockNumber:  t.block.Number,
		Time:         time.Unix(t.at, 0).UTC(),
		TxHash:       &t.hash,
		Source:       source,
	}
}

func (t *transaction) post(movement Movement) {
	entry := t.books.post(movement)
	entry.FirstTime = t.at
	t.books.LastTime = t.at
	t.booking.Entries = append(t.booking.Entries, entry)
}
