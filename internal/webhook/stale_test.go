package webhook_test

import (
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestNoSettlementIsSentForADatasetThatWasDisputedWhileItWaited(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		r := newReceiver(t, accept)
		w.Sync()
		register(t, w.Indexer, r.URL)
		twice := w.SubmitAndPay("paid twice")
		w.Sync()
		w.WantStatus(twice, lineage.StatusFinal)
		world.Must(w.Registry.Mispay(anvil.Mispayment{
			DatasetID: twice, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true,
		}))(t)
		w.Sync()
		w.WantStatus(twice, lineage.StatusDisputed)
		w.SubmitAndPay("honest")
		w.Sync()

		deliver(t, w.Indexer, r.URL)
		r.want(t, "settlement", "settlement.disputed 1", "settlement.final 2")
	})
}

func TestAMessageThatWasJumpedOverDoesNotFollowANewerOne(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w, r := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept)
		w.Sync()
		register(t, w.Indexer, r.URL)
		id := w.Submit("tides")
		w.Sync()
		fork := w.Chain.Head().Number
		w.Mine(genchain.Pay{Dataset: id})
		w.Sync()
		abandoned := w.Chain.Reorg(fork)
		w.Chain.MineEmpty(2)
		w.Sync()
		w.WantStatus(id, lineage.StatusDisputed)
		var jumpedTo int
		w.Do(w.SQL().Get(&jumpedTo, `SELECT max(position) FROM ledger_changes`))
		w.Chain.SetHead(abandoned)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)

		// The first release jumped over the dispute, and sent what came after it.
		w.SQL().MustExec(`UPDATE ledger_changes SET snapshot = NULL WHERE position > $1`, jumpedTo)
		w.SQL().MustExec(`UPDATE ledger_webhooks SET position = (SELECT max(position) FROM ledger_changes)`)
		deliver(t, w.Indexer, r.URL)
		r.want(t, "", "artifact.verified 1")
	})
}

func TestTheLatestMessageSaysWhetherADatasetIsFinal(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w, r := world.NewArc(t, database, genchain.Config{}), newReceiver(t, accept)
		w.Sync()
		register(t, w.Indexer, r.URL)
		w.SubmitAndPay("announced")
		w.Sync()
		deliver(t, w.Indexer, r.URL)
		w.SubmitAndPay("still waiting")
		w.Sync()

		w.CLI("sync", "--rescope", "--finality", "confirmations:100").Want(0)
		w.WantStatus(2, lineage.StatusConfirming)
		deliver(t, w.Indexer, r.URL)
		r.want(t, "settlement", "settlement.final 1", "settlement.withdrawn 1", "settlement.withdrawn 2")

		r.forget()
		w.CLI("sync", "--rescope").Want(0, "2 final")
		deliver(t, w.Indexer, r.URL)
		r.wantFinal(t, 1, 2)
	})
}

func TestASettlementOfAChainThatIsGoneIsWithdrawn(t *testing.T) {
	t.Parallel()
	w, r := world.New(t, world.Options{}), newReceiver(t, accept)
	w.Sync()
	register(t, w.Indexer, r.URL)
	w.SubmitAndPay("tides")
	w.Sync()
	deliver(t, w.Indexer, r.URL)

	restarted := world.New(t, world.Options{Node: anvil.NodeOptions{Genesis: time.Unix(1e9, 0)}})
	w.CLI("sync", "--rescope", "--rpc", restarted.Node.HTTP).Want(0)
	deliver(t, w.Indexer, r.URL)
	r.want(t, "settlement", "settlement.final 1", "settlement.withdrawn 1")
}
