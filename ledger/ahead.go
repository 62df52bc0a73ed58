package ledger

import (
	"database/sql"
	"fmt"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const sourceAhead = "ahead"

// Ahead says that the ledger's final block lies beyond the head of every endpoint.
type Ahead struct {
	Final finality.BlockRef `json:"final"`
	// Impossible is set if the node has shown that its chain has no such block.
	Impossible bool `json:"impossible"`
	// FirstUnshared is the height after the last held block that the node has and calls final.
	FirstUnshared uint64 `json:"first_unshared"`
}

// Ahead is what the open cursor_ahead finding is about, or nil.
func (s *Snapshot) Ahead() (ahead *Ahead, err error) {
	err = s.Bookmark(bookmarkAhead, &ahead)
	return ahead, err
}

// ReportAhead opens or updates the cursor_ahead finding, or with nil resolves it.
func (tx *Tx) ReportAhead(ahead *Ahead) error {
	var causes []lineage.Cause
	if ahead != nil {
		if tx.Horizon.Final == nil || *tx.Horizon.Final != ahead.Final {
			return fmt.Errorf("%w: the final block has moved", ErrStale)
		}
		verified, err := tx.hasVerifiedFrom(ahead.FirstUnshared)
		if err != nil {
			return err
		}
		var rewindTo *uint64
		if !verified {
			rewindTo = new(max(ahead.FirstUnshared, 1) - 1)
		}
		causes = append(causes, lineage.CursorAhead(ahead.Final, ahead.Impossible, rewindTo))
	}
	if err := tx.SetBookmark(bookmarkAhead, ahead); err != nil {
		return err
	}
	return tx.report(sourceAhead, causes)
}

func (s *Snapshot) hasVerifiedFrom(height uint64) (verified bool, err error) {
	err = s.get(&verified, `
		SELECT EXISTS (SELECT 1 FROM ledger_read_blocks WHERE deployment_id = $1 AND block_number >= $2 AND NOT orphaned)`, s.id, height)
	return verified, err
}

// rewindAhead takes the cursor back to the last shared block, and no further. Every final settlement lies
// at or below that block, so none changes. Later events stand, since a node may have pruned them meanwhile.
func (tx *Tx) rewindAhead(ahead *Ahead, to uint64) error {
	verified, err := tx.hasVerifiedFrom(ahead.FirstUnshared)
	switch {
	case err != nil:
		return err
	case verified:
		return fmt.Errorf("%w: the ledger has verified blocks that the endpoints lack or do not call final: "+
			"let them sync, or add an --rpc that is up to date", ErrRefused)
	case to >= ahead.Final.Number:
		return fmt.Errorf("%w: no endpoint has block %d: rewind to %d, the last block known to be shared",
			ErrRefused, to, max(ahead.FirstUnshared, 1)-1)
	}
	tx.HeadBlock, tx.HeadTime = sql.NullInt64{}, sql.NullInt64{}
	return tx.forgetFinalFrom(ahead.FirstUnshared)
}
