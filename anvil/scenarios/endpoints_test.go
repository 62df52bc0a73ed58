package scenarios

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// forkedWorld has a second chain, which shares the first one's blocks until the story mines on only one of them.
type forkedWorld struct {
	*world.Arc
	t    *testing.T
	fork *genchain.Chain
	// onFork is the endpoint that serves the second chain. settled is paid on both chains, and open on neither.
	onFork        *proxy.Proxy
	settled, open uint64
}

func newForkedWorld(t *testing.T, database world.Database) *forkedWorld {
	w := &forkedWorld{Arc: world.NewArc(t, database, genchain.Config{}), t: t, fork: genchain.New(genchain.Config{}), settled: 1, open: 2}
	w.fork.Mine(genchain.CreateBounty{Reward: world.Reward, Target: 1_000_000})
	for _, tx := range []genchain.Tx{w.Submission("settled"), w.Submission("open"), genchain.Pay{Dataset: w.settled}} {
		if w.Mine(tx).Hash != w.fork.Mine(tx).Hash {
			t.Fatal("the chains differ too soon")
		}
	}
	w.onFork = newEndpoint(t, w.fork)
	return w
}

func newEndpoint(t *testing.T, chain *genchain.Chain, faults ...proxy.Fault) *proxy.Proxy {
	p := proxy.New(chain, faults...)
	t.Cleanup(p.Close)
	return p
}

func useEndpoints(ix *world.Indexer, endpoints ...*proxy.Proxy) {
	ix.Config.RPC.URLs = nil
	for _, endpoint := range endpoints {
		ix.Config.RPC.URLs = append(ix.Config.RPC.URLs, endpoint.URL())
	}
	ix.Env["ARCV_RPC"] = strings.Join(ix.Config.RPC.URLs, " ")
}

// useFork lists so many honest endpoints, with the forked one at a place among them.
func (w *forkedWorld) useFork(honest, place int) (endpoints []*proxy.Proxy) {
	for range honest {
		endpoints = append(endpoints, newEndpoint(w.t, w.Chain))
	}
	useEndpoints(w.Indexer, slices.Insert(slices.Clone(endpoints), place, w.onFork)...)
	return endpoints
}

// skipTime returns a function that moves the ledger's clock on.
func skipTime(ix *world.Indexer) func(time.Duration) {
	var skipped atomic.Int64
	ix.Config.Store.Now = func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) }
	return func(d time.Duration) { skipped.Add(int64(d)) }
}

func wantAttested(t *testing.T, dataset lineage.Dataset, want finality.Attester) {
	t.Helper()
	var got finality.Attester
	if dataset.Payment.AttestedBy != nil {
		got = *dataset.Payment.AttestedBy
	}
	if got != want {
		t.Fatalf("dataset %s is attested by %q, want %q", dataset.DatasetID, got, want)
	}
}

func wantDisagreement(t *testing.T, ix *world.Indexer, phrases ...string) {
	t.Helper()
	detail := ix.WantFindings(lineage.FindingEndpointsDisagree)[0].Detail
	for _, phrase := range phrases {
		if !strings.Contains(detail, phrase) {
			t.Fatalf("the finding lacks %q: %s", phrase, detail)
		}
	}
}

func TestAPaymentOnAForkIsNeverFinal(t *testing.T) {
	t.Parallel()
	for _, policy := range []string{"finalized", "safe", "confirmations:1"} {
		for _, c := range []struct{ honest, place int }{{1, 0}, {1, 1}, {2, 0}, {2, 1}, {2, 2}} {
			t.Run(fmt.Sprintf("%s, %d honest, fork at %d", policy, c.honest, c.place), func(t *testing.T) {
				t.Parallel()
				w := newForkedWorld(t, world.SQLite)
				w.Config.Finality = world.Must(finality.ParsePolicy(policy))(t)
				w.useFork(c.honest, c.place)
				w.fork.Mine(genchain.Pay{Dataset: w.open})
				w.fork.MineEmpty(5)
				w.Sync()
				wantAttested(t, w.WantStatus(w.settled, lineage.StatusFinal), finality.ByEndpoints)
				wantAttested(t, w.WantStatus(w.open, lineage.StatusConfirming), "")
				w.WantFindings()

				later := w.SubmitAndPay("on the true chain")
				w.Sync()
				wantDisagreement(t, w.Indexer, w.onFork.URL())
				if c.honest == 1 {
					if final := w.Status().Counts.Final; final != 1 {
						t.Fatalf("%d settlements are final with no majority", final)
					}
					return
				}
				w.WantStatus(w.open, lineage.StatusPending)
				wantAttested(t, w.WantStatus(later, lineage.StatusFinal), finality.ByEndpoints)
			})
		}
	}
}

func TestRunOutvotesAForkAndLetsItRejoin(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := newForkedWorld(t, database)
		skip := skipTime(w.Indexer)
		w.useFork(2, 2)
		w.Follow()
		w.AwaitStatus(w.settled, lineage.StatusFinal)
		w.fork.Mine(genchain.Pay{Dataset: w.open})
		w.AwaitStatus(w.open, lineage.StatusConfirming)

		skip(time.Hour)
		world.Eventually(t, "the wait is reported", func() bool { return len(w.Findings(false)) > 0 })
		w.WantStatus(w.open, lineage.StatusConfirming)

		w.AwaitStatus(w.SubmitAndPay("on the true chain"), lineage.StatusFinal)
		w.WantStatus(w.open, lineage.StatusPending)
		wantDisagreement(t, w.Indexer, w.onFork.URL(), "another fork")

		w.onFork.Add(answerFrom(newEndpoint(t, w.Chain)))
		world.Eventually(t, "the endpoint has rejoined", func() bool { return len(w.Findings(false)) == 0 })
	})
}

// answerFrom hands every call to another endpoint.
func answerFrom(other *proxy.Proxy) proxy.Fault {
	return proxy.Rewrite("", func(c proxy.Call, _ proxy.Next) proxy.Answer { return other.Answer(c) })
}

func TestAMinorityEndpointIsNotReadFromEvenWhenTheOthersAreDown(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	honest := w.useFork(2, 0)
	w.fork.MineEmpty(3)
	w.Mine(genchain.Pay{Dataset: w.open})
	w.Sync()
	w.WantStatus(w.open, lineage.StatusFinal)
	// The fork still has the dataset as pending.
	w.CLI("payable", fmt.Sprint(w.open)).Want(3, "already paid")
	for method := range w.onFork.Calls() {
		// A certificate is no word of the endpoint's, and could show that the majority is wrong.
		if method != "eth_chainId" && method != "eth_getBlockByNumber" && method != proxy.MethodCertificate {
			t.Errorf("the fork was asked for %s", method)
		}
	}

	for _, endpoint := range honest {
		endpoint.Add(proxy.ServerError())
	}
	w.fork.MineEmpty(3)
	if err := w.TrySync(); err == nil {
		t.Fatal("sync went on with only the fork")
	}
	w.CLI("payable", fmt.Sprint(w.open)).Want(1)
	w.WantStatus(w.open, lineage.StatusFinal)
}

func TestPayableAnswersOnlyByWhatMostEndpointsHave(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	w.useFork(1, 0)
	wantUnknown := func(id uint64, reason string) {
		t.Helper()
		var answer struct{ Reason string }
		if w.CLI("payable", fmt.Sprint(id), "--json").Want(1).JSON(&answer); answer.Reason != reason {
			t.Fatalf("dataset %d: the reason is %q, want %q", id, answer.Reason, reason)
		}
	}
	onlyOnFork := w.fork.Mine(w.Submission("only on the fork")).DatasetCount()
	w.CLI("payable", fmt.Sprint(w.open)).Want(0)
	wantUnknown(onlyOnFork, "unknown_dataset")
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	wantUnknown(w.open, "endpoints_disagree")
	w.Chain.MineEmpty(1)
	wantUnknown(w.settled, "endpoints_disagree")

	w.useFork(2, 0)
	w.CLI("payable", fmt.Sprint(w.open)).Want(0)
}

func TestWhatTwoEndpointsShareIsFinalThoughTheyDifferLater(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	honest := w.useFork(1, 0)[0]
	shared := w.Chain.Head().Number
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	w.fork.MineEmpty(400)
	w.Chain.MineEmpty(40)
	w.CLI("doctor").Want(3, "none has a majority")
	w.CLI("sync").Want(3)
	wantDisagreement(t, w.Indexer, fmt.Sprint("block ", shared+1), w.onFork.URL(), honest.URL())
	wantAttested(t, w.WantStatus(w.settled, lineage.StatusFinal), finality.ByEndpoints)
	w.WantStatus(w.open, lineage.StatusConfirming)

	honest.Add(proxy.ServerError())
	w.Sync()
	w.WantStatus(w.open, lineage.StatusConfirming)

	// The majority is far below the cursor, where the ledger holds no hash.
	w.useFork(2, 0)
	w.Sync()
	w.WantStatus(w.open, lineage.StatusPending)
	if final := *w.Status().FinalBlock; final != w.Chain.Head().Number {
		t.Fatalf("block %d is final", final)
	}
}

func TestAMajorityAgainstALedgerFromAForkHaltsIt(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	w.fork.MineEmpty(5)
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	useEndpoints(w.Indexer, w.onFork)
	w.Sync()
	wantAttested(t, w.WantStatus(w.open, lineage.StatusFinal), finality.ByNode)

	w.Submit("on the true chain")
	w.useFork(2, 0)
	w.Sync()
	w.WantHeldBack(w.open, lineage.StatusDisputed, lineage.Reason(lineage.FindingFinalityViolation))
	w.WantStatus(w.settled, lineage.StatusFinal)
}

func TestAnEndpointThatStandsStillAbstainsAfterFiveMinutes(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		skip := skipTime(w.Indexer)
		early := w.SubmitAndPay("early")
		thaw := w.Proxy.Add(proxy.FreezeHead(w.Proxy.Head()))
		live := newEndpoint(t, w.Chain)
		useEndpoints(w.Indexer, w.Proxy, live)
		w.Chain.MineEmpty(1000)
		late := w.SubmitAndPay("late")
		w.Sync()
		w.WantStatus(late, lineage.StatusConfirming)
		if headers := live.Calls()["eth_getBlockByNumber"]; headers > 100 {
			t.Errorf("indexing while finality waits read %d headers", headers)
		}

		skip(finality.StuckAfter)
		w.Sync()
		wantDisagreement(t, w.Indexer, w.Proxy.URL(), "stood still")
		wantAttested(t, w.WantStatus(late, lineage.StatusFinal), finality.ByNode)
		var attesters []string
		w.Do(w.SQL().Select(&attesters, `SELECT attested_by FROM final_settlements ORDER BY payment_block_number`))
		if !slices.Equal(attesters, []string{"endpoints", "node"}) {
			t.Errorf("the view has %q", attesters)
		}
		w.CLI("show", fmt.Sprint(early)).Want(0, "Attested by", "endpoints")
		page := getPage(t, fmt.Sprint(w.Start("serve").URL(), "/datasets/", late))
		if !strings.Contains(page, "<code>node</code>: one endpoint") {
			t.Errorf("the page does not say who attests the payment:\n%s", page)
		}

		thaw()
		w.Sync()
		w.WantFindings()
		wantAttested(t, w.Dataset(late), finality.ByEndpoints)
	})
}

func getPage(t *testing.T, url string) string {
	t.Helper()
	response := world.Must(http.Get(url))(t) //nolint:bodyclose // It is, on the next line.
	defer response.Body.Close()
	return string(world.Must(io.ReadAll(response.Body))(t))
}

func TestQuorum(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.SubmitAndPay("tides.csv")
	url := w.Proxy.URL()
	w.CLI("sync", "--quorum", "0").Want(2, "--quorum")
	w.CLI("sync", "--quorum", "2", "--rpc", url, "--rpc", url+"/", "--rpc", w.Proxy.SocketURL()).Want(2, "only 1 different")

	second := newEndpoint(t, w.Chain, proxy.ServerError())
	useEndpoints(w.Indexer, w.Proxy, second)
	w.CLI("sync", "--quorum", "2").Want(3)
	wantDisagreement(t, w.Indexer, second.URL()+" is down")
	w.WantStatus(id, lineage.StatusConfirming)

	w.CLI("sync").Want(0)
	wantAttested(t, w.WantStatus(id, lineage.StatusFinal), finality.ByNode)
}

func TestASlowEndpointHoldsUpNeitherIndexingNorAMajority(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	slow, third := newEndpoint(t, w.Chain), newEndpoint(t, w.Chain)
	useEndpoints(w.Indexer, w.Proxy, slow, third)
	// Nothing times out in this story, so whatever waited for an endpoint would wait for ever.
	w.Config.RPC.Timeout = time.Hour
	first := w.SubmitAndPay("first")
	w.Follow()
	w.AwaitStatus(first, lineage.StatusFinal)
	if receipts := slow.Calls()["eth_getBlockReceipts"]; receipts > 0 {
		t.Errorf("the second endpoint was asked for %d blocks' receipts", receipts)
	}

	slow.Add(proxy.Hang())
	wantAttested(t, w.AwaitStatus(w.SubmitAndPay("second"), lineage.StatusFinal), finality.ByEndpoints)
	third.Add(proxy.Hang())
	w.AwaitStatus(w.SubmitAndPay("third"), lineage.StatusConfirming)
}

func TestTheSecondReadingFindsALogThatChangesNoState(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		mispayment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
		again := world.Must(w.Registry.Mispay(mispayment))(t)
		w.Proxy.Add(proxy.OmitLogs(proxy.InTransaction(again)))
		second := proxy.To(w.Node.HTTP)
		t.Cleanup(second.Close)
		useEndpoints(w.Indexer, w.Proxy, second)

		heal := second.Add(proxy.LackMethods("eth_getLogs"))
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantDisagreement(t, w.Indexer, second.URL(), "does not serve the second reading")
		heal()
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingLineageConflict))

		second.ResetCalls()
		w.Sync()
		if calls := second.Calls()["eth_getLogs"]; calls > 0 {
			t.Errorf("the logs were read again in %d calls", calls)
		}
	})
}

// renameTransaction gives a transaction another hash in every reply.
func renameTransaction(hash, to common.Hash) proxy.Fault {
	return proxy.Rewrite("", func(c proxy.Call, next proxy.Next) proxy.Answer {
		answer := next(c)
		answer.Result = json.RawMessage(bytes.ReplaceAll(answer.Result, []byte(hash.Hex()), []byte(to.Hex())))
		return answer
	})
}

func TestProofSettlesWhatTwoEndpointsGiveDifferently(t *testing.T) {
	t.Parallel()
	for name, lie := range map[string]func(submission, payment common.Hash) proxy.Fault{
		"a payment's hash":    func(_, payment common.Hash) proxy.Fault { return renameTransaction(payment, common.Hash{1}) },
		"a submission's hash": func(submission, _ common.Hash) proxy.Fault { return renameTransaction(submission, common.Hash{1}) },
		"a submission's place": func(submission, _ common.Hash) proxy.Fault {
			return proxy.AlterLogs(proxy.InTransaction(submission), func(log *types.Log) { log.Index += 7 })
		},
		"no logs": func(_, _ common.Hash) proxy.Fault { return proxy.OmitLogs(proxy.AnyLog) },
	} {
		for liar := range 2 {
			t.Run(fmt.Sprint(name, " at endpoint ", liar), func(t *testing.T) {
				t.Parallel()
				w := world.New(t, world.Options{})
				id := w.Submit("tides.csv")
				var submitted struct{ Transactions []common.Hash }
				w.Do(w.Node.Call(&submitted, "eth_getBlockByNumber", "latest", false))
				submission, payment := submitted.Transactions[0], w.Pay(id)
				endpoints := []*proxy.Proxy{w.Proxy, proxy.To(w.Node.HTTP)}
				t.Cleanup(endpoints[1].Close)
				endpoints[liar].Add(lie(submission, payment))
				useEndpoints(w.Indexer, endpoints...)
				for range 2 {
					w.Sync()
					d := w.WantStatus(id, lineage.StatusFinal)
					if d.Payment.TxHash != payment || d.Submission.TxHash != submission || d.Submission.LogIndex != 0 {
						t.Fatalf("submitted in %+v, and paid in %+v", d.Submission, d.Payment)
					}
					w.WantFindings()
					// Reading the blocks again from the endpoint that lies must not undo the proof.
					w.CLI("reverify", fmt.Sprint(id)).Want(0)
				}
			})
		}
	}
}

func TestADifferenceThatNobodyProvesIsAFindingAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.SQLite, genchain.Config{})
	id := w.Submit("tides.csv")
	second := newEndpoint(t, w.Chain, proxy.AlterLogs(logOf(t, lineage.DatasetSubmitted, id), func(log *types.Log) { log.Data[31] ^= 1 }))
	useEndpoints(w.Indexer, w.Proxy, second)
	second.Add(proxy.PruneReceipts(100))
	heal := w.Proxy.Add(proxy.PruneReceipts(100))
	w.Sync()
	wantDisagreement(t, w.Indexer, second.URL(), "other logs")
	wantHistory(t, w.Dataset(id), "submitted canonical")
	heal()
	w.Sync()
	w.WantFindings()
}
