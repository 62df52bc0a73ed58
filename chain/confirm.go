package chain

import (
	"context"
	"maps"
	"reflect"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Confirmed reads a query again, and returns an answer to it that no single false reply can have made.
// If the two readings differ, either one is false or the chain has moved, and a third is returned.
// The query may be a part of the first reading's.
func (r Reading) Confirmed(query StateQuery, read func(StateQuery) (Reading, error)) (Reading, error) {
	second, err := read(query)
	if err != nil {
		return Reading{}, err
	}
	if r.agrees(second.State, query) {
		return r, nil
	}
	return read(query)
}

// ConfirmedState is State, from an answer that is Confirmed.
func (r Registry) ConfirmedState(ctx context.Context, at finality.BlockRef, query StateQuery) (*State, error) {
	read := func(query StateQuery) (Reading, error) { return r.At(ctx, Header{BlockRef: at}, query) }
	reading, err := read(query)
	if err == nil {
		reading, err = reading.Confirmed(query, read)
	}
	return reading.State, err
}

func (s *State) agrees(other *State, query StateQuery) bool {
	for _, id := range query.Datasets {
		if s.Datasets[id] != other.Datasets[id] {
			return false
		}
	}
	for _, id := range query.Bounties {
		if !reflect.DeepEqual(s.Bounties[id], other.Bounties[id]) {
			return false
		}
	}
	if query.Balance && !sameAmount(s.Balance, other.Balance) {
		return false
	}
	return !query.Count || reflect.DeepEqual(s.Count, other.Count)
}

func sameAmount(a, b *lineage.Amount) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Equal(*b)
}

// Take replaces the records that another reading has.
func (s *State) Take(other *State) {
	maps.Copy(s.Datasets, other.Datasets)
	maps.Copy(s.Bounties, other.Bounties)
}
