package lineage

import (
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestDifferences(t *testing.T) {
	at := func(height uint64) Log {
		event := Event{Position: Position{Block: finality.BlockRef{Number: height}}, Kind: DatasetPaid, Timestamp: 100}
		return Log{Event: event, Content: &LogContent{}}
	}
	changed := func(change func(*Log)) []Log {
		event := at(2)
		change(&event)
		return []Log{at(1), event}
	}
	for name, c := range map[string]struct {
		second []Log
		want   []Difference
	}{
		"the same":            {[]Log{at(1), at(2)}, nil},
		"no time":             {changed(func(e *Log) { e.Timestamp = 0 }), nil},
		"none":                {nil, []Difference{{Height: 1}, {Height: 2}}},
		"one more":            {[]Log{at(1), at(2), at(3)}, []Difference{{Height: 3, Unheld: true}}},
		"another time":        {changed(func(e *Log) { e.Timestamp++ }), []Difference{{Height: 2, Unheld: true}}},
		"other bytes":         {changed(func(e *Log) { e.Content.Data = []byte{1} }), []Difference{{Height: 2, Unheld: true}}},
		"another place":       {changed(func(e *Log) { e.LogIndex++ }), []Difference{{Height: 2, Unheld: true}}},
		"another block":       {changed(func(e *Log) { e.Block.Number++ }), []Difference{{Height: 2}, {Height: 3, Unheld: true}}},
		"another transaction": {changed(func(e *Log) { e.TxHash = common.Hash{1} }), []Difference{{Height: 2, Unheld: true, TxHash: true}}},
	} {
		if got := Differences([]Log{at(1), at(2)}, c.second, ""); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
