package ledger

import (
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// keepTraces spares the books a second trace of the blocks that the verifier has read.
// One that misses the balance is left to the books, which narrow the difference down to its block.
func (tx *Tx) keepTraces(epoch int64, readings []*lineage.BlockReading) error {
	for _, reading := range readings {
		keep := reading.TraceSupport == lineage.TraceFitsBalance || reading.TraceSupport == lineage.TraceUnchecked
		if reading.TraceSupport == lineage.TraceOnlyPays {
			// It was not compared with the balance, so it does not replace one that may have been.
			unexamined, err := tx.Unexamined([]uint64{reading.Block.Number})
			if err != nil {
				return err
			}
			keep = len(unexamined) > 0
		}
		if !keep {
			continue
		}
		if _, err := tx.Examine(epoch, reading); err != nil {
			return err
		}
	}
	return nil
}

// attachKeptTraces gives each task that reads a payment the stored trace of its block, if that tells of more than payments.
func (s *Snapshot) attachKeptTraces(tasks []lineage.ChainTask) error {
	byHeight := map[uint64][]*lineage.ChainTask{}
	first, last := uint64(lastHeight), uint64(0)
	for i := range tasks {
		if task := &tasks[i]; task.ReadPayment {
			height := task.Payment.Block.Number
			byHeight[height] = append(byHeight[height], task)
			first, last = min(first, height), max(last, height)
		}
	}
	heights, err := s.db.TracesToReview(first, last, lastHeight)
	if err != nil {
		return err
	}
	for _, height := range heights {
		if len(byHeight[height]) == 0 {
			continue
		}
		stored, err := s.db.TransfersBetween(height, height)
		if err != nil {
			return err
		}
		trace := &lineage.KeptTrace{}
		for _, transfer := range stored {
			trace.Transfers = append(trace.Transfers, transfer.Transfer)
		}
		for _, task := range byHeight[height] {
			task.KeptTrace = trace
		}
	}
	return nil
}

// NextTracesToReview lists the next blocks whose traces tell of more than payments, and starts over after the last.
func (s *Snapshot) NextTracesToReview(limit int) ([]uint64, error) {
	var next uint64
	if err := s.Bookmark(bookmarkTraceReview, &next); err != nil {
		return nil, err
	}
	heights, err := s.db.TracesToReview(next, lastHeight, limit)
	if err != nil || len(heights) > 0 || next == 0 {
		return heights, err
	}
	return s.db.TracesToReview(0, lastHeight, limit)
}

// NoteTracesReviewed has the next review begin after a block.
func (tx *Tx) NoteTracesReviewed(through uint64) error {
	return tx.SetBookmark(bookmarkTraceReview, through+1)
}
