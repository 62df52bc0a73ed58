package ledger

import (
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const sourceVote = "vote"

// VoteMemory is what the last vote of the endpoints left for the next.
func (s *Snapshot) VoteMemory() (memory finality.Memory, err error) {
	err = s.Bookmark(bookmarkVote, &memory)
	return memory, err
}

// Voted keeps a vote's memory, and makes the findings about endpoints those of these causes.
func (tx *Tx) Voted(memory finality.Memory, causes []lineage.Cause) error {
	if err := tx.SetBookmark(bookmarkVote, memory); err != nil {
		return err
	}
	return tx.report(sourceVote, causes)
}

// Agree records that several endpoints have finalized the ledger's chain up to a height.
func (tx *Tx) Agree(height uint64) {
	if tx.Horizon.Final == nil {
		return
	}
	height = min(height, tx.Horizon.Final.Number)
	if tx.Horizon.Agreed == nil || height > *tx.Horizon.Agreed {
		tx.Horizon.Agreed = &height
	}
}
