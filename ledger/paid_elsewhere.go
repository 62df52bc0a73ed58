package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wronglyMarked lists the compared datasets whose rows are wrong about whether another deployment has paid for their artifact.
func (s *Snapshot) wronglyMarked(c *comparison) (wrong []lineage.Uint256, err error) {
	if len(c.own) == 0 {
		return nil, nil
	}
	marked, err := s.db.PaidElsewhereBetween(c.own[0].DatasetID, c.own[len(c.own)-1].DatasetID)
	if err != nil {
		return nil, err
	}
	paid := lineage.NewFirstPayments(c.matches)
	for _, listing := range c.own {
		_, isMarked := slices.BinarySearchFunc(marked, listing.DatasetID, lineage.Uint256.Compare)
		paidElsewhere := listing.Payment == nil && paid.For(listing.Artifact()) != nil
		if isMarked != paidElsewhere {
			wrong = append(wrong, listing.DatasetID)
		}
	}
	return wrong, nil
}

// markPaidElsewhere corrects those rows, and decides them again, since the mark says whether they may be paid.
func (tx *Tx) markPaidElsewhere(c *comparison) error {
	wrong, err := tx.wronglyMarked(c)
	if err != nil || len(wrong) == 0 {
		return err
	}
	datasets, err := tx.load(wrong)
	if err != nil {
		return err
	}
	for _, dataset := range datasets {
		dataset.PaidElsewhere = !dataset.PaidElsewhere
	}
	findings, err := tx.db.OpenFindingsOf(withFindings(datasets))
	if err != nil {
		return err
	}
	basis := tx.planBasis()
	// What a change of the rules brings about has been announced earlier in this update.
	basis.PriorRules = basis.Rules
	tx.decided += len(datasets)
	return tx.apply(plan.Datasets(basis, datasets, nil, findings))
}
