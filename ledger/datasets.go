package ledger

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/ledger/internal/plan"
	"github.com/arcv-indexer/arcv-indexer/ledger/internal/tables"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/text"
)

// Datasets reads a page of datasets, without their history.
func (s *Snapshot) Datasets(q DatasetQuery) ([]lineage.Dataset, error) {
	ids, err := s.DatasetIDs(q)
	if err != nil {
		return nil, err
	}
	stored, err := s.load(ids)
	if err != nil {
		return nil, err
	}
	return s.show(stored...)
}

// EachDataset visits the datasets that fit, up to any limit, until visit returns an error. It holds one page at a time.
func (s *Snapshot) EachDataset(q DatasetQuery, visit func(*lineage.Dataset) error) error {
	const pageSize = 1000
	for left := cmp.Or(q.Limit, math.MaxInt); left > 0; left -= pageSize {
		q.Limit = min(left, pageSize)
		page, err := s.Datasets(q)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
		}
		q.After = &page[len(page)-1].DatasetID
	}
	return nil
}

// Dataset reads one dataset with its history and its events, or returns ErrNotFound.
func (s *Snapshot) Dataset(id lineage.Uint256) (lineage.Dataset, error) {
	stored, err := s.listed(id)
	if err != nil {
		return lineage.Dataset{}, err
	}
	shown, err := s.show(stored)
	if err != nil {
		return lineage.Dataset{}, err
	}
	err = s.AddDetails(&shown[0])
	return shown[0], err
}

// AddDetails fills a dataset's history, its events, and what other deployments have of its artifact.
func (s *Snapshot) AddDetails(dataset *lineage.Dataset) (err error) {
	if err := s.addListings(dataset); err != nil {
		return err
	}
	if dataset.History, err = s.History(dataset.DatasetID); err != nil {
		return err
	}
	events, next, err := s.Events(EventQuery{DatasetID: &dataset.DatasetID, Limit: lineage.MaxDatasetEvents})
	dataset.Events, dataset.MoreEvents = events, next != nil
	return err
}

// Decision derives a dataset's decision, with the events and evidence behind it, or returns ErrNotFound.
func (s *Snapshot) Decision(id lineage.Uint256) (lineage.Decision, error) {
	stored, err := s.listed(id)
	if err != nil {
		return lineage.Decision{}, err
	}
	return *s.decide(stored), nil
}

// History lists every settlement event that was observed under an id, also if none of them is canonical now.
func (s *Snapshot) History(id lineage.Uint256) ([]lineage.HistoryEntry, error) {
	events, err := s.db.EventsOfDataset(id)
	if err != nil {
		return nil, err
	}
	history := make([]lineage.HistoryEntry, len(events))
	for i, event := range events {
		history[i] = historyEntry(event)
		if history[i].Scan, history[i].Endpoint, err = s.db.Scan(event.Scan); err != nil {
			return nil, err
		}
	}
	return history, nil
}

func historyEntry(e *lineage.HeldLog) lineage.HistoryEntry {
	entry := lineage.HistoryEntry{
		Event: e.Kind, LogRef: e.Ref(), Orphaned: e.Standing != lineage.Canonical, Standing: e.Standing, SeenAt: e.SeenAt,
	}
	switch e.Kind {
	case lineage.DatasetSubmitted:
		entry.BountyID, entry.Contributor, entry.DataSHA256 = &e.BountyID, &e.Account, &e.DataSHA256
		entry.ArweaveTxID = text.Printable(e.ArweaveTxID, plan.MaxShownID)
	case lineage.DatasetPaid:
		entry.Contributor, entry.Amount = &e.Account, &e.Amount
	}
	return entry
}

// load reads the facts and rows of distinct datasets, in the order given.
func (s *Snapshot) load(ids []lineage.Uint256) ([]*plan.Stored, error) {
	return s.db.Load(ids, tables.Shortcuts{})
}

func (s *Snapshot) listed(id lineage.Uint256) (*plan.Stored, error) {
	stored, err := s.load([]lineage.Uint256{id})
	if err != nil {
		return nil, err
	}
	if stored[0].Row == nil {
		return nil, fmt.Errorf("dataset %s %w on the canonical chain, as far as it is indexed", id, ErrNotFound)
	}
	return stored[0], nil
}

// eachListed visits the datasets among ids that the ledger lists, in rising order, with few of them in memory at once.
func (s *Snapshot) eachListed(ids []lineage.Uint256, visit func(*plan.Stored)) error {
	for page := range slices.Chunk(tables.Distinct(ids), batchSize) {
		stored, err := s.load(page)
		if err != nil {
			return err
		}
		for _, dataset := range stored {
			if dataset.Row != nil {
				visit(dataset)
			}
		}
	}
	return nil
}

func (s *Snapshot) decide(dataset *plan.Stored) *lineage.Decision {
	return new(lineage.Decide(&dataset.Facts, s.Rules, s.Horizon, s.ledger.store.now()))
}

func (s *Snapshot) show(stored ...*plan.Stored) ([]lineage.Dataset, error) {
	var downloading []lineage.Uint256
	for _, dataset := range stored {
		if dataset.Row.Schedules.Artifact.Work != lineage.NoWork {
			downloading = append(downloading, dataset.DatasetID)
		}
	}
	progress, err := s.progressOf(downloading)
	if err != nil {
		return nil, err
	}
	datasets := make([]lineage.Dataset, len(stored))
	for i, dataset := range stored {
		datasets[i] = s.basis().Show(dataset.Row, s.decide(dataset))
		if p := progress[Ticket{dataset.DatasetID, dataset.Row.ArtifactTag}]; p != nil && p.Bytes > 0 {
			datasets[i].Download = p
		}
	}
	return datasets, nil
}
