package escrow

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Block is all that is known of one final block that bears on the money.
type Block struct {
	Number uint64
	// Time is in Unix seconds.
	Time int64
	// Transfers go to or from the registry, and Events are its canonical logs. Both are in chain order.
	Transfers []lineage.Transfer
	Events    []Event
	// Examined is FromReceipt or FromTrace if those were read, so that there is no other transfer. Otherwise it is empty.
	Examined Source
	// Balance is the registry's at the end of the block, if that was read.
	Balance *lineage.Amount
}

// Event is one of the registry's logs.
type Event struct {
	lineage.Event
	// NamedBounty is the bounty in its own fields, or nil.
	NamedBounty *lineage.Uint256
	// PaidFrom is the bounty that a paid dataset was submitted to, or nil if that was not seen.
	PaidFrom *lineage.Uint256
}

// Booking is what some blocks add to the books.
type Booking struct {
	Entries []Entry
	// Unmoved lists the datasets with a payment for which an examined block has no transfer.
	Unmoved []lineage.Uint256
	// Irregular is set if anything moved but a payment or a new bounty's funding, or a bounty was created without its funding.
	Irregular bool
}

// BountyIDs lists the bounties whose accounts Book needs for some blocks. It may list one many times.
func BountyIDs(blocks []*Block) (ids []lineage.Uint256) {
	for _, block := range blocks {
		for _, event := range block.Events {
			for _, id := range [...]*lineage.Uint256{event.NamedBounty, event.PaidFrom} {
				if id != nil {
					ids = append(ids, *id)
				}
			}
		}
	}
	return ids
}

// Book moves the books on over some blocks, which follow all that were booked before.
func (b *Books) Book(blocks []*Block) Booking {
	var booking Booking
	for _, block := range blocks {
		// A node's word on a time must not put a movement before an earlier block's.
		at := max(block.Time, b.LastTime)
		for _, tx := range transactionsOf(block) {
			tx.books, tx.at, tx.booking = b, at, &booking
			tx.book()
		}
		if block.Balance != nil {
			booking.Entries = append(booking.Entries, b.compare(block, at)...)
		}
	}
	for i := range booking.Entries {
		movement := &booking.Entries[i].Movement
		regular := movement.Kind == Payment || b.fundsNewBounty(movement)
		booking.Irregular = booking.Irregular || !regular
	}
	return booking
}

func (b *Books) fundsNewBounty(m *Movement) bool {
	if m.Kind != Funding || m.BountyID == nil {
		return false
	}
	creation := b.bounty(*m.BountyID).Creation
	return creation != nil && creation.Block == m.BlockNumber
}

// compare books whatever the chain's balance has more or less than the books.
func (b *Books) compare(block *Block, at int64) (entries []Entry) {
	difference := block.Balance.Minus(b.Totals.Balance())
	if difference.Sign() != 0 {
		movement := Movement{
			ID:          b.idOf(b.Unaudited, block.Number, difference),
			Kind:        Unplaced,
			Direction:   In,
			Amount:      difference.Abs(),
			FirstBlock:  b.Unaudited,
			BlockNumber: block.Number,
			Time:        time.Unix(at, 0).UTC(),
			Source:      FromBalance,
		}
		if difference.Sign() < 0 {
			movement.Direction = Out
		}
		entry := b.post(movement)
		entry.FirstTime = b.AuditedTime
		if movement.FirstBlock == movement.BlockNumber {
			entry.FirstTime = at
		}
		entries = append(entries, entry)
		b.LastTime = at
	}
	b.Unaudited, b.AuditedTime = block.Number+1, block.Time
	b.Presumed = lineage.Amount{}
	return entries
}

func transactionsOf(block *Block) []*transaction {
	byIndex := map[uint64]*transaction{}
	at := func(index uint64, hash common.Hash) *transaction {
		if byIndex[index] == nil {
			byIndex[index] = &transaction{block: block, index: index, hash: hash}
		}
		return byIndex[index]
	}
	for i := range block.Events {
		event := &block.Events[i]
		tx := at(event.TxIndex, event.TxHash)
		tx.events = append(tx.events, event)
	}
	for _, transfer := range block.Transfers {
		tx := at(transfer.TxIndex, transfer.TxHash)
		tx.transfers = append(tx.transfers, transfer)
	}
	return slices.SortedFunc(maps.Values(byIndex), func(a, b *transaction) int { return cmp.Compare(a.index, b.index) })
}
