package escrow

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// payment is a DatasetPaid, with the outflow that would back it.
type payment struct {
	*Event
	flow flow
	// withheld is what the contributor does not get of the reward. It leaves the bounty's escrow with the payment,
	// and the registry then or later, as a fee.
	withheld lineage.Amount
	isBacked bool
}

// readPayments works out what each of the transaction's payments sent and withheld, before any of its transfers is booked.
func (t *transaction) readPayments() {
	t.feeRoom = t.books.Totals.keptFees()
	for _, event := range t.events {
		if event.Kind == lineage.DatasetPaid && !event.Amount.IsZero() {
			t.payments = append(t.payments, &payment{Event: event, flow: flow{Out, event.Account, event.Amount}})
		}
	}
	if len(t.payments) == 0 {
		return
	}
	if t.books.MaxFee > 0 {
		t.deductFees()
	}

	outflows := map[flow]int{}
	for _, transfer := range t.transfers {
		if f, moves := t.flowOf(transfer); moves {
			outflows[f]++
		}
	}
	t.unbooked = map[flow][]*payment{}
	for _, p := range t.payments {
		if p.isBacked = len(t.unbooked[p.flow]) < outflows[p.flow]; p.isBacked {
			t.unbooked[p.flow] = append(t.unbooked[p.flow], p)
			t.ownFees = t.ownFees.Plus(p.withheld)
		}
	}
	t.feeRoom = t.feeRoom.Plus(t.ownFees)
}

// deductFees pairs payments with transfers as the transfer check does.
func (t *transaction) deductFees() {
	announced, sent := map[common.Address][]lineage.Uint256{}, map[common.Address][]lineage.Uint256{}
	for _, p := range t.payments {
		announced[p.Account] = append(announced[p.Account], p.Amount)
	}
	for _, transfer := range t.transfers {
		if transfer.From == t.books.Registry {
			sent[transfer.To] = append(sent[transfer.To], transfer.Amount)
		}
	}
	received := map[common.Address][]lineage.Uint256{}
	for recipient := range announced {
		received[recipient] = lineage.PairPayments(announced[recipient], sent[recipient])
	}

	for _, p := range t.payments {
		if amount := received[p.Account][0]; t.books.MaxFee.Allows(p.Amount, amount) {
			p.flow.amount = amount
		}
		received[p.Account] = received[p.Account][1:]
		p.withheld = p.reward(t.books.MaxFee).Amount().Minus(p.flow.amount.Amount())
	}
}

// reward is what the payment was of. Only a reward that its bounty is known to have had can be more than the event's
// amount, so that money which leaves beside a payment in full is never a fee.
func (p *payment) reward(maxFee lineage.Fee) lineage.Uint256 {
	payout := lineage.Payout{Announced: p.Amount, Received: p.flow.amount}
	fits := func(reward lineage.Uint256) bool { return payout.Fits(reward, maxFee) }
	// A registry may pay the reward that a dataset was submitted under, so the one in force need not fit.
	for _, rewards := range [...][]lineage.Uint256{p.RewardsInForce, p.Rewards} {
		if slices.Contains(rewards, p.Amount) {
			return p.Amount
		}
		if i := slices.IndexFunc(rewards, fits); i >= 0 {
			return rewards[i]
		}
	}
	return p.Amount
}

func (t *transaction) postPayment(movement Movement, p *payment) {
	movement.Kind, movement.DatasetID, movement.BountyID = Payment, &p.DatasetID, p.PaidFrom
	t.books.withhold(p.PaidFrom, p.withheld)
	t.post(movement)
}

// bookUnbacked takes a payment's event at its word while its block is not examined: the balance will show if it is wrong.
func (t *transaction) bookUnbacked(p *payment) {
	if t.block.Examined != "" || p.Account == t.books.Registry {
		t.booking.Unmoved = append(t.booking.Unmoved, p.DatasetID)
		return
	}
	t.postPayment(t.movementOf(p.flow, FromEvent), p)
}
