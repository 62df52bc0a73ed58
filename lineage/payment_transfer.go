package lineage

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// TransferBasis is what tells whether a payment moved, on a chain that logs no transfers. A higher one tells more.
type TransferBasis uint8

// The bases.
const (
	// ByReceipt can only show that a token was paid instead.
	ByReceipt TransferBasis = iota
	// ByBalances can only show that nothing was paid.
	ByBalances
	ByTrace
)

// TransferEvidence is what a payment's block showed of its money.
type TransferEvidence struct {
	// Transfer fails unless all that was announced moved. Whether the rest may be a fee is left to the decision.
	Transfer Outcome `json:"transfer,omitzero" cbor:"4,keyasint,omitzero"`
	// Received is set if the contributor received a part of the amount.
	Received *Uint256 `json:"received,omitempty" cbor:"5,keyasint,omitempty"`
	// OtherToken is set if the contributor received that token, and none of the registry's currency.
	OtherToken common.Address `json:"other_token,omitzero" cbor:"6,keyasint,omitzero"`
	Basis      TransferBasis  `json:"transfer_basis,omitempty" cbor:"7,keyasint,omitempty"`
}

// after lets no try replace what an earlier one concluded on a better basis.
func (e TransferEvidence) after(prior TransferEvidence) TransferEvidence {
	if e.Basis < prior.Basis || e.Transfer.yieldsTo(prior.Transfer) {
		return prior
	}
	return e
}

// judgeTransfer takes the events of a payment's transaction, and the payment's place among them.
func judgeTransfer(events []Event, place int, block *BlockReport, registry common.Address, rules Rules) (evidence TransferEvidence) {
	payment := &events[place]
	if !rules.Applies(CheckTransfer) && !block.Traced {
		return judgeUntraced(payment, block, registry, rules.Currency)
	}
	lacking := "the receipt has no " + TransferLogName(rules.Currency.Address)
	if block.Traced {
		evidence.Basis, lacking = ByTrace, "the transaction's trace has no call"
	}

	receipt := block.Receipts[payment.TxIndex]
	contributor, announced := hexutil.Encode(payment.Account[:]), rules.Currency.describe(payment.Amount.Big())
	switch received := Received(events, place, receipt.Transfers, registry); {
	case received == payment.Amount:
		evidence.Transfer.Result = Pass
	case received.IsZero():
		evidence.refute(payment, receipt, fmt.Sprintf("%s that moves %s from the registry to %s", lacking, announced, contributor))
	default:
		evidence.Received = &received
		evidence.Transfer = Outcome{Result: Fail, Detail: fmt.Sprintf(
			"only %s of the announced %s moved from the registry to %s: if the rest is a fee, see --max-fee",
			rules.Currency.describe(received.Big()), announced, contributor)}
	}
	return evidence
}

// TransferLogName says which logs record the transfers of a token, or with the zero address those of Arc's coin.
func TransferLogName(token common.Address) string {
	if token == (common.Address{}) {
		return "system log"
	}
	return "Transfer log of " + CurrencyName(token)
}

// judgeUntraced can refute a payment, and cannot bear one out.
func judgeUntraced(payment *Event, block *BlockReport, registry common.Address, currency Currency) TransferEvidence {
	evidence := TransferEvidence{Transfer: Outcome{Result: Skipped}}
	if _, known := block.BalanceChanges[registry]; known {
		evidence.Basis = ByBalances
		if !block.registryKept(payment, registry) {
			return evidence
		}
	}
	receipt := block.Receipts[payment.TxIndex]
	gain, known := block.BalanceChanges[payment.Account]
	switch {
	case known && gain.Sign() <= 0:
		evidence.refute(payment, receipt, fmt.Sprintf("in block %d the registry's balance did not fall by %s, and that of %s did not rise",
			payment.Block.Number, currency.describe(payment.Amount.Big()), hexutil.Encode(payment.Account[:])))
	case !known && receipt.tokenPaying(payment) != common.Address{}:
		evidence.refute(payment, receipt, "nothing shows that the chain's own coin moved")
	}
	return evidence
}

func (e *TransferEvidence) refute(payment *Event, receipt Receipt, detail string) {
	if e.OtherToken = receipt.tokenPaying(payment); e.OtherToken != (common.Address{}) {
		detail += "; the contributor received a token instead: if the registry pays in that, use --token " + hexutil.Encode(e.OtherToken[:])
	}
	e.Transfer = Outcome{Result: Fail, Detail: detail}
}

// tokenPaying is a token of which the contributor received about the announced amount, or the zero address.
// One that was minted for the occasion is a badge, and no payment.
func (r Receipt) tokenPaying(payment *Event) common.Address {
	for _, transfer := range r.OtherTokens {
		isMint := transfer.From == common.Address{}
		isAboutTheAmount := transfer.Amount.Compare(payment.Amount) <= 0 && isOverHalf(transfer.Amount.Big(), payment.Amount)
		if transfer.To == payment.Account && isAboutTheAmount && !isMint {
			return transfer.Token
		}
	}
	return common.Address{}
}

// isOverHalf tells a payment less its fee from the fee.
func isOverHalf(part *big.Int, whole Uint256) bool {
	return new(big.Int).Lsh(part, 1).Cmp(whole.Big()) > 0
}

// registryKept reports whether the registry's balance fell by too little to have made a payment.
func (r *BlockReport) registryKept(payment *Event, registry common.Address) bool {
	change := r.BalanceChanges[registry]
	return !isOverHalf(new(big.Int).Neg(change.Big()), payment.Amount)
}

// DoubtfulRecipients lists those whose payments the change in the registry's balance does not cover.
// Money may have come in as well, so their own balances must tell.
func (r *BlockReport) DoubtfulRecipients(registry common.Address) (recipients []common.Address) {
	for i := range r.Logs {
		payment := &r.Logs[i].Event
		isDoubtful := payment.movesMoney() && r.registryKept(payment, registry)
		if isDoubtful && !slices.Contains(recipients, payment.Account) {
			recipients = append(recipients, payment.Account)
		}
	}
	return recipients
}

// eventsOf lists the registry's events in one of the block's transactions.
func (r *BlockReading) eventsOf(txIndex uint64) (events []Event) {
	for i := range r.Logs {
		if r.Logs[i].TxIndex == txIndex {
			events = append(events, r.Logs[i].Event)
		}
	}
	return events
}

func transfersOf(txIndex uint64, transfers []Transfer) []Transfer {
	return slices.DeleteFunc(slices.Clone(transfers), func(transfer Transfer) bool { return transfer.TxIndex != txIndex })
}
