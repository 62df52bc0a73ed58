package ledger

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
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

// BlocksToExamine lists the booked blocks whose transfers must not rest on a node's word, and do.
// They have an outflow that is no payment, a bounty's creation without its funding, or funding without a creation:
// neither state nor the balance shows whose that is. With everyPayment, so does each block with a payment whose transfer was not read.
func (s *Snapshot) BlocksToExamine(everyPayment bool) (heights []uint64, err error) {
	err = s.db.Select(&heights, `
		SELECT block_number FROM (
			SELECT block_number FROM ledger_movements WHERE deployment_id = $1 AND kind <> 'payment' AND kind IN ('refund', 'unexplained')
			UNION SELECT block_number FROM ledger_movements WHERE deployment_id = $1 AND source = 'event' AND $3
			UNION SELECT block_number FROM ledger_movements m
			WHERE deployment_id = $1 AND kind <> 'payment' AND kind = 'funding' AND NOT EXISTS (
				SELECT 1 FROM ledger_bounties b
				WHERE b.deployment_id = $1 AND b.bounty_id = m.bounty_id AND b.created_block = m.block_number)
			UNION SELECT created_block FROM ledger_bounties WHERE deployment_id = $1 AND created_block IS NOT NULL AND escrow IS NULL
		) AS doubtful
		WHERE block_number < $2 AND NOT EXISTS (
			SELECT 1 FROM ledger_examined_blocks e WHERE e.deployment_id = $1 AND e.block_number = doubtful.block_number)
		ORDER BY block_number`, s.id, s.bookedTo, everyPayment)
	return heights, err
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

// BusyBlocks lists the newest unexamined blocks of a range that have a log or a transfer.
func (s *Snapshot) BusyBlocks(first, last uint64, limit int) (heights []uint64, err error) {
	err = s.db.Select(&heights, `
		SELECT block_number FROM (
			SELECT block_number FROM ledger_transfers WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
			UNION SELECT block_number FROM ledger_events
			WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3 AND standing = 'canonical' AND kind <> 'submitted'
			EXCEPT SELECT block_number FROM ledger_examined_blocks WHERE deployment_id = $1 AND block_number BETWEEN $2 AND $3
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
			events, err := tx.eventNames(m)
			causes = append(causes, escrow.OutflowCause(m, events, format))
			return err
		})
		if err != nil {
			return err
		}
	}
	return tx.report(plan.SourceOutflows, causes)
}

// eventNames lists the registry's logs in a movement's transaction. One that the ABI does not name goes by its first topic.
func (s *Snapshot) eventNames(m *escrow.Movement) (names []string, err error) {
	if m.TxHash == nil {
		return nil, nil
	}
	err = s.db.Each(func(rows *sql.Rows) error {
		var name sql.NullString
		var topics []byte
		err := rows.Scan(&name, &topics)
		firstTopic := hexutil.Encode(topics[:min(len(topics), common.HashLength)])
		names = append(names, cmp.Or(name.String, firstTopic))
		return err
	}, `
		SELECT name, topics FROM ledger_events
		WHERE deployment_id = $1 AND block_number = $2 AND tx_hash = $3 AND standing = 'canonical' ORDER BY log_index`,
		s.id, m.BlockNumber, m.TxHash[:])
	return names, err
}

// ReportShortfall opens or resolves escrow_short, by the books at the last audited block.
func (tx *Tx) ReportShortfall(format escrow.Format) error {
	summary, err := tx.MoneySummary()
	if err != nil || summary.Audited == nil {
		return err
	}
	return tx.report(plan.SourceEscrow, escrow.ShortfallCauses(summary.Totals, format))
}
