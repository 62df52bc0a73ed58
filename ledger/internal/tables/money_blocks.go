package tables

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// EndOfPage is the last block of a range that begins at first, and has about limit logs and as many transfers.
func (t Tables) EndOfPage(first, last uint64, limit int) (uint64, error) {
	var ends []uint64
	err := t.Select(&ends, `
		SELECT * FROM (SELECT block_number FROM ledger_events WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
		               ORDER BY block_number LIMIT 1 OFFSET $4) AS logs
		UNION ALL
		SELECT * FROM (SELECT block_number FROM ledger_transfers WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
		               ORDER BY block_number LIMIT 1 OFFSET $4) AS transfers`, t.ID, first, last, limit)
	return slices.Min(append(ends, last)), err
}

// MoneyBlocks reads all that bears on the money in a range of blocks, in chain order.
func (t Tables) MoneyBlocks(first, last uint64) ([]*escrow.Block, error) {
	events, err := t.moneyEvents(first, last)
	if err != nil {
		return nil, err
	}
	transfers, err := t.TransfersBetween(first, last)
	if err != nil {
		return nil, err
	}
	examined, err := t.ExaminedBetween(first, last)
	if err != nil {
		return nil, err
	}
	balances, err := t.balances(`
		SELECT block_number, block_time, balance FROM ledger_balances WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3`,
		t.ID, first, last)
	if err != nil {
		return nil, err
	}

	// The events' time is taken first, so that a payment has the same time here as in a report.
	blocks := map[uint64]*escrow.Block{}
	at := func(height uint64, time int64) *escrow.Block {
		if blocks[height] == nil {
			blocks[height] = &escrow.Block{Number: height, Time: time, Examined: examined[height]}
		}
		return blocks[height]
	}
	for _, event := range events {
		block := at(event.Block.Number, event.Timestamp)
		block.Events = append(block.Events, event)
	}
	for _, balance := range balances {
		at(balance.Block, balance.Time).Balance = &balance.Amount
	}
	for _, transfer := range transfers {
		block := at(transfer.Block, transfer.Time)
		block.Transfers = append(block.Transfers, transfer.Transfer)
	}
	return slices.SortedFunc(maps.Values(blocks), func(a, b *escrow.Block) int { return cmp.Compare(a.Number, b.Number) }), nil
}

func (t Tables) moneyEvents(first, last uint64) (events []escrow.Event, err error) {
	var scanner logScanner
	var data sql.RawBytes
	columns := append(scanner.eventColumns(), &data)
	err = t.Each(func(rows *sql.Rows) error {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		events = append(events, escrow.Event{
			Event: scanner.scanned().Event, NamedBounty: scanner.bountyID.Pointer(), NamesDataset: scanner.datasetID.Pointer() != nil,
			Words: wordsOf(data),
		})
		return nil
	}, `
		SELECT `+eventColumns+`, CASE WHEN kind = 'other' AND bounty_id IS NOT NULL THEN data END FROM ledger_events
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND standing = 'canonical'`, t.ID, first, last)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(events, func(a, b escrow.Event) int { return a.Compare(b.Position) })
	return events, t.attachPaidFrom(events)
}

// maxWords bounds what is kept of a log's data, which may be long. An event has few fields.
const maxWords = 16

func wordsOf(data []byte) (words []lineage.Uint256) {
	for word := range slices.Chunk(data[:min(len(data), maxWords*common.HashLength)], common.HashLength) {
		words = append(words, lineage.Uint256FromBytes(word))
	}
	return words
}

// attachPaidFrom gives each payment the bounty of its dataset's first submission, unless that comes in a later block.
func (t Tables) attachPaidFrom(events []escrow.Event) error {
	var paid []lineage.Uint256
	for i := range events {
		if events[i].Kind == lineage.DatasetPaid {
			paid = append(paid, events[i].DatasetID)
		}
	}
	if len(paid) == 0 {
		return nil
	}
	theirs, err := t.events(t.SQL(selectDatasetEvents), t.ID, t.Keys(paid))
	submissions := map[lineage.Uint256]*lineage.HeldLog{}
	for _, event := range slices.Backward(theirs) {
		if event.Kind == lineage.DatasetSubmitted {
			submissions[event.DatasetID] = event
		}
	}
	for i := range events {
		event := &events[i]
		submission := submissions[event.DatasetID]
		if event.Kind == lineage.DatasetPaid && submission != nil && submission.Block.Number <= event.Block.Number {
			event.PaidFrom = &submission.BountyID
		}
	}
	return err
}
