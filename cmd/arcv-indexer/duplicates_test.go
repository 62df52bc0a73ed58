package main_test

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/api"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func TestAnArtifactThatTwoRegistriesPayForIsFoundEverywhere(t *testing.T) {
	t.Parallel()
	// The later registry logs only the hash of an Arweave id.
	w := world.New(t, world.Options{Variant: anvil.Reordered, Node: anvil.NodeOptions{SlotsInEpoch: 2}})
	older := world.Must(w.Node.Deploy(anvil.Reference))(t)
	olderAddress, laterAddress := strings.ToLower(older.Address.Hex()), strings.ToLower(w.Registry.Address.Hex())
	unchosen := map[string]string{"ARCV_DB": w.Env["ARCV_DB"], "ARCV_LISTEN": w.Env["ARCV_LISTEN"], "ARCV_GATEWAY": w.Env["ARCV_GATEWAY"]}
	syncOlder := func() {
		world.Start(t, unchosen, "sync", "--rpc", w.Env["ARCV_RPC"], "--registry", olderAddress).Wait().Want(0)
	}
	arweaveID, digest := w.Upload("tides.csv")
	submission := anvil.Submission{DataSHA256: digest, ArweaveTxID: arweaveID, Contributor: w.Contributor}
	submission.BountyID = world.Must(older.CreateBounty(world.Reward, 1))(t)
	world.Must(older.Pay(world.Must(older.Submit(submission))(t)))(t)
	id := w.SubmitArtifact(arweaveID, digest)

	syncOlder()
	if p := wantPayability(t, startPayable(w, id).Wait(), lineage.No, "duplicate_elsewhere"); !strings.Contains(p.Detail, olderAddress) {
		t.Fatal(p.Detail)
	}

	w.Pay(id)
	w.Finalize()
	w.Sync()
	syncOlder()
	w.WantStatus(id, lineage.StatusFinal)
	if finding := w.WantFindings(lineage.FindingDuplicateElsewhere)[0]; finding.Evidence["other_registry"] != olderAddress {
		t.Fatalf("%+v", finding)
	}

	w.CLI("show", "1").Want(0, "duplicate_elsewhere", "Also submitted as", olderAddress)
	world.Start(t, unchosen, "show", digest.Hex()).Wait().Want(0, olderAddress, laterAddress)
	payment := w.Dataset(id).Payment.TxHash.Hex()
	world.Start(t, unchosen, "show", payment).Wait().Want(0, "On chain 31337, registry "+laterAddress, "Dataset 1 was paid")
	world.Start(t, unchosen, "show", payment, "--registry", olderAddress).Wait().Want(1, "--registry "+laterAddress)

	site := world.Start(t, unchosen, "serve").URL()
	for _, order := range []string{"asc", "desc"} {
		registries := map[string]bool{}
		for cursor := new(""); cursor != nil; {
			var page api.Page[lineage.Dataset]
			w.Do(json.Unmarshal([]byte(fetch(t, site+"/v1/datasets?limit=1&q="+arweaveID+"&order="+order+"&cursor="+*cursor, 200)), &page))
			registries[page.Items[0].Registry.Hex()], cursor = true, page.Next
		}
		if len(registries) != 2 {
			t.Fatalf("the API finds it on %v", registries)
		}
	}
	fetch(t, site+"/v1/datasets?q=1&cursor=1", 400, "cursor")
	fetch(t, site+"/v1/datasets", 400, "choose one")
	fetch(t, site+"/v1/datasets/1?registry="+olderAddress, 200, `"elsewhere":[{"chain_id":31337,"registry":"`+laterAddress)
	fetch(t, site+"/search?q="+digest.Hex()+"&registry="+olderAddress, 200, "listing-31337-"+olderAddress, "listing-31337-"+laterAddress)
	fetch(t, site+"/search?q="+payment+"&registry="+olderAddress, 200, "Duplicate elsewhere", "On other registries")
	fetch(t, site+"/search?q=nothing", 200, "Nothing matches")
}

// fetch follows redirects, and checks the status and that the body holds each phrase.
func fetch(t *testing.T, address string, status int, phrases ...string) string {
	t.Helper()
	response := world.Must(http.Get(address))(t) //nolint:bodyclose // It is, on the next line.
	defer response.Body.Close()
	body := string(world.Must(io.ReadAll(response.Body))(t))
	lacking := slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(body, phrase) })
	if response.StatusCode != status || lacking {
		t.Fatalf("%s gives %d, want %d with %q:\n%s", address, response.StatusCode, status, phrases, body)
	}
	return body
}
