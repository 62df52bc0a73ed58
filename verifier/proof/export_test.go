package proof_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

func TestAnAuditorChecksAnExportedProof(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		save := func(content string) string {
			path := filepath.Join(t.TempDir(), "file")
			w.Do(os.WriteFile(path, []byte(content), 0o600))
			return path
		}
		check := func(args ...string) world.Result {
			return world.Start(t, nil, append([]string{"proof", "check"}, args...)...).Wait()
		}
		id := w.Submit("tides.csv")
		w.Mine(2)
		w.Pay(id)
		w.Submit("unpaid")
		w.Sync()
		dataset, exported := w.Dataset(id), w.CLI("proof", "export", "1").Want(0).Stdout
		file, artifact, rpc := save(exported), save("tides.csv"), w.Proxy.URL()
		paid, submitted, wrong := dataset.Payment.BlockHash.Hex(), dataset.Submission.BlockHash.Hex(), common.Hash{1}.Hex()

		check(file).Want(1, "nothing anchors")
		check(file, "--block-hash", paid).Want(0, "the payment is proved. The submission, and so the digest, is NOT")
		check(file, "--block-hash", paid, "--submission-block-hash", submitted, "--artifact", artifact).
			Want(0, "its submission are proved", "has the submitted digest")
		check(file, "--rpc", rpc, "--artifact", artifact).Want(0, "its submission are proved", "the node has finalized")
		check(file, "--rpc", rpc, "--artifact", save("other")).Want(3, "not the committed digest")
		check(file, "--block-hash", wrong).Want(3, "another block")
		check(file, "--block-hash", paid, "--registry", w.Contributor.Hex()).Want(3, "another registry")
		check(file, "--block-hash", paid, "--network", "arc").Want(3, "another chain")
		check(save(strings.Replace(exported, "31337", "1", 1)), "--rpc", rpc).Want(3, "another chain")
		check(save(exported[:999]), "--block-hash", paid).Want(1, "cut short")
		w.CLI("proof", "export", "2").Want(1, "it is pending")

		server := w.Start("serve").URL()
		for id, want := range map[string]int{"1": 200, "2": 409, "3": 404, "x": 400} {
			reply, err := http.Get(server + "/v1/datasets/" + id + "/proof")
			w.Do(err)
			body := world.Must(io.ReadAll(reply.Body))(t)
			if reply.Body.Close(); reply.StatusCode != want {
				t.Fatalf("dataset %s gives %d: %s", id, reply.StatusCode, body)
			} else if want == 200 {
				check(save(string(body)), "--rpc", rpc).Want(0, "its submission are proved")
			}
		}

		w.Proxy.Add(proxy.PruneHistory(w.Head()))
		pruned := save(w.CLI("proof", "export", "1").Want(0, "submission_omitted").Stdout)
		check(pruned, "--block-hash", paid).Want(0, "the file has no receipt for the submission")
		check(pruned, "--block-hash", paid, "--submission-block-hash", submitted).Want(1, "the digest cannot be proved")
		check(pruned, "--rpc", rpc, "--artifact", artifact).Want(0, "has the submitted digest", "Only blocks")
	})
}

func TestAPaymentThatWasNotKeptIsFetchedOrRefused(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.Config.NoInclusion = true
	w.SubmitAndPay("known encoding")
	w.Chain.ExtendHeaders(true)
	w.SubmitAndPay("unknown encoding")
	w.Sync()
	file := export(t, w.Indexer, 1)
	wantVerdict(t, file, fullTrust(file), proof.Proved)

	wantRefused := func(id uint64, phrase string) {
		t.Helper()
		if _, err := tryExport(t, w.Indexer, id); !errors.Is(err, proof.ErrNoProof) || !strings.Contains(err.Error(), phrase) {
			t.Errorf("dataset %d gives %v, want %q", id, err, phrase)
		}
	}
	wantRefused(2, "--no-inclusion")
	w.Config.RPC.URLs = nil
	wantRefused(1, "give --rpc")
}

func TestServeReachesANodeThatWasDownAtItsStart(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Sync()
	heal := w.Proxy.Add(proxy.ServerError())
	server := w.Start("serve", "--rpc", w.Proxy.URL()+"/SECRET").URL()
	get := func() *proof.File {
		reply, err := http.Get(server + "/v1/datasets/1/proof")
		w.Do(err)
		defer reply.Body.Close()
		return world.Must(proof.Parse(world.Must(io.ReadAll(reply.Body))(t)))(t)
	}
	if why := get().SubmissionOmitted; !strings.Contains(why, "cannot be reached") || strings.Contains(why, "SECRET") {
		t.Errorf("the submission is left out because %q", why)
	}
	heal()
	file := get()
	wantVerdict(t, file, fullTrust(file), proof.Proved)
}

func TestReadersCannotDrainTheNode(t *testing.T) {
	t.Parallel()
	const datasets = 100
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	for i := range datasets {
		w.SubmitAndPay(fmt.Sprint(i))
	}
	w.Sync()
	node := world.Must(chain.Dial(t.Context(), w.Config.RPC))(t)
	defer node.Close()
	exporter, ledger, whole := proof.NewExporter(proof.Connected(node)), w.Ledger(), 0
	w.Proxy.ResetCalls()
	for id := range uint64(datasets) {
		if file := world.Must(exporter.Export(t.Context(), ledger, lineage.NewUint256(id+1)))(t); file.Submission != nil {
			whole++
		} else if !strings.Contains(file.SubmissionOmitted, "ask again") {
			t.Fatalf("the submission is left out because %q", file.SubmissionOmitted)
		}
		if again := world.Must(exporter.Export(t.Context(), ledger, lineage.NewUint256(1)))(t); again.Submission == nil {
			t.Fatal("a fetched receipt was forgotten")
		}
	}
	if fetched := w.Proxy.Calls()["eth_getBlockReceipts"]; fetched != whole || whole > datasets/2 {
		t.Errorf("%d blocks were fetched for %d whole proofs", fetched, whole)
	}
}
