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

// payWithoutRecord makes five payments that leave their records Pending, and returns the last.
func payWithoutRecord(t *testing.T, w *world.World) (id uint64) {
	for i := range 5 {
		id = w.Submit(fmt.Sprint("unrecorded ", i))
		mispayment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
		world.Must(w.Registry.Mispay(mispayment))(t)
	}
	return id
}

func TestIfNoPaymentReadsAsPaidTheEnumIsBlamed(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		payWithoutRecord(t, w)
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

		faulty := payWithoutRecord(t, w)
		w.Sync()
		w.WantHeldBack(faulty, lineage.StatusDisputed, lineage.Reason(lineage.FindingStateMismatch))
	})
}
