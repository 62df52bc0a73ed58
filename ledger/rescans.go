package ledger

import "fmt"

// Rescan is a range of indexed blocks that is still to be read again.
type Rescan struct {
	ID        int64  `db:"id"`
	NextBlock uint64 `db:"next_block"`
	LastBlock uint64 `db:"last_block"`
}

// RequestRescan asks the indexer to read a range again, as far as it is indexed. It returns the range's last block.
func (tx *Tx) RequestRescan(first, last uint64) (uint64, error) {
	switch {
	case first > last:
		return 0, fmt.Errorf("%w: the range starts at block %d, after its end at %d", ErrRefused, first, last)
	case tx.Cursor == nil || first > tx.Cursor.Number:
		return 0, fmt.Errorf("%w: block %d is not indexed yet, so there is nothing to read again", ErrRefused, first)
	}
	last = min(last, tx.Cursor.Number)
	if err := tx.readTransfersAgainFrom(first); err != nil {
		return 0, err
	}
	return last, tx.queueRescan(first, last)
}

func (tx *Tx) queueRescan(first, last uint64) error {
	return tx.db.Exec(`INSERT INTO ledger_rescans (deployment_id, next_block, last_block) VALUES ($1, $2, $3)`, tx.id, first, last)
}

// NextRescan is the oldest unfinished rescan, or nil.
func (s *Snapshot) NextRescan() (*Rescan, error) {
	var rescans []Rescan
	err := s.db.Select(&rescans, `SELECT id, next_block, last_block FROM ledger_rescans WHERE deployment_id = $1 ORDER BY id LIMIT 1`, s.id)
	if len(rescans) == 0 {
		return nil, err
	}
	return &rescans[0], err
}

// Rescanned records that a rescan has been read through a block.
func (tx *Tx) Rescanned(rescan Rescan, through uint64) error {
	if through >= rescan.LastBlock {
		return tx.db.Exec(`DELETE FROM ledger_rescans WHERE id = $1`, rescan.ID)
	}
	return tx.db.Exec(`UPDATE ledger_rescans SET next_block = $2 WHERE id = $1`, rescan.ID, through+1)
}
