package proof_test

import (
	"encoding/json"
	"errors"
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

		// The ledger has all that a proof needs.
		w.Proxy.Add(proxy.PruneHistory(w.Head()))
		w.Proxy.ResetCalls()
		if again := w.CLI("proof", "export", "1").Want(0).Stdout; again != exported || len(w.Proxy.Calls()) > 0 {
			t.Errorf("after pruning, %v were called for the file %s", w.Proxy.Calls(), again)
		}
		check(file, "--rpc", rpc, "--artifact", artifact).Want(0, "has the submitted digest", "Only blocks")

		partial := world.Must(proof.Parse([]byte(exported)))(t)
		partial.Submission, partial.SubmissionOmitted = nil, "it was pruned"
		pruned := save(string(world.Must(json.Marshal(partial))(t)))
		check(pruned, "--block-hash", paid).Want(0, "the file has no receipt for the submission")
		check(pruned, "--block-hash", paid, "--submission-block-hash", submitted).Want(1, "the digest cannot be proved")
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
	wantRefused(1, "with an --rpc")
}

func TestAProofThatIsNotWholeSaysSoUntilANodeServesItsSubmission(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	heal := w.Proxy.Add(proxy.PruneReceipts(w.Chain.Head().Number))
	w.Chain.MineEmpty(200)
	w.Sync()
	w.WantStatus(1, lineage.StatusFinal)
	if log := w.CLI("proof", "export", "1").Want(0, "submission_omitted").Stderr; !strings.Contains(log, "the proof is not whole") {
		t.Errorf("the command does not say that the proof is not whole: %s", log)
	}

	server := w.Start("serve").URL()
	get := func(path string) string {
		reply := world.Must(http.Get(server + path))(t) //nolint:bodyclose // It is, on the next line.
		defer reply.Body.Close()
		return string(world.Must(io.ReadAll(reply.Body))(t))
	}
	download := func() *proof.File { return world.Must(proof.Parse([]byte(get("/v1/datasets/1/proof"))))(t) }
	if why := download().SubmissionOmitted; !strings.Contains(why, "an --rpc that keeps old receipts") {
		t.Errorf("the submission is left out because %q", why)
	}
	if page := get("/datasets/1"); !strings.Contains(page, "The proof is not whole yet") {
		t.Errorf("the page does not say that the proof is not whole: %s", page)
	}

	heal()
	w.Sync()
	w.Proxy.ResetCalls()
	file := download()
	wantVerdict(t, file, fullTrust(file), proof.Proved)
	if page := get("/datasets/1"); strings.Contains(page, "not whole") || !strings.Contains(page, "Download proof") {
		t.Errorf("the page does not offer the whole proof: %s", page)
	}
	if calls := w.Proxy.Calls(); len(calls) > 0 {
		t.Errorf("the server asked the node: %v", calls)
	}
}
