package ledger

import (
	"slices"
)

// WantedProofs lists, newest first, the final blocks below a height that hold a paid dataset's submission, and whose
// receipts are still to be proved. Only with retry does it list those that were tried in vain.
func (s *Snapshot) WantedProofs(below uint64, limit int, retry bool) ([]uint64, error) {
	below = min(below, s.Horizon.FirstOpen())
	if retry {
		return s.db.WantedProofs(below, limit)
	}
	return s.db.UntriedProofs(below, limit)
}

// ProofWasTried reports whether a submission's block is still to be proved because no endpoint has served its receipts.
func (s *Snapshot) ProofWasTried(height uint64) (bool, error) {
	_, tried, err := s.db.WantedProof(height)
	return tried, err
}

// HasUntriedChainWork reports whether any dataset waits for its first chain checks.
func (s *Snapshot) HasUntriedChainWork() (untried bool, err error) {
	err = s.db.Get(&untried, `SELECT EXISTS (SELECT 1 FROM ledger_datasets WHERE deployment_id = $1 AND chain_priority IS NOT NULL)`, s.id)
	return untried, err
}

// TriedProofs ends a try at some wanted blocks, and returns those whose proofs the ledger still lacks.
func (tx *Tx) TriedProofs(heights []uint64) (lacking []uint64, err error) {
	if lacking, err = tx.Unproved(heights); err != nil {
		return nil, err
	}
	kept := slices.DeleteFunc(slices.Clone(heights), func(height uint64) bool { return slices.Contains(lacking, height) })
	if err := tx.db.DeleteWantedProofs(kept); err != nil {
		return nil, err
	}
	for _, height := range lacking {
		if err := tx.db.NoteProofsTried(height, height); err != nil {
			return nil, err
		}
	}
	return lacking, nil
}

// PostponeProofs leaves the wanted blocks up to a height to a retry.
func (tx *Tx) PostponeProofs(last uint64) error { return tx.db.NoteProofsTried(0, last) }

// checkWantedProofs looks for submissions' blocks that are neither proved nor listed to be.
func (c *checker) checkWantedProofs(heights []uint64) error {
	lacking, err := c.Unproved(heights)
	if err != nil {
		return err
	}
	for _, height := range lacking {
		wanted, _, err := c.db.WantedProof(height)
		if err != nil {
			return err
		}
		if !wanted {
			c.differ("block %d holds a paid dataset's submission, and its proof is neither kept nor scheduled", height)
		}
	}
	return nil
}
