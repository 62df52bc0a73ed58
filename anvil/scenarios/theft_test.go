package scenarios

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestNoTheftPassesAsAnotherKindOfMovement(t *testing.T) {
	t.Parallel()
	send := func(to common.Address, amount int64) anvil.Action {
		return anvil.Action{Act: anvil.Send, Account: to, Amount: coins(amount)}
	}
	announce := func(act anvil.Act, id uint64, to common.Address, amount int64) anvil.Action {
		return anvil.Action{Act: act, ID: id, Account: to, Amount: coins(amount), Count: 1}
	}
	pay, takeOver := anvil.Action{Act: anvil.Pay, ID: 1}, anvil.Action{Act: anvil.SetSponsor, ID: 2, Account: thief}
	contributor, sponsor := common.Address{0xc0}, common.HexToAddress("0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266")

	// Bounty 1 holds 2500 and bounty 2 holds 100. Dataset 1 is pending.
	for name, test := range map[string]struct {
		brings  *big.Int
		actions []anvil.Action
		want    string
	}{
		"beside a payment":     {nil, []anvil.Action{pay, send(thief, 25)}, "0, funding 2600, payments 25, unexplained 25 = 2550"},
		"a payment sent twice": {nil, []anvil.Action{pay, send(contributor, 25)}, "0, funding 2600, payments 25, unexplained 25 = 2550"},
		"a payment sent elsewhere": {
			nil, []anvil.Action{{Act: anvil.MarkPaid, ID: 1}, announce(anvil.AnnouncePayment, 1, contributor, 25), send(thief, 25)},
			"0, funding 2600, unexplained 25 = 2575",
		},
		"a payment of no dataset": {
			nil, []anvil.Action{announce(anvil.AnnouncePayment, 9, thief, 500), send(thief, 500)}, "0, funding 2600, payments 500 = 2100",
		},
		"a refund to another": {
			nil, []anvil.Action{announce(anvil.AnnounceRefund, 2, thief, 100), send(thief, 100)}, "0, funding 2600, unexplained 100 = 2500",
		},
		"a refund to a new sponsor": {
			nil, []anvil.Action{takeOver, announce(anvil.AnnounceRefund, 2, thief, 100), send(thief, 100)},
			"0, funding 2600, unexplained 100 = 2500",
		},
		"a refund above the escrow": {
			nil, []anvil.Action{announce(anvil.AnnounceRefund, 2, sponsor, 101), send(sponsor, 101)},
			"0, funding 2600, unexplained 101 = 2499",
		},
		"a refund made twice": {
			nil, []anvil.Action{announce(anvil.AnnounceRefund, 2, sponsor, 100), send(sponsor, 100), send(sponsor, 100)},
			"0, funding 2600, refunds 100, unexplained 100 = 2400",
		},
		"a refund of a bounty without funds": {
			nil, []anvil.Action{announce(anvil.AnnounceCreation, 7, thief, 900), send(thief, 900)},
			"0, funding 2600, unexplained 900 = 1700",
		},
		"a top-up that leaves at once": {
			coins(40), []anvil.Action{announce(anvil.AnnounceTopUp, 2, sponsor, 40), send(thief, 40)},
			"0, funding 2640, unexplained 40 = 2600",
		},
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
				w.Contributor = contributor
				w.Submit("tides")
				world.Must(w.Registry.CreateBounty(coins(10), 10))(t)
				world.Must(w.Registry.Perform(test.brings, test.actions...))(t)
				w.Sync()
				if statement := wantStatement(t, w.Indexer, test.want); !statement.NeedsAttention() || len(w.Findings(false)) == 0 {
					t.Fatalf("the statement %+v raises no alarm, with the findings %+v", statement, w.Findings(false))
				}
			})
		})
	}
}

func TestANodeCannotPassATheftOffAsARefundOrAPayment(t *testing.T) {
	t.Parallel()
	sponsor := common.Address{0x59}
	sendTo := func(account common.Address) func(*types.Log) {
		return func(log *types.Log) { log.Topics[2] = common.BytesToHash(account[:]) }
	}
	for name, test := range map[string]struct {
		theft genchain.Tx
		lie   func(*types.Log)
	}{
		"refund": {genchain.Refund{Bounty: 2, To: thief}, sendTo(sponsor)},
		"payment": {
			genchain.Bundle{genchain.Pay{Dataset: 1, NoValue: true}, genchain.Sweep{To: thief, Amount: coins(25)}},
			sendTo(common.Address{0xc0, 0x01}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				w.Submit("tides")
				w.Mine(genchain.CreateBounty{Sponsor: sponsor, Reward: coins(25), Target: 1})
				w.Proxy.Add(proxy.AlterLogs(proxy.SystemLogIn(w.Mine(test.theft).Number), test.lie))
				w.Sync()
				statement := wantStatement(t, w.Indexer, "0, funding 25000025, unexplained 25 = 25000000")
				if outflow := statement.Outflows[0]; *outflow.Counterparty != thief || outflow.FindingID == nil {
					t.Fatalf("the outflow is %+v", outflow)
				}
			})
		})
	}
}

func TestAPaymentFromAnotherBountysEscrowHoldsTheStatement(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		w.Bounty = world.Must(w.Registry.CreateBounty(coins(1), 2))(t)
		world.Must(w.Registry.SetReward(w.Bounty, coins(500)))(t)
		w.SubmitAndPay("tides")
		w.SubmitAndPay("winds")
		w.Sync()
		shortfall := w.WantFindings(lineage.FindingEscrowShort)[0]
		w.CLI("statement").Want(3, "reconciled: the books equal", "-998 ETH")
		w.CLI("acknowledge", fmt.Sprint(shortfall.ID), "--reason", "the owner will restore it").Want(0)
		w.CLI("statement").Want(0)
	})
}

func TestAPaymentWhoseLogIsOmittedIsFoundByItsMoney(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		id := w.SubmitAndPay("tides")
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)

		// State cannot show a second payment: the record is paid already.
		again := w.Mine(genchain.Pay{Dataset: id, Force: true, LeavePending: true})
		w.Proxy.Add(proxy.OmitLogs(proxy.InBlock(again.Number)))
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)
		statement := wantStatement(t, w.Indexer, "0, funding 25000000, payments 50 = 24999950")
		if inCoins(&statement.DisputedPayments) != "50" {
			t.Fatalf("the statement is %+v", statement)
		}
	})
}

func TestAPaymentThatDidNotMoveIsDisputedOnAnyChain(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		payment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, MarkPaid: true, Announce: true}
		world.Must(w.Registry.Mispay(payment))(t)
		heal := w.Proxy.Add(proxy.NoTraces())
		w.Sync()
		wantStatement(t, w.Indexer, "0, payments 25, unplaced 2525 = 2500, not reconciled")

		heal()
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)
		w.WantFindings(lineage.FindingTransferMissing)
		wantStatement(t, w.Indexer, "0, funding 2500 = 2500")
	})
}

func TestATraceThatTheBalanceContradictsDisputesNothing(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides")
		w.Proxy.Add(proxy.OmitInnerCalls())
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantStatement(t, w.Indexer, "0, funding 2500, payments 25 = 2475")
		wantComplete(t, w.Indexer)
	})
}
