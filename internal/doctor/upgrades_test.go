package doctor

import (
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// upgradedTo has a proxy begin with implementation 1, and take the others in blocks 10, 20 and so on.
func upgradedTo(implementations ...byte) *sample {
	s := &sample{firstImplementation: common.Address{1}}
	for i, implementation := range implementations {
		s.upgrades = append(s.upgrades, lineage.Upgrade{Block: uint64(10 * (i + 1)), Implementation: common.Address{implementation}})
	}
	return s
}

func TestEachUpgradeIsPairedWithItsABI(t *testing.T) {
	for name, test := range map[string]struct {
		sample      *sample
		files, want string
	}{
		"one":                     {upgradedTo(2), "a b", "a b@10"},
		"undone":                  {upgradedTo(2, 1), "a b", "a b@10 a@20"},
		"undone, with its file":   {upgradedTo(2, 1), "a b a", "a b@10 a@20"},
		"undone, and then on":     {upgradedTo(2, 1, 3), "a b c", "a b@10 a@20 c@30"},
		"a version with no file":  {upgradedTo(2, 3), "a b", ""},
		"a file with no version":  {upgradedTo(2), "a b c", ""},
		"the ledger's, by itself": {upgradedTo(2), "", ""},
	} {
		if got := strings.Join(test.sample.abisByBlock(strings.Fields(test.files)), " "); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAPaymentWithNoLogIsLaidToAnOlderVersionOnlyIfNoneOfThoseDecodes(t *testing.T) {
	for paidIn, want := range map[uint64]bool{9: false, 11: true} {
		s := upgradedTo(2)
		payment := lineage.Event{Kind: lineage.DatasetPaid}
		payment.Block.Number = paidIn
		s.events = append(s.events, payment)
		if s.onlyLaterVersionsPay(5) != want || s.onlyLaterVersionsPay(10) {
			t.Errorf("the first payment that decodes is in block %d", paidIn)
		}
	}
}
