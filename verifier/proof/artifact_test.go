package proof_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func wantFirstLine(t *testing.T, result world.Result, exit int, phrase string) {
	t.Helper()
	if first, _, _ := strings.Cut(result.Want(exit).Stdout, "\n"); !strings.Contains(first, phrase) {
		t.Errorf("the first line is %q, want %q", first, phrase)
	}
}

func TestAnArtifactCountsOnlyAgainstAnAnchoredDigest(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.Submit("tides.csv")
	w.Mine(2)
	w.Pay(id)
	w.Sync()
	file := export(t, w.Indexer, id)
	var (
		paid           = "--block-hash=" + file.Dataset.Payment.BlockHash.Hex()
		submitted      = "--submission-block-hash=" + file.Dataset.Submission.BlockHash.Hex()
		rpc, fetch     = "--rpc=" + w.Proxy.URL(), "--gateway=" + w.Gateway.URL()
		genuine, other = "--artifact=" + save(t, []byte("tides.csv")), "--artifact=" + save(t, []byte("other.csv"))
	)
	swapped := withoutSubmission(t, file)
	*swapped.Dataset.ArweaveTxID, *swapped.Dataset.DataSHA256 = w.Upload("other.csv")

	const unanchored, verified = "NOT checked against a proved digest", "was checked, and has the submitted digest"
	wantFirstLine(t, check(t, swapped, paid), 0, "The artifact was NOT checked.")
	wantFirstLine(t, check(t, swapped, paid, other), 1, unanchored)
	wantFirstLine(t, check(t, swapped, paid, fetch), 1, unanchored)
	wantFirstLine(t, check(t, swapped, paid, submitted, other), 1, unanchored)
	check(t, swapped, rpc, other).Want(3, "the digest is "+file.Dataset.DataSHA256.Hex())

	wantFirstLine(t, check(t, file, paid, genuine), 1, unanchored)
	wantFirstLine(t, check(t, file, submitted, genuine), 1, unanchored)
	wantFirstLine(t, check(t, file, paid, submitted, genuine), 0, verified)
	wantFirstLine(t, check(t, withoutSubmission(t, file), rpc, genuine), 0, verified)
	wantFirstLine(t, check(t, file, rpc, fetch, other), 3, "is NOT what was submitted")

	// The world's environment names a node and a gateway, as an operator's does.
	requests := w.Gateway.Requests(*file.Dataset.ArweaveTxID)
	path := save(t, world.Must(json.Marshal(file))(t))
	wantFirstLine(t, w.CLI("proof", "check", path), 0, "The artifact was NOT checked.")
	if w.Gateway.Requests(*file.Dataset.ArweaveTxID) != requests {
		t.Error("a gateway was contacted without --gateway")
	}
	wantFirstLine(t, w.CLI("proof", "check", path, fetch), 0, verified)
}

func TestAGatewayRefutesAnArtifactThatWasEditedToVerified(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	pay := func(arweaveID string, digest common.Hash) uint64 {
		id := w.SubmitArtifact(arweaveID, digest)
		w.Pay(id)
		return id
	}
	payList := func(arweaveID string, content []byte) uint64 { return pay(arweaveID, sha256.Sum256(content)) }
	whole := payList(w.Gateway.PutManifest([]byte("first"), []byte("second")))
	lacking := payList(w.Gateway.PutManifest([]byte("third"), []byte("never uploaded")))
	w.Gateway.Hide(gateway.ID([]byte("never uploaded")))
	foreign := payList(w.Gateway.Put(checksumList), checksumList)
	altered := pay(w.Gateway.Put([]byte("altered")), sha256.Sum256([]byte("promised")))
	unmined := pay(w.Upload("unmined"))
	w.Gateway.SetFault(gateway.ID([]byte("unmined")), gateway.Fault{Unconfirmed: true})
	unlisted := pay(w.Upload("unlisted"))
	noListing := gateway.Answer{Status: http.StatusOK, Body: `{"data":{"transaction":null}}`}
	w.Gateway.SetFault(gateway.ID([]byte("unlisted")), gateway.Fault{Status: gateway.NotFound, GraphQL: noListing, NoOffsets: true})
	malformed := []byte(`{"format":"arcv-manifest",}`)
	invalid := payList(w.Gateway.Put(malformed), malformed)
	w.Sync()

	checkEdited := func(id uint64, flags ...string) world.Result {
		flags = append(flags, "--rpc", w.Proxy.URL(), "--gateway", w.Gateway.URL())
		file := editedToFinal(t, export(t, w.Indexer, id))
		file.Dataset.Archived = new(true)
		return check(t, file, flags...)
	}
	downloads := w.Gateway.Downloads(gateway.ID([]byte("second")))
	checkEdited(whole).Want(0, "the gateway's copy has the submitted digest", "Arweave has confirmed it")
	if w.Gateway.Downloads(gateway.ID([]byte("second"))) == downloads {
		t.Error("a shard was not fetched")
	}
	wantFirstLine(t, checkEdited(lacking), 1, "could NOT be checked")
	wantFirstLine(t, checkEdited(foreign), 1, "could NOT be checked")
	wantFirstLine(t, checkEdited(foreign, "--manifest-format", "none"), 0, "was checked")
	wantFirstLine(t, checkEdited(altered), 3, "is NOT what was submitted")
	checkEdited(unmined).Want(3, "has not confirmed the artifact")
	checkEdited(unlisted).Want(1, "no gateway confirms")
	checkEdited(invalid).Want(3, "not one valid JSON object")

	rpc, edited := "--rpc="+w.Proxy.URL(), editedToFinal(t, export(t, w.Indexer, invalid))
	check(t, edited, rpc, "--artifact="+save(t, malformed)).Want(3, "not one valid JSON object")
	check(t, editedToFinal(t, export(t, w.Indexer, unmined)), rpc).Want(3, "the file itself says that Arweave has not confirmed")
	var report proof.Report
	printed := check(t, edited, rpc, "--json").Want(0, "The status final is NOT proved").Stdout
	if err := json.Unmarshal([]byte(printed), &report); err != nil {
		t.Fatal(err)
	}
	for _, claim := range report.Proved {
		if claim.Name == "status" || claim.Name == "artifact" || claim.Name == "archived" {
			t.Errorf("with no gateway, this is called proved: %+v", claim)
		}
	}
}

var checksumList = fmt.Appendf(nil, "%x  tides.csv\n", sha256.Sum256([]byte("tides")))

func TestAListOfFilesSettlesOnlyOnSomeonesWord(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	arweaveID, list := w.Gateway.Put(checksumList), checksumList
	id := w.SubmitArtifact(arweaveID, sha256.Sum256(list))
	w.Pay(id)
	w.Sync()
	rpc, copied := "--rpc="+w.Proxy.URL(), "--artifact="+save(t, list)

	w.CLI("acknowledge", "1", "--waive", "--reason", "the files were read").Want(0)
	waived := export(t, w.Indexer, id)
	check(t, waived, rpc).Want(0, "skipped the artifact check", "the files were read")
	wantFirstLine(t, check(t, waived, rpc, copied), 1, "could NOT be checked")

	w.Config.Manifests = &app.ManifestFormats{ListsArePlain: true}
	w.Sync()
	plain := export(t, w.Indexer, id)
	check(t, plain, rpc).Want(0, "Nothing that it lists was checked")
	check(t, plain, rpc, copied, "--manifest-format", "none").Want(0, "your copy has the submitted digest", "Nothing that it lists")
}
