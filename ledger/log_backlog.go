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
	return tx.SetBookmark(bookmarkLogBacklog, finality.Range{First: tx.FromBlock, Last: tx.Cursor.Number})
}

// ShortenLogBacklog drops the backlog's blocks from a height on, since they have been read or will be indexed again.
func (tx *Tx) ShortenLogBacklog(first uint64) error {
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
