package ledger

import (
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Ahead is what the open cursor_ahead finding is about, or nil.
func (s *Snapshot) Ahead() (ahead *finality.Ahead, err error) {
	err = s.Bookmark(bookmarkAhead, &ahead)
	return ahead, err
}

// ReportAhead opens or updates the cursor_ahead finding, or with nil resolves it.
func (tx *Tx) ReportAhead(ahead *finality.Ahead) error {
	var causes []lineage.Cause
	if ahead != nil {
		if tx.Horizon.Final == nil || *tx.Horizon.Final != ahead.Final {
			return fmt.Errorf("%w: the final block has moved", ErrStale)
		}
		verified, err := tx.db.HasReadBlockFrom(ahead.FirstUnshared)
		if err != nil {
			return err
		}
		var rewindTo *uint64
		if !verified {
			rewindTo = new(ahead.LastShared())
		}
		causes = append(causes, lineage.CursorAhead(ahead.Final, ahead.Impossible, rewindTo))
	}
	if err := tx.SetBookmark(bookmarkAhead, ahead); err != nil {
		return err
	}
	return tx.report(plan.SourceAhead, causes)
}

// rewindAhead takes the cursor back to the last shared block, and no further. Every final settlement lies
// at or below that block, so none changes. Later events stand, since a node may have pruned them meanwhile.
func (tx *Tx) rewindAhead(to uint64) error {
	ahead, err := tx.Ahead()
	if err != nil {
		return err
	}
	if ahead == nil {
		return fmt.Errorf("%w: there is no finality violation to accept, and no cursor_ahead finding; to read blocks again, use rescan",
			ErrRefused)
	}
	verified, err := tx.db.HasReadBlockFrom(ahead.FirstUnshared)
	switch {
	case err != nil:
		return err
	case verified:
		return fmt.Errorf("%w: the ledger has verified blocks that the endpoints lack or do not call final", ErrEndpointsBehind)
	case to >= ahead.Final.Number:
		return fmt.Errorf("%w: no endpoint has block %d: rewind to %d, the last block known to be shared",
			ErrRefused, to, ahead.LastShared())
	}
	if err := tx.forgetValidatorsFrom(ahead.FirstUnshared); err != nil {
		return err
	}
	return tx.forgetFinalFrom(ahead.FirstUnshared)
}
