package lineage

import (
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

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

func TestTheSecondReadingsProgress(t *testing.T) {
	type runs = []FirstReading
	reading := func(from, next uint64, first runs, unsettled []Difference) SecondReading {
		return SecondReading{From: from, Next: next, FirstReadings: first, Unsettled: unsettled}
	}
	unsettled := []Difference{{Height: 15}}
	both := runs{{"a", 20, 29}, {"b", 30, 39}}
	for name, test := range map[string]struct {
		change func(*SecondReading)
		want   SecondReading
	}{
		"the same first block": {func(r *SecondReading) { r.StartAt(10) }, reading(10, 20, both, unsettled)},
		"a lower one":          {func(r *SecondReading) { r.StartAt(5) }, reading(5, 5, both, unsettled)},
		"an endpoint goes on": {
			func(r *SecondReading) { r.AddFirstReading(FirstReading{"b", 40, 45}) },
			reading(10, 20, runs{{"a", 20, 29}, {"b", 30, 45}}, unsettled),
		},
		"another serves a reorg": {
			func(r *SecondReading) { r.AddFirstReading(FirstReading{"c", 25, 45}) },
			reading(10, 20, runs{{"a", 20, 24}, {"c", 25, 45}}, unsettled),
		},
		"a range is compared": {func(r *SecondReading) { r.Advance(*r, 30, nil) }, reading(10, 30, runs{{"b", 30, 39}}, nil)},
		"by work that is stale": {
			func(r *SecondReading) { r.Advance(SecondReading{From: 10, Next: 25}, 30, nil) },
			reading(10, 20, both, unsettled),
		},
		"logs are filled in below": {
			func(r *SecondReading) { r.ReturnTo(12) },
			SecondReading{From: 10, Next: 12, Returns: 1},
		},
		"or in the range that is being compared": {
			func(r *SecondReading) {
				prior := *r
				r.ReturnTo(25)
				r.Advance(prior, 30, nil)
			},
			SecondReading{From: 10, Next: 20, Returns: 1, FirstReadings: runs{{"a", 20, 24}}, Unsettled: unsettled},
		},
		"a shallow rewind": {func(r *SecondReading) { r.ForgetFrom(25) }, reading(10, 20, runs{{"a", 20, 24}}, unsettled)},
		"a deep one":       {func(r *SecondReading) { r.ForgetFrom(0) }, SecondReading{From: 10, Next: 10}},
	} {
		got := reading(10, 20, slices.Clone(both), slices.Clone(unsettled))
		test.change(&got)
		if diff := cmp.Diff(test.want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if causes := got.Causes(); len(causes) != len(test.want.Unsettled) {
			t.Errorf("%s: got %v", name, causes)
		}
	}
}

func TestWhichDifferencesStayUnsettled(t *testing.T) {
	for name, test := range map[string]struct {
		difference   Difference
		pruned, want bool
	}{
		"proved":                          {Difference{Height: 1, Unheld: true}, false, false},
		"unproved":                        {Difference{Height: 2}, false, true},
		"the endpoint may have pruned it": {Difference{Height: 2}, true, false},
		"it has a log that we lack":       {Difference{Height: 2, Unheld: true}, true, true},
	} {
		if got := Unsettled([]Difference{test.difference}, []uint64{2}, test.pruned); (len(got) > 0) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
