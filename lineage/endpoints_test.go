package lineage

import (
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/finality"
)

func TestDisagreements(t *testing.T) {
	names := []string{"a", "b", "c"}
	// An endpoint that has finalized a height, on the branch that a letter names. Block 1 is shared.
	at := func(height uint64, branch byte) finality.Ballot {
		hashes := map[uint64]common.Hash{1: {}, height: {branch}}
		return finality.Ballot{Reply: finality.Answered, Head: height, Final: &height, Hashes: hashes}
	}
	behind, down := at(1, 0), finality.Ballot{Reply: finality.Down}
	for name, test := range map[string]struct {
		ballots []finality.Ballot
		quorum  int
		want    []string
	}{
		"in step":             {[]finality.Ballot{at(2, 'x'), at(2, 'x')}, 0, nil},
		"an outage":           {[]finality.Ballot{at(2, 'x'), down}, 0, nil},
		"an outage of quorum": {[]finality.Ballot{at(2, 'x'), down}, 2, []string{"quorum: b"}},
		"a minority fork":     {[]finality.Ballot{at(2, 'x'), at(2, 'y'), at(2, 'x')}, 0, []string{"fork b: b"}},
		"no majority":         {[]finality.Ballot{at(2, 'x'), at(2, 'y')}, 0, []string{"split: a, b"}},
		"one stands still":    {[]finality.Ballot{at(2, 'x'), at(2, 'x'), behind}, 0, []string{"stuck c: c"}},
		"most stand still":    {[]finality.Ballot{at(2, 'x'), behind, behind}, 0, []string{"behind: b, c"}},
	} {
		for i := range test.ballots {
			test.ballots[i].Endpoint, test.ballots[i].Node = names[i], names[i]
		}
		first := finality.Vote(test.ballots, finality.Memory{}, test.quorum, noon)
		later := finality.Vote(test.ballots, first.Memory, test.quorum, noon.Add(finality.StuckAfter))
		var got []string
		for _, cause := range Disagreements(names, later) {
			got = append(got, cause.Key+": "+cause.Evidence["endpoint"])
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
