package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAnUploadThatIsNotMinedWaitsForAConfirmation(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		file := w.Gateway.PutTransaction([]byte("tides.csv"))
		manifest, listing := w.Gateway.PutManifest([]byte("mined shard"), []byte("fresh shard"))
		ids := []uint64{payFor(w, file, []byte("tides.csv")), payFor(w, manifest, listing)}
		fresh := []string{file, gateway.ID([]byte("fresh shard"))}
		for _, fault := range []gateway.Fault{{Unconfirmed: true}, {Answer: gateway.ServerError}, gateway.FileServer, {Hidden: true}} {
			for _, arweaveID := range fresh {
				w.Gateway.SetFault(arweaveID, fault)
			}
			w.Sync()
			for _, id := range ids {
				w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonNotArchived)
			}
		}

		for _, arweaveID := range fresh {
			w.Gateway.Heal(arweaveID)
		}
		w.Sync()
		for i, id := range ids {
			if w.WantStatus(id, lineage.StatusFinal); w.Gateway.Downloads(fresh[i]) != 1 {
				t.Fatal("asking whether it is archived downloaded it again")
			}
		}
	})
}

func TestOnlyAPlainFileServerSettlesWithoutAConfirmation(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		failures := []gateway.Fault{
			{Status: gateway.ServerError, GraphQL: gateway.NotFound},
			{Status: gateway.NotFound, GraphQL: gateway.HomePage},
		}
		for _, fault := range failures {
			w.Gateway.SetFault(gateway.All, fault)
			w.Sync()
			w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonNotArchived)
		}
		for _, fault := range append([]gateway.Fault{gateway.FileServer}, failures...) {
			w.Gateway.SetFault(gateway.All, fault)
			w.Sync()
			if dataset := w.WantStatus(id, lineage.StatusFinal); dataset.Archived != nil {
				t.Fatalf("%+v", dataset)
			}
		}
		w.CLI("reverify", fmt.Sprint(id)).Want(0)
		wantAnnounced(t, w, lineage.ChangeSettlementFinal, 1)

		w.Gateway.SetFault(gateway.All, gateway.FileServer)
		w.Config.RequireArchived, w.Config.Rescope = true, true
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonNotArchived)
		w.Gateway.Heal(gateway.All)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
	})
}

func TestAValidatorIsToldThatAPlainFileServerWillNeverConfirm(t *testing.T) {
	w := world.New(t, world.Options{})
	w.Gateway.SetFault(gateway.All, gateway.FileServer)
	id := fmt.Sprint(w.Submit("tides.csv"))
	w.Sync()
	if said := w.CLI("payable", id).Want(1).Stdout; !strings.Contains(said, "add a full --gateway") {
		t.Error(said)
	}
	w.CLI("show", id).Want(0, "The operator should add a full --gateway")

	w.Gateway.Heal(gateway.All)
	w.Sync()
	w.CLI("payable", id).Want(0)
	w.CLI("show", id).Want(0, "It waits for a validator to pay or reject it.")
}

func TestAGatewayThatDoesNotListAnUploadEndsTheFileServersExcuse(t *testing.T) {
	w := world.New(t, world.Options{})
	w.Gateway.SetFault(gateway.All, gateway.FileServer)
	id := w.SubmitAndPay("tides.csv")
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)

	unlisted := gateway.FileServer
	unlisted.GraphQL = gateway.Answer{Status: http.StatusOK, Body: `{"data":{"transaction":null}}`}
	for _, fault := range []gateway.Fault{unlisted, gateway.FileServer} {
		w.Gateway.SetFault(gateway.All, fault)
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonNotArchived)
	}
	wantAnnounced(t, w, lineage.ChangeSettlementFinal, 1)
	w.Gateway.Heal(gateway.All)
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)
}
