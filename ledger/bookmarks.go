package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
)

// Bookmark names a small piece of state that must outlive a process.
type Bookmark string

// The bookmarks.
const (
	// BookmarkAudit is what audits remember across processes.
	BookmarkAudit Bookmark = "audit"
	// BookmarkRefetch is how far the fetching of final artifacts again has come.
	BookmarkRefetch Bookmark = "rota"

	bookmarkVote          Bookmark = "vote"
	bookmarkSetAside      Bookmark = "set_aside"
	bookmarkAhead         Bookmark = "ahead"
	bookmarkSecondReading Bookmark = "second_reading"
	bookmarkBooks         Bookmark = "books"
	bookmarkTraceReview   Bookmark = "trace_review"
	bookmarkLogBacklog    Bookmark = "log_backlog"
	bookmarkUnreadState   Bookmark = "unread_state"
	// bookmarkReceiptBacklog is true until the receipts that a format 1 ledger took have all been taken again.
	bookmarkReceiptBacklog Bookmark = "receipt_backlog"
	// bookmarkRechecks lists the rejections without a log that the audit has been asked to read again.
	bookmarkRechecks Bookmark = "audit_rechecks"
)

// Bookmark decodes a bookmark, and leaves into alone if it was never set.
func (s *Snapshot) Bookmark(name Bookmark, into any) error {
	var value []byte
	err := s.db.Get(&value, `SELECT value FROM ledger_bookmarks WHERE deployment_id = $1 AND name = $2`, s.id, string(name))
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(value, into)
}

// SetBookmark stores a value as JSON.
func (tx *Tx) SetBookmark(name Bookmark, value any) error {
	return tx.db.Exec(`
		INSERT INTO ledger_bookmarks (deployment_id, name, value) VALUES ($1, $2, $3)
		ON CONFLICT (deployment_id, name) DO UPDATE SET value = excluded.value`, tx.id, string(name), tables.JSON(value))
}
