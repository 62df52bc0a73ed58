package indexer

import (
	"context"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// missingSubmissions lists the runs of ids that the state calls for and the ledger lacks.
func missingSubmissions(s *ledger.Snapshot, state *lineage.ContractState, holdings *lineage.Holdings) ([]*lineage.Gap, error) {
	search := lineage.NewSubmissionSearch(state, holdings, s.FromBlock)
	if !search.Done() {
		if err := s.EachSubmitted(state.Last.Number, search.Visit); err != nil {
			return nil, err
		}
	}
	return search.Gaps(), nil
}

// findUnusedIDs adds to the state which of the ids that the ledger lacks were never given out.
// Each audit finds them afresh, since such an id may be used later.
func (a *audit) findUnusedIDs(ctx context.Context, read stateReader, state *lineage.ContractState, holdings *lineage.Holdings) error {
	gaps, err := ledger.Get(ctx, a.Ledger, func(s *ledger.Snapshot) ([]*lineage.Gap, error) {
		if believed, err := canTellUnused(s, state, holdings); err != nil || !believed {
			return nil, err
		}
		return missingSubmissions(s, state, holdings)
	})
	if err != nil {
		return err
	}
	survey := lineage.NewIDSurvey(gaps, state)
	for ids := survey.Next(); len(ids) > 0; ids = survey.Next() {
		query := chain.StateQuery{Datasets: ids}
		reading, err := read(query)
		if err == nil {
			reading, err = reading.Confirmed(query, read)
		}
		if err != nil {
			return err
		}
		state.AddSources(reading.Block.BlockRef, reading.Last.BlockRef)
		survey.Take(reading.Datasets)
	}
	state.Unused = survey.Unused()
	return nil
}

// canTellUnused reports whether an absent record means an unused id. Under a wrong ABI every record is absent, so the
// getter must have shown the ledger's last dataset. If there is none, the ABI must at least know every log.
func canTellUnused(s *ledger.Snapshot, state *lineage.ContractState, holdings *lineage.Holdings) (bool, error) {
	if holdings.HighestID != nil {
		return state.HasHighest, nil
	}
	hasUnknown, err := s.HasUnknownLog()
	return !hasUnknown, err
}
