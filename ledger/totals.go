package ledger

import "github.com/arcv-indexer/arcv-indexer/lineage"

// Overall is the totals of the whole deployment.
func (s *Snapshot) Overall() (lineage.Totals, error) {
	totals, err := s.TotalsOf(lineage.Overall, "")
	if totals == nil {
		return lineage.Totals{}, err
	}
	return *totals, err
}

// TotalsOf is one group's totals, or nil if it has no dataset.
func (s *Snapshot) TotalsOf(dimension lineage.Dimension, key string) (*lineage.Totals, error) {
	found, err := s.db.TotalsOf(dimension, []string{key})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Totals pages through a dimension in the order of its keys, from after the given one ("" for the start).
func (s *Snapshot) Totals(dimension lineage.Dimension, after string, limit int) ([]lineage.Totals, error) {
	return s.db.TotalsAfter(dimension, after, limit)
}

// Bounties finds the canonical creation of each bounty that has one.
func (s *Snapshot) Bounties(ids []lineage.Uint256) (map[lineage.Uint256]*lineage.Event, error) {
	return s.db.Bounties(ids)
}
