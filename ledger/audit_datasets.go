package ledger

import (
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// selectUnlogged spells out its reason, as its index does: every audit asks, however many payments are still verifying.
const selectUnlogged = `SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND reason = 'payment_log_missing'`

// OpenDatasets lists what was open as of the holdings' block in the bounties that differs chooses,
// and whatever an earlier audit called Paid.
func (s *Snapshot) OpenDatasets(h *lineage.Holdings, differs func(bounty lineage.Uint256) bool) (open []lineage.OpenDataset, err error) {
	ids, err := s.db.IDs(selectUnlogged, s.id)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(h.Bounties)), differs) {
		pending, err := s.db.IDs(`SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND status = 'pending'`, s.id)
		if err != nil {
			return nil, err
		}
		ids = slices.Concat(ids, pending, h.ClosedLater)
	}
	err = s.eachListed(ids, func(dataset *plan.Stored) {
		if dataset.CountersAt(h.Block).Pending != 1 {
			return
		}
		submission := dataset.First(lineage.DatasetSubmitted).Event
		calledPaid := dataset.Row.Reason == lineage.ReasonPaymentLogMissing
		if calledPaid || differs(submission.BountyID) {
			open = append(open, lineage.OpenDataset{Submission: &submission, CalledPaid: calledPaid})
		}
	})
	return open, err
}

// ClosedDatasets picks those among some datasets.
func (s *Snapshot) ClosedDatasets(ids []lineage.Uint256) (closed []lineage.ClosedDataset, err error) {
	err = s.eachListed(ids, func(stored *plan.Stored) {
		if dataset, isClosed := s.decide(stored).Closed(); isClosed {
			closed = append(closed, dataset)
		}
	})
	return closed, err
}

// SubmissionHeights lists the blocks in which some datasets were submitted.
func (s *Snapshot) SubmissionHeights(ids []lineage.Uint256) (heights []uint64, err error) {
	err = s.eachListed(ids, func(stored *plan.Stored) {
		if submission := s.decide(stored).Submission; submission != nil {
			heights = append(heights, submission.Block.Number)
		}
	})
	return heights, err
}

// EachSubmitted visits the datasets submitted at or below a block, in the order of their ids, until visit returns false.
func (s *Snapshot) EachSubmitted(upTo uint64, visit func(id lineage.Uint256, block uint64) bool) error {
	var after *lineage.Uint256
	for {
		query := s.selectFrom(`SELECT dataset_id, submission_block FROM ledger_datasets`)
		query.where("submission_block <= ?", upTo)
		query.page("dataset_id", s.db.OptionalKey(after), false, batchSize)
		var page []struct {
			ID    tables.Number `db:"dataset_id"`
			Block uint64        `db:"submission_block"`
		}
		if err := s.db.Select(&page, query.sql, query.args...); err != nil {
			return err
		}
		for _, row := range page {
			if !visit(row.ID.Uint256, row.Block) {
				return nil
			}
		}
		if len(page) < batchSize {
			return nil
		}
		after = page[len(page)-1].ID.Pointer()
	}
}

// CountPayments counts the payments to an account at each of some heights.
func (s *Snapshot) CountPayments(to common.Address, heights []uint64) (map[uint64]int, error) {
	logs, err := s.db.LogsAt(heights)
	counts := map[uint64]int{}
	for _, log := range logs {
		if log.Standing == lineage.Canonical && log.Kind == lineage.DatasetPaid && log.Account == to {
			counts[log.Block.Number]++
		}
	}
	return counts, err
}

// Rechecks lists the datasets whose status the audit has been asked to read again.
func (s *Snapshot) Rechecks() (ids []lineage.Uint256, err error) {
	err = s.Bookmark(bookmarkRechecks, &ids)
	return ids, err
}

func (tx *Tx) requestRecheck(id lineage.Uint256) error {
	ids, err := tx.Rechecks()
	if err != nil {
		return err
	}
	return tx.SetBookmark(bookmarkRechecks, tables.Distinct(append(ids, id)))
}

// ForgetRechecks ends the requests that the audit has answered.
func (tx *Tx) ForgetRechecks(done []lineage.Uint256) error {
	ids, err := tx.Rechecks()
	if err != nil {
		return err
	}
	left := slices.DeleteFunc(ids, func(id lineage.Uint256) bool { return slices.Contains(done, id) })
	return tx.SetBookmark(bookmarkRechecks, left)
}
