package ledger

import (
	"slices"
	"time"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// file is a dataset's facts, with what was last derived from them.
type file struct {
	lineage.Facts
	// row is nil for a dataset that the ledger does not list.
	row *datasetRow
	// lastEvidence numbers the newest evidence, void or not.
	lastEvidence int
}

func (s *Snapshot) decide(f *file, now time.Time) lineage.Decision {
	return lineage.Decide(&f.Facts, s.Rules, s.Horizon, now)
}

// files loads the facts of distinct datasets, in the order given. Inside a Tx, learnt spares reading back new events.
func (s *Snapshot) files(ids []lineage.Uint256, learnt map[lineage.Uint256]*news) ([]*file, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	files, byID := make([]*file, len(ids)), make(map[lineage.Uint256]*file, len(ids))
	var stored []lineage.Uint256
	for i, id := range ids {
		files[i] = &file{Facts: lineage.Facts{DatasetID: id}}
		if n := learnt[id]; n != nil && n.unheardOf {
			files[i].attach(n.added)
		} else {
			byID[id], stored = files[i], append(stored, id)
		}
	}
	if len(stored) > 0 {
		keys := s.keys(stored)
		for _, attach := range [...]func(any, map[lineage.Uint256]*file) error{s.attachRows, s.attachEvents, s.attachEvidence} {
			if err := attach(keys, byID); err != nil {
				return nil, err
			}
		}
		if err := s.attachExtraPayments(byID); err != nil {
			return nil, err
		}
	}
	if err := s.attachBounties(files); err != nil {
		return nil, err
	}
	return files, s.attachTwins(files, learnt)
}

func (s *Snapshot) attachEvents(keys any, byID map[lineage.Uint256]*file) error {
	events, err := s.events(`WHERE deployment_id = $1 AND dataset_id = ANY($2::numeric[]) AND standing = 'canonical'`, s.id, keys)
	byDataset := make(map[lineage.Uint256][]*eventRow, len(byID))
	for _, event := range events {
		byDataset[event.DatasetID] = append(byDataset[event.DatasetID], event)
	}
	for id, events := range byDataset {
		byID[id].attach(events)
	}
	return err
}

func (f *file) attach(events []*eventRow) {
	sortEvents(events)
	f.Events = make([]lineage.Observation, len(events))
	for i, event := range events {
		f.Events[i] = event.Observation
	}
}

func sortEvents(events []*eventRow) {
	slices.SortStableFunc(events, func(a, b *eventRow) int { return a.Compare(b.Position) })
}

func (s *Snapshot) attachBounties(files []*file) error {
	var ids []lineage.Uint256
	for _, f := range files {
		if submission := f.First(lineage.DatasetSubmitted); submission != nil {
			ids = append(ids, submission.BountyID)
		}
	}
	bounties, err := s.Bounties(distinct(ids))
	for _, f := range files {
		if submission := f.First(lineage.DatasetSubmitted); submission != nil {
			f.Bounty = bounties[submission.BountyID]
		}
	}
	return err
}

// Bounties finds the canonical creation of each bounty that has one.
func (s *Snapshot) Bounties(ids []lineage.Uint256) (map[lineage.Uint256]*lineage.Event, error) {
	events, err := s.events(`WHERE deployment_id = $1 AND kind = 'bounty_created' AND bounty_id = ANY($2::numeric[]) AND standing = 'canonical'`, s.id, s.keys(ids))
	sortEvents(events)
	bounties := make(map[lineage.Uint256]*lineage.Event, len(events))
	for _, event := range slices.Backward(events) {
		bounties[event.BountyID] = &event.Event
	}
	return bounties, err
}

func distinct(ids []lineage.Uint256) []lineage.Uint256 {
	slices.SortFunc(ids, lineage.Uint256.Compare)
	return slices.Compact(ids)
}
