package lineage

import (
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

func TestSameSettlement(t *testing.T) {
	settled := func() Dataset {
		payment := &PaymentRef{LogRef: LogRef{BlockHash: common.Hash{1}, TxIndex: 2, LogIndex: 3}}
		return Dataset{Status: StatusFinal, Amount: new(NewUint256(25)), Payment: payment}
	}
	for name, test := range map[string]struct {
		change func(*Dataset)
		want   bool
	}{
		"nothing changed":     {func(*Dataset) {}, true},
		"archived since":      {func(d *Dataset) { d.Archived = new(true) }, true},
		"disputed":            {func(d *Dataset) { d.Status = StatusDisputed }, false},
		"verifying again":     {func(d *Dataset) { d.Status = StatusVerifying }, false},
		"rejected":            {func(d *Dataset) { d.Status = StatusRejected }, false},
		"unpaid again":        {func(d *Dataset) { *d = Dataset{Status: StatusPending} }, false},
		"another block":       {func(d *Dataset) { d.Payment.BlockHash = common.Hash{9} }, false},
		"another transaction": {func(d *Dataset) { d.Payment.TxIndex++ }, false},
		"another log":         {func(d *Dataset) { d.Payment.LogIndex++ }, false},
		"another amount":      {func(d *Dataset) { d.Amount = new(NewUint256(26)) }, false},
	} {
		now := settled()
		test.change(&now)
		if got := SameSettlement(settled(), now); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
	}
}
