package genchain

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
)

// TopUp adds to a bounty's funds. Each whole reward that they cover raises its target by one.
type TopUp struct {
	Bounty uint64
	Amount *big.Int
	Funder common.Address // default: anvil's first account
}

func (tx TopUp) apply(r *registry, b *Block) ([]event, error) {
	bounty, known := r.bounties.get(tx.Bounty, b)
	var revert string
	switch {
	case !known:
		revert = "UnknownBounty"
	case bounty.closed:
		revert = "BountyClosed"
	case tx.Amount.Sign() == 0:
		revert = "InvalidBounty"
	}
	if revert != "" {
		return nil, fmt.Errorf("top up bounty %d: %s", tx.Bounty, revert)
	}

	bounty.remainder = new(big.Int).Add(bounty.remainder, tx.Amount)
	if bounty.Reward.Sign() > 0 {
		places, remainder := new(big.Int).QuoRem(bounty.remainder, bounty.Reward, new(big.Int))
		bounty.Target += places.Uint64()
		bounty.remainder = remainder
	}
	r.bounties.set(bounty.ID, b, bounty)
	funder := cmp.Or(tx.Funder, operator)
	return []event{b.receive(funder, tx.Amount), fundsChanged{topicToppedUp, tx.Bounty, funder, tx.Amount}}, nil
}

func (tx TopUp) message(registry common.Address) message {
	return message{from: cmp.Or(tx.Funder, operator), to: registry, value: tx.Amount, input: selTopUp.words().uint(tx.Bounty)}
}

// Refund closes a bounty, and returns to its sponsor what its pending datasets do not need.
// Unlike the reference contract it does not ask who calls. Every field but Bounty is a fault.
type Refund struct {
	Bounty uint64

	Amount *big.Int       // log and send this instead
	To     common.Address // log and pay this recipient instead of the sponsor
}

func (tx Refund) apply(r *registry, b *Block) ([]event, error) {
	bounty, known := r.bounties.get(tx.Bounty, b)
	if !known {
		return nil, fmt.Errorf("refund bounty %d: UnknownBounty", tx.Bounty)
	}
	taken := bounty.Pending + bounty.Paid
	unneeded := new(big.Int).Add(times(bounty.Reward, bounty.Target-taken), bounty.remainder)
	to, amount := cmp.Or(tx.To, bounty.Sponsor), cmp.Or(tx.Amount, unneeded)
	if b.lacks(amount) {
		return nil, fmt.Errorf("refund bounty %d: TransferFailed", tx.Bounty)
	}
	bounty.Target, bounty.remainder, bounty.closed = taken, common.Big0, true
	r.bounties.set(bounty.ID, b, bounty)
	return []event{b.send(to, amount), fundsChanged{topicRefunded, tx.Bounty, to, amount}}, nil
}

func (tx Refund) message(registry common.Address) message {
	return callTo(registry, selRefund.words().uint(tx.Bounty))
}

// Sweep is a fault: it sends the registry's funds to anyone, and changes no bounty.
type Sweep struct {
	To        common.Address
	Amount    *big.Int
	WithEvent bool // emit Swept, which the reference ABI does not have
}

func (tx Sweep) apply(_ *registry, b *Block) ([]event, error) {
	if b.lacks(tx.Amount) {
		return nil, fmt.Errorf("sweep %s: TransferFailed", tx.Amount)
	}
	events := []event{b.send(tx.To, tx.Amount)}
	if tx.WithEvent {
		events = append(events, swept(tx))
	}
	return events, nil
}

func (tx Sweep) message(registry common.Address) message {
	return callTo(registry, selSweep.words().address(tx.To).amount(tx.Amount).bool(tx.WithEvent))
}

// ForceValue gives value to the registry by selfdestruct, which runs none of its code. A trace shows it.
type ForceValue struct {
	Amount *big.Int
	Logged bool // emit the chain's system log; without it, nothing on Arc shows where the value came from
}

func (tx ForceValue) apply(r *registry, b *Block) ([]event, error) {
	m := &movement{from: forwarder, to: r.address, amount: tx.Amount, log: TransferNone, forced: true}
	if tx.Logged {
		m.log = b.chain.config.Transfer
	}
	return []event{b.move(m)}, nil
}

func (tx ForceValue) message(registry common.Address) message {
	return callTo(forwarder, words{}.address(registry).amount(tx.Amount))
}
