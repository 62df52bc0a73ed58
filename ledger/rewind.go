package ledger

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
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
	tx.reorgs++
	tx.Cursor, tx.HeadBlock = ancestor, nil
	if err := tx.db.ForgetBlocksFrom(first); err != nil {
		return err
	}
	if err := tx.shortenLogBacklog(first); err != nil {
		return err
	}
	return tx.orphanFrom(first)
}

// Halt records that a block that we held final is replaced. Settlements above the fork become disputed.
func (tx *Tx) Halt(epoch int64, violation finality.Violation) error {
	if tx.Epoch != epoch {
		return fmt.Errorf("%w: the ledger was rewound", ErrStale)
	}
	tx.Epoch++
	tx.Horizon.Violation = &violation
	return tx.report(plan.SourceHalt, []lineage.Cause{lineage.ViolationCause(violation)})
}

// Resume ends a halt, because the nodes agree with us again.
func (tx *Tx) Resume() error {
	if !tx.Halted() {
		return nil
	}
	tx.Horizon.Violation = nil
	return tx.report(plan.SourceHalt, nil)
}

// Rewind accepts another chain above a block after a violation, or takes back a cursor that is ahead of the
// chain. It deletes no log and no evidence.
func (tx *Tx) Rewind(to uint64) error {
	violation := tx.Horizon.Violation
	if violation == nil {
		return tx.rewindAhead(to)
	}
	first, possible := violation.RewindFrom(to)
	if !possible {
		return fmt.Errorf("%w: block %d is replaced too: rewind to %d, the last block known to be shared",
			ErrRefused, violation.Replaced.Number, violation.LastAgreed())
	}
	if err := tx.orphanFrom(first); err != nil {
		return err
	}
	if err := tx.forgetValidatorsFrom(first); err != nil {
		return err
	}
	return tx.forgetFinalFrom(first)
}

// forgetFinalFrom withdraws all that was concluded about blocks from a height on, and moves the cursor below it.
func (tx *Tx) forgetFinalFrom(first uint64) error {
	if err := tx.Resume(); err != nil {
		return err
	}
	if err := tx.db.ForgetBlocksFrom(first); err != nil {
		return err
	}
	voided, err := tx.db.VoidEvidenceFrom(first)
	if err != nil {
		return err
	}
	tx.edits.Voided = append(tx.edits.Voided, voided...)
	kept, err := tx.db.BlockAtOrBelow(first)
	if err != nil {
		return err
	}
	tx.Epoch++
	tx.Cursor = kept
	tx.Horizon = tx.Horizon.BackTo(kept)
	tx.HeadBlock, tx.headTime, tx.finalTime = nil, nil, nil
	return tx.forgetReadingsFrom(tx.Horizon.FirstOpen())
}

// forgetReadingsFrom takes the audit, the books, the second reading and the backlog of logs back to where the cursor now is.
func (tx *Tx) forgetReadingsFrom(first uint64) error {
	tx.IncompleteFrom(first)
	if err := tx.readTransfersAgainFrom(first); err != nil {
		return err
	}
	if err := tx.forgetSecondReadingFrom(first); err != nil {
		return err
	}
	if err := tx.shortenLogBacklog(first); err != nil {
		return err
	}
	if err := tx.ReportAhead(nil); err != nil {
		return err
	}
	if err := tx.SetBookmark(BookmarkAudit, nil); err != nil {
		return err
	}
	return tx.report(plan.SourceAudit, nil)
}
