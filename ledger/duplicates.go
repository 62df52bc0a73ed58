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

// notePayments takes from a plan the datasets whose submission or payment it adds, changes or withdraws.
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
		if wasPaid || row != nil {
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
		compared, err := tx.compare(ids, others)
		if err != nil {
			return err
		}
		if err := tx.queueMatches(compared, others); err != nil {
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

// comparison is some of a deployment's datasets, with what other deployments have of the same artifacts.
type comparison struct {
	ids []lineage.Uint256
	// own are in the order of their ids.
	own, matches []lineage.Listing
}

func (s *Snapshot) loadComparison(ids []lineage.Uint256, others []Deployment) (*comparison, error) {
	own, err := s.listings(s.db.Tx, ids)
	if err != nil {
		return nil, err
	}
	artifacts := make([]lineage.Artifact, len(own))
	for i, listing := range own {
		artifacts[i] = listing.Artifact()
	}
	matches, err := listingsWith(s.db.Tx, others, artifacts)
	return &comparison{ids, own, matches}, err
}

// compare brings up to date the findings of those datasets that are paid, and the marks of those that are not.
func (tx *Tx) compare(ids []lineage.Uint256, others []Deployment) (*comparison, error) {
	compared, err := tx.loadComparison(ids, others)
	if err != nil {
		return nil, err
	}
	writes, err := tx.planDuplicates(tx.planBasis(), compared)
	if err != nil {
		return nil, err
	}
	if err := tx.apply(writes); err != nil {
		return nil, err
	}
	return compared, tx.markPaidElsewhere(compared)
}

func (s *Snapshot) planDuplicates(basis plan.Basis, c *comparison) (*plan.Plan, error) {
	open, err := s.db.OpenDuplicateFindingsOf(c.ids)
	return plan.Findings(basis, plan.SourceDuplicate, open, lineage.DuplicateCauses(c.own, c.matches)), err
}

// queueMatches queues the other deployments' datasets whose artifact we have paid for.
func (tx *Tx) queueMatches(c *comparison, others []Deployment) error {
	ourPayments := lineage.NewFirstPayments(c.own)
	for i := range others {
		other := &others[i]
		var ids []lineage.Uint256
		for _, match := range c.matches {
			if other.Is(match.ChainID, match.Registry) && ourPayments.For(match.Artifact()) != nil {
				ids = append(ids, match.DatasetID)
			}
		}
		if err := tx.queue(other, ids); err != nil {
			return err
		}
	}
	return nil
}

// queueKnownDuplicates queues every dataset that has the finding or the mark, since its cause may be the payment that was withdrawn.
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
		compared, err := c.loadComparison(slices.DeleteFunc(ids, isDue), others)
		if err != nil {
			return err
		}
		missed, err := c.planDuplicates(*c.basis(), compared)
		if err != nil {
			return err
		}
		c.compareFindings(missed)
		wrong, err := c.wronglyMarked(compared)
		for _, id := range wrong {
			c.differ("dataset %s is stored wrongly as to whether another registry has paid for its artifact", id)
		}
		return err
	})
}
