package proof

import (
	"fmt"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// maxFee is the checker's own, or else the file's.
func (c *checker) maxFee() lineage.Fee {
	if c.trust.MaxFee != nil {
		return *c.trust.MaxFee
	}
	return c.file.MaxFee
}

// needFee notes that a claim holds only by a fee. Any shortfall is within some fee, so the file's word is not enough.
func (c *checker) needFee() {
	if c.trust.MaxFee == nil && !c.neededFee {
		c.cannotCheck("max_fee", c.file.MaxFee,
			"the contributor received less than the reward: if the registry may withhold that, give --max-fee "+c.file.MaxFee.String())
	}
	c.neededFee = true
}

// checkCurrency takes no token on the file's word, since a registry can move a worthless one.
func (c *checker) checkCurrency(payment *logged) {
	const name = "currency"
	claimed, token := c.dataset.Currency, c.file.Policy.Token
	pinned := c.trust.Token
	// Version 1 has no currency.
	isLeftOut := claimed == lineage.Currency{} && c.file.Version == 1
	switch {
	case pinned != nil && *pinned != token:
		c.fail(name, lineage.CurrencyName(token), "the proof is not of a payment in %s", lineage.CurrencyName(*pinned))
	case claimed.Address != token:
		c.fail(name, lineage.CurrencyName(claimed.Address), "the file's policy has %s", lineage.CurrencyName(token))
	case token == common.Address{}:
		if !isLeftOut && claimed != lineage.Coin(c.dataset.ChainID) {
			c.warn(fmt.Sprintf("The file's currency is not the coin of chain %d, which is what its amount is in.", c.dataset.ChainID))
		}
	case pinned == nil:
		c.cannotCheck(name, lineage.CurrencyName(token),
			"only the file says that the registry pays in that token: if you know that it does, give --token "+show(token))
	default:
		c.hold(name, lineage.CurrencyName(token), payment.doubt)
		c.hold(name+".symbol", fmt.Sprintf("%s, with %d decimals", claimed.Symbol, claimed.Decimals), doubtIndexer)
	}
}

// checkTransfer applies the indexer's own rule to the payment's receipt.
func (c *checker) checkTransfer(payment *logged) {
	const name = "transfer"
	d, amount := c.dataset, payment.event.Amount
	c.payout = lineage.PaidInFull(amount)
	asset := chain.Asset{ChainID: d.ChainID, Token: c.file.Policy.Token}
	if !asset.Logged() || amount.IsZero() {
		c.checkUnloggedTransfer(payment)
		return
	}

	events := make([]lineage.Event, len(payment.Logs))
	for i, log := range payment.Logs {
		events[i] = c.read(c.contract, log)
	}
	received := lineage.Received(events, payment.place, asset.Transfers(payment.Logs), d.Registry)
	log := lineage.TransferLogName(asset.Token)
	switch {
	case received == amount:
		c.hold(name, "a "+log+" moves the amount from the registry to the contributor", payment.doubt)
	case c.maxFee().Allows(amount, received):
		c.payout.Received = received
		c.needFee()
		c.hold(name, fmt.Sprintf("a %s moves %s from the registry to the contributor", log, received), payment.doubt)
	case received.IsZero():
		c.fail(name, d.Checks.Transfer.Result, "the receipt has no %s that moves the amount from the registry to the contributor", log)
	default:
		c.fail(name, d.Checks.Transfer.Result,
			"only %s moved to the contributor, and the rest is more than a fee of %s", received, c.maxFee())
	}
}

func (c *checker) checkUnloggedTransfer(payment *logged) {
	const name = "transfer"
	// A trace may have refuted the payment, and no file can prove a trace.
	claimed := c.dataset.Checks.Transfer.Result
	if claimed != lineage.Skipped && claimed != lineage.Fail {
		c.fail(name, claimed, "no transfer is logged for this amount on chain %d", c.dataset.ChainID)
	}
	c.hold(name, claimed, "only Arc and tokens log transfers, and none for a zero amount")
	if c.trust.ChainID == nil && !payment.event.Amount.IsZero() {
		c.warn("No transfer was looked for, since the file says that its chain is not Arc. Pin the chain with --chain-id.")
	}
}
