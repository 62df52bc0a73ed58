package scenarios

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAnExpiredDatasetIsRejectedWithoutThatEvent(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Expiring})
	paid, expired, rejected := w.SubmitAndPay("paid"), w.Submit("expired"), w.Submit("rejected")
	world.Must(w.Registry.Expire(expired))(t)
	w.Reject(rejected)
	w.Sync()
	w.WantStatus(paid, lineage.StatusFinal)
	w.WantStatus(expired, lineage.StatusRejected)
	w.WantStatus(rejected, lineage.StatusRejected)
	w.WantFindings()
	wantClosable(t, w, true)
}

func TestIDsMayGoOnFromAnotherRegistrys(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Continuing})
	w.Sync()
	w.WantFindings()
	wantClosable(t, w, true)

	// The ids below are unused, and yet the loss of the first and of the last submission is noticed.
	first := w.Submit("first")
	firstBlock := w.Head()
	paid, last := w.SubmitAndPay("paid"), w.Submit("last")
	w.Proxy.Add(proxy.OmitLogs(proxy.InBlock(firstBlock)))
	w.Proxy.Add(proxy.OmitLogs(proxy.InBlock(w.Head())))
	w.Sync()
	w.WantStatus(first, lineage.StatusPending)
	w.WantStatus(paid, lineage.StatusFinal)
	w.WantStatus(last, lineage.StatusPending)
	w.WantFindings()
	wantClosable(t, w, true)
}
