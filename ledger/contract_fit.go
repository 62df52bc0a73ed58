package ledger

import (
	"time"

	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Upgrades lists those that the registry has announced. What a proxy says in the ledger's first block with logs is
// where the ledger starts from, and no upgrade.
func (s *Snapshot) Upgrades() (upgrades lineage.Upgrades, err error) {
	logs, err := s.db.LogsNamed(bindings.UpgradeEvents)
	if err != nil || len(logs) == 0 {
		return nil, err
	}
	firstBlock := logs[0].Block.Number
	hasEarlier, err := s.db.HasCanonicalLog(0, firstBlock)
	for _, log := range logs {
		upgrade, announced := bindings.UpgradeIn(&log.Log)
		if announced && (hasEarlier || upgrade.Block > firstBlock) {
			upgrades = append(upgrades, upgrade)
		}
	}
	return upgrades, err
}

// HasEventWithTopicOf reports whether the ledger counts an event that has decoded, and that has a log's topic0.
// It may read the whole ledger, and is for a log that has not decoded.
func (s *Snapshot) HasEventWithTopicOf(log *lineage.Log) (found bool, err error) {
	topic := log.Content.Topics[0]
	err = s.db.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_events
		               WHERE deployment_id = $1 AND standing = 'canonical' AND kind <> 'other'
		                 AND (substr(topics, 1, 32) = $2 OR standard AND kind = $3))`,
		s.id, topic.Bytes(), string(bindings.StandardKind(topic)))
	return found, err
}

// EachOtherLog visits the canonical logs of a range that are no settlement event, in chain order. visit must not read the ledger.
func (s *Snapshot) EachOtherLog(first, last uint64, visit func(*lineage.Log)) error {
	return s.db.EachOtherLog(first, last, visit)
}

// HasUnknownLog reports whether any log is no event of any ABI.
func (s *Snapshot) HasUnknownLog() (found bool, err error) {
	err = s.db.Get(&found, `
		SELECT EXISTS (SELECT 1 FROM ledger_events
		               WHERE deployment_id = $1 AND kind = 'other' AND name IS NULL AND standing = 'canonical')`, s.id)
	return found, err
}

// Witnesses picks up to so many of the oldest datasets and of the newest, among those whose events are final.
// They are paid ones if there are any.
func (s *Snapshot) Witnesses(fromEachEnd int) (witnesses []lineage.Witness, err error) {
	for _, paid := range [...]bool{true, false} {
		ids, err := s.db.IDs(`
			SELECT * FROM (SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND (amount IS NOT NULL) = $2
			               ORDER BY dataset_id LIMIT $3) AS oldest
			UNION ALL
			SELECT * FROM (SELECT dataset_id FROM ledger_datasets WHERE deployment_id = $1 AND (amount IS NOT NULL) = $2
			               ORDER BY dataset_id DESC LIMIT $3) AS newest`, s.id, paid, fromEachEnd)
		if err != nil {
			return nil, err
		}
		err = s.eachListed(tables.Distinct(ids), func(dataset *plan.Stored) {
			if d := s.decide(dataset); d.Final && d.Submission != nil {
				witnesses = append(witnesses, lineage.Witness{Submission: &d.Submission.Event, Paid: paid})
			}
		})
		if err != nil || len(witnesses) > 0 {
			return witnesses, err
		}
	}
	return nil, nil
}

// UnreadState is what the verifier last asked of state and could not read under the ABIs. The audit looks into it.
type UnreadState struct {
	Datasets []lineage.Uint256 `json:"datasets"`
	Bounties []lineage.Uint256 `json:"bounties"`
}

// UnreadState is empty once the audit has read all of it.
func (s *Snapshot) UnreadState() (unread UnreadState, err error) {
	err = s.Bookmark(bookmarkUnreadState, &unread)
	return unread, err
}

// NoteUnreadState replaces it with the records of some tasks.
func (tx *Tx) NoteUnreadState(tasks []lineage.ChainTask) error {
	var unread UnreadState
	for i := range tasks {
		unread.Datasets = append(unread.Datasets, tasks[i].DatasetID)
		if tasks[i].NeedsBounty() {
			unread.Bounties = append(unread.Bounties, tasks[i].Submission.BountyID)
		}
	}
	unread.Bounties = tables.Distinct(unread.Bounties)
	return tx.SetBookmark(bookmarkUnreadState, unread)
}

// IncompleteBy withdraws the claim that the ledger is complete under the code that does not fit.
func (tx *Tx) IncompleteBy(misfit *lineage.Misfit) {
	if !misfit.FollowsUpgrade() {
		tx.IncompleteFrom(misfit.Block)
		return
	}
	upgrade := misfit.Upgrade
	tx.IncompleteFrom(upgrade.Block)
	// Periods that end before the upgrade stay complete.
	if tx.completeThrough != nil && *tx.completeThrough+1 == upgrade.Block && tx.completeTime == nil {
		tx.completeTime = &upgrade.Timestamp
	}
}

// fitsUntil reports whether no open contract_upgraded finding bears on a period with this end, which is zero for all time.
func (s *Snapshot) fitsUntil(end time.Time) (bool, error) {
	if until := s.CompleteUntil(); until != nil && !end.IsZero() && !until.Before(end) {
		return true, nil
	}
	open, err := s.Findings(FindingQuery{Kind: lineage.FindingContractUpgraded, Limit: 1})
	return len(open) == 0, err
}
