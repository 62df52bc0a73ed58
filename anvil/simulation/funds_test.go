package simulation

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
)

// A sweep is more than any unbacked small payments, and forced value more than any small sweeps. So none of
// them cancel in the balance, which on a chain without system logs would rightly go unseen.
const (
	smallestSweep  = 200
	smallestForced = 1_000_000
	bountyTarget   = 1000
)

// wrongRecipient is who the generated chain pays for TransferWrongRecipient.
var wrongRecipient = common.HexToAddress("0xdEaD")

func (s *simulation) logsTransfers() bool { return s.node.Transfer != genchain.TransferNone }

func sponsorOf(bounty uint64) common.Address { return common.Address{0x5b, byte(bounty)} }

func nextBounty(r *model.Registry) uint64 { return uint64(len(r.Bounties)) + 1 }

func openBounties(r *model.Registry) (ids []uint64) {
	for i, bounty := range r.Bounties {
		if !bounty.Closed {
			ids = append(ids, uint64(i+1))
		}
	}
	return ids
}

func fund(id uint64, reward *big.Int) call {
	funds := &model.Transfer{Party: sponsorOf(id), Amount: new(big.Int).Mul(reward, big.NewInt(bountyTarget))}
	return call{
		genchain.CreateBounty{Sponsor: funds.Party, Reward: reward, Target: bountyTarget},
		&model.Event{Kind: model.Fund, Bounty: id, Amount: reward, Transfer: funds},
	}
}

func topUp(bounty uint64, funder common.Address, amount *big.Int) call {
	return call{
		genchain.TopUp{Bounty: bounty, Funder: funder, Amount: amount},
		&model.Event{Kind: model.TopUp, Bounty: bounty, Transfer: &model.Transfer{Party: funder, Amount: amount}},
	}
}

// refund makes a refund, with whatever faults tx has.
func refund(r *model.Registry, tx genchain.Refund) call {
	sent := &model.Transfer{Out: true, Party: sponsorOf(tx.Bounty), Amount: r.Refundable(tx.Bounty)}
	if tx.Amount != nil {
		sent.Amount = tx.Amount
	}
	if tx.To != (common.Address{}) {
		sent.Party = tx.To
	}
	return call{tx, &model.Event{Kind: model.Refund, Bounty: tx.Bounty, Transfer: sent}}
}

func sweep(tx genchain.Sweep) call {
	sent := &model.Transfer{Out: true, Party: tx.To, Amount: tx.Amount}
	return call{tx, &model.Event{Kind: model.Sweep, Silent: !tx.WithEvent, Transfer: sent}}
}

func (s *simulation) force(tx genchain.ForceValue) call {
	given := &model.Transfer{Amount: tx.Amount, Hidden: s.logsTransfers() && !tx.Logged}
	return call{tx, &model.Event{Kind: model.Force, Silent: true, Transfer: given}}
}

// transferOf is what a payment really moves out of the registry, or nil.
func transferOf(tx genchain.Pay, payment *model.Event) *model.Transfer {
	sent := &model.Transfer{Out: true, Party: payment.Contributor, Amount: payment.Amount}
	switch {
	case tx.Transfer == genchain.TransferWrongAmount:
		sent.Amount = new(big.Int).Add(payment.Amount, common.Big1)
	case tx.Transfer == genchain.TransferWrongRecipient:
		sent.Party = wrongRecipient
	case payment.Unbacked:
		return nil
	}
	return sent
}

func (s *simulation) amountFrom(smallest uint64) *big.Int {
	return new(big.Int).SetUint64(s.between(smallest, 4*smallest))
}

// moveFunds is a call that moves money for no dataset. Some bounty must be open.
func (s *simulation) moveFunds(r *model.Registry) call {
	bounty := s.between(1, uint64(len(r.Bounties)))
	switch {
	case s.chance(s.misbehaviour + s.misbehaviour/2):
		return s.steal(r, bounty)
	case s.keepsFees() && s.chance(30):
		return s.collectFees()
	case s.chance(15):
		return s.force(genchain.ForceValue{Amount: s.amountFrom(smallestForced), Logged: s.chance(50)})
	case s.chance(40):
		return refund(r, genchain.Refund{Bounty: bounty})
	}
	bounty = pick(s, openBounties(r)...)
	return topUp(bounty, pick(s, sponsorOf(bounty), outsider), s.amountFrom(smallestSweep))
}

func (s *simulation) steal(r *model.Registry, bounty uint64) call {
	amount := s.amountFrom(smallestSweep)
	switch s.random.IntN(6) {
	case 0:
		return refund(r, genchain.Refund{Bounty: bounty, To: outsider})
	case 1:
		return refund(r, genchain.Refund{Bounty: bounty, Amount: amount.Add(amount, r.Bounties[bounty-1].Funds)})
	case 2:
		amount.Add(amount, new(big.Int).Div(r.Balance, common.Big3))
	}
	thief := pick(s, outsider, outsider, sponsorOf(bounty), contributors[0])
	return sweep(genchain.Sweep{To: thief, Amount: amount, WithEvent: s.chance(50)})
}
