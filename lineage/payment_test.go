package lineage

import (
	"errors"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
)

var paymentRegistry = common.Address{0xe0}

// paymentCase is a payment, and a report on its block that passes all four checks. Tests spoil it.
type paymentCase struct {
	payment Event
	block   BlockReport
	// receipt is the payment's own.
	receipt Receipt
	rules   Rules
}

func soundPayment() *paymentCase {
	payment := *settled().payment
	payment.TxIndex, payment.LogIndex = 3, 9
	return &paymentCase{
		payment: payment,
		block:   BlockReport{BlockReading: BlockReading{Block: payment.Block, Logs: []Log{{Event: payment}}, Proof: []byte{1}}},
		receipt: Receipt{
			Succeeded: true,
			BlockHash: payment.Block.Hash,
			Transfers: []Transfer{{From: paymentRegistry, To: payment.Account, Amount: payment.Amount}},
		},
	}
}

func (c *paymentCase) report() *BlockReport {
	c.block.Receipts = map[uint64]Receipt{c.payment.TxIndex: c.receipt}
	return &c.block
}

// addEarlier puts a changed copy of the payment, for another dataset, before it in the block.
func (c *paymentCase) addEarlier(change func(*Event)) {
	other := c.payment
	other.DatasetID, other.LogIndex = NewUint256(1), 0
	change(&other)
	c.block.Logs = slices.Insert(c.block.Logs, 0, Log{Event: other})
}

func TestJudgePayment(t *testing.T) {
	// The results are those of the canonical, inclusion, receipt and transfer checks.
	type results [4]Result
	allPass, noTransfer := results{Pass, Pass, Pass, Pass}, results{Pass, Pass, Pass, Fail}
	notInBlock := results{Pass, Pass, Fail, Pending}
	for name, test := range map[string]struct {
		spoil func(*paymentCase)
		want  results
	}{
		"sound":                       {func(*paymentCase) {}, allPass},
		"the block was not read":      {func(c *paymentCase) { c.block.Unread = errors.New("down") }, results{}},
		"another block at its height": {func(c *paymentCase) { c.block.Block.Hash[1]++ }, results{}},
		"receipts that miss the root": {func(c *paymentCase) { c.block.Unproved = errors.New("wrong root") }, results{Pass}},
		"receipts taken on trust":     {func(c *paymentCase) { c.block.Proof = nil }, results{Pass, Skipped, Pass, Pass}},
		"no such log":                 {func(c *paymentCase) { c.block.Logs = nil }, notInBlock},
		"the log has another amount":  {func(c *paymentCase) { c.block.Logs[0].Amount = NewUint256(1) }, notInBlock},
		"the transaction failed":      {func(c *paymentCase) { c.receipt.Succeeded = false }, results{Pass, Pass, Fail, Pending}},
		"a receipt of another block":  {func(c *paymentCase) { c.receipt.BlockHash[1]++ }, results{Pass, Pass, Pending, Pending}},
		"no transfer":                 {func(c *paymentCase) { c.receipt.Transfers = nil }, noTransfer},
		"from another account":        {func(c *paymentCase) { c.receipt.Transfers[0].From[1]++ }, noTransfer},
		"to another account":          {func(c *paymentCase) { c.receipt.Transfers[0].To[1]++ }, noTransfer},
		"of another amount":           {func(c *paymentCase) { c.receipt.Transfers[0].Amount = NewUint256(1) }, noTransfer},

		"an earlier payment takes the transfer": {func(c *paymentCase) { c.addEarlier(func(*Event) {}) }, noTransfer},
		"a later payment takes nothing": {func(c *paymentCase) {
			c.addEarlier(func(e *Event) { e.LogIndex = 10 })
			slices.Reverse(c.block.Logs)
		}, allPass},
		"nor does one in another transaction": {func(c *paymentCase) { c.addEarlier(func(e *Event) { e.TxIndex-- }) }, allPass},
		"nor one to another account":          {func(c *paymentCase) { c.addEarlier(func(e *Event) { e.Account[1]++ }) }, allPass},
		"nor another kind of event":           {func(c *paymentCase) { c.addEarlier(func(e *Event) { e.Kind = BountyCreated }) }, allPass},
		"two payments with two transfers": {func(c *paymentCase) {
			c.addEarlier(func(*Event) {})
			c.receipt.Transfers = slices.Repeat(c.receipt.Transfers, 2)
		}, allPass},

		"a chain that logs no transfers": {func(c *paymentCase) {
			c.receipt.Transfers = nil
			c.rules = c.rules.Without(CheckTransfer)
		}, results{Pass, Pass, Pass, Skipped}},
		"a zero amount": {func(c *paymentCase) {
			c.payment.Amount, c.block.Logs[0].Amount = Uint256{}, Uint256{}
		}, results{Pass, Pass, Pass, Skipped}},
	} {
		c := soundPayment()
		test.spoil(c)
		evidence := JudgePayment(&c.payment, c.report(), paymentRegistry, c.rules)
		for i, got := range []Outcome{evidence.Canonical, evidence.Inclusion, evidence.Receipt, evidence.Transfer} {
			needsDetail := got.Result == Pending || got.Result == Fail
			if got.Result != test.want[i] || needsDetail != (got.Detail != "") {
				t.Errorf("%s: check %d is %+v, want %s", name, i, got, test.want[i])
			}
		}
	}
}

func TestWhichReportOnABlockIsKept(t *testing.T) {
	misplaced := soundPayment()
	misplaced.receipt.BlockHash[1]++
	reports := map[string]*BlockReport{
		"unread":    {Unread: errors.New("down")},
		"unproved":  {Unproved: errors.New("wrong root")},
		"misplaced": misplaced.report(),
		"sound":     soundPayment().report(),
	}
	for name, report := range reports {
		if got := report.Conclusive(); got != (name == "sound") {
			t.Errorf("%s: conclusive is %t", name, got)
		}
	}
	for _, test := range []struct{ earlier, later, kept string }{
		{"unread", "unproved", "unproved"},
		{"unproved", "unread", "unproved"},
		{"unproved", "misplaced", "misplaced"},
		{"misplaced", "unproved", "misplaced"},
		{"misplaced", "sound", "sound"},
	} {
		if got := reports[test.later].Replaces(reports[test.earlier]); got != (test.kept == test.later) {
			t.Errorf("%s replaces %s: got %t", test.later, test.earlier, got)
		}
	}
}

func TestWhenATransactionHashIsDisputed(t *testing.T) {
	for name, test := range map[string]struct {
		spoil func(*paymentCase)
		want  bool
	}{
		"only the hash differs":   {func(*paymentCase) {}, true},
		"nothing differs":         {func(c *paymentCase) { c.payment = c.block.Logs[0].Event }, false},
		"the amount differs too":  {func(c *paymentCase) { c.payment.Amount = NewUint256(1) }, false},
		"the hashes are proved":   {func(c *paymentCase) { c.block.TxHashesProved = true }, false},
		"receipts taken on trust": {func(c *paymentCase) { c.block.Proof = nil }, false},
	} {
		c := soundPayment()
		c.payment.TxHash[0]++
		test.spoil(c)
		if got := c.report().DisputesTxHash(&c.payment); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
