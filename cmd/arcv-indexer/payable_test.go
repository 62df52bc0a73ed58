package main_test

import (
	"crypto/sha256"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/localfile"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var exitOfAnswer = map[lineage.Answer]int{lineage.Yes: 0, lineage.No: 3, lineage.Unknown: 1}

func wantPayability(t *testing.T, result world.Result, answer lineage.Answer, reason string) (p payable.Result) {
	t.Helper()
	result.Want(exitOfAnswer[answer]).JSON(&p)
	if p.Answer != answer || string(p.Reason) != reason {
		t.Fatalf("want %s (%s), got %s", answer, reason, result.Stdout)
	}
	return p
}

func startPayable(w *world.World, id uint64, flags ...string) *world.Process {
	return w.Start(append([]string{"payable", lineage.NewUint256(id).String(), "--json"}, flags...)...)
}

// aliasOf spells a canonical id in another way that decodes to the same bytes.
func aliasOf(id string) string { return id[:42] + string(id[42]+1) }

func TestPayableAnswersAlikeWithAndWithoutALedger(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		faulty := func(content string, fault gateway.Fault) uint64 {
			id, digest := w.Upload(content)
			w.Gateway.SetFault(id, fault)
			return w.SubmitArtifact(id, digest)
		}
		other, _ := w.Upload("other bytes")
		manifest, listing := w.Gateway.PutManifest([]byte("first shard"), []byte("second shard"))
		rejected := w.Submit("spam")
		w.Reject(rejected)
		cases := []struct {
			id     uint64
			answer lineage.Answer
			reason string
		}{
			{w.Submit("tides"), lineage.Yes, ""},
			{w.SubmitArtifact(manifest, sha256.Sum256(listing)), lineage.Yes, ""},
			{w.SubmitAndPay("winds"), lineage.No, "paid"},
			{rejected, lineage.No, "rejected"},
			{w.SubmitArtifact(other, common.Hash{1}), lineage.No, "artifact_mismatch"},
			{w.SubmitArtifact(aliasOf(other), common.Hash{2}), lineage.No, "noncanonical_id"},
			{faulty("late", gateway.Fault{Hidden: true}), lineage.Unknown, "artifact_unavailable"},
			{faulty("garbled", gateway.Fault{Body: []byte("an error page")}), lineage.Unknown, "artifact_mismatch_unproven"},
			{faulty("fresh", gateway.Fault{Unconfirmed: true}), lineage.Unknown, "not_archived"},
			{99, lineage.Unknown, "unknown_dataset"},
		}
		for _, hasLedger := range []bool{false, true} {
			for _, c := range cases {
				if p := wantPayability(t, startPayable(w, c.id).Wait(), c.answer, c.reason); p.Ledger != hasLedger {
					t.Fatalf("%+v", p)
				}
			}
			w.Sync()
		}
	})
}

func TestPayableUsesTheLedgerOnlyForTheSameArtifactWhileItIsNotLost(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 32}})
	fork := w.Snapshot()
	arweaveID, digest := w.Upload("tides")
	id := w.SubmitArtifact(arweaveID, digest)
	w.Sync()
	downloads := w.Gateway.Downloads(arweaveID)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Yes, "")
	if w.Gateway.Downloads(arweaveID) != downloads {
		t.Fatal("it was downloaded again")
	}

	// The ledger has not seen this reorg, which gives the id to another artifact and the artifact another id.
	w.ReorgTo(fork)
	altered, _ := w.Upload("altered")
	wantPayability(t, startPayable(w, w.SubmitArtifact(altered, common.Hash{1})).Wait(), lineage.No, "artifact_mismatch")
	moved := w.SubmitArtifact(arweaveID, digest)
	wantPayability(t, startPayable(w, moved).Wait(), lineage.Yes, "")

	w.Sync()
	w.Gateway.Hide(arweaveID)
	w.Update(func(tx *ledger.Tx) error { return tx.Reverify(lineage.NewUint256(moved)) })
	w.Sync()
	wantPayability(t, startPayable(w, moved).Wait(), lineage.Unknown, "artifact_unavailable")
}

func TestPayableReadsStateAgainAfterTheDownload(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	for reason, meanwhile := range map[string]func(id uint64, fork anvil.Snapshot){
		"paid": func(id uint64, _ anvil.Snapshot) { w.Pay(id) },
		"artifact_mismatch": func(_ uint64, fork anvil.Snapshot) {
			w.ReorgTo(fork)
			altered, _ := w.Upload("altered")
			w.SubmitArtifact(altered, common.Hash{1})
		},
	} {
		fork := w.Snapshot()
		arweaveID, digest := w.Upload(reason)
		id, hold := w.SubmitArtifact(arweaveID, digest), w.Gateway.Hold(arweaveID)
		asking := startPayable(w, id)
		<-hold.Begun
		meanwhile(id, fork)
		hold.Release()
		wantPayability(t, asking.Wait(), lineage.No, reason)
	}
}

func TestPayableRefusesWhatTheLedgerContradicts(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		submission := func(content string) anvil.Submission {
			id, digest := w.Upload(content)
			return anvil.Submission{BountyID: w.Bounty, DataSHA256: digest, ArweaveTxID: id, Contributor: w.Contributor}
		}
		first, repeated, announced := w.Submit("tides"), w.Submit("winds"), w.Submit("rains")
		world.Must(w.Registry.AnnounceSubmission(new(big.Int).SetUint64(repeated), submission("other winds")))(t)
		world.Must(w.Registry.Mispay(anvil.Mispayment{
			DatasetID: announced, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true,
		}))(t)
		unreadable := world.Must(w.Registry.SubmitUnchecked(anvil.Submission{
			BountyID: w.Bounty, DataSHA256: common.Hash{1}, ArweaveTxID: "\x00\xff\x1b[2J", Contributor: w.Contributor,
		}))(t)
		w.Sync()
		wantPayability(t, startPayable(w, repeated).Wait(), lineage.No, "lineage_conflict")
		wantPayability(t, startPayable(w, announced).Wait(), lineage.No, "state_mismatch")
		wantPayability(t, startPayable(w, unreadable).Wait(), lineage.No, "noncanonical_id")
		for _, command := range []string{"payable", "show"} {
			if result := w.CLI(command, lineage.NewUint256(unreadable).String()); strings.ContainsAny(result.Stdout, "\x00\x1b") {
				t.Fatalf("%s writes control characters: %q", command, result.Stdout)
			}
		}

		twin := world.Must(w.Registry.SubmitUnchecked(submission("tides")))(t)
		wantPayability(t, startPayable(w, twin).Wait(), lineage.No, "lineage_conflict")
		w.Sync()
		wantPayability(t, startPayable(w, first).Wait(), lineage.No, "lineage_conflict")
	})
}

func TestPayableWaitsForTheRegistryToAffordTheReward(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	id := w.Submit("tides")
	spare := new(big.Int).Sub(world.Must(w.Node.Balance(w.Registry.Address))(t), world.Reward)
	world.Must(w.Registry.SweepSilently(thief, spare))(t)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Yes, "")

	mendNode := w.Proxy.Add(proxy.LackMethods("eth_getBalance"))
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "balance_unknown")
	mendNode()

	world.Must(w.Registry.SweepSilently(thief, big.NewInt(1)))(t)
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "insufficient_balance")
	waiting := startPayable(w, id, "--wait")
	waiting.AwaitLog("insufficient_balance")
	world.Must(w.Registry.TopUp(w.Bounty, big.NewInt(1)))(t)
	wantPayability(t, waiting.Wait(), lineage.Yes, "")
}

func TestPayableDoubtsANodeThatIsBehindTheLedger(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitAndPay("tides")
	w.Sync()
	w.Proxy.Add(proxy.LagHead(1))
	wantPayability(t, startPayable(w, id).Wait(), lineage.Unknown, "ledger_disagrees")
}

func TestPayableWaitsForTheArtifactAndItsConfirmation(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	arweaveID, digest := w.Upload("tides")
	id := w.SubmitArtifact(arweaveID, digest)
	w.Gateway.SetFault(arweaveID, gateway.Fault{Hidden: true, Unconfirmed: true})
	var timedOut payable.Result
	if startPayable(w, id, "--wait", "--timeout", "1s").Wait().Want(1).JSON(&timedOut); timedOut.Answer != lineage.Unknown {
		t.Fatalf("%+v", timedOut)
	}

	waiting := startPayable(w, id, "--wait")
	waiting.AwaitLog("artifact_unavailable")
	w.Gateway.Reveal(arweaveID)
	waiting.AwaitLog("not_archived")
	downloads := w.Gateway.Downloads(arweaveID)
	mendNode := w.Proxy.Add(proxy.LackMethods("eth_call"))
	waiting.AwaitLog("trying again")
	w.Gateway.Heal(arweaveID)
	mendNode()
	wantPayability(t, waiting.Wait(), lineage.Yes, "")
	if w.Gateway.Downloads(arweaveID) != downloads {
		t.Fatal("it was downloaded again while it waited")
	}

	interrupted := startPayable(w, 99, "--wait")
	interrupted.AwaitLog("unknown_dataset")
	interrupted.Stop().Want(1, "interrupted")
}

func TestVerifyChecksAManifestWithItsLocalShards(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	arweaveID, manifest := w.Gateway.PutManifest([]byte("first"), []byte("second"))
	w.SubmitArtifact(arweaveID, sha256.Sum256(manifest))
	file, shards := saveFile(t, t.TempDir(), "manifest.json", string(manifest)), t.TempDir()
	verify := func() world.Result { return w.CLI("verify", file, "--dataset", "1", "--shards", shards, "--json") }

	saveFile(t, shards, "part-0.jsonl", "first")
	var check localfile.Result
	if verify().Want(1).JSON(&check); !strings.Contains(check.Detail, "part-1.jsonl") {
		t.Fatalf("the missing shard is not named: %+v", check)
	}
	saveFile(t, shards, "part-1.jsonl", "altered")
	verify().Want(3, "part-1.jsonl")
	saveFile(t, shards, "part-1.jsonl", "second")
	verify().Want(0, `"shards":2`)
	w.CLI("verify", saveFile(t, shards, "manifest.json", string(manifest)), "--dataset", "1").Want(0, "Matches")
}

func saveFile(t *testing.T, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPayableWithASenderRunsThePaymentItself(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Pausable})
	id, sender := w.Submit("tides"), "--sender="+w.Node.Accounts[0].Hex()
	world.Must(w.Registry.Transact(nil, "pause"))(t)
	w.Env["ARCV_SENDER"] = w.Contributor.Hex()
	if p := wantPayability(t, startPayable(w, id).Wait(), lineage.Yes, ""); p.Simulated {
		t.Fatal("preflight's sender was taken for the validator")
	}
	if p := wantPayability(t, startPayable(w, id, sender).Wait(), lineage.Unknown, "would_revert"); *p.Revert != "EnforcedPause" {
		t.Fatalf("%+v", p)
	}

	waiting := startPayable(w, id, sender, "--wait")
	waiting.AwaitLog("would_revert")
	world.Must(w.Registry.Transact(nil, "unpause"))(t)
	if p := wantPayability(t, waiting.Wait(), lineage.Yes, ""); !p.Simulated || p.Revert != nil {
		t.Fatalf("%+v", p)
	}
	w.Pay(id)

	lacking := saveFile(t, t.TempDir(), "abi.json", strings.Replace(string(anvil.Pausable.ABI()), "validateAndDisburse", "approve", 1))
	startPayable(w, id, sender, "--abi", lacking).Wait().Want(2, "--abi-field validateAndDisburse=NAME")
}
