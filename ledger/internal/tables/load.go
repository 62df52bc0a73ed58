package tables

import (
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Shortcuts are what an update knows that the rows do not. A plain read has none.
type Shortcuts struct {
	// New has the canonical events of each dataset that the update is the first to hear of, in chain order.
	// Nothing else is stored of those, so nothing is looked up.
	New map[lineage.Uint256][]lineage.Observation
	// MayHaveTwin names the datasets to search for a twin, besides those whose rows say that they have one.
	// The contract forbids twins, so both are rare.
	MayHaveTwin map[lineage.Uint256]bool
}

type datasetsByID map[lineage.Uint256]*plan.Stored

// Load reads all that is held of some distinct datasets, in the order given.
func (t Tables) Load(ids []lineage.Uint256, shortcuts Shortcuts) ([]*plan.Stored, error) {
	datasets := make([]*plan.Stored, len(ids))
	var knownIDs []lineage.Uint256
	known := datasetsByID{}
	for i, id := range ids {
		events, isNew := shortcuts.New[id]
		datasets[i] = &plan.Stored{Facts: lineage.Facts{DatasetID: id, Events: events}}
		if !isNew {
			knownIDs = append(knownIDs, id)
			known[id] = datasets[i]
		}
	}
	if err := t.attachOwnRecords(knownIDs, known); err != nil {
		return nil, err
	}

	if err := t.attachSigned(datasets); err != nil {
		return nil, err
	}

	var submitted, suspects []*plan.Stored
	for _, dataset := range datasets {
		if dataset.First(lineage.DatasetSubmitted) == nil {
			continue
		}
		submitted = append(submitted, dataset)
		hadTwin := dataset.Row != nil && dataset.Row.HasTwin
		if hadTwin || shortcuts.MayHaveTwin[dataset.DatasetID] {
			suspects = append(suspects, dataset)
		}
	}
	if err := t.attachBounties(submitted); err != nil {
		return nil, err
	}
	return datasets, t.attachTwins(suspects)
}

func (t Tables) attachOwnRecords(ids []lineage.Uint256, datasets datasetsByID) error {
	if len(ids) == 0 {
		return nil
	}
	keys := t.Keys(ids)
	if err := t.attachRows(keys, datasets); err != nil {
		return err
	}
	if err := t.attachEvents(keys, datasets); err != nil {
		return err
	}
	if err := t.attachEvidence(keys, datasets); err != nil {
		return err
	}
	return t.attachExtraPayments(datasets)
}

func (t Tables) attachEvents(keys any, datasets datasetsByID) error {
	events, err := t.events(t.SQL(selectDatasetEvents), t.ID, keys)
	for _, event := range events {
		dataset := datasets[event.DatasetID]
		dataset.Events = append(dataset.Events, event.Observation())
	}
	return err
}

func (t Tables) attachBounties(submitted []*plan.Stored) error {
	if len(submitted) == 0 {
		return nil
	}
	ids := make([]lineage.Uint256, len(submitted))
	for i, dataset := range submitted {
		ids[i] = dataset.First(lineage.DatasetSubmitted).BountyID
	}
	bounties, err := t.Bounties(ids)
	for i, dataset := range submitted {
		dataset.Bounty = bounties[ids[i]]
	}
	return err
}
