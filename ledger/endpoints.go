package ledger

import (
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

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
	return tx.report(plan.SourceVote, causes)
}

// SetAside is what the indexer last reported of endpoints whose answers cannot be right.
func (s *Snapshot) SetAside() (aside lineage.SetAside, err error) {
	err = s.Bookmark(bookmarkSetAside, &aside)
	return aside, err
}

// ReportSetAside keeps that, and makes the findings about it those of these causes.
func (tx *Tx) ReportSetAside(aside lineage.SetAside, causes []lineage.Cause) error {
	if err := tx.SetBookmark(bookmarkSetAside, aside); err != nil {
		return err
	}
	return tx.report(plan.SourceSetAside, causes)
}
