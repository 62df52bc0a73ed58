package api_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/gateway"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// unhurried keeps a test's questions from waiting for their budget.
const unhurried = "--payable-rate=10000"

func payablePath(id uint64) string { return fmt.Sprintf("/v1/datasets/%d/payable", id) }

func (c client) wantPayable(path string, answer lineage.Answer, reason lineage.PayableReason) payable.Result {
	c.t.Helper()
	result := fetch[payable.Result](c, path)
	if result.Answer != answer || result.Reason != reason {
		c.t.Fatalf("%s gave %s (%s: %s), want %s (%s)", path, result.Answer, result.Reason, result.Detail, answer, reason)
	}
	return result
}

func TestTheRouteTheCommandAndTheListAgreeOnWhatIsPayable(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Faulty}, func(t *testing.T, w *world.World) {
		faulty := func(content string, fault gateway.Fault) uint64 {
			id, digest := w.Upload(content)
			w.Gateway.SetFault(id, fault)
			return w.SubmitArtifact(id, digest)
		}
		other, _ := w.Upload("other bytes")
		manifest, listing := w.Gateway.PutManifest([]byte("first shard"), []byte("second shard"))
		rejected, copied := w.Submit("spam"), w.Submit("copied")
		w.Reject(rejected)
		twin := anvil.Submission{BountyID: w.Bounty, Contributor: w.Contributor}
		twin.ArweaveTxID, twin.DataSHA256 = w.Upload("copied")
		world.Must(w.Registry.SubmitUnchecked(twin))(t)
		reasons := map[uint64]lineage.PayableReason{
			w.Submit("tides"): "",
			w.SubmitArtifact(manifest, sha256.Sum256(listing)): "",

			w.SubmitAndPay("winds"): "paid",
			rejected:                "rejected",
			copied:                  "lineage_conflict",
			99:                      "unknown_dataset",

			w.SubmitArtifact(other, common.Hash{1}):                         "artifact_mismatch",
			w.Submit(fmt.Sprintf("%064x  a.csv\n%064x  b.csv\n", 1, 2)):     "manifest_unsupported",
			faulty("late", gateway.Fault{Hidden: true}):                     "artifact_unavailable",
			faulty("garbled", gateway.Fault{Body: []byte("an error page")}): "artifact_mismatch_unproven",
			faulty("fresh", gateway.Fault{Unconfirmed: true}):               "not_archived",
		}
		w.Sync()
		c := client{t, w.Start("serve", unhurried).URL()}
		listed := map[lineage.Uint256]*lineage.Payable{}
		for _, answer := range lineage.Answers {
			for _, d := range all[lineage.Dataset](c, "/v1/datasets?payable="+string(answer)) {
				listed[d.DatasetID] = d.Payable
			}
		}
		for id, reason := range reasons {
			var printed payable.Result
			w.CLI("payable", fmt.Sprint(id), "--json").JSON(&printed)
			served := c.wantPayable(payablePath(id), printed.Answer, reason)
			if printed.Answer == lineage.Unknown && printed.Artifact != nil {
				// The command has just asked the gateways again.
				printed.Artifact.Time = served.Artifact.Time
			}
			if diff := cmp.Diff(asJSON(t, printed), asJSON(t, served)); diff != "" {
				t.Errorf("dataset %d: %s", id, diff)
			}
			var want *lineage.Payable
			if served.State.Status == lineage.RecordPending {
				want = &lineage.Payable{Answer: served.Answer, Reason: served.Reason, Detail: served.Detail}
			}
			if diff := cmp.Diff(want, listed[served.DatasetID]); diff != "" {
				t.Errorf("dataset %d in the list: %s", id, diff)
			}
			wantSchemasFit(t, c, map[string]string{"/v1/datasets/{id}/payable": payablePath(id)})
		}
		w.CLI("list", "--status", "pending", "--status", "rejected").
			Want(0, "(ready to pay)", "(do not pay: artifact_mismatch)", "rejected")
		w.CLI("export", "--payable", "no").Want(0, c.get("/v1/export?payable=no").want(http.StatusOK, ",no,lineage_conflict\n").body)
		w.CLI("list", "--bounty", "1", "--bounty", "2").Want(2, "--bounty takes one value")
	})
}

func asJSON(t *testing.T, value any) string {
	return string(world.Must(json.MarshalIndent(value, "", " "))(t))
}

func TestPayableIsFreshAndDownloadsNothing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Pausable, Node: anvil.NodeOptions{SlotsInEpoch: 32}})
	fork := w.Snapshot()
	id := w.Submit("tides")
	w.Sync()
	c, path := client{t, w.Start("serve", unhurried).URL()}, payablePath(id)
	fromValidator := path + "?sender=" + w.Node.Accounts[0].Hex()
	if result := c.wantPayable(fromValidator, lineage.Yes, ""); !result.Simulated {
		t.Errorf("%+v", result)
	}
	c.get(path+"?sender=0x12").want(http.StatusBadRequest, "sender: ")

	// The ledger sees none of what follows.
	world.Must(w.Registry.Transact(nil, "pause"))(t)
	c.wantPayable(fromValidator, lineage.Unknown, "would_revert")
	world.Must(w.Registry.Transact(nil, "unpause"))(t)
	w.Pay(id)
	c.wantPayable(path, lineage.No, "paid")

	w.ReorgTo(fork)
	c.wantPayable(path, lineage.Unknown, "unknown_dataset")
	arweaveID, digest := w.Upload("another under the same id")
	c.wantPayable(payablePath(w.SubmitArtifact(arweaveID, digest)), lineage.Unknown, "artifact_pending")
	if downloads := w.Gateway.Downloads(arweaveID); downloads != 0 {
		t.Errorf("it was downloaded %d times", downloads)
	}
}

func TestPayableWithoutAUsableNodeSaysWhy(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	path := payablePath(w.Submit("tides"))
	w.Sync()
	serve(t, w.Indexer).get(path).want(http.StatusServiceUnavailable, "--rpc")

	arc := world.NewArc(t, world.SQLite, genchain.Config{})
	client{t, w.Start("serve", "--rpc", arc.Proxy.URL()).URL()}.get(path).want(http.StatusServiceUnavailable, "another chain")

	mend := w.Proxy.Add(proxy.LackMethods("eth_chainId"))
	c := client{t, w.Start("serve", unhurried).URL()}
	c.get(path).want(http.StatusServiceUnavailable, "could not be read")
	running := client{t, w.Start("run", unhurried).URL()}
	running.get(path).want(http.StatusServiceUnavailable, "not reached a node")
	mend()
	c.wantPayable(path, lineage.Yes, "")
	world.Eventually(t, "run has its node", func() bool { return running.get(path).code == http.StatusOK })
	running.wantPayable(path, lineage.Yes, "")

	w.Proxy.Add(proxy.LackMethods("eth_call"))
	if c.get(path).want(http.StatusServiceUnavailable).header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
}

func TestPayableAnswersForEachDeploymentOfItsChain(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{})
	first := w.Registry.Address
	w.Submit("tides")
	w.Submit("winds")
	w.Sync()
	w.Registry = world.Must(w.Node.Deploy(anvil.Reference))(t)
	w.Config.Registry, w.Bounty = w.Registry.Address, world.Must(w.Registry.CreateBounty(world.Reward, 5))(t)
	w.SubmitAndPay("tides")
	w.Do(w.TrySync())

	c := client{t, w.Start("run", unhurried).URL()}
	c.get(payablePath(1)).want(http.StatusBadRequest, "registry")
	c.wantPayable(payablePath(1)+"?registry="+first.Hex(), lineage.No, "duplicate_elsewhere")
	c.wantPayable(payablePath(2)+"?registry="+first.Hex(), lineage.Yes, "")
	c.wantPayable(payablePath(1)+"?registry="+w.Registry.Address.Hex(), lineage.No, "paid")
	if ready := idsOf(all[lineage.Dataset](c, "/v1/datasets?payable=yes&registry="+first.Hex())); ready != "2" {
		t.Errorf("%q are ready to pay", ready)
	}
}

func TestManyCallersShareAFewCalls(t *testing.T) {
	t.Parallel()
	const datasets, callers = 20, 200
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	for i := range datasets {
		w.Submit(fmt.Sprint("file ", i))
	}
	w.Sync()
	callsMade := func() (calls int) {
		for _, count := range w.Proxy.Calls() {
			calls += count
		}
		return calls
	}
	crowd := func(c client, check func(id uint64, got answer)) {
		var asking sync.WaitGroup
		for i := range uint64(callers) {
			asking.Go(func() { check(i%datasets+1, c.get(payablePath(i%datasets+1))) })
		}
		asking.Wait()
	}

	w.Proxy.ResetCalls()
	began := time.Now()
	crowd(client{t, w.Start("serve", "--payable-rate", "4").URL()}, func(id uint64, got answer) {
		if !strings.Contains(got.body, fmt.Sprintf(`"dataset_id":"%d","answer":"yes"`, id)) {
			t.Errorf("dataset %d: %s", id, got.body)
		}
	})
	// That is the rate, what idle time has earned, and one round.
	if calls, allowed := callsMade(), 4*time.Since(began).Seconds()+20+10; float64(calls) > allowed {
		t.Errorf("%d callers made %d calls, and may make %.0f", callers, calls, allowed)
	}

	c := client{t, w.Start("serve", "--payable-rate", "0.001").URL()}
	c.wantPayable(payablePath(1), lineage.Yes, "")
	w.Proxy.ResetCalls()
	crowd(c, func(_ uint64, got answer) {
		if wait, _ := strconv.Atoi(got.header.Get("Retry-After")); got.code != http.StatusTooManyRequests || wait < 1000 {
			t.Errorf("a spent budget gave %d, %v", got.code, got.header)
		}
	})
	if calls := callsMade(); calls != 0 {
		t.Errorf("refused callers made %d calls", calls)
	}
}

func TestCallersWhoWaitForTheNodeHoldUpNoOtherRoute(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	path := payablePath(w.Submit("tides"))
	w.Sync()
	c := client{t, w.Start("serve", unhurried).URL()}
	held, release := context.WithCancel(t.Context())
	var asked atomic.Bool
	w.Proxy.Add(proxy.Rewrite("eth_call", func(call proxy.Call, next proxy.Next) proxy.Answer {
		asked.Store(true)
		<-held.Done()
		return next(call)
	}))

	var asking sync.WaitGroup
	defer asking.Wait()
	defer release()
	var answered atomic.Int64
	for range 50 {
		asking.Go(func() {
			c.get(path)
			answered.Add(1)
		})
	}
	world.Eventually(t, "the node is asked", asked.Load)
	c.get("/v1/datasets?payable=yes").want(http.StatusOK)
	if answered.Load() > 0 {
		t.Error("the list waited until callers gave up")
	}
}
