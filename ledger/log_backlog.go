package ledger

import "github.com/arcv-indexer/arcv-indexer/finality"

// LogBacklog is the blocks that a format 1 ledger indexed, and that have not been read again for all their logs.
// It is nil once there are none.
func (s *Snapshot) LogBacklog() (backlog *finality.Range, err error) {
	err = s.Bookmark(bookmarkLogBacklog, &backlog)
	return backlog, err
}

func (tx *Tx) queueLogBacklog() error {
	if tx.Cursor == nil || tx.Cursor.Number < tx.FromBlock {
		return nil
	}
	if err := tx.SetBookmark(bookmarkReceiptBacklog, true); err != nil {
		return err
	}
	return tx.SetBookmark(bookmarkLogBacklog, finality.Range{First: tx.FromBlock, Last: tx.Cursor.Number})
}

// NoteLogsFilled takes the blocks from a height on out of the backlog, and leaves them to the second reading.
func (tx *Tx) NoteLogsFilled(first uint64) error {
	if err := tx.shortenLogBacklog(first); err != nil {
		return err
	}
	return tx.returnSecondReadingTo(first)
}

// shortenLogBacklog drops the backlog's blocks from a height on, since they have been read or will be indexed again.
func (tx *Tx) shortenLogBacklog(first uint64) error {
	backlog, err := tx.LogBacklog()
	if err != nil || backlog == nil || first > backlog.Last {
		return err
	}
	if first <= backlog.First {
		return tx.SetBookmark(bookmarkLogBacklog, nil)
	}
	backlog.Last = first - 1
	return tx.SetBookmark(bookmarkLogBacklog, backlog)
}

// HoldsLogBelow reports whether the ledger counts any log from its first block up to a height, which is left out.
func (s *Snapshot) HoldsLogBelow(height uint64) (bool, error) {
	return s.db.HasCanonicalLog(s.FromBlock, height)
}

// HasReceiptBacklog reports whether ReceiptBacklog is worth asking, which has no index.
func (s *Snapshot) HasReceiptBacklog() (due bool, err error) {
	err = s.Bookmark(bookmarkReceiptBacklog, &due)
	return due, err
}

// ReceiptBacklog lists the newest blocks below a height from whose receipts only the settlement events were kept.
func (s *Snapshot) ReceiptBacklog(below uint64, limit int) ([]uint64, error) {
	return s.db.PartlyKeptBlocks(below, limit)
}

// EndReceiptBacklog records that all those receipts have been taken again.
func (tx *Tx) EndReceiptBacklog() error { return tx.SetBookmark(bookmarkReceiptBacklog, false) }

// IsFilledIn reports whether neither backlog is left.
func (s *Snapshot) IsFilledIn() (bool, error) {
	backlog, err := s.LogBacklog()
	if err != nil || backlog != nil {
		return false, err
	}
	due, err := s.HasReceiptBacklog()
	return !due, err
}
