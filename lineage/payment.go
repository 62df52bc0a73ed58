package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// JudgePayment makes the four checks that are read off the canonical block at a payment's height:
// that the block is the payment's, that its receipts are proved, that they hold the payment, and that the money moved.
func JudgePayment(payment *Event, block *BlockReport, registry common.Address, rules Rules) PaymentEvidence {
	unknown := Outcome{Result: Pending, Detail: block.obstacle(payment.Block)}
	evidence := PaymentEvidence{Canonical: unknown, Receipt: unknown, Inclusion: unknown, Transfer: unknown}
	if block.Unread != nil || block.Block != payment.Block {
		return evidence
	}
	evidence.Canonical = Outcome{Result: Pass}

	if block.Unproved != nil {
		// Receipts that miss their root are a bad answer, and so neither accuse nor clear anybody.
		// A pass from them would later be joined to a pass of inclusion from other receipts.
		return evidence
	}
	evidence.Inclusion = Outcome{Result: Pass}
	if block.Proof == nil {
		evidence.Inclusion = Outcome{Result: Skipped}
	}

	evidence.Receipt, evidence.Transfer = judgeReceipt(payment, block, registry)
	// Where no system log can bear a payment out, a trace can still refute it.
	refuted := block.Traced && evidence.Transfer.Result == Fail
	if payment.Amount.IsZero() || !rules.Applies(CheckTransfer) && !refuted {
		evidence.Transfer = Outcome{Result: Skipped}
	}
	return evidence
}

// judgeReceipt looks for a transfer only in a receipt that has passed.
func judgeReceipt(payment *Event, block *BlockReport, registry common.Address) (receiptCheck, transferCheck Outcome) {
	events := EventsOf(block.Logs)
	place := slices.Index(events, *payment)
	if place < 0 {
		return Outcome{Result: Fail, Detail: "the block's receipts do not hold this log"},
			Outcome{Result: Pending, Detail: "there is no receipt to look in"}
	}
	receipt := block.Receipts[payment.TxIndex]
	if receipt.BlockHash != block.Block.Hash {
		detail := fmt.Sprintf("%s says that the receipt is from block %s, not %s",
			block.Endpoint, receipt.BlockHash.Hex(), block.Block.Hash.Hex())
		return Outcome{Result: Pending, Detail: detail}, Outcome{Result: Pending, Detail: detail}
	}
	if !receipt.Succeeded {
		const detail = "the transaction failed"
		return Outcome{Result: Fail, Detail: detail}, Outcome{Result: Pending, Detail: detail}
	}

	first := place
	for first > 0 && events[first-1].TxIndex == payment.TxIndex {
		first--
	}
	if !HasTransfer(payment, events[first:place], receipt.Transfers, registry) {
		lacking := "the receipt has no system log"
		if block.Traced {
			lacking = "the transaction's trace has no call"
		}
		detail := fmt.Sprintf("%s that moves %s from the registry to %s",
			lacking, payment.Amount, hexutil.Encode(payment.Account[:]))
		return Outcome{Result: Pass}, Outcome{Result: Fail, Detail: detail}
	}
	return Outcome{Result: Pass}, Outcome{Result: Pass}
}

// Transfer is a movement of the chain's own coin, as one of Arc's system logs or a trace records it.
type Transfer struct {
	From, To common.Address
	// Amount has 18 decimals.
	Amount  Uint256
	TxHash  common.Hash
	TxIndex uint64
	// LogIndex is the log's, or for a trace the transfer's place among those of its block.
	LogIndex uint64
}

// HasTransfer reports whether one of a receipt's transfers is left for a payment, once each payment among the
// receipt's earlier events has taken its own. A payment and its transfer need not be adjacent, or in any order:
// the recipient's own logs can lie between them.
func HasTransfer(payment *Event, earlier []Event, transfers []Transfer, registry common.Address) bool {
	left := 0
	for _, transfer := range transfers {
		if transfer.From == registry && transfer.To == payment.Account && transfer.Amount == payment.Amount {
			left++
		}
	}
	for i := range earlier {
		other := &earlier[i]
		if other.Kind == DatasetPaid && other.Account == payment.Account && other.Amount == payment.Amount {
			left--
		}
	}
	return left > 0
}

// Involves reports whether the account is the sender or the recipient.
func (t Transfer) Involves(account common.Address) bool { return t.From == account || t.To == account }

// NetInflow is what some transfers bring an account, less what they take from it.
func NetInflow(account common.Address, transfers []Transfer) (net Amount) {
	for _, transfer := range transfers {
		if transfer.To == account {
			net = net.Plus(transfer.Amount.Amount())
		}
		if transfer.From == account {
			net = net.Minus(transfer.Amount.Amount())
		}
	}
	return net
}
