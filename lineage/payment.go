package lineage

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// JudgePayment makes the four checks that are read off the canonical block at a payment's height:
// that the block is the payment's, that its receipts are proved, that they hold the payment, and that the money moved.
func JudgePayment(payment *Event, block *BlockReport, registry common.Address, rules Rules) PaymentEvidence {
	unknown := Outcome{Result: Pending, Detail: block.obstacle(payment.Block)}
	evidence := PaymentEvidence{Canonical: unknown, Receipt: unknown, Inclusion: unknown}
	evidence.Transfer = unknown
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

	events := block.eventsOf(payment.TxIndex)
	place := slices.Index(events, *payment)
	evidence.Receipt, evidence.Transfer = judgeReceipt(payment, place >= 0, block)
	switch {
	case payment.Amount.IsZero():
		evidence.Transfer = Outcome{Result: Skipped}
	case evidence.Receipt.Result == Pass:
		evidence.TransferEvidence = judgeTransfer(events, place, block, registry, rules)
	case !rules.Applies(CheckTransfer):
		evidence.Transfer = Outcome{Result: Skipped}
	}
	return evidence
}

// judgeReceipt also says why no transfer can be looked for, if the receipt does not pass.
func judgeReceipt(payment *Event, isHeld bool, block *BlockReport) (receiptCheck, transferCheck Outcome) {
	if !isHeld {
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
	return Outcome{Result: Pass}, Outcome{}
}
