package ledger

import (
	"context"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/database"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// comparisons are what an update must compare with the payments of other deployments.
//
// An update writes only its own deployment's findings, since two that locked each other's rows could deadlock.
// It queues the others' datasets that it bears on, and after its commit an update of theirs compares those.
type comparisons struct {
	// changed are the datasets whose payment or artifact may have changed. withdrawn is set if an artifact may have lost its payment.
	changed   []lineage.Uint256
	withdrawn bool
	// due is set if another update has queued some of this deployment's datasets, and queued if this one did that to others.
	due, queued bool
}

// notePayments takes from a plan the datasets whose payment it adds, changes or withdraws.
func (c *comparisons) notePayments(datasets []*plan.Stored, writes *plan.Plan) {
	rewritten := make(map[lineage.Uint256]*plan.Row, len(writes.Inserted))
	for _, whole := range writes.Inserted {
		rewritten[whole.ID] = whole.Row
	}
	for _, dataset := range datasets {
		old, row := dataset.Row, rewritten[dataset.DatasetID]
		if row == nil && len(dataset.Events) > 0 {
			continue // At most its verdict has changed.
		}
		wasPaid, isPaid := old != nil && old.Amount.Valid, row != nil && row.Amount.Valid
		if wasPaid || isPaid {
			c.changed = append(c.changed, dataset.DatasetID)
		}
		if wasPaid {
			paidForSameArtifact := isPaid && old.ArtifactTag != 0 && old.ArtifactTag == row.ArtifactTag
			c.withdrawn = c.withdrawn || !paidForSameArtifact
		}
	}
}

// reportDuplicates ends an update. Updates take this step in turn, so of two that overlap the second sees the first's payments.
func (tx *Tx) reportDuplicates() error {
	if len(tx.comparisons.changed) == 0 && !tx.comparisons.due {
		return nil
	}
	if err := tx.db.LockComparisons(); err != nil {
		return err
	}
	others, err := tx.otherDeployments()
	if err != nil || len(others) == 0 {
		return err
	}
	if tx.comparisons.withdrawn {
		if err := tx.queueKnownDuplicates(others); err != nil {
			return err
		}
	}
	for ids := range slices.Chunk(tx.comparisons.changed, batchSize) {
		matches, err := tx.compare(ids, others)
		if err != nil {
			return err
		}
		if err := tx.queueMatches(matches, others); err != nil {
			return err
		}
	}
	due, err := tx.db.TakeDueComparisons()
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(tables.Distinct(due), batchSize) {
		if _, err := tx.compare(ids, others); err != nil {
			return err
		}
	}
	return nil
}

// compare brings the findings of some datasets up to date, and returns what other deployments have of the same artifacts.
func (tx *Tx) compare(ids []lineage.Uint256, others []Deployment) ([]lineage.Listing, error) {
	writes, matches, err := tx.planDuplicates(tx.planBasis(), ids, others)
	if err != nil {
		return nil, err
	}
	return matches, tx.apply(writes)
}

func (s *Snapshot) planDuplicates(basis plan.Basis, ids []lineage.Uint256, others []Deployment) (*plan.Plan, []lineage.Listing, error) {
	own, err := s.listings(s.db.Tx, ids)
	if err != nil {
		return nil, nil, err
	}
	var artifacts []lineage.Artifact
	for _, listing := range own {
		if listing.Payment != nil {
			artifacts = append(artifacts, listing.Artifact())
		}
	}
	matches, err := listingsWith(s.db.Tx, others, artifacts)
	if err != nil {
		return nil, nil, err
	}
	open, err := s.db.OpenDuplicateFindingsOf(ids)
	return plan.Findings(basis, plan.SourceDuplicate, open, lineage.DuplicateCauses(own, matches)), matches, err
}

// queueMatches queues the paid ones among other deployments' listings, since ours may have been paid before them.
func (tx *Tx) queueMatches(matches []lineage.Listing, others []Deployment) error {
	for i := range others {
		other := &others[i]
		var ids []lineage.Uint256
		for _, match := range matches {
			if match.Payment != nil && other.Is(match.ChainID, match.Registry) {
				ids = append(ids, match.DatasetID)
			}
		}
		if err := tx.queue(other, ids); err != nil {
			return err
		}
	}
	return nil
}

// queueKnownDuplicates queues every dataset that has the finding, since its cause may be the payment that was withdrawn.
func (tx *Tx) queueKnownDuplicates(others []Deployment) error {
	for i := range others {
		ids, err := others[i].tables(tx.db.Tx).Duplicates()
		if err != nil {
			return err
		}
		if err := tx.queue(&others[i], ids); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) queue(other *Deployment, ids []lineage.Uint256) error {
	tx.comparisons.queued = tx.comparisons.queued || len(ids) > 0
	return other.tables(tx.db.Tx).QueueComparisons(ids)
}

// makeDueComparisons updates each deployment that has queued datasets, as no process may be following it.
// A failure is not the caller's, whose own update has committed. The datasets then stay queued for their
// deployment's next update, or for the next indexer that starts.
func (s *Store) makeDueComparisons(ctx context.Context) {
	var waiting []int64
	_ = s.db.Read(ctx, func(db *database.Tx) error {
		return db.Select(&waiting, `SELECT DISTINCT deployment_id FROM ledger_due_comparisons ORDER BY deployment_id`)
	})
	for _, id := range waiting {
		_ = s.LedgerByID(id).Update(ctx, func(*Tx) error { return nil })
	}
}

// checkDuplicates passes over the datasets that are queued, whose findings are known to be behind.
func (c *checker) checkDuplicates() error {
	others, err := c.otherDeployments()
	if err != nil || len(others) == 0 {
		return err
	}
	due, err := c.db.DueComparisons()
	if err != nil {
		return err
	}
	isDue := func(id lineage.Uint256) bool {
		_, found := slices.BinarySearchFunc(due, id, lineage.Uint256.Compare)
		return found
	}
	return c.eachPageOfIDs(func(ids []lineage.Uint256) error {
		missed, _, err := c.planDuplicates(*c.basis(), slices.DeleteFunc(ids, isDue), others)
		if err == nil {
			c.compareFindings(missed)
		}
		return err
	})
}
