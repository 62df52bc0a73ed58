package ledger

import (
	"database/sql"
	"fmt"
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Reorg follows a fork above the final block: it orphans everything after the ancestor, which is nil if no held block remains.
func (tx *Tx) Reorg(cursor, ancestor *finality.BlockRef) error {
	if err := tx.cursorStands(cursor); err != nil {
		return err
	}
	var first uint64
	if ancestor != nil {
		first = ancestor.Number + 1
	}
	if tx.Horizon.Covers(first) {
		return fmt.Errorf("%w: block %d has turned final", ErrStale, first)
	}
	tx.Reorgs++
	tx.Cursor, tx.HeadBlock = ancestor, sql.NullInt64{}
	if err := tx.exec(`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number >= $2`, tx.id, first); err != nil {
		return err
	}
	return tx.orphanFrom(first)
}

// Halt records that a block that we held final is replaced. Settlements above the fork become disputed.
func (tx *Tx) Halt(epoch int64, violation finality.Violation) error {
	if tx.Epoch != epoch {
		return fmt.Errorf("%w: the ledger was rewound", ErrStale)
	}
	if tx.Halted() {
		if err := tx.touchPaidFrom(tx.Horizon.Violation.FirstSuspect); err != nil {
			return err
		}
	}
	tx.Epoch++
	tx.Horizon.Violation = &violation
	if err := tx.touchPaidFrom(violation.FirstSuspect); err != nil {
		return err
	}
	return tx.report(sourceHalt, []lineage.Cause{{
		Kind: lineage.FindingFinalityViolation,
		Detail: fmt.Sprintf("block %d was held final and has been replaced, so indexing is halted; `arcv-indexer rewind --to %d` accepts the new chain",
			violation.Replaced.Number, violation.LastAgreed()),
		Evidence: map[string]string{
			"block_number": strconv.FormatUint(violation.Replaced.Number, 10),
			"held_hash":    violation.Replaced.Hash.Hex(),
			"new_hash":     violation.Replacement.Hex(),
		},
	}})
}

// Resume ends a halt, because the nodes agree with us again.
func (tx *Tx) Resume() error {
	if !tx.Halted() {
		return nil
	}
	if err := tx.touchPaidFrom(tx.Horizon.Violation.FirstSuspect); err != nil {
		return err
	}
	tx.Horizon.Violation = nil
	if err := tx.touchWhere(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status = 'verifying' AND reason = $2`,
		tx.id, string(lineage.ReasonHalted)); err != nil {
		return err
	}
	return tx.report(sourceHalt, nil)
}

func (tx *Tx) touchPaidFrom(first uint64) error {
	return tx.touchWhere(`SELECT dataset_id FROM ledger_events WHERE deployment_id = $1 AND block_number >= $2 AND kind = 'paid'`, tx.id, first)
}

// Rewind accepts another chain above a block after a violation, or takes back a cursor that is ahead of the
// chain. It deletes no event and no evidence.
func (tx *Tx) Rewind(to uint64) error {
	violation := tx.Horizon.Violation
	if violation == nil {
		ahead, err := tx.Ahead()
		if err != nil {
			return err
		}
		if ahead == nil {
			return fmt.Errorf("%w: there is no finality violation to accept, and no cursor_ahead finding; to read blocks again, use rescan", ErrRefused)
		}
		return tx.rewindAhead(ahead, to)
	}
	if to >= violation.Replaced.Number && to > 0 {
		return fmt.Errorf("%w: block %d is replaced too: rewind to %d, the last block known to be shared", ErrRefused, violation.Replaced.Number, violation.LastAgreed())
	}
	// Hashes are held for some blocks only, so all that follow the last shared one are read again.
	first := min(to+1, violation.FirstSuspect)
	if err := tx.orphanFrom(first); err != nil {
		return err
	}
	tx.HeadBlock = sql.NullInt64{}
	return tx.forgetFinalFrom(first)
}

// forgetFinalFrom withdraws all that was concluded about blocks from a height on, and moves the cursor below it.
func (tx *Tx) forgetFinalFrom(first uint64) error {
	if err := tx.Resume(); err != nil {
		return err
	}
	for _, statement := range []string{
		`DELETE FROM ledger_recent_blocks WHERE deployment_id = $1 AND block_number >= $2`,
		`UPDATE ledger_read_blocks SET orphaned = true WHERE deployment_id = $1 AND block_number >= $2 AND NOT orphaned`,
	} {
		if err := tx.exec(statement, tx.id, first); err != nil {
			return err
		}
	}
	if err := tx.touchWhere(`
		UPDATE ledger_evidence SET void = true WHERE deployment_id = $1 AND block_number >= $2 AND NOT void
		RETURNING dataset_id`, tx.id, first); err != nil {
		return err
	}
	kept, err := tx.BlockAtOrBelow(first)
	if err != nil {
		return err
	}
	tx.Epoch++
	tx.Cursor, tx.Horizon.Final, tx.FinalTime = kept, kept, sql.NullInt64{}
	var firstOpen uint64
	if kept == nil {
		tx.touchedAll = true
		tx.Horizon.Agreed = nil
	} else {
		firstOpen = kept.Number + 1
		if agreed := tx.Horizon.Agreed; agreed != nil {
			tx.Horizon.Agreed = new(min(*agreed, kept.Number))
		}
		if err := tx.touchWhere(`SELECT dataset_id FROM ledger_events WHERE deployment_id = $1 AND block_number > $2 AND dataset_id IS NOT NULL`, tx.id, kept.Number); err != nil {
			return err
		}
	}
	tx.IncompleteFrom(firstOpen)
	if err := tx.forgetSecondReadingFrom(firstOpen); err != nil {
		return err
	}
	if err := tx.ReportAhead(nil); err != nil {
		return err
	}
	if err := tx.SetBookmark(BookmarkAudit, nil); err != nil {
		return err
	}
	return tx.report(sourceAudit, nil)
}
