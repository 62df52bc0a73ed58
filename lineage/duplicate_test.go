package lineage

import (
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
)

func TestOnlyTheLaterOfTwoPaymentsForOneArtifactIsADuplicate(t *testing.T) {
	listing := func(registry byte, change func(*Listing)) Listing {
		l := Listing{
			ChainID: 5, Registry: common.Address{registry}, DatasetID: NewUint256(1), DataSHA256: common.Hash{1}, ArweaveTxID: "a",
			Payment: &ListedPayment{BlockNumber: 10, LogIndex: 4, Time: time.Unix(100, 0)},
		}
		change(&l)
		return l
	}
	earlier := func(l *Listing) { l.Payment.Time = time.Unix(99, 0) }
	for name, c := range map[string]struct {
		other func(*Listing)
		// shared is empty if ours is no duplicate.
		shared string
	}{
		"earlier":                      {earlier, "digest"},
		"in an earlier block":          {func(l *Listing) { l.Payment.BlockNumber-- }, "digest"},
		"earlier in the block":         {func(l *Listing) { l.Payment.LogIndex-- }, "digest"},
		"earlier on a longer chain":    {func(l *Listing) { earlier(l); l.ChainID, l.Payment.BlockNumber = 6, 1000 }, "digest"},
		"at once on a chain, lower ID": {func(l *Listing) { l.ChainID-- }, "digest"},
		"only the digest":              {func(l *Listing) { earlier(l); l.ArweaveTxID = "" }, "digest"},
		"only the id":                  {func(l *Listing) { earlier(l); l.DataSHA256 = common.Hash{2} }, "Arweave id"},
		"an id in another case":        {func(l *Listing) { earlier(l); l.DataSHA256, l.ArweaveTxID = common.Hash{2}, "A" }, ""},
		"not paid":                     {func(l *Listing) { l.Payment = nil }, ""},
	} {
		ours, other := []Listing{listing(1, func(*Listing) {})}, []Listing{listing(2, c.other)}
		causes := DuplicateCauses(ours, other)
		if c.shared == "" && len(causes) > 0 || c.shared != "" && (len(causes) != 1 || !strings.Contains(causes[0].Detail, c.shared)) {
			t.Errorf("%s: got %+v", name, causes)
		}
		if reverse := DuplicateCauses(other, ours); len(reverse) > 0 {
			t.Errorf("%s: the other is a duplicate too: %+v", name, reverse)
		}
	}
}

func TestIDsThatAreNotKnownMatchNothing(t *testing.T) {
	first := NewFirstPayments([]Listing{{DataSHA256: common.Hash{1}, Payment: &ListedPayment{}}})
	if match := first.For(Artifact{DataSHA256: common.Hash{2}}); match != nil {
		t.Fatal(match)
	}
}
