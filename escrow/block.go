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
	// NamesDataset is set if its own fields have a dataset.
	NamesDataset bool
	// PaidFrom is the bounty that a paid dataset was submitted to, or nil if that was not seen.
	PaidFrom *lineage.Uint256
	// Rewards are those that this bounty is known to have had, the likeliest at the payment first. Only a fee needs them.
	Rewards []lineage.Uint256
	// RewardsInForce are those that it had in the payment's block, where that is known.
	RewardsInForce []lineage.Uint256
	// Words are the values in the data of an event that is none of the four. One may be the amount of a top-up or a refund.
	Words []lineage.Uint256
}

// isAboutBounty is true of a creation, a top-up, a refund and their like.
func (e *Event) isAboutBounty() bool { return e.NamedBounty != nil && !e.NamesDataset }

// Booking is what some blocks add to the books.
type Booking struct {
	Entries []Entry
	Shares  []Share
	// Doubtful lists the unexamined blocks whose transfers must not rest on a node's logs.
	Doubtful []uint64
	// Unmoved lists the datasets with a payment for which an examined block has no transfer.
	Unmoved []lineage.Uint256
	// Irregular is set if money may have moved other than as a payment, as its fee, or as a new bounty's funding.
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
		routine := true
		for _, tx := range transactionsOf(block) {
			tx.books, tx.at, tx.booking = b, at, &booking
			tx.book()
			routine = routine && tx.isRoutine()
		}
		if !routine && block.Examined == "" {
			booking.Doubtful = append(booking.Doubtful, block.Number)
		}
		var unplaced []Entry
		if block.Balance != nil {
			unplaced = b.compare(block, at)
		}
		booking.Entries = append(booking.Entries, unplaced...)
		booking.Irregular = booking.Irregular || !routine || len(unplaced) > 0
	}
	return booking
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
