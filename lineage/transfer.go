package lineage

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
)

// Transfer is a movement of money, as a log or a trace records it.
type Transfer struct {
	From, To common.Address
	// Amount is in base units.
	Amount  Uint256
	TxHash  common.Hash
	TxIndex uint64
	// LogIndex is the log's, or for a trace the transfer's place among those of its block.
	LogIndex uint64
}

// TokenTransfer is a transfer of any ERC-20 token.
type TokenTransfer struct {
	Transfer
	Token common.Address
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

// Received is what a transaction's transfers bring the contributor for the payment at one place among its events.
// It is zero if no transfer is left for that payment, and never more than was announced.
func Received(events []Event, place int, transfers []Transfer, registry common.Address) Uint256 {
	recipient := events[place].Account
	var announced, sent []Uint256
	var own int
	for i := range events {
		if i == place {
			own = len(announced)
		}
		if event := &events[i]; event.Kind == DatasetPaid && event.Account == recipient {
			announced = append(announced, event.Amount)
		}
	}
	for _, transfer := range transfers {
		if transfer.From == registry && transfer.To == recipient {
			sent = append(sent, transfer.Amount)
		}
	}
	return PairPayments(announced, sent)[own]
}

// PairPayments gives each amount that one transaction announces to one recipient the amount sent for it, or zero.
// A transfer backs one payment, of at least its own amount. The two need not be adjacent, or in any order.
// No fee is assumed, so that the same pairs hold under any.
func PairPayments(announced, sent []Uint256) (received []Uint256) {
	covers := func(due, amount Uint256) bool { return amount.Compare(due) <= 0 }
	if slices.EqualFunc(announced, sent, covers) {
		return sent
	}

	received = make([]Uint256, len(announced))
	left := slices.SortedFunc(slices.Values(sent), Uint256.Compare)
	take := func(payment, transfer int) {
		received[payment] = left[transfer]
		left = slices.Delete(left, transfer, transfer+1)
	}
	for i, due := range announced {
		if at, isExact := slices.BinarySearchFunc(left, due, Uint256.Compare); isExact {
			take(i, at)
		}
	}
	for i, due := range announced {
		smaller, _ := slices.BinarySearchFunc(left, due, Uint256.Compare)
		if received[i].IsZero() && smaller > 0 {
			take(i, smaller-1)
		}
	}
	return received
}
