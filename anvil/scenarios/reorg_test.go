package scenarios

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/chain"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wantHistory checks a dataset's events, each written as "kind standing", in any order.
func wantHistory(t *testing.T, dataset lineage.Dataset, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range dataset.History {
		got = append(got, fmt.Sprint(entry.Event, " ", entry.Standing))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("the history is %q, want %q", got, want)
	}
}

func TestAnOrphanedPaymentNeverSettles(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		id := w.Submit("tides.csv")
		fork := w.Snapshot()
		w.Pay(id)
		w.Sync()
		w.WantStatus(id, lineage.StatusConfirming)

		w.ReorgTo(fork)
		w.Finalize()
		w.Sync()
		wantHistory(t, w.WantStatus(id, lineage.StatusPending), "submitted canonical", "paid orphaned")
		if status := w.Status(); status.Reorgs != 1 || status.PaidAmount.Big().Sign() != 0 {
			t.Fatalf("status: %+v", status)
		}
		w.WantFindings()
	})
}

func TestAReorgGivesAnIDToAnotherArtifactWhileTheOldOneDownloads(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		good, goodDigest := w.Upload("the first artifact, which is sound")
		download := w.Gateway.Hold(good)
		fork := w.Snapshot()
		id := w.SubmitArtifact(good, goodDigest)
		stop := w.Follow()
		<-download.Begun

		w.ReorgTo(fork)
		missing, missingDigest := w.Upload("the second artifact, which never arrives")
		w.Gateway.Hide(missing)
		w.Pay(w.SubmitArtifact(missing, missingDigest))
		w.Finalize()
		world.Eventually(t, "the new artifact was tried", func() bool { return w.Dataset(id).Reason == lineage.ReasonArtifactUnavailable })

		// The old download now ends with a pass. Another that starts later shows when its result has been dealt with.
		download.Release()
		later := w.SubmitAndPay("later")
		w.Finalize()
		w.AwaitStatus(later, lineage.StatusFinal)
		stop()
		dataset := w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonArtifactUnavailable)
		if *dataset.DataSHA256 != missingDigest || dataset.Archived != nil {
			t.Fatalf("dataset: %+v", dataset)
		}
		w.WantConsistent()
	})
}

func TestEvidenceDoesNotCarryOverToAnotherArtifact(t *testing.T) {
	world.OnBoth(t, slowFinality, func(_ *testing.T, w *world.World) {
		fork := w.Snapshot()
		arweaveID, digest := w.Upload("tides.csv")
		id := w.SubmitArtifact(arweaveID, digest)
		w.Sync()

		w.ReorgTo(fork)
		w.Pay(w.SubmitArtifact(arweaveID, sha256.Sum256([]byte("something else"))))
		w.Finalize()
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingArtifactMismatch))
	})
}

func TestADeepReorgIsFollowedAndEventsReturnWithTheirBlock(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		base := w.Chain.Head().Number
		w.Chain.SetFinality(base, base)
		id := w.SubmitAndPay("tides.csv")
		w.Chain.MineEmpty(700)
		w.Sync()
		first := w.WantStatus(id, lineage.StatusConfirming).History

		abandoned := w.Chain.Reorg(base)
		w.Chain.MineEmpty(710)
		w.Sync()
		w.WantStatus(id, "")

		w.Chain.SetHead(abandoned)
		w.Chain.MineEmpty(20)
		w.Chain.SetFinalityLag(0)
		w.Sync()
		again := w.WantStatus(id, lineage.StatusFinal)
		if wantHistory(t, again, "submitted canonical", "paid canonical"); again.History[1].Scan != first[1].Scan {
			t.Fatalf("the payment names scan %s, and was first brought by %s", again.History[1].Scan, first[1].Scan)
		}
	})
}

func TestAReorgBetweenHeadersAndLogsLeavesOneChain(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Chain.SetFinalityLag(50)
		w.Chain.MineEmpty(60)
		id := w.Submit("tides.csv")
		w.Sync()
		base := w.Chain.Head().Number
		w.Mine(genchain.Pay{Dataset: id})

		var once sync.Once
		w.Proxy.Add(proxy.Rewrite("eth_getLogs", func(c proxy.Call, next proxy.Next) proxy.Answer {
			once.Do(func() {
				w.Chain.Reorg(base)
				w.Chain.Mine(genchain.Reject{Dataset: id})
			})
			return next(c)
		}))
		w.Sync()
		rejected := w.WantStatus(id, lineage.StatusRejected)
		if rejected.Payment != nil || rejected.History[1].BlockHash != w.Chain.Head().Hash {
			t.Fatalf("dataset: %+v", rejected)
		}
	})
}

func TestEachPolicyDecidesWhenAPaymentIsFinal(t *testing.T) {
	t.Parallel()
	for policy, blocksAfterPayment := range map[string]uint64{"finalized": 8, "safe": 4, "confirmations:3": 2, "confirmations:1": 0} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, slowFinality)
			w.Config.Finality = world.Must(finality.ParsePolicy(policy))(t)
			id := w.SubmitAndPay("tides.csv")
			if blocksAfterPayment > 0 {
				if blocksAfterPayment > 1 {
					w.Mine(blocksAfterPayment - 1)
				}
				w.Sync()
				w.WantStatus(id, lineage.StatusConfirming)
				w.Mine(1)
			}
			w.Sync()
			w.WantStatus(id, lineage.StatusFinal)
		})
	}
}

func TestANodeWithoutTheTagIsAnErrorThatNamesTheFlag(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	id := w.SubmitAndPay("tides.csv")
	w.Proxy.Add(proxy.LackTag("finalized"))
	if err := w.TrySync(); !errors.Is(err, chain.ErrNoTag) {
		t.Fatalf("got %v", err)
	}
	w.CLI("run").Want(2, "--finality")
	w.WantStatus(id, "")
}

// violate settles two datasets under three confirmations, and then replaces the six blocks from the second's payment on.
func violate(t *testing.T, w *world.World) (below, above uint64, fork anvil.Snapshot) {
	w.Config.Finality, w.Env["ARCV_FINALITY"] = world.Must(finality.ParsePolicy("confirmations:3"))(t), "confirmations:3"
	below, above = w.Submit("below"), w.Submit("above")
	w.Pay(below)
	fork = w.Snapshot()
	w.Pay(above)
	w.Mine(5)
	w.Sync()
	w.WantStatus(above, lineage.StatusFinal)
	w.ReorgTo(fork)
	return below, above, fork
}

func TestReplacingAFinalBlockHaltsUntilRewind(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		below, above, fork := violate(t, w)
		unseen := w.SubmitAndPay("on the new chain")
		w.Mine(3)
		w.CLI("sync").Want(4, "HALTED")
		w.WantStatus(below, lineage.StatusFinal)
		w.WantHeldBack(above, lineage.StatusDisputed, lineage.Reason(lineage.FindingFinalityViolation))
		w.WantStatus(unseen, "")
		w.CLI("findings").Want(4, fmt.Sprint("rewind --to ", fork.Head.Number))
		w.WantConsistent()

		w.CLI("rewind", "--to", fmt.Sprint(fork.Head.Number+3)).Want(2, "is replaced too")
		w.CLI("rewind", "--to", fmt.Sprint(fork.Head.Number)).Want(0)
		w.WantConsistent()
		w.Sync()
		w.WantStatus(below, lineage.StatusFinal)
		wantHistory(t, w.WantStatus(above, lineage.StatusPending), "submitted canonical", "paid orphaned")
		w.WantStatus(unseen, lineage.StatusFinal)
		w.WantFindings()
		w.CLI("rewind", "--to", "1").Want(2, "no finality violation")
	})
}

func TestTheAPIStaysUpWhileHalted(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		_, above, fork := violate(t, w)
		run := w.Start("run")
		w.AwaitStatus(above, lineage.StatusDisputed)
		var shown lineage.Dataset
		if getJSON(t, fmt.Sprint(run.URL(), "/v1/datasets/", above), &shown); shown.Status != lineage.StatusDisputed {
			t.Fatalf("the API shows %+v", shown)
		}
		w.Update(func(tx *ledger.Tx) error { return tx.Rewind(fork.Head.Number) })
		w.Pay(above)
		w.Mine(2)
		w.AwaitStatus(above, lineage.StatusFinal)
		run.Stop().Want(0)
	})
}

func TestAHaltClearsWhenTheNodesAgreeAgain(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		late := w.Submission("late")
		w.Gateway.Hide(late.ArweaveID)
		w.Mine(late, genchain.Pay{Dataset: 1})
		base := w.Chain.Head().Number
		id := w.SubmitAndPay("tides.csv")
		w.Follow()
		w.AwaitStatus(id, lineage.StatusFinal)

		ours := w.Chain.Reorg(base)
		w.Chain.MineEmpty(3)
		w.AwaitStatus(id, lineage.StatusDisputed)
		w.Gateway.Reveal(late.ArweaveID)
		world.Eventually(t, "only the halt holds the late dataset back", func() bool { return w.Dataset(1).Reason == lineage.ReasonHalted })

		w.Chain.SetHead(ours)
		w.AwaitStatus(id, lineage.StatusFinal)
		w.WantStatus(1, lineage.StatusFinal)
		w.WantFindings()
		w.WantConsistent()
	})
}

func TestALowerHeadIsNoReorg(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		w.Mine(110)
		id := w.SubmitAndPay("tides.csv")
		w.Sync()
		indexed := *w.Status().IndexedBlock

		heal := w.Proxy.Add(proxy.LagHead(100))
		w.Sync()
		w.WantStatus(id, lineage.StatusConfirming)
		if status := w.Status(); *status.IndexedBlock != indexed || status.Reorgs != 0 {
			t.Fatalf("status: %+v", status)
		}
		heal()
		w.Finalize()
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
	})
}

func TestRescopeDecidesEverythingAgainAndKeepsHistory(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		w.Config.Finality = world.Must(finality.ParsePolicy("confirmations:1"))(t)
		id := w.SubmitAndPay("tides.csv")
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)

		w.Config.Finality = finality.Policy{}
		if err := w.TrySync(); !errors.Is(err, lineage.ErrScopeChanged) {
			t.Fatalf("got %v", err)
		}
		w.WantStatus(id, lineage.StatusFinal)

		w.Config.Rescope = true
		w.Sync()
		wantHistory(t, w.WantStatus(id, lineage.StatusConfirming), "submitted canonical", "paid canonical")
		w.Finalize()
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
	})
}
