package lineage

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// TraceSupport is what speaks for a trace, which nothing can prove. The zero value is that of a block whose trace was not read.
type TraceSupport uint8

// The kinds of support.
const (
	// TraceOnlyPays tells nothing beyond the block's proved payments.
	TraceOnlyPays TraceSupport = iota + 1
	// TraceFitsBalance adds up to the change of the registry's balance in its block, and TraceMissesBalance does not.
	TraceFitsBalance
	TraceMissesBalance
	// TraceUnchecked could not be compared, since that state is refused.
	TraceUnchecked
)

// KeptTrace is the registry's transfers in one block, as a node once traced them.
type KeptTrace struct{ Transfers []Transfer }

// CompareTrace holds a block's transfers against the registry's balance before and after it. Either is nil if it was refused.
func CompareTrace(transfers []Transfer, registry common.Address, before, after *Amount) TraceSupport {
	switch {
	case before == nil || after == nil:
		return TraceUnchecked
	case after.Minus(*before).Equal(NetInflow(registry, transfers)):
		return TraceFitsBalance
	}
	return TraceMissesBalance
}

// TakeTrace makes the block's transfers those of its trace.
func (r *BlockReport) TakeTrace(transfers []Transfer) {
	r.Transfers, r.Traced = transfers, true
	for index, receipt := range r.Receipts {
		receipt.Transfers = transfersOf(index, transfers)
		r.Receipts[index] = receipt
	}
}

// PaymentsAreAmong reports whether each of the block's payments has one of these transfers to itself, in its own transaction.
func (r *BlockReading) PaymentsAreAmong(transfers []Transfer, registry common.Address, maxFee Fee) bool {
	for i := range r.Logs {
		payment := &r.Logs[i].Event
		if !payment.movesMoney() {
			continue
		}
		events := r.eventsOf(payment.TxIndex)
		received := Received(events, slices.Index(events, *payment), transfersOf(payment.TxIndex, transfers), registry)
		if !maxFee.Allows(payment.Amount, received) {
			return false
		}
	}
	return true
}

// OnlyPays reports whether these transfers are the block's payments and no more, and no log suggests another.
// What is withheld as a fee is more than the logs tell.
func (r *BlockReading) OnlyPays(transfers []Transfer, registry common.Address) bool {
	payments := 0
	for _, log := range r.Logs {
		if !log.Kind.OfDataset() {
			return false
		}
		if log.movesMoney() {
			payments++
		}
	}
	return payments == len(transfers) && r.PaymentsAreAmong(transfers, registry, 0)
}

func (e *Event) movesMoney() bool { return e.Kind == DatasetPaid && !e.Amount.IsZero() }
