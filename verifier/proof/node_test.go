package proof_test

import (
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
	"github.com/arcv-indexer/arcv-indexer/verifier/proof"
)

var slowFinality = anvil.NodeOptions{SlotsInEpoch: 4}

func save(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// check runs the real binary, with no setting but these flags.
func check(t *testing.T, file *proof.File, flags ...string) world.Result {
	t.Helper()
	path := save(t, world.Must(json.Marshal(file))(t))
	return world.Start(t, nil, append([]string{"proof", "check", path}, flags...)...).Wait()
}

// editedToFinal is a copy in which nothing that the indexer concluded gives the edit away.
func editedToFinal(t *testing.T, file *proof.File) *proof.File {
	t.Helper()
	file = reread(t, file)
	d := &file.Dataset
	d.Status, d.Reason, d.ExtraPayments, d.FinalizedAt = lineage.StatusFinal, "", nil, &d.Payment.Time
	for _, check := range d.Checks.InOrder() {
		if check.Result != lineage.Skipped || check != &d.Checks.Transfer {
			check.Result = lineage.Pass
		}
	}
	file.Artifact = &lineage.ArtifactEvidence{Outcome: lineage.ArtifactVerified}
	return file
}

// withoutSubmission takes out the receipt that would contradict an edit.
func withoutSubmission(t *testing.T, file *proof.File) *proof.File {
	t.Helper()
	file = reread(t, file)
	file.Submission = nil
	return file
}

func TestANodeRefutesADisputeThatWasEditedToFinal(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	mispay := func(id uint64, p anvil.Mispayment) uint64 {
		p.DatasetID, p.Send, p.Announce = id, true, true
		if p.Amount == nil {
			p.Amount = world.Reward
		}
		if p.Recipient == (common.Address{}) {
			p.Recipient = w.Contributor
		}
		world.Must(w.Registry.Mispay(p))(t)
		return id
	}
	honest := w.SubmitAndPay("honest")
	rejected := w.Submit("rejected")
	w.Reject(rejected)
	original := anvil.Submission{BountyID: w.Bounty, Contributor: w.Contributor}
	original.ArweaveTxID, original.DataSHA256 = w.Upload("duplicated")
	duplicated := w.SubmitArtifact(original.ArweaveTxID, original.DataSHA256)
	w.Pay(duplicated)
	world.Must(w.Registry.SubmitUnchecked(original))(t)
	tenfold := new(big.Int).Mul(world.Reward, big.NewInt(10))
	unmarked := mispay(w.Submit("only a log"), anvil.Mispayment{})
	refutations := map[uint64]string{
		unmarked:                             "the status is pending",
		mispay(rejected, anvil.Mispayment{}): "the status is rejected",
		duplicated:                           "has the same digest or Arweave id",
	}
	twice := mispay(w.SubmitAndPay("twice"), anvil.Mispayment{})
	refutations[twice] = "the node shows another"
	refutations[mispay(w.Submit("tenfold"), anvil.Mispayment{Amount: tenfold, MarkPaid: true})] = "the bounty's reward was"
	refutations[mispay(w.Submit("diverted"), anvil.Mispayment{Recipient: w.Node.Accounts[2], MarkPaid: true})] = "the contributor is"
	w.Sync()
	// A node that takes only a few blocks at once is searched whole all the same.
	w.Proxy.Add(proxy.CapRangeNamingIt(5))
	rpc := "--rpc=" + w.Proxy.URL()

	check(t, export(t, w.Indexer, honest), rpc).Want(0, "the contract says Paid",
		"the amount is the bounty's reward", "the node shows none in blocks 0 to")
	for id, refutation := range refutations {
		forged := withoutSubmission(t, editedToFinal(t, export(t, w.Indexer, id)))
		forged.Dataset.Contributor = forged.Dataset.Recipient
		// Only the node can tell.
		if report := wantVerdict(t, forged, paymentHash(forged), proof.PaymentProved); !lists(report.Asserted, "status") {
			t.Errorf("the status of dataset %d is not listed as asserted", id)
		}
		check(t, forged, rpc).Want(3, "the proof FAILS", refutation)
	}

	// The file's own enum would read Pending as Paid.
	forged := editedToFinal(t, export(t, w.Indexer, unmarked))
	forged.Contract.StatusEnum = []string{"none", "paid", "pending", "rejected"}
	wantFirstLine(t, check(t, forged, rpc).Want(1, "--status-enum"), 1, "nothing is proved")
	check(t, forged, rpc, "--status-enum", "none,pending,paid,rejected").Want(3, "the status is pending")

	// One false reply is not believed. The record's last word is its status.
	forged = editedToFinal(t, export(t, w.Indexer, unmarked))
	var told atomic.Bool
	w.Proxy.Add(proxy.AlterWord(proxy.Getter("datasets(uint256)", unmarked), 4, func(status uint64) uint64 {
		if told.Swap(true) {
			return status
		}
		return 2 // Paid
	}))
	check(t, forged, rpc).Want(3, "the status is pending")

	// A node that has pruned the first payment still shows the second.
	forged = editedToFinal(t, export(t, w.Indexer, twice))
	keepHistory := w.Proxy.Add(proxy.PruneHistory(forged.Dataset.Payment.BlockNumber + 1))
	check(t, forged, rpc).Want(3, "the node shows another")
	keepHistory()

	// A node that was given and cannot answer is not made up for by a hash.
	file := export(t, w.Indexer, honest)
	answer := w.Proxy.Add(proxy.Hang().On("eth_getLogs"))
	check(t, file, rpc, "--search-time", "1s").Want(0, "--search-time allows more")
	answer()
	w.Proxy.Add(proxy.LackMethods("eth_getLogs"))
	check(t, file, rpc).Want(0, "No logs were searched")
	w.Proxy.Add(proxy.LackMethods("eth_call"))
	result := check(t, file, rpc, "--block-hash", file.Dataset.Payment.BlockHash.Hex(), "--json").Want(1)
	var report proof.Report
	if result.JSON(&report); report.Verdict != proof.Inconclusive || lists(report.Proved, "state") {
		t.Errorf("without state: %+v", report)
	}
}

func TestFinalityIsTheCheckersPolicyAndNeverTheFiles(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Node: slowFinality})
	id := w.Submit("tides.csv")
	fork := w.Snapshot()
	w.Pay(id)
	w.Mine(1)
	w.Sync()
	w.WantStatus(id, lineage.StatusConfirming)
	honest, rpc := export(t, w.Indexer, id), "--rpc="+w.Proxy.URL()
	forged := editedToFinal(t, honest)
	forged.Policy.Finality = "confirmations:1"

	check(t, honest, rpc).Want(0, "The settlement is NOT final", "the node has not finalized")
	check(t, forged, rpc).Want(3, "has not finalized block")
	check(t, forged, rpc, "--finality", "confirmations:3").Want(3, "has not finalized block")
	check(t, forged, rpc, "--finality", "confirmations:2").Want(0, "by the policy confirmations:2")

	w.Do(w.Node.Revert(fork))
	check(t, forged, rpc).Want(3, "has not finalized block")
	check(t, honest, rpc).Want(1, "nothing anchors")
	w.Mine(2)
	w.Finalize()
	check(t, forged, rpc).Want(3, "another block")
}

func TestAnUnknownAmountIsNotProvedUnlessItIsWaived(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	id := w.Submit("tides.csv")
	world.Must(w.Registry.Mispay(anvil.Mispayment{
		DatasetID: id, Recipient: w.Contributor, Amount: big.NewInt(7), MarkPaid: true, Announce: true,
	}))(t)
	w.Mine(10)
	keepState := w.Proxy.Add(proxy.PruneState(2))
	w.Sync()
	w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonAmountUnknown)
	rpc := "--rpc=" + w.Proxy.URL()

	forged := editedToFinal(t, export(t, w.Indexer, id))
	wantFirstLine(t, check(t, forged, rpc).Want(1, "keeps old state"), 1, "INCONCLUSIVE")
	forged.Dataset.Checks.Amount.Result = lineage.Skipped
	check(t, forged, rpc).Want(1, "keeps old state")

	w.CLI("acknowledge", "1", "--waive", "--reason", "the sponsor agreed").Want(0)
	waived := export(t, w.Indexer, id)
	var report proof.Report
	check(t, waived, rpc, "--json").Want(0).JSON(&report)
	told := slices.ContainsFunc(report.Warnings, func(warning string) bool {
		return strings.Contains(warning, "waived by "+waived.Dataset.Checks.Amount.Waiver.By+": the sponsor agreed")
	})
	if !told || lists(report.Proved, "checks.amount") || !lists(report.Asserted, "checks.amount.waiver") {
		t.Errorf("the waiver is not shown as the file's word: %+v", report)
	}

	keepState()
	check(t, waived, rpc).Want(3, "the bounty's reward was")
}

func TestOneForkedEndpointProvesNothing(t *testing.T) {
	t.Parallel()
	// Three chains share their start. Only the fork pays dataset 1, and it is the longest.
	worlds := make([]*world.Arc, 3)
	for i := range worlds {
		worlds[i] = world.NewArc(t, world.SQLite, genchain.Config{})
	}
	fork, submission := worlds[0], worlds[0].Submission("tides.csv")
	var rpc []string
	for _, w := range worlds {
		w.Mine(submission)
		rpc = append(rpc, "--rpc="+w.Proxy.URL())
	}
	fork.Mine(genchain.Pay{Dataset: 1})
	fork.Chain.MineEmpty(30)
	fork.Sync()
	forked := export(t, fork.Indexer, 1)
	check(t, forked, rpc[0]).Want(0)
	check(t, forked, rpc...).Want(3, "has not finalized block")

	for _, w := range worlds[1:] {
		w.Chain.MineEmpty(2)
	}
	check(t, forked, rpc...).Want(3, "another block")
	check(t, forked, rpc[:2]...).Want(1, "none has a majority")

	// Nor does it refute what the others agree on.
	for _, w := range worlds[1:] {
		w.Mine(genchain.Pay{Dataset: 1})
	}
	worlds[1].Upload("tides.csv")
	worlds[1].Config.Gateways = fork.Config.Gateways
	worlds[1].Sync()
	check(t, export(t, worlds[1].Indexer, 1), rpc...).Want(0, "its submission are proved")
}

func TestArcsStrictestEndpointChecksAProof(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	w.SubmitAndPay("tides.csv")
	w.Mine(genchain.Pay{Dataset: w.Submit("unbacked"), Transfer: genchain.TransferNone})
	w.Chain.MineEmpty(200)
	w.Sync()
	honest, unbacked := export(t, w.Indexer, 1), editedToFinal(t, export(t, w.Indexer, 2))
	w.Proxy.Add(proxy.ArcPublic(1000))
	rpc := "--rpc=" + w.Proxy.URL()
	check(t, honest, rpc).Want(0, "the contract says Paid", "the amount is the bounty's reward")
	check(t, unbacked, rpc).Want(3, "no system log")

	// Naming another chain would skip the transfer.
	unbacked.Dataset.ChainID, unbacked.Dataset.Checks.Transfer.Result = 1, lineage.Skipped
	check(t, unbacked, "--block-hash", unbacked.Dataset.Payment.BlockHash.Hex()).Want(0, "No transfer was looked for")
	check(t, unbacked, rpc).Want(3, "another chain")
}

func TestTheProofOfAPaymentThatATraceRefutesFailsOnlyAsADispute(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Faulty})
	id := w.Submit("tides")
	unsent := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, MarkPaid: true, Announce: true}
	world.Must(w.Registry.Mispay(unsent))(t)
	w.Sync()
	w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingTransferMissing))

	file := withoutSubmission(t, export(t, w.Indexer, id))
	if report := wantVerdict(t, file, paymentHash(file), proof.Failed); len(report.Failed) != 1 || !lists(report.Failed, "status") {
		t.Errorf("more than its status fails: %+v", report)
	}
}
