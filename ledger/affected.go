package ledger

import (
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// affectedDatasets are those that an update decides again.
type affectedDatasets struct {
	// ids rise. With all, every other listed dataset is affected too.
	ids         []lineage.Uint256
	all         bool
	mayHaveTwin map[lineage.Uint256]bool
}

func (a *affectedDatasets) has(id lineage.Uint256) bool {
	_, found := slices.BinarySearchFunc(a.ids, id, lineage.Uint256.Compare)
	return found
}

// findAffected looks up the datasets that plan.AffectedBy can only describe.
func (tx *Tx) findAffected() (*affectedDatasets, error) {
	reach := plan.AffectedBy(&tx.edits, tx.before.terms(), tx.terms())
	events := reach.Events
	if blocks := reach.Blocks; blocks != nil {
		// The events of this Tx's own scans are among its edits.
		earlier, err := tx.db.CanonicalEventsBetween(blocks.First, blocks.Last, tx.before.lastScan)
		if err != nil {
			return nil, err
		}
		for _, log := range earlier {
			events = append(events, &log.Event)
		}
	}
	affected := &affectedDatasets{ids: reach.Datasets, all: reach.All, mayHaveTwin: map[lineage.Uint256]bool{}}
	if err := tx.followEvents(affected, events); err != nil {
		return nil, err
	}
	if reach.HaltEnded {
		waiting, err := tx.db.DatasetsAwaitingResumption()
		if err != nil {
			return nil, err
		}
		affected.ids = append(affected.ids, waiting...)
	}
	for _, id := range reach.LostSubmission {
		affected.mayHaveTwin[id] = true
	}
	affected.ids = tables.Distinct(affected.ids)
	return affected, nil
}

// followEvents adds each event's own dataset, a submission's twins, and the datasets of a bounty.
func (tx *Tx) followEvents(affected *affectedDatasets, events []*lineage.Event) error {
	var submissions []*lineage.Event
	var bounties []lineage.Uint256
	for _, event := range events {
		if event.Kind == lineage.BountyCreated {
			bounties = append(bounties, event.BountyID)
			continue
		}
		affected.ids = append(affected.ids, event.DatasetID)
		if event.Kind == lineage.DatasetSubmitted && !tx.withoutTwins[event] {
			submissions = append(submissions, event)
		}
	}
	ofBounties, err := tx.db.DatasetsOfBounties(bounties)
	if err != nil {
		return err
	}
	twins, err := tx.db.PossibleTwins(submissions)
	for _, id := range twins {
		affected.mayHaveTwin[id] = true
	}
	affected.ids = slices.Concat(affected.ids, ofBounties, twins)
	return err
}
