package ledger

import (
	"strconv"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/validators"
)

// SignedChain is what the kept certificates show of some heights, and of the ledger's chain.
func (s *Snapshot) SignedChain(heights []uint64) (chain finality.SignedChain, err error) {
	if chain.Signed, err = s.db.Signed(heights); err != nil {
		return chain, err
	}
	conflicts, err := s.Findings(FindingQuery{Kind: lineage.FindingCertificateConflict})
	for _, conflict := range conflicts {
		height, err := strconv.ParseUint(conflict.Evidence["block_number"], 10, 64)
		if err == nil && (chain.ForkedAt == nil || height < *chain.ForkedAt) {
			chain.ForkedAt = &height
		}
	}
	return chain, err
}

// Certificate is the one that was kept for a block, or nil.
func (s *Snapshot) Certificate(block finality.BlockRef) (*validators.Certificate, error) {
	page, err := s.db.CertificatesFrom(block.Number, 1)
	if err != nil || len(page) == 0 || page[0].Block != block {
		return nil, err
	}
	return &page[0].Certificate, nil
}

// UncertifiedBlocks lists, newest first, the blocks of a range that were read for a payment or a submission, and have no certificate.
func (s *Snapshot) UncertifiedBlocks(blocks finality.Range, limit int) ([]uint64, error) {
	return s.db.UncertifiedBlocks(blocks, limit)
}

// KeepCertificates stores certificates that the history which this Tx follows has verified.
func (tx *Tx) KeepCertificates(certificates []*validators.Certificate) error {
	if len(certificates) == 0 {
		return nil
	}
	heights := make([]uint64, len(certificates))
	for i, certificate := range certificates {
		heights[i] = certificate.Height
	}
	signed, err := tx.db.Signed(heights)
	if err != nil {
		return err
	}
	var unheld []*validators.Certificate
	for _, certificate := range certificates {
		if _, held := signed[certificate.Height]; !held {
			signed[certificate.Height] = certificate.BlockHash
			unheld = append(unheld, certificate)
		}
	}
	if err := tx.db.InsertCertificates(unheld); err != nil {
		return err
	}
	// Unless the rules need it, a certificate that agrees changes no decision, and a backfill is spared making each twice.
	return tx.decideAgainAt(heights, func(block finality.BlockRef) bool { return tx.Rules.Certified || signed.Contradicts(block) })
}

func (tx *Tx) dropCertificate(height uint64) error {
	if err := tx.db.DeleteCertificate(height); err != nil {
		return err
	}
	return tx.decideAgainAt([]uint64{height}, func(finality.BlockRef) bool { return true })
}

// decideAgainAt has the Tx decide the datasets with an event at these heights, in a block that matches.
func (tx *Tx) decideAgainAt(heights []uint64, matches func(finality.BlockRef) bool) error {
	logs, err := tx.db.LogsAt(heights)
	for _, log := range logs {
		if log.Standing == lineage.Canonical && log.Kind.OfDataset() && matches(log.Block) {
			tx.edits.Certified = append(tx.edits.Certified, log.DatasetID)
		}
	}
	return err
}

func (tx *Tx) verifyCertificatesFrom(first uint64, history *validators.History) error {
	return tx.eachCertificateFrom(first, func(stored *tables.StoredCertificate) error {
		if history.Verify(&stored.Certificate) != nil {
			return tx.dropCertificate(stored.Block.Number)
		}
		return nil
	})
}

func (s *Snapshot) eachCertificateFrom(first uint64, visit func(*tables.StoredCertificate) error) error {
	for {
		page, err := s.db.CertificatesFrom(first, batchSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		first = page[len(page)-1].Block.Number + 1
	}
}

// checkCertificates verifies every change of the set and every certificate again, from the pinned sets.
func (c *checker) checkCertificates() error {
	history, err := c.Validators()
	if err != nil {
		return err
	}
	if height, err := history.FirstUnsound(0); err != nil {
		c.differ("the change of the validator set in block %d does not verify: %v", height, err)
	}
	return c.eachCertificateFrom(0, func(stored *tables.StoredCertificate) error {
		if err := history.Verify(&stored.Certificate); err != nil {
			c.differ("the certificate of block %d does not verify: %v", stored.Block.Number, err)
		} else if signed := stored.Certificate.Block(); signed != stored.Block {
			c.differ("block %s is stored with the certificate of block %s", stored.Block, signed)
		}
		return nil
	})
}
