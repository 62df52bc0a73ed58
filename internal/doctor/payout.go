package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier"
)

// So many payments are tried from each end of the history, to tell how a registry pays from a run of payments that went wrong.
const (
	oldestPayments = 2
	newestPayments = 4
)

// triedPayment is a payment with what indexing would find of its money.
type triedPayment struct {
	*lineage.Event
	lineage.TransferEvidence
	// bounty is that of its dataset's record.
	bounty lineage.Uint256
}

// isUnbacked is true if none of its money was found.
func (p triedPayment) isUnbacked() bool {
	return p.Transfer.Result == lineage.Fail && p.Received == nil
}

func (p triedPayment) mayBeBacked() bool { return !p.isUnbacked() }

// findToken reads the token that the settings or the ledger name, and reports whether the currency is known.
func (d *doctor) findToken(ctx context.Context) bool {
	var err error
	if d.token, err = d.config.Settings.PaysIn(ctx, d.node.Client, d.known); err != nil {
		d.registry.fail("token", "%v", err)
	}
	return err == nil
}

// examinePayouts tries some payments as indexing would: in which currency they moved, whether they did, and less what fee.
func (d *doctor) examinePayouts(ctx context.Context, s *sample) {
	registry := chain.Registry{Client: d.node.Client, Address: d.config.Registry, Contract: d.contract, Token: d.token}
	payments := d.tryPayments(ctx, registry, s)
	if len(payments) == 0 {
		d.examineFunding(ctx, registry, s.first(lineage.BountyCreated))
		d.registry.skip("payout", "no payment could be read to try it on")
		return
	}
	if other, found := d.findOtherCurrency(ctx, registry, payments); found {
		registry.Token = other
		payments = d.tryPayments(ctx, registry, s)
	} else if d.token.IsToken() {
		d.registry.ok("token", "amounts are in %s, with %d decimals", d.token.Symbol, d.token.Decimals)
	}
	d.examineBacking(payments)
	if payments = slices.DeleteFunc(payments, triedPayment.isUnbacked); len(payments) > 0 {
		d.soundPayment = payments[0].Event
		d.examineFee(ctx, registry, s, payments)
	}
}

// tryPayments gives the newest first. It leaves out those that cannot be read: the endpoint's and the ABI's own tests tell why.
func (d *doctor) tryPayments(ctx context.Context, registry chain.Registry, s *sample) (tried []triedPayment) {
	var tasks []lineage.ChainTask
	for i, e := range slices.Backward(s.events) {
		if e.Kind == lineage.DatasetPaid && !e.Amount.IsZero() {
			task := lineage.ChainTask{DatasetID: e.DatasetID, Payment: &s.events[i], ReadPayment: true, NewestBlock: e.Block.Number}
			tasks = append(tasks, task)
		}
	}
	if len(tasks) > newestPayments+oldestPayments {
		tasks = slices.Delete(tasks, newestPayments, len(tasks)-oldestPayments)
	}
	if len(tasks) == 0 {
		return nil
	}
	gathered, _ := verifier.NewChain(registry, d.options.Binding(registry).Rules).Gather(ctx, nil, tasks)
	for i, evidence := range gathered.Evidence {
		if evidence.Payment.Receipt.Result == lineage.Pass && evidence.State != nil {
			tried = append(tried, triedPayment{tasks[i].Payment, evidence.Payment.TransferEvidence, evidence.State.Record.BountyID})
		}
	}
	return tried
}

// findOtherCurrency suggests the one that a payment moved in, if no payment moved in the one that is set.
func (d *doctor) findOtherCurrency(ctx context.Context, registry chain.Registry, payments []triedPayment) (lineage.Currency, bool) {
	if slices.ContainsFunc(payments, triedPayment.mayBeBacked) {
		return lineage.Currency{}, false
	}
	for _, payment := range payments {
		if payment.OtherToken != (common.Address{}) {
			return d.suggestToken(ctx, payment.OtherToken, fmt.Sprintf("the contributor of dataset %s was paid in", payment.DatasetID))
		}
	}
	return lineage.Currency{}, d.token.IsToken() && d.suggestCoin(ctx, registry, payments[0].Event)
}

// suggestToken takes evidence that the token's name completes.
func (d *doctor) suggestToken(ctx context.Context, address common.Address, evidence string) (lineage.Currency, bool) {
	token, err := d.node.Token(ctx, address, d.config.Registry)
	if err != nil {
		d.registry.fail("token", "%s a token that cannot be followed: %v", evidence, err.Error())
		return token, false
	}
	evidence += " the token " + token.Symbol
	d.registry.fail("token", "%s, so each payment would be disputed: use --token %s", evidence, hexutil.Encode(address[:]))
	d.suggest("token", evidence, hexutil.Encode(address[:]))
	return token, true
}

// suggestCoin reports whether a payment that did not move in the token moved in the chain's own coin.
func (d *doctor) suggestCoin(ctx context.Context, registry chain.Registry, payment *lineage.Event) bool {
	registry.Token = lineage.Currency{}
	inCoin := d.tryPayments(ctx, registry, &sample{events: []lineage.Event{*payment}})
	if len(inCoin) == 0 || inCoin[0].isUnbacked() {
		return false
	}
	evidence := fmt.Sprintf("the payment of dataset %s moved no %s", payment.DatasetID, d.token.Symbol)
	d.registry.fail("token", "%s: if the registry pays in the chain's own coin, use --token none", evidence)
	d.suggest("token", evidence, "none")
	return true
}

// examineFunding finds the token of a registry that has paid nothing yet, by what came with a bounty's creation.
func (d *doctor) examineFunding(ctx context.Context, registry chain.Registry, creation *lineage.Event) {
	if creation == nil || creation.Amount.IsZero() {
		return
	}
	coversReward := func(t lineage.Transfer) bool {
		return t.To == registry.Address && t.Amount.Compare(creation.Amount) >= 0
	}
	var tokens []lineage.TokenTransfer
	d.node.EachBlock(ctx, []uint64{creation.Block.Number}, func(_ uint64, block *chain.Block, err error) {
		if err == nil && creation.TxIndex < uint64(len(block.Receipts)) {
			tokens = registry.Asset().OtherTokens(block.Receipts[creation.TxIndex].Logs)
		}
	})
	if i := slices.IndexFunc(tokens, func(t lineage.TokenTransfer) bool { return coversReward(t.Transfer) }); i >= 0 {
		d.suggestToken(ctx, tokens[i].Token, fmt.Sprintf("bounty %s was funded in", creation.BountyID))
	}
}

// examineBacking fails a registry none of whose payments sends the contributor anything.
func (d *doctor) examineBacking(payments []triedPayment) {
	unbacked := slices.DeleteFunc(slices.Clone(payments), triedPayment.mayBeBacked)
	isUntold := func(p triedPayment) bool { return p.Transfer.Result == lineage.Skipped }
	switch {
	case len(unbacked) > 0 && len(unbacked) == len(payments):
		d.registry.fail("payout", "the payment of dataset %s sent its contributor nothing. The registry may credit contributors, "+
			"who withdraw later: that way of paying is not supported, and each such payment would be disputed", unbacked[0].DatasetID)
	case len(unbacked) > 0:
		d.registry.warn("payout", "the payment of dataset %s sent its contributor nothing, and would be disputed", unbacked[0].DatasetID)
	case len(payments) == 0 || slices.ContainsFunc(payments, isUntold):
		d.registry.skip("payout", "without a trace, nothing shows where a payment's money went")
	default:
		d.registry.ok("payout", "each of %d payment(s) that were tried sends money to its contributor", len(payments))
	}
}
