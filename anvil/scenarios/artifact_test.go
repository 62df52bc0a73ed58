package scenarios

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/app"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// payFor registers an upload under the digest of these bytes, and pays for it.
func payFor(w *world.World, arweaveID string, committed []byte) uint64 {
	id := w.SubmitArtifact(arweaveID, sha256.Sum256(committed))
	w.Pay(id)
	return id
}

func TestAWrongArtifactIsSeenBeforePaymentAndDisputedAfter(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitArtifact(w.Gateway.Put([]byte("altered")), sha256.Sum256([]byte("promised")))
		w.Sync()
		finding := w.WantFindings(lineage.FindingArtifactMismatch)[0]
		if dataset := w.WantStatus(id, lineage.StatusPending); dataset.Checks.Artifact.Result != lineage.Fail || !*finding.Proven {
			t.Fatalf("check %+v, finding %+v", dataset.Checks.Artifact, finding)
		}

		w.Pay(id)
		w.CLI("sync").Want(3, "1 disputed")
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingArtifactMismatch))
		if all := w.Findings(true); len(all) != 1 {
			t.Fatalf("one cause has the findings %+v", all)
		}
		w.CLI("acknowledge", fmt.Sprint(finding.ID), "--reason", "told the sponsor", "--by", "operations").Want(0)
		w.CLI("sync").Want(0, "1 disputed")
	})
}

func TestALateArtifactIsNeverDisputed(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		for _, answer := range []gateway.Answer{gateway.NotFound, gateway.Pending, gateway.Empty, gateway.TooManyRequests} {
			w.Gateway.SetFault(gateway.All, gateway.Fault{Answer: answer})
			w.Sync()
			w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonArtifactUnavailable)
			w.WantFindings()
		}
		w.Gateway.Heal(gateway.All)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
	})
}

func TestARunningIndexerRetriesByItself(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		w.Gateway.Script(gateway.All, gateway.NotFound)
		id := w.SubmitAndPay("tides.csv")
		w.Follow()
		w.AwaitStatus(id, lineage.StatusFinal)
	})
}

func TestAnErrorPageIsNoProof(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		second := w.Gateway.Mirror()
		w.Do(second.Start())
		t.Cleanup(second.Close)
		w.Config.Gateways.Gateways = append(w.Config.Gateways.Gateways, second.URL())
		id := w.SubmitAndPay("tides.csv")
		w.Gateway.SetFault(gateway.All, gateway.Fault{Answer: gateway.HomePage})
		second.SetFault(gateway.All, gateway.Fault{Answer: gateway.HomePage})
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonArtifactUnproven)
		if finding := w.WantFindings(lineage.FindingArtifactMismatch)[0]; *finding.Proven {
			t.Fatalf("finding: %+v", finding)
		}

		second.Heal(gateway.All)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		w.WantFindings()
	})
}

func TestAFindingOutlastsAnOutageButNotAnAnswer(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.SubmitAndPay("tides.csv")
		findingAfter := func(answer gateway.Answer) lineage.Finding {
			w.Gateway.SetFault(gateway.All, gateway.Fault{Answer: answer})
			w.Sync()
			return w.WantFindings(lineage.FindingArtifactMismatch)[0]
		}
		first := findingAfter(gateway.HomePage)
		findingAfter(gateway.ServerError)
		if last := findingAfter(gateway.HomePage); last.ID != first.ID {
			t.Fatalf("first %+v, last %+v", first, last)
		}

		w.Gateway.SetFault(gateway.All, gateway.Fault{Answer: gateway.NotFound})
		w.Sync()
		w.WantFindings()
	})
}

func TestSoundArtifactsSettleHoweverTheyAreServed(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		var zipped bytes.Buffer
		zipper := gzip.NewWriter(&zipped)
		world.Must(zipper.Write(bytes.Repeat([]byte("tide,height\n"), 100)))(t)
		w.Do(zipper.Close())
		labelled := w.Gateway.Put(zipped.Bytes(), gateway.Tag{Name: "Content-Encoding", Value: "gzip"})

		long := bytes.Repeat([]byte("0123456789"), 10_000)
		resumed := w.Gateway.Put(long)
		w.Gateway.SetFault(resumed, gateway.Fault{CutAfter: 30_000})

		manifest, manifestBytes := w.Gateway.PutManifest([]byte("shard one"), []byte("shard two"))
		ids := map[string]uint64{
			"gzip label":   payFor(w, labelled, zipped.Bytes()),
			"cut download": payFor(w, resumed, long),
			"bundled item": payFor(w, w.Gateway.PutNested([]byte("nested")), []byte("nested")),
			"transaction":  payFor(w, w.Gateway.PutTransaction([]byte("layer 1")), []byte("layer 1")),
			"manifest":     payFor(w, manifest, manifestBytes),
		}
		w.Sync()
		for name, id := range ids {
			if dataset := w.Dataset(id); dataset.Status != lineage.StatusFinal || !*dataset.Archived {
				t.Errorf("%s: %+v", name, dataset)
			}
		}
	})
}

func TestAManifestKeepsItsProgressShardByShard(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		early, late := []byte("early shard"), []byte("late shard")
		manifest, content := w.Gateway.PutManifest(early, late)
		id := payFor(w, manifest, content)
		w.Gateway.Hide(gateway.ID(late))
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonArtifactUnavailable)

		w.Gateway.Reveal(gateway.ID(late))
		w.Sync()
		if detail := w.WantStatus(id, lineage.StatusFinal).Checks.Artifact.Detail; !strings.Contains(detail, "manifest") {
			t.Fatal(detail)
		}
		if downloads := w.Gateway.Downloads(gateway.ID(early)); downloads != 1 {
			t.Fatalf("the early shard was downloaded %d times", downloads)
		}
		w.CLI("reverify", fmt.Sprint(id)).Want(0)
		if downloads := w.Gateway.Downloads(gateway.ID(early)); downloads != 2 {
			t.Fatalf("after reverify the early shard was downloaded %d times", downloads)
		}
	})
}

func TestFaultyArtifactsEachGetTheirFinding(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		put := func(content string) uint64 { return payFor(w, w.Gateway.Put([]byte(content)), []byte(content)) }
		canonical := w.Gateway.Put([]byte("aliased"))
		alias := payFor(w, canonical[:42]+string(canonical[42]+1), []byte("aliased"))
		invalid := put(`{"format": "arcv-manifest", "version": 1, "shards": []}`)
		unsupported := put(`{"format": "arcv-manifest", "version": 2}`)
		large := put(strings.Repeat("x", 5000))
		w.Config.Gateways.MaxSize = 1000
		w.Sync()
		w.WantHeldBack(alias, lineage.StatusDisputed, lineage.Reason(lineage.FindingNoncanonicalID))
		w.WantHeldBack(invalid, lineage.StatusDisputed, lineage.Reason(lineage.FindingManifestInvalid))
		w.WantHeldBack(unsupported, lineage.StatusVerifying, lineage.ReasonManifestUnsupported)
		w.WantHeldBack(large, lineage.StatusVerifying, lineage.ReasonArtifactTooLarge)
		w.WantFindings(
			lineage.FindingNoncanonicalID, lineage.FindingManifestInvalid,
			lineage.FindingManifestUnsupported, lineage.FindingArtifactTooLarge,
		)

		w.Config.Gateways.MaxSize = 10_000
		w.Sync()
		w.WantStatus(large, lineage.StatusFinal)
	})
}

// fakeClock gives the ledger a clock that the test moves.
func fakeClock(w *world.World) (advance func(time.Duration)) {
	var ahead atomic.Int64
	w.Config.Store.Now = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	return func(d time.Duration) { ahead.Add(int64(d)) }
}

func TestACheckThatStaysPendingForADayIsAFinding(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		advance := fakeClock(w)
		id := w.SubmitAndPay("tides.csv")
		w.Gateway.Hide(gateway.All)
		w.Sync()
		advance(23 * time.Hour)
		w.Sync()
		w.WantFindings()
		advance(2 * time.Hour)
		w.Sync()
		w.WantFindings(lineage.FindingCheckStalled)

		w.Gateway.Reveal(gateway.All)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		w.WantFindings()
	})
}

func TestTheRotaNoticesALossWithinItsBudget(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		advance := fakeClock(w)
		// A small artifact counts as 64 KiB, so this is one an hour.
		w.Config.RefetchBudget = 24 * 64 << 10
		lost, kept := w.SubmitAndPay("lost"), w.SubmitAndPay("kept")
		w.Sync()
		w.Gateway.Hide(gateway.ID([]byte("lost")))
		engine := world.Must(app.Open(t.Context(), w.Config))(t)
		defer engine.Close()
		downloadsAfter := func(wait time.Duration) int {
			advance(wait)
			w.Do(engine.Upkeep.Step(t.Context()))
			w.Do(engine.Downloads.Drain(t.Context(), engine.Ledger))
			return w.Gateway.Downloads(gateway.All)
		}
		for i, step := range []struct {
			wait time.Duration
			want int
		}{{0, 2}, {6 * 24 * time.Hour, 2}, {25 * time.Hour, 3}, {30 * time.Minute, 3}, {31 * time.Minute, 4}, {2 * time.Hour, 4}} {
			if got := downloadsAfter(step.wait); got != step.want {
				t.Fatalf("after step %d there were %d downloads, want %d", i, got, step.want)
			}
		}
		w.WantFindings()

		w.Update((*ledger.Tx).RetryNow)
		downloadsAfter(0)
		w.WantFindings(lineage.FindingArtifactLost)
		w.WantStatus(lost, lineage.StatusFinal)
		w.WantStatus(kept, lineage.StatusFinal)

		w.Gateway.Reveal(gateway.ID([]byte("lost")))
		w.Sync()
		w.WantFindings()
	})
}

func TestStuckDownloadsHoldUpNoSmallOnes(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(_ *testing.T, w *world.World) {
		w.Config.Downloads, w.Config.Lease = 1, 2*time.Second
		w.Follow()
		for _, content := range []string{"the first huge artifact", "the second huge artifact"} {
			arweaveID, digest := w.Upload(content)
			stuck := w.Gateway.Hold(arweaveID)
			w.SubmitArtifact(arweaveID, digest)
			<-stuck.Begun
		}
		w.AwaitStatus(w.SubmitAndPay("small"), lineage.StatusFinal)
	})
}
