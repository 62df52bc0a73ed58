package ledger

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// bookmarkRechecks lists the rejections without a log that `reverify` has asked the audit to read again.
const bookmarkRechecks Bookmark = "audit_rechecks"

// DatasetIDs is Datasets without their contents.
func (s *Snapshot) DatasetIDs(q DatasetQuery) ([]lineage.Uint256, error) { return s.datasetIDs(q) }

// eachFile visits the datasets among ids that the ledger lists, with few of them in memory at once.
func (s *Snapshot) eachFile(ids []lineage.Uint256, visit func(*file)) error {
	for page := range slices.Chunk(distinct(ids), batchSize) {
		files, err := s.files(page, nil)
		if err != nil {
			return err
		}
		for _, f := range files {
			if f.row != nil {
				visit(f)
			}
		}
	}
	return nil
}

// ClosedDataset is a dataset whose record was once read as Paid or Rejected.
type ClosedDataset struct {
	Submission *lineage.Event
	Status     lineage.RecordStatus
	// Unlogged is set for a rejection that only state has told of.
	Unlogged bool
}

// ClosedDatasets picks those among some datasets. It leaves out any whose record the verifier has yet to accept.
func (s *Snapshot) ClosedDatasets(ids []lineage.Uint256) (closed []ClosedDataset, err error) {
	err = s.eachFile(ids, func(f *file) {
		switch d := s.decide(f, s.store.now()); {
		case d.RejectedByState():
			closed = append(closed, ClosedDataset{Submission: &d.Submission.Event, Status: lineage.RecordRejected, Unlogged: true})
		case d.Checks.State.Result == lineage.Pass:
			closed = append(closed, ClosedDataset{Submission: &d.Submission.Event, Status: d.ChainEvidence.State.Record.Status})
		}
	})
	return closed, err
}

// Rechecks lists the datasets whose status the audit has been asked to read again.
func (s *Snapshot) Rechecks() (ids []lineage.Uint256, err error) {
	err = s.Bookmark(bookmarkRechecks, &ids)
	return ids, err
}

// requestRecheck does nothing unless the dataset's status rests on the audit.
func (tx *Tx) requestRecheck(f *file) error {
	if d := tx.decide(f, tx.now); !d.RejectedByState() {
		return nil
	}
	ids, err := tx.Rechecks()
	if err != nil {
		return err
	}
	return tx.SetBookmark(bookmarkRechecks, distinct(append(ids, f.DatasetID)))
}

// ForgetRechecks ends the requests that the audit has answered.
func (tx *Tx) ForgetRechecks(done []lineage.Uint256) error {
	ids, err := tx.Rechecks()
	if err != nil {
		return err
	}
	return tx.SetBookmark(bookmarkRechecks, slices.DeleteFunc(ids, func(id lineage.Uint256) bool { return slices.Contains(done, id) }))
}

// allowForBreaches adds to the holdings what the datasets that are reported for breaking the rules may have done to the counts.
func (s *Snapshot) allowForBreaches(h *Holdings) error {
	ids, err := s.ids(`
		SELECT dataset_id FROM ledger_findings
		WHERE deployment_id = $1 AND resolved_at IS NULL AND kind IN ('state_mismatch', 'lineage_conflict')`, s.id)
	if err != nil {
		return err
	}
	return s.eachFile(ids, func(f *file) {
		d := s.decide(f, s.store.now())
		breach := d.Breach(&f.Facts)
		for _, bounty := range breach.Bounties {
			h.Slack[bounty] += breach.Slack
		}
		if submission := breach.Unrecorded; submission != nil && submission.Block.Number <= h.Block {
			h.Submissions--
		}
	})
}

// AllBounties lists every bounty that has a dataset.
func (s *Snapshot) AllBounties() ([]lineage.Uint256, error) {
	return s.ids(`SELECT key FROM ledger_totals WHERE deployment_id = $1 AND dimension = 'bounty'`, s.id)
}

// CountPayments counts the payments to an account at each of some heights.
func (s *Snapshot) CountPayments(to common.Address, heights []uint64) (map[uint64]int, error) {
	numbers := make([]int64, len(heights))
	for i, height := range heights {
		numbers[i] = int64(height)
	}
	events, err := s.events(`WHERE deployment_id = $1 AND block_number = ANY($2::bigint[])`, s.id, s.list(numbers))
	counts := map[uint64]int{}
	for _, event := range events {
		if event.Standing == lineage.Canonical && event.Kind == lineage.DatasetPaid && event.Account == to {
			counts[event.Block.Number]++
		}
	}
	return counts, err
}
