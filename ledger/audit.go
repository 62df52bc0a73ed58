package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Holdings takes the totals and subtracts the few events above the block, so its cost does not grow with settled history.
// It includes the watched bounties, active or not.
func (s *Snapshot) Holdings(block uint64, watched []lineage.Uint256) (*lineage.Holdings, error) {
	overall, err := s.Overall()
	if err != nil {
		return nil, err
	}
	laterIDs, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND standing = 'canonical' AND kind IN ('submitted', 'paid', 'rejected')`,
		s.id, block)
	if err != nil {
		return nil, err
	}
	later, err := s.load(tables.Distinct(laterIDs))
	if err != nil {
		return nil, err
	}
	bounties, err := s.activeBounties(block)
	if err != nil {
		return nil, err
	}
	for _, dataset := range later {
		if dataset.Row.Bounty.Valid {
			bounties = append(bounties, dataset.Row.Bounty.Uint256)
		}
	}

	h := &lineage.Holdings{Block: block, Submissions: overall.Submissions, Slack: map[lineage.Uint256]int64{}}
	h.HighestID, err = s.highestSubmitted(block)
	if err != nil {
		return nil, err
	}
	if h.Bounties, err = s.bountyCounters(append(bounties, watched...)); err != nil {
		return nil, err
	}
	for _, dataset := range later {
		h.TakeBack(&dataset.Facts)
	}
	return h, s.allowForBreaches(h)
}

func (s *Snapshot) highestSubmitted(upTo uint64) (*lineage.Uint256, error) {
	ids, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND submission_block <= $2 ORDER BY dataset_id DESC LIMIT 1`,
		s.id, upTo)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return &ids[0], nil
}

// bountyCounters reads the present counters of some bounties, and of all that have an open dataset.
func (s *Snapshot) bountyCounters(ids []lineage.Uint256) (map[lineage.Uint256]lineage.Counters, error) {
	counters := map[lineage.Uint256]lineage.Counters{}
	var keys []string
	for _, id := range tables.Distinct(ids) {
		counters[id] = lineage.Counters{}
		keys = append(keys, id.String())
	}
	named, err := s.db.TotalsOf(lineage.ByBounty, keys)
	if err != nil {
		return nil, err
	}
	open, err := s.db.OpenBounties()
	if err != nil {
		return nil, err
	}
	for _, totals := range slices.Concat(named, open) {
		id, err := lineage.ParseUint256(totals.Key)
		if err != nil {
			return nil, err
		}
		counters[id] = totals.Counters()
	}
	return counters, nil
}

// activeBounties lists those with any event since the last audit that held, or all if none has.
func (s *Snapshot) activeBounties(upTo uint64) ([]lineage.Uint256, error) {
	if s.completeThrough == nil {
		return s.AllBounties()
	}
	named, err := s.db.IDs(`
		SELECT DISTINCT bounty_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND block_number <= $3 AND standing = 'canonical'
		  AND kind IN ('bounty_created', 'submitted')`, s.id, *s.completeThrough, upTo)
	if err != nil {
		return nil, err
	}
	closed, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_events
		WHERE deployment_id = $1 AND block_number > $2 AND block_number <= $3 AND standing = 'canonical'
		  AND kind IN ('paid', 'rejected')`, s.id, *s.completeThrough, upTo)
	if err != nil || len(closed) == 0 {
		return named, err
	}
	others, err := s.db.BountiesOfDatasets(closed)
	return append(named, others...), err
}

// AllBounties lists every bounty that has a dataset.
func (s *Snapshot) AllBounties() ([]lineage.Uint256, error) {
	return s.db.IDs(`SELECT key FROM ledger_totals WHERE deployment_id = $1 AND dimension = 'bounty'`, s.id)
}

func (s *Snapshot) allowForBreaches(h *lineage.Holdings) error {
	ids, err := s.db.IDs(`
		SELECT dataset_id FROM ledger_findings
		WHERE deployment_id = $1 AND resolved_at IS NULL AND kind IN ('state_mismatch', 'lineage_conflict')`, s.id)
	if err != nil {
		return err
	}
	return s.eachListed(ids, func(dataset *plan.Stored) { h.AllowFor(s.decide(dataset).Breach(&dataset.Facts)) })
}

// Audited records an audit of a final block that was made in the given epoch. It held if held is true,
// and causes are the gaps that could not be repaired.
func (tx *Tx) Audited(epoch int64, block finality.TimedBlock, held bool, causes []lineage.Cause) error {
	if err := tx.epochStands(epoch); err != nil {
		return err
	}
	if held {
		tx.auditedAt = &tx.now
		if tx.completeThrough == nil || block.Number >= *tx.completeThrough {
			tx.completeThrough, tx.completeTime = &block.Number, &block.Timestamp
		}
	}
	return tx.report(plan.SourceAudit, causes)
}

// IncompleteFrom withdraws the claim that the ledger is complete at a height or above.
func (tx *Tx) IncompleteFrom(height uint64) {
	if tx.completeThrough == nil || height > *tx.completeThrough {
		return
	}
	tx.completeThrough, tx.completeTime = nil, nil
	if height > 0 {
		tx.completeThrough = new(height - 1)
	}
}
