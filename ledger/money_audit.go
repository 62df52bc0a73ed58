package ledger

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// EndOfRange is the last block of a range that begins at first, ends by last, and has about so many logs.
func (s *Snapshot) EndOfRange(first, last uint64, logs int) (uint64, error) {
	return s.db.EndOfPage(first, last, logs)
}

// BlocksToTrace lists the unexamined blocks of a range whose logs tell of a payment, or of something other than a dataset.
func (s *Snapshot) BlocksToTrace(first, last uint64) ([]uint64, error) {
	var heights []uint64
	err := s.db.Select(&heights, `
		SELECT DISTINCT block_number FROM ledger_events
		WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND standing = 'canonical'
		  AND kind NOT IN ('submitted', 'rejected') AND (kind <> 'other' OR dataset_id || '' IS NULL)`, s.id, first, last)
	if err != nil {
		return nil, err
	}
	return s.Unexamined(heights)
}

// BlocksToExamine lists the booked blocks that are doubtful, as escrow.Booking says.
// With everyPayment, so is each block with a payment whose transfer was not read.
func (s *Snapshot) BlocksToExamine(everyPayment bool) ([]uint64, error) {
	var heights []uint64
	err := s.db.Select(&heights, `
		SELECT block_number FROM ledger_doubtful_blocks WHERE deployment_id = $1 AND block_number < $2
		UNION ALL
		SELECT block_number FROM ledger_movements WHERE deployment_id = $1 AND source = 'event' AND block_number < $2 AND $3`,
		s.id, s.bookedTo, everyPayment)
	if err != nil {
		return nil, err
	}
	return s.Unexamined(heights)
}

// UnmovedBlocks lists the unexamined blocks of the payments for which the verifier has found no transfer.
func (s *Snapshot) UnmovedBlocks() (heights []uint64, err error) {
	ids, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_findings WHERE deployment_id = $1 AND resolved_at IS NULL AND kind = 'transfer_missing'`, s.id)
	if err != nil {
		return nil, err
	}
	err = s.eachListed(ids, func(dataset *plan.Stored) {
		for _, payment := range dataset.Row.Payments() {
			heights = append(heights, uint64(payment.Block))
		}
	})
	if err != nil {
		return nil, err
	}
	return s.Unexamined(slices.DeleteFunc(heights, func(height uint64) bool { return height >= s.bookedTo }))
}

// Unexamined sorts heights, and leaves out the blocks that were examined.
func (s *Snapshot) Unexamined(heights []uint64) ([]uint64, error) {
	if len(heights) == 0 {
		return nil, nil
	}
	heights = slices.Compact(slices.Sorted(slices.Values(heights)))
	examined, err := s.db.ExaminedBetween(heights[0], heights[len(heights)-1])
	return slices.DeleteFunc(heights, func(height uint64) bool { return examined[height] != "" }), err
}

// BusyBlocks lists the newest blocks of a range that have a log or a transfer, and whose transfers are not those of their receipts.
func (s *Snapshot) BusyBlocks(first, last uint64, limit int) (heights []uint64, err error) {
	err = s.db.Select(&heights, `
		SELECT block_number FROM (
			SELECT block_number FROM ledger_transfers WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
			UNION SELECT block_number FROM ledger_events
			WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND standing = 'canonical' AND kind <> 'submitted'
			EXCEPT SELECT block_number FROM ledger_examined_blocks
			WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND source = 'receipt'
		) AS busy ORDER BY block_number DESC LIMIT $4`, s.id, first, last, limit)
	slices.Reverse(heights)
	return heights, err
}

// BlocksToProve lists the booked blocks with an outflow that is no payment, whose logs are not proved yet.
// A log that a node made up could explain it, and one that it left out could fail to.
func (s *Snapshot) BlocksToProve() ([]uint64, error) {
	var heights []uint64
	err := s.db.Select(&heights, `
		SELECT block_number FROM ledger_movements
		WHERE deployment_id = $1 AND kind <> 'payment' AND kind IN ('refund', 'unexplained') AND block_number + 0 < $2`, s.id, s.bookedTo)
	if err != nil {
		return nil, err
	}
	known, err := s.db.KnownBlocksAt(heights)
	heights = slices.Compact(slices.Sorted(slices.Values(heights)))
	return slices.DeleteFunc(heights, func(height uint64) bool { return known[height].Read && known[height].KeptEveryLog }), err
}

// ReportOutflows makes the unexplained_outflow findings those of the booked movements.
// The blocks that still await their proof have none yet.
func (tx *Tx) ReportOutflows(awaitingProof []uint64, format escrow.Format) error {
	var causes []lineage.Cause
	for _, kind := range [...]escrow.Kind{escrow.Unexplained, escrow.Unplaced} {
		err := tx.EachMovement(MovementQuery{Kind: kind}, func(m *escrow.Movement) error {
			_, waits := slices.BinarySearch(awaitingProof, m.BlockNumber)
			if !m.NeedsExplaining() || waits && m.Kind == escrow.Unexplained && m.FindingID == nil {
				return nil
			}
			context, err := tx.outflowContext(m)
			causes = append(causes, escrow.OutflowCause(m, context, format))
			return err
		})
		if err != nil {
			return err
		}
	}
	return tx.report(plan.SourceOutflows, causes)
}

// outflowContext reads the registry's logs in a movement's transaction. One that the ABI does not name goes by its first topic.
func (s *Snapshot) outflowContext(m *escrow.Movement) (context escrow.OutflowContext, err error) {
	if m.TxHash == nil {
		return context, nil
	}
	var named []lineage.Uint256
	err = s.db.Each(func(rows *sql.Rows) error {
		var name sql.NullString
		var topics []byte
		var bounty tables.Number
		err := rows.Scan(&name, &topics, &bounty)
		firstTopic := hexutil.Encode(topics[:min(len(topics), common.HashLength)])
		context.Events = append(context.Events, cmp.Or(name.String, firstTopic))
		if id := bounty.Pointer(); id != nil {
			named = append(named, *id)
		}
		return err
	}, `
		SELECT name, topics, bounty_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number = $2 AND tx_hash = $3 AND standing = 'canonical' ORDER BY log_index`,
		s.id, m.BlockNumber, m.TxHash[:])
	if err != nil || len(named) == 0 {
		return context, err
	}
	context.Bounties, err = s.db.Accounts(named)
	return context, err
}

// ReportShortfall opens or resolves escrow_short, by the books at the last audited block.
func (tx *Tx) ReportShortfall(format escrow.Format) error {
	summary, err := tx.MoneySummary()
	if err != nil || summary.Audited == nil {
		return err
	}
	return tx.report(plan.SourceEscrow, escrow.ShortfallCauses(summary.Totals, format))
}
