package scenarios

import (
	"math/big"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// raiseValues adds a coin to every call that has value.
func raiseValues(_ common.Hash, frame *proxy.Frame) {
	for _, call := range append([]*proxy.Frame{frame}, frame.Calls...) {
		if value := call.Value.ToInt(); value != nil && value.Sign() > 0 {
			value.Add(value, coins(1))
		}
	}
}

func TestFalseTracesOfTwoBlocksDoNotCancel(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.Sync()
		world.Must(w.Registry.TopUp(w.Bounty, coins(50)))(t)
		world.Must(w.Registry.Refund(w.Bounty))(t)
		heal := w.Proxy.Add(proxy.AlterTraces(raiseValues))
		w.Sync()
		wantStatement(t, w.Indexer, "0, funding 2551, refunds 2551 = 0, not reconciled")

		heal()
		w.Sync()
		wantStatement(t, w.Indexer, "0, funding 2550, refunds 2550 = 0")
		w.WantFindings()
	})
}

func TestAFalseTraceThatFitsTheBalanceIsReadAgain(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		w.Sync()
		topUp := anvil.Action{Act: anvil.AnnounceTopUp, ID: w.Bounty, Amount: coins(50)}
		world.Must(w.Registry.Perform(coins(50), topUp, anvil.Action{Act: anvil.Pay, ID: id}))(t)
		heal := w.Proxy.Add(proxy.AlterTraces(raiseValues))
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)

		heal()
		w.CLI("sync").Want(0)
		w.WantStatus(id, lineage.StatusFinal)
		wantStatement(t, w.Indexer, "0, funding 2550, payments 25 = 2525")
	})
}

func TestAPaymentStaysDisputedOnceTheNodeHasDroppedItsTrace(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		id := w.Submit("tides")
		payment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, MarkPaid: true, Announce: true}
		world.Must(w.Registry.Mispay(payment))(t)
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)

		w.Proxy.Add(proxy.NoTraces())
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)
		w.WantFindings(lineage.FindingTransferMissing)
	})
}

func TestBountiesThatWereFundedTogetherAreRefundedWithNoFinding(t *testing.T) {
	sponsor := common.Address{0x59}
	announce := func(act anvil.Act, id uint64, amount *big.Int) anvil.Action {
		return anvil.Action{Act: act, ID: id, Account: sponsor, Amount: amount, Count: 1}
	}
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		seven, eight := announce(anvil.AnnounceCreation, 7, coins(30)), announce(anvil.AnnounceCreation, 8, coins(10))
		world.Must(w.Registry.Perform(coins(40), seven, eight))(t)
		w.Sync()

		seven, eight = announce(anvil.AnnounceRefund, 7, coins(30)), announce(anvil.AnnounceRefund, 8, coins(10))
		world.Must(w.Registry.Perform(nil, seven, eight, announce(anvil.Send, 0, coins(40))))(t)
		w.Sync()
		wantStatement(t, w.Indexer, "0, funding 2540, refunds 40 = 2500")
		w.WantFindings()
	})
}
