package lineage

import (
	"strings"
	"testing"
)

func heldAt(kind EventKind, block uint64, scan int64, standing Standing) *HeldLog {
	log := &HeldLog{Standing: standing, Scan: scan}
	log.Kind, log.Block.Number, log.DatasetID = kind, block, NewUint256(7)
	return log
}

func TestAnEventBelongsToTheSubmissionOfItsOwnFork(t *testing.T) {
	first, second := heldAt(DatasetSubmitted, 10, 1, Orphaned), heldAt(DatasetSubmitted, 9, 3, Canonical)
	history := []*HeldLog{second, first}
	for payment, want := range map[*HeldLog]*HeldLog{
		heldAt(DatasetPaid, 11, 2, Orphaned): first,
		heldAt(DatasetPaid, 11, 4, Orphaned): second,
		heldAt(DatasetPaid, 8, 4, Orphaned):  nil,
	} {
		if got := SubmissionBehind(payment, history); got != want {
			t.Errorf("the payment of block %d and scan %d belongs to %+v", payment.Block.Number, payment.Scan, got)
		}
	}
}

func TestOnlyAnOrphanedEventIsBlamedOnAReorg(t *testing.T) {
	after := Aftermath{Current: []*HeldLog{heldAt(DatasetSubmitted, 9, 1, Canonical), heldAt(DatasetRejected, 12, 3, Canonical)}}
	for standing, want := range map[Standing][2]string{
		Orphaned:    {"was undone by a reorg", "Dataset 7 was rejected in block 12."},
		Refuted:     {"never happened", "proved receipts do not hold it"},
		Conflicting: {"is in doubt", "Nodes differ"},
	} {
		var found FoundEvent
		found.Explain(heldAt(DatasetPaid, 11, 2, standing), &after, Currency{Symbol: "USDC"})
		if !found.Orphaned || !strings.HasSuffix(found.Headline, want[0]) || !strings.Contains(found.Explanation, want[1]) {
			t.Errorf("a payment that is %s gives %+v", standing, found)
		}
	}
}
