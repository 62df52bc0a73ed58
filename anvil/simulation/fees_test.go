package simulation

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/simulation/model"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxFee is 2.5%, or one part in feeParts.
const (
	maxFee   = lineage.Fee(25_000)
	feeParts = 40
)

var treasury = common.Address{0x7e}

func (s *simulation) takesFees() bool { return s.seed%4 == 3 }

// payLessFee is an honest payment. A registry that takes a fee keeps it for now, and announces either amount.
func (s *simulation) payLessFee(d *model.Dataset) call {
	fee := new(big.Int).Quo(d.Reward, big.NewInt(feeParts))
	if !s.takesFees() || fee.Sign() == 0 {
		return s.pay(d, genchain.Pay{})
	}
	net := new(big.Int).Sub(d.Reward, fee)
	c := s.pay(d, pick(s, genchain.Pay{Amount: net}, genchain.Pay{Withheld: fee}))
	c.event.Fee, c.event.Transfer.Amount = fee, net
	return c
}

func (s *simulation) keepsFees() bool {
	return s.takesFees() && s.head.Movements().KeptFees().Sign() > 0
}

// collectFees takes out what earlier blocks withheld, and now and then one unit more.
func (s *simulation) collectFees() call {
	amount := s.head.Movements().KeptFees()
	if s.chance(s.misbehaviour) {
		amount = new(big.Int).Add(amount, common.Big1)
	}
	return sweep(genchain.Sweep{To: treasury, Amount: amount, WithEvent: s.chance(50)})
}
