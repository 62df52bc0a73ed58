package scenarios

import (
	"errors"
	"fmt"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// payWithoutRecord makes payments that leave their records Pending, and returns the last.
func payWithoutRecord(t *testing.T, w *world.World, count int) (id uint64) {
	for i := range count {
		id = w.Submit(fmt.Sprint("unrecorded ", i))
		mispayment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
		world.Must(w.Registry.Mispay(mispayment))(t)
	}
	return id
}

func TestIfNoPaymentReadsAsPaidTheEnumIsBlamed(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		payWithoutRecord(t, w, 5)
		if err := w.TrySync(); !errors.Is(err, bindings.ErrWrongEnum) {
			t.Fatal(err)
		}
	})
}

func TestOnceAPaymentHasReadAsPaidTheContractIsBlamed(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		w.Gateway.Hide(gateway.All)
		sound := w.SubmitAndPay("sound")
		w.Sync()
		w.WantStatus(sound, lineage.StatusVerifying)

		faulty := payWithoutRecord(t, w, 5)
		w.Sync()
		w.WantHeldBack(faulty, lineage.StatusDisputed, lineage.Reason(lineage.FindingStateMismatch))
	})
}

func TestAFreshLedgerLooksBeyondTheNewestPayments(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	sound := w.SubmitAndPay("sound")
	// These fill the first batch, which takes the newest payments.
	faulty := payWithoutRecord(t, w, 16)
	w.Sync()
	w.WantStatus(sound, lineage.StatusFinal)
	w.WantHeldBack(faulty, lineage.StatusDisputed, lineage.Reason(lineage.FindingStateMismatch))
	w.CLI("doctor").Want(0, "have a status that their events do not bear out")
}
