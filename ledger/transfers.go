package ledger

import (
	"maps"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// TimedTransfer is a transfer with its block.
type TimedTransfer = tables.TimedTransfer

// AddTransfers takes a node's word for some transfers, which are in chain order, and never over what the ledger holds.
// It reports whether any was new.
func (tx *Tx) AddTransfers(epoch int64, transfers []TimedTransfer) (bool, error) {
	if err := tx.epochStands(epoch); err != nil || len(transfers) == 0 {
		return false, err
	}
	first, last := transfers[0].Block, transfers[len(transfers)-1].Block
	stored, err := tx.db.TransfersBetween(first, last)
	if err != nil {
		return false, err
	}
	examined, err := tx.db.ExaminedBetween(first, last)
	if err != nil {
		return false, err
	}

	type position struct{ block, tx, log uint64 }
	taken := map[position]bool{}
	for _, transfer := range stored {
		taken[position{transfer.Block, transfer.TxIndex, transfer.LogIndex}] = true
	}
	var added []TimedTransfer
	for _, transfer := range transfers {
		at := position{transfer.Block, transfer.TxIndex, transfer.LogIndex}
		if examined[transfer.Block] == "" && !taken[at] {
			taken[at] = true
			added = append(added, transfer)
		}
	}
	if len(added) == 0 {
		return false, nil
	}
	tx.unbookFrom(added[0].Block)
	return true, tx.db.InsertTransfers(added)
}

// Examine makes a block's transfers those of its receipts or its trace, and reports whether that changed anything.
func (tx *Tx) Examine(epoch int64, reading *lineage.BlockReading) (bool, error) {
	if err := tx.epochStands(epoch); err != nil {
		return false, err
	}
	height, source := reading.Block.Number, escrow.FromReceipt
	if reading.Traced {
		source = escrow.FromTrace
	}
	known, err := tx.db.KnownBlocksAt([]uint64{height})
	if err != nil || !reading.Fits(known) {
		return false, err
	}
	rows := make([]TimedTransfer, len(reading.Transfers))
	for i, transfer := range reading.Transfers {
		rows[i] = TimedTransfer{Transfer: transfer, Block: height, Time: reading.Time}
	}
	stored, err := tx.db.TransfersBetween(height, height)
	if err != nil {
		return false, err
	}
	examined, err := tx.db.ExaminedBetween(height, height)
	if err != nil {
		return false, err
	}
	if examined[height] == source && slices.Equal(stored, rows) {
		return false, nil
	}
	tx.unbookFrom(height)
	if err := tx.db.DeleteTransfers(height, height); err != nil {
		return false, err
	}
	if err := tx.db.InsertTransfers(rows); err != nil {
		return false, err
	}
	needsReview := reading.Traced && !reading.OnlyPays(reading.Transfers, tx.Registry)
	return true, tx.db.InsertExamined(height, source, needsReview)
}

// NoteTransfersRead records that an endpoint has served the Transfer logs of some blocks.
func (tx *Tx) NoteTransfersRead(epoch int64, served finality.Range) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	return tx.changeBookkeeping(func(b *Bookkeeping) {
		if served.First <= b.ReadTo {
			b.ReadTo = max(b.ReadTo, served.Last+1)
		}
		if served.First <= b.From && b.PrunedTo <= served.Last+1 {
			b.PrunedTo = 0
		}
	})
}

// NoteTransfersPruned records that no endpoint has the Transfer logs below a height.
func (tx *Tx) NoteTransfersPruned(epoch int64, servedFrom uint64) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	return tx.changeBookkeeping(func(b *Bookkeeping) { b.ReadTo, b.PrunedTo = max(b.ReadTo, servedFrom), servedFrom })
}

// BlockTimes gives the time of each of some blocks that has a canonical log, in Unix seconds.
func (s *Snapshot) BlockTimes(heights []uint64) (map[uint64]int64, error) {
	logs, err := s.db.LogsAt(heights)
	times := map[uint64]int64{}
	for _, log := range logs {
		if log.Standing == lineage.Canonical {
			times[log.Block.Number] = log.Timestamp
		}
	}
	return times, err
}

// StoredBalance is the balance that was read of a block, or nil.
func (s *Snapshot) StoredBalance(height uint64) (*lineage.Amount, error) {
	balances, err := s.db.BalancesBelow(height+1, 1)
	if len(balances) == 0 || balances[0].Block != height {
		return nil, err
	}
	return &balances[0].Amount, err
}

// SetBalance stores the registry's balance at the end of a final block, and reports whether that is new.
func (tx *Tx) SetBalance(epoch int64, block finality.TimedBlock, balance lineage.Amount) (bool, error) {
	if err := tx.epochStands(epoch); err != nil {
		return false, err
	}
	stored, err := tx.StoredBalance(block.Number)
	if err != nil || stored != nil && stored.Equal(balance) {
		return false, err
	}
	tx.unbookFrom(block.Number)
	return true, tx.db.SetBalance(tables.Balance{Block: block.Number, Time: block.Timestamp, Amount: balance})
}

// DropBalance forgets the balance of a block, which must have been a false answer.
func (tx *Tx) DropBalance(height uint64) error {
	tx.unbookFrom(height)
	return tx.db.DeleteBalances(height, height)
}

// PruneBalances drops the booked balance before the newest, unless it bounds an unplaced movement.
func (tx *Tx) PruneBalances() error {
	newest, err := tx.db.BalancesBelow(tx.bookedTo, 2)
	if err != nil || len(newest) < 2 {
		return err
	}
	for _, balance := range newest {
		last, err := tx.db.EntryBelow(balance.Block + 1)
		if err != nil {
			return err
		}
		if last.Kind == escrow.Unplaced && last.BlockNumber == balance.Block {
			return nil
		}
	}
	return tx.db.DeleteBalances(newest[1].Block, newest[1].Block)
}

// SaveTerms stores what state says of some bounties at a block. A sponsor that is new to the books may explain an outflow.
func (tx *Tx) SaveTerms(block uint64, records map[lineage.Uint256]lineage.BountyRecord) error {
	if len(records) == 0 {
		return nil
	}
	accounts, err := tx.db.Accounts(slices.Collect(maps.Keys(records)))
	if err != nil {
		return err
	}
	for id, account := range accounts {
		if account.StateSponsor != nil || records[id].Sponsor == nil {
			continue
		}
		// Before its creation, if that was seen, the bounty had no sponsor.
		var first *uint64
		err := tx.db.Get(&first, `
			SELECT min(block_number) FROM ledger_events
			WHERE deployment_id = $1 AND bounty_id = $2 AND name IS NOT NULL`, tx.id, tx.db.Key(id))
		if err != nil {
			return err
		}
		if first != nil && (account.Creation == nil || *first < account.Creation.Block) {
			tx.unbookFrom(*first)
		}
	}
	for id, record := range records {
		tx.noteReward(id, record.Reward, block)
	}
	return tx.db.SaveTerms(block, records)
}

// BountiesToRead lists the bounties whose terms were read longest ago, or never.
func (s *Snapshot) BountiesToRead(limit int) ([]lineage.Uint256, error) {
	return s.db.IDs(`SELECT bounty_id FROM ledger_bounties WHERE deployment_id = $1 ORDER BY coalesce(terms_block, -1) LIMIT $2`,
		s.id, limit)
}

// OutdatedBounties lists bounties that state was never asked about, and those with a log of no dataset since it was,
// among some blocks. A top-up or a refund may change a bounty's terms.
func (s *Snapshot) OutdatedBounties(blocks finality.Range, limit int) ([]lineage.Uint256, error) {
	unread, err := s.db.IDs(`SELECT bounty_id FROM ledger_bounties WHERE deployment_id = $1 AND coalesce(terms_block, -1) = -1 LIMIT $2`,
		s.id, limit)
	if err != nil || len(unread) > 0 {
		return unread, err
	}
	return s.db.IDs(`
		SELECT DISTINCT e.bounty_id FROM ledger_events e
		WHERE e.deployment_id = $1 AND e.block_number BETWEEN $2 AND $3 AND e.standing = 'canonical' AND e.kind = 'other'
		  AND e.block_number > (SELECT terms_block FROM ledger_bounties b WHERE b.deployment_id = $1 AND b.bounty_id = e.bounty_id)
		LIMIT $4`, s.id, blocks.First, blocks.Last, limit)
}
