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
	// unbacked holds the payments that no transfer has backed yet.
	unbacked map[flow][]*Event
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
	source := cmp.Or(t.block.Examined, FromLog)
	for _, transfer := range t.transfers {
		if f, moves := t.flowOf(transfer); moves {
			t.bookTransfer(f, source)
		}
	}
	for _, event := range t.events {
		if f := paymentFlow(event); len(t.unbacked[f]) > 0 && t.unbacked[f][0] == event {
			t.unbacked[f] = t.unbacked[f][1:]
			t.bookUnbacked(event)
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
		switch {
		case event.Kind == lineage.BountyCreated:
			t.openBounty(event)
		case event.Kind == lineage.DatasetPaid && !event.Amount.IsZero():
			if t.unbacked == nil {
				t.unbacked = map[flow][]*Event{}
			}
			t.unbacked[paymentFlow(event)] = append(t.unbacked[paymentFlow(event)], event)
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

func paymentFlow(payment *Event) flow { return flow{Out, payment.Account, payment.Amount} }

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

func (t *transaction) bookTransfer(f flow, source Source) {
	movement := t.movementOf(f, source)
	if f.direction == In {
		movement.Kind = Funding
		if len(t.named) == 1 {
			movement.BountyID = new(t.named[0])
		}
	} else if payments := t.unbacked[f]; len(payments) > 0 {
		t.unbacked[f] = payments[1:]
		movement.Kind, movement.DatasetID, movement.BountyID = Payment, &payments[0].DatasetID, payments[0].PaidFrom
	} else if refunds := t.refundsOf(f); len(refunds) > 0 {
		t.postRefunds(movement, refunds)
		return
	} else {
		movement.Kind = Unexplained
	}
	t.post(movement)
}

// postRefunds books an outflow as a movement for each bounty. The first keeps the outflow's id.
func (t *transaction) postRefunds(outflow Movement, refunds []refund) {
	for i, refund := range refunds {
		movement := outflow
		movement.Kind, movement.BountyID, movement.Amount = Refund, &refund.bounty, refund.amount
		if i > 0 {
			movement.ID = t.books.idOf(outflow.ID, refund.bounty)
		}
		t.post(movement)
	}
}

// bookUnbacked takes a payment's event at its word while its block is not examined: the balance will show if it is wrong.
func (t *transaction) bookUnbacked(payment *Event) {
	if t.block.Examined != "" || payment.Account == t.books.Registry {
		t.booking.Unmoved = append(t.booking.Unmoved, payment.DatasetID)
		return
	}
	movement := t.movementOf(paymentFlow(payment), FromEvent)
	movement.Kind, movement.DatasetID, movement.BountyID = Payment, &payment.DatasetID, payment.PaidFrom
	t.post(movement)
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
