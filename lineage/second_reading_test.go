package lineage

import (
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestDifferences(t *testing.T) {
	at := func(height uint64) Event {
		return Event{Position: Position{Block: finality.BlockRef{Number: height}}, Kind: DatasetPaid, Timestamp: 100}
	}
	changed := func(change func(*Event)) []Event {
		event := at(2)
		change(&event)
		return []Event{at(1), event}
	}
	for name, c := range map[string]struct {
		second []Event
		want   []Difference
	}{
		"the same":            {[]Event{at(1), at(2)}, nil},
		"no time":             {changed(func(e *Event) { e.Timestamp = 0 }), nil},
		"none":                {nil, []Difference{{Height: 1}, {Height: 2}}},
		"one more":            {[]Event{at(1), at(2), at(3)}, []Difference{{Height: 3, Unheld: true}}},
		"another time":        {changed(func(e *Event) { e.Timestamp++ }), []Difference{{Height: 2, Unheld: true}}},
		"another place":       {changed(func(e *Event) { e.LogIndex++ }), []Difference{{Height: 2, Unheld: true}}},
		"another block":       {changed(func(e *Event) { e.Block.Number++ }), []Difference{{Height: 2}, {Height: 3, Unheld: true}}},
		"another transaction": {changed(func(e *Event) { e.TxHash = common.Hash{1} }), []Difference{{Height: 2, Unheld: true, TxHash: true}}},
	} {
		if got := Differences([]Event{at(1), at(2)}, c.second, ""); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
