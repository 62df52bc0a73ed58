package escrow

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// states is an event about a bounty, whose fields are a time and an amount.
func states(bounty, n uint64) part {
	words := []lineage.Uint256{lineage.NewUint256(1_700_000_000), lineage.NewUint256(n)}
	return logged(Event{Event: lineage.Event{Kind: lineage.OtherEvent}, NamedBounty: new(lineage.NewUint256(bounty)), Words: words})
}

func TestOneTransferForSeveralBountiesIsDividedAsTheirEventsSay(t *testing.T) {
	for name, test := range map[string]struct {
		parts []part
		want  string
	}{
		"a part of two":          {[]part{states(1, 90), states(2, 30), out(sponsor, 120)}, "refund -90 of 1, refund -30 of 2"},
		"less than either holds": {[]part{states(1, 5), states(2, 6), out(sponsor, 11)}, "refund -5 of 1, refund -6 of 2"},
		"nothing of one":         {[]part{states(1, 0), states(2, 6), out(sponsor, 6)}, "refund -6 of 2"},
		"more than they say":     {[]part{states(1, 90), states(2, 30), out(sponsor, 121)}, "unexplained -121"},
		"more than one holds":    {[]part{states(1, 70), states(2, 41), out(sponsor, 111)}, "unexplained -111"},
		"to another":             {[]part{states(1, 5), states(2, 6), out(thief, 11)}, "unexplained -11"},
		"untied money twice":     {[]part{states(8, 30), states(9, 30), out(sponsor, 60)}, "unexplained -60"},
		"top-ups, and their refunds": {
			[]part{
				states(1, 2), states(2, 7), states(1, 3), in(12), nextTransaction,
				names(1), out(sponsor, 105), nextTransaction, names(2), out(sponsor, 47), out(sponsor, 1),
			},
			"funding 12, refund -105 of 1, refund -47 of 2, unexplained -1",
		},
		"top-ups that were not paid for": {
			[]part{states(1, 5), states(2, 7), in(11), nextTransaction, names(1), out(sponsor, 101)}, "funding 11, unexplained -101",
		},
	} {
		if got := describe(openBooks().Book([]*Block{block(2, test.parts...)}).Entries); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
