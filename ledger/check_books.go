package ledger

import (
	"cmp"
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// checkBooks books every block again from the stored facts, and compares the movements and the bounties' accounts.
func (c *checker) checkBooks() error {
	books, err := c.booksBelow(0)
	if err != nil {
		return err
	}
	books.Bounties = map[lineage.Uint256]*escrow.Bounty{}
	stored, err := c.db.AllAccounts()
	if err != nil {
		return err
	}
	for id, account := range stored {
		books.Bounties[id] = &escrow.Bounty{StateSponsor: account.StateSponsor}
	}

	for first := c.FromBlock; first < c.bookedTo; {
		last, err := c.db.EndOfPage(first, c.bookedTo-1, batchSize)
		if err != nil {
			return err
		}
		if err := c.checkMovements(books, first, last); err != nil {
			return err
		}
		first = last + 1
	}

	// Accounts are taken back only as the blocks are booked again.
	highest, err := c.db.EntryBelow(lastHeight)
	if err != nil || highest.Number > 0 && highest.BlockNumber >= c.bookedTo {
		return err
	}
	for _, id := range slices.SortedFunc(maps.Keys(books.Bounties), lineage.Uint256.Compare) {
		want, got := books.Bounties[id], cmp.Or(stored[id], &escrow.Bounty{})
		isUnbooked := got.Creation != nil && got.Creation.Block >= c.bookedTo
		if !isUnbooked && tables.JSON(got) != tables.JSON(want) {
			c.differ("the account of bounty %s is stored as %s, and its movements give %s", id, tables.JSON(got), tables.JSON(want))
		}
	}
	return nil
}

func (c *checker) checkMovements(books *escrow.Books, first, last uint64) error {
	blocks, err := c.moneyBlocks(first, last)
	if err != nil {
		return err
	}
	derived := books.Book(blocks).Entries
	stored, err := c.db.Entries(`
		SELECT `+tables.EntryColumns+` FROM ledger_movements m
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 ORDER BY block_number, number`, c.id, first, last)
	if err != nil {
		return err
	}
	if len(stored) != len(derived) {
		c.differ("blocks %d to %d have %d movement(s) stored, and their facts give %d", first, last, len(stored), len(derived))
		return nil
	}
	for i := range stored {
		stored[i].Totals.Opening = books.Totals.Opening
		if stored[i].Number != derived[i].Number || tables.JSON(stored[i]) != tables.JSON(derived[i]) {
			c.differ("movement %s of block %d is stored otherwise than its facts give", derived[i].ID, derived[i].BlockNumber)
		}
	}
	return nil
}
