package ledger

import (
	"cmp"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Bookkeeping is how far the registry's transfers have been read.
type Bookkeeping struct {
	// Begun is false until the books are opened at From, which is the deployment's first block.
	Begun bool   `json:"begun"`
	From  uint64 `json:"from"`
	// Opening is the balance before that block, or nil while no endpoint has told it.
	Opening *lineage.Amount `json:"opening"`
	// Presumed is as in escrow.Books.
	Presumed lineage.Amount `json:"presumed"`
	// ReadTo is the first block whose transfers have not been looked for.
	ReadTo uint64 `json:"read_to"`
	// PrunedTo is the first block after those whose Transfer logs no endpoint has.
	PrunedTo uint64 `json:"pruned_to"`
}

func (b *Bookkeeping) opening() lineage.Amount { return *cmp.Or(b.Opening, &lineage.Amount{}) }

// Bookkeeping starts over if the deployment's first block has been lowered.
func (s *Snapshot) Bookkeeping() (b Bookkeeping, err error) {
	err = s.Bookmark(bookmarkBooks, &b)
	if !b.Begun || b.From != s.FromBlock {
		return Bookkeeping{From: s.FromBlock, ReadTo: s.FromBlock}, err
	}
	return b, err
}

func (tx *Tx) changeBookkeeping(change func(*Bookkeeping)) error {
	b, err := tx.Bookkeeping()
	if err != nil {
		return err
	}
	change(&b)
	return tx.SetBookmark(bookmarkBooks, b)
}

// BookedTo is the first block whose movements are not booked.
func (d *Deployment) BookedTo() uint64 { return d.bookedTo }

// unbookFrom has the movements from a height on derived again. Until then, no read shows them.
func (tx *Tx) unbookFrom(height uint64) { tx.bookedTo = min(tx.bookedTo, height) }

// OpenBooks sets the balance before the deployment's first block, which may be unknown.
func (tx *Tx) OpenBooks(opening *lineage.Amount) error {
	tx.unbookFrom(0)
	return tx.changeBookkeeping(func(b *Bookkeeping) { b.Begun, b.Opening = true, opening })
}

// PresumeOpening has the books derived again if the unplaced inflow at their start is not what they presumed.
// It reports whether that is so.
func (tx *Tx) PresumeOpening() (changed bool, err error) {
	unplaced, err := tx.Movements(MovementQuery{Kind: escrow.Unplaced, Limit: 1})
	if err != nil {
		return false, err
	}
	var presumed lineage.Amount
	if len(unplaced) > 0 && unplaced[0].FirstBlock == tx.FromBlock && unplaced[0].Direction == escrow.In {
		presumed = unplaced[0].Amount
	}
	err = tx.changeBookkeeping(func(b *Bookkeeping) {
		changed = !b.Presumed.Equal(presumed)
		b.Presumed = presumed
	})
	if changed {
		tx.unbookFrom(0)
	}
	return changed, err
}

// readTransfersAgainFrom has the next audit ask for the transfers from a height on, and keeps those that are stored.
func (tx *Tx) readTransfersAgainFrom(first uint64) error {
	tx.unbookFrom(first)
	return tx.changeBookkeeping(func(b *Bookkeeping) {
		b.ReadTo = max(b.From, min(b.ReadTo, first))
		if b.ReadTo == b.From {
			b.PrunedTo = 0
		}
	})
}

// forgetMoneyFrom drops what was read of blocks that are no longer on the chain.
func (tx *Tx) forgetMoneyFrom(first uint64) error {
	tx.unbookFrom(first)
	if err := tx.db.DeleteTransfers(first, lastHeight); err != nil {
		return err
	}
	hadRewards, err := tx.db.HasRewardsFrom(first)
	if err != nil {
		return err
	}
	if hadRewards && tx.Rules.MaxFee > 0 {
		// An earlier payment's fee may rest on one of those rewards.
		tx.unbookFrom(0)
	}
	if err := tx.db.DeleteRewardsFrom(first); err != nil {
		return err
	}
	if err := tx.db.DeleteBalances(first, lastHeight); err != nil {
		return err
	}
	return tx.changeBookkeeping(func(b *Bookkeeping) {
		b.Begun = b.Begun && first >= b.From && first > 0
		b.ReadTo, b.PrunedTo = min(b.ReadTo, first), min(b.PrunedTo, first)
	})
}

// Book derives the movements of the next blocks, up to a height that EndOfRange should have chosen.
// It reports whether any was irregular, as escrow.Booking says, or was taken back.
func (tx *Tx) Book(epoch int64, last uint64) (irregular bool, err error) {
	if err := tx.epochStands(epoch); err != nil {
		return false, err
	}
	first := tx.bookedTo
	if first > last {
		return false, nil
	}
	books, err := tx.booksBelow(first)
	if err != nil {
		return false, err
	}
	dropped, err := tx.dropBookedFrom(first, books.Last)
	if err != nil {
		return false, err
	}
	if err := tx.db.DeleteSharesFrom(first); err != nil {
		return false, err
	}
	blocks, err := tx.moneyBlocks(max(first, tx.FromBlock), last)
	if err != nil {
		return false, err
	}
	if books.Bounties, err = tx.db.Accounts(escrow.BountyIDs(blocks)); err != nil {
		return false, err
	}

	booking := books.Book(blocks)

	if err := tx.db.InsertEntries(booking.Entries); err != nil {
		return false, err
	}
	if err := tx.db.SaveAccounts(books.Bounties); err != nil {
		return false, err
	}
	if err := tx.db.InsertShares(booking.Shares); err != nil {
		return false, err
	}
	if err := tx.db.ReplaceDoubtfulFrom(first, booking.Doubtful); err != nil {
		return false, err
	}
	for _, id := range booking.Unmoved {
		// The books dispute nothing themselves: the verifier reads the block again.
		tx.offer(id).Reread = true
	}
	tx.bookedTo = last + 1
	return dropped || booking.Irregular, nil
}

// booksBelow are the books as they stood before a block, without the bounties' accounts.
func (s *Snapshot) booksBelow(height uint64) (*escrow.Books, error) {
	keeping, err := s.Bookkeeping()
	if err != nil {
		return nil, err
	}
	last, err := s.db.EntryBelow(height)
	if err != nil {
		return nil, err
	}
	audited, err := s.db.BalancesBelow(height, 1)
	if err != nil {
		return nil, err
	}
	books := &escrow.Books{
		ChainID: s.ChainID, Registry: s.Registry, MaxFee: s.Rules.MaxFee, Totals: last.Totals, Last: last.Number, Unaudited: s.FromBlock,
	}
	books.Totals.Opening = keeping.opening()
	err = s.db.Get(&books.SawCreation, `SELECT EXISTS (SELECT 1 FROM ledger_bounties WHERE deployment_id = $1 AND created_block < $2)`,
		s.id, height)
	if err != nil {
		return nil, err
	}
	if last.Number > 0 {
		books.LastTime = last.Time.Unix()
	}
	if len(audited) > 0 {
		books.Unaudited, books.AuditedTime = audited[0].Block+1, audited[0].Time
	} else {
		books.Presumed = keeping.Presumed
	}
	return books, nil
}

// dropBookedFrom takes the entries and the accounts back to before a block, whose last entry has the given number.
// It reports whether there was anything to take back.
func (tx *Tx) dropBookedFrom(first, lastKept uint64) (bool, error) {
	highest, err := tx.db.EntryBelow(lastHeight)
	if err != nil {
		return false, err
	}
	var moved []lineage.Uint256
	if highest.Number > lastKept {
		if moved, err = tx.db.DeleteEntriesAfter(lastKept); err != nil {
			return false, err
		}
	}
	created, err := tx.db.BountiesCreatedFrom(first)
	if err != nil {
		return false, err
	}
	ids := slices.Concat(moved, created)
	if len(ids) == 0 {
		return highest.Number > lastKept, nil
	}

	accounts, err := tx.db.Accounts(ids)
	if err != nil {
		return false, err
	}
	flows, err := tx.db.BountyFlows(ids, lastKept)
	if err != nil {
		return false, err
	}
	for id, account := range accounts {
		account.Flows = flows[id]
		if account.Creation != nil && account.Creation.Block >= first {
			account.Creation = nil
		}
	}
	return true, tx.db.SaveAccounts(accounts)
}

// BookedBalance is the registry's balance at the end of a block, by the movements that were last stored.
func (s *Snapshot) BookedBalance(height uint64) (lineage.Amount, error) {
	books, err := s.booksBelow(height + 1)
	if err != nil {
		return lineage.Amount{}, err
	}
	return books.Totals.Balance(), nil
}
