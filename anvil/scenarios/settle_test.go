package scenarios

import (
	"crypto/sha256"
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// slowFinality puts the finalized block eight behind the head.
var slowFinality = world.Options{Node: anvil.NodeOptions{SlotsInEpoch: 4}}

var faulty = world.Options{Variant: anvil.Faulty}

func TestADatasetGoesFromPendingToFinal(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		id := w.Submit("tides.csv")
		w.Sync()
		pending := w.WantHeldBack(id, lineage.StatusPending, lineage.ReasonAwaitingPayment)
		if pending.Checks.Artifact.Result != lineage.Pass || pending.Payment != nil || pending.Amount != nil {
			t.Fatalf("before the payment: %+v", pending)
		}

		transaction := w.Pay(id)
		w.Sync()
		w.WantHeldBack(id, lineage.StatusConfirming, lineage.ReasonAwaitingFinality)

		w.Finalize()
		w.Sync()
		final := w.WantStatus(id, lineage.StatusFinal)
		if final.Payment.TxHash != transaction || final.Amount.Big().Cmp(world.Reward) != 0 || *final.Contributor != w.Contributor ||
			*final.DataSHA256 != sha256.Sum256([]byte("tides.csv")) || final.FinalizedAt == nil || !*final.Archived || final.Reason != "" {
			t.Fatalf("the settlement: %+v", final)
		}
		passed, skipped := final.Checks.With(lineage.Pass), final.Checks.With(lineage.Skipped)
		if len(passed) != 7 || skipped[0] != lineage.CheckTransfer {
			t.Fatalf("passed %v, skipped %v", passed, skipped)
		}
		if status := w.Status(); *status.CompleteThrough != *status.FinalBlock || status.FinalAmount.Big().Cmp(world.Reward) != 0 {
			t.Fatalf("status: %+v", status)
		}
		w.WantFindings()
	})
}

func TestARejectedDatasetIsConfirmedInState(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.Submit("tides.csv")
		w.Reject(id)
		w.Sync()
		if rejected := w.WantStatus(id, lineage.StatusRejected); rejected.Checks.State.Result != lineage.Pass {
			t.Fatalf("state: %+v", rejected.Checks.State)
		}
		w.WantFindings()
	})
}

func TestAPaymentLogWhoseRecordIsPendingIsDisputed(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		id, honest := w.Submit("tides.csv"), w.SubmitAndPay("winds.csv")
		payment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
		world.Must(w.Registry.Mispay(payment))(t)
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingStateMismatch))
		w.WantStatus(honest, lineage.StatusFinal)
		if finding := w.WantFindings(lineage.FindingStateMismatch)[0]; !strings.Contains(finding.Detail, "pending, not paid") {
			t.Fatal(finding.Detail)
		}
	})
}

func TestEventsThatBreakTheContractsRulesAreDisputed(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		mispay := func(id uint64, to common.Address, amount *big.Int, pending bool) uint64 {
			mispayment := anvil.Mispayment{DatasetID: id, Recipient: to, Amount: amount, MarkPaid: pending, Send: true, Announce: true}
			world.Must(w.Registry.Mispay(mispayment))(t)
			return id
		}
		original := w.SubmitAndPay("copied")
		w.Sync()
		w.WantStatus(original, lineage.StatusFinal)

		arweaveID, digest := w.Upload("copied")
		duplicate := anvil.Submission{BountyID: w.Bounty, DataSHA256: digest, ArweaveTxID: arweaveID, Contributor: w.Contributor}
		copied := world.Must(w.Registry.SubmitUnchecked(duplicate))(t)
		w.Pay(copied)
		want := map[uint64]string{
			original: "the same digest", copied: "the same digest",
			mispay(w.Submit("b"), w.Node.Accounts[2], world.Reward, true):   "but paid to",
			mispay(w.SubmitAndPay("c"), w.Contributor, world.Reward, false): "more than once",
		}
		underpaid := mispay(w.Submit("a"), w.Contributor, big.NewInt(1), true)
		w.Sync()
		conflict := lineage.Reason(lineage.FindingLineageConflict)
		check := w.WantHeldBack(underpaid, lineage.StatusDisputed, conflict).Checks.Amount
		if !strings.Contains(check.Detail, "the reward of bounty") {
			t.Errorf("the amount check says %q", check.Detail)
		}
		for id, phrase := range want {
			if check := w.WantHeldBack(id, lineage.StatusDisputed, conflict).Checks.Lineage; !strings.Contains(check.Detail, phrase) {
				t.Errorf("dataset %d: %q lacks %q", id, check.Detail, phrase)
			}
		}
	})
}

func TestAnotherDeploymentChangesNothing(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.Submit("tides.csv")
		ours := w.Registry

		// The same ids, digest and events, from another address.
		w.Registry = world.Must(w.Node.Deploy(anvil.Reference))(t)
		world.Must(w.Registry.CreateBounty(world.Reward, 1))(t)
		if w.SubmitAndPay("tides.csv") != id {
			t.Fatal("the ids differ")
		}
		w.Sync()
		w.WantStatus(id, lineage.StatusPending)

		w.Config.Registry = w.Registry.Address
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)

		w.Config.Registry = ours.Address
		w.Sync()
		w.WantStatus(id, lineage.StatusPending)
		w.WantFindings()
		if status := w.Status(); status.Datasets != 1 || status.PaidAmount.Big().Sign() != 0 {
			t.Fatalf("status: %+v", status)
		}
	})
}

func TestRunningIndexerSettlesLivePayments(t *testing.T) {
	world.OnBoth(t, slowFinality, func(_ *testing.T, w *world.World) {
		w.Follow()
		id := w.Submit("tides.csv")
		w.AwaitStatus(id, lineage.StatusPending)
		w.Pay(id)
		w.AwaitStatus(id, lineage.StatusConfirming)
		w.Finalize()
		w.AwaitStatus(id, lineage.StatusFinal)
		w.WantConsistent()
	})
}

func TestAnInstalledBinaryDoesTheJobAwayFromTheCheckout(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		w.CLI("sync").Want(0, "1 final", "25 ETH")
		var shown lineage.Dataset
		w.CLI("show", "1", "--json").Want(0).JSON(&shown)
		if shown.DatasetID != lineage.NewUint256(id) || shown.Status != lineage.StatusFinal || len(shown.History) != 2 {
			t.Fatalf("show: %+v", shown)
		}
	})
}
