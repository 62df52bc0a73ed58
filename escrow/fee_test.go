package escrow

import (
	"fmt"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

const tenPercent lineage.Fee = 100_000

var treasury = common.Address{5}

// paidOf announces a payment from a bounty that is known to have had these rewards.
func paidOf(bounty, n uint64, rewards ...uint64) part {
	return func(b *Block, tx *uint64) {
		paid(bounty, n)(b, tx)
		payment := &b.Events[len(b.Events)-1]
		for _, reward := range rewards {
			payment.Rewards = append(payment.Rewards, lineage.NewUint256(reward))
		}
	}
}

// paidUnder is as paidOf, from bounty 1, with the reward that was in force.
func paidUnder(inForce, n uint64, rewards ...uint64) part {
	return func(b *Block, tx *uint64) {
		paidOf(1, n, rewards...)(b, tx)
		b.Events[len(b.Events)-1].RewardsInForce = []lineage.Uint256{lineage.NewUint256(inForce)}
	}
}

func TestAFeeIsOnlyWhatWasWithheld(t *testing.T) {
	net, gross, sent := paidOf(1, 18, 20), paidOf(1, 20, 20), out(contributor, 18)
	for name, test := range map[string]struct {
		parts []part
		want  string
	}{
		"net":                {[]part{net, sent, out(treasury, 2)}, "payment -18 of 1, fee -2 of 1"},
		"gross":              {[]part{gross, sent, out(treasury, 2)}, "payment -18 of 1, fee -2 of 1"},
		"sent first":         {[]part{gross, out(treasury, 2), sent}, "fee -2 of 1, payment -18 of 1"},
		"in two parts":       {[]part{net, sent, out(treasury, 1), out(sponsor, 1)}, "payment -18 of 1, fee -1 of 1, fee -1 of 1"},
		"to the contributor": {[]part{gross, out(contributor, 2), sent}, "fee -2 of 1, payment -18 of 1"},
		"rounded up":         {[]part{paidOf(1, 18, 21), sent, out(treasury, 3)}, "payment -18 of 1, fee -3 of 1"},
		"of a reward that rose a little": {
			[]part{paidUnder(21, 19, 20, 21), out(contributor, 19), out(treasury, 2)}, "payment -19 of 1, fee -2 of 1",
		},
		"that leaves another reward":  {[]part{paidUnder(20, 18, 20, 18), sent, out(treasury, 2)}, "payment -18 of 1, fee -2 of 1"},
		"of the reward at submission": {[]part{paidUnder(40, 18, 40, 20), sent, out(treasury, 2)}, "payment -18 of 1, fee -2 of 1"},
		"of two bounties": {
			[]part{net, paidOf(2, 20), sent, sent, out(treasury, 4)}, "payment -18 of 1, payment -18 of 2, fee -4",
		},
		"collected later": {
			[]part{net, sent, nextTransaction, gross, sent, nextTransaction, out(treasury, 4), out(treasury, 1)},
			"payment -18 of 1, payment -18 of 1, fee -4, unexplained -1",
		},
		"a refund that is no larger": {
			[]part{net, sent, names(1), out(sponsor, 2)}, "payment -18 of 1, refund -2 of 1",
		},

		"more than was withheld":   {[]part{net, sent, out(thief, 3)}, "payment -18 of 1, unexplained -3"},
		"taken twice":              {[]part{net, sent, out(treasury, 2), out(thief, 2)}, "payment -18 of 1, fee -2 of 1, unexplained -2"},
		"taken in advance":         {[]part{out(thief, 2), nextTransaction, net, sent}, "unexplained -2, payment -18 of 1"},
		"beside a payment in full": {[]part{gross, out(contributor, 20), out(thief, 1)}, "payment -20 of 1, unexplained -1"},
		"by a new reward": {
			[]part{paidOf(1, 20, 22, 20), out(contributor, 20), out(thief, 1)}, "payment -20 of 1, unexplained -1",
		},
		"by a reward that is gone": {[]part{paidUnder(19, 18, 20, 19), sent, out(thief, 2)}, "payment -18 of 1, unexplained -2"},
		"by no known reward":       {[]part{paidOf(1, 18), sent, out(thief, 2)}, "payment -18 of 1, unexplained -2"},
		"above the limit, net":     {[]part{paidOf(1, 17, 20), out(contributor, 17), out(thief, 2)}, "payment -17 of 1, unexplained -2"},
		"above the limit, gross":   {[]part{examined, gross, out(contributor, 17), out(thief, 2)}, "unexplained -17, unexplained -2"},
		"of a payment that stayed": {[]part{examined, net, out(thief, 2)}, "unexplained -2"},
		"refunded as well": {
			[]part{net, sent, nextTransaction, names(1), out(sponsor, 82)}, "payment -18 of 1, unexplained -82",
		},
		"refunded as untied money": {
			[]part{net, sent, nextTransaction, names(8), out(sponsor, 31)}, "payment -18 of 1, unexplained -31",
		},
	} {
		books := openBooks()
		books.MaxFee = tenPercent
		if got := describe(books.Book([]*Block{block(2, test.parts...)}).Entries); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAFeeLeavesItsBountyAtOnceAndTheRegistryWhenItIsCollected(t *testing.T) {
	books, id := openBooks(), lineage.NewUint256(1)
	books.MaxFee = tenPercent
	for i, step := range []struct {
		parts    []part
		want     string
		doubtful bool
	}{
		{[]part{paidOf(1, 18, 20), out(contributor, 18)}, "fees 0; the bounty's 2, leaving 80; untied 72", false},
		{[]part{out(treasury, 2)}, "fees 2; the bounty's 2, leaving 80; untied 70", true},
		{[]part{paidOf(1, 20), out(contributor, 18), out(treasury, 2)}, "fees 4; the bounty's 4, leaving 60; untied 70", false},
	} {
		booking := books.Book([]*Block{block(uint64(2+i), step.parts...)})
		var s Statement
		end := Position{Totals: books.Totals, Bounties: map[lineage.Uint256]Flows{id: books.Bounties[id].Flows}}
		s.Sum(Position{}, end, []ListedBounty{{ID: id, EscrowKnown: true}})
		bounty, untied := s.Bounties[0], s.Bounties[1]
		got := fmt.Sprintf("fees %s; the bounty's %s, leaving %s; untied %s", s.Fees, bounty.Fees, bounty.Closing, untied.Closing)
		if got != step.want || (len(booking.Doubtful) > 0) != step.doubtful {
			t.Errorf("step %d: got %q, want %q; in doubt: %v", i, got, step.want, booking.Doubtful)
		}
	}
}
