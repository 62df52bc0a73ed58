package scenarios

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// logOf matches one event of one dataset or bounty in the reference ABI.
func logOf(t *testing.T, kind lineage.EventKind, id uint64) proxy.LogMatch {
	topic := world.Must(bindings.Fit(bindings.Spec{}))(t).Topics(kind)[0]
	return proxy.WithTopics(topic, common.BigToHash(new(big.Int).SetUint64(id)))
}

func wantComplete(t *testing.T, w *world.Indexer) {
	t.Helper()
	w.WantFindings()
	if status := w.Status(); status.CompleteThrough == nil || *status.CompleteThrough != *status.FinalBlock {
		t.Fatalf("the audit has not held at the final block: %+v", status)
	}
}

// eachWayToReadState tells a story with and without Multicall3 and old state, on both databases.
func eachWayToReadState(t *testing.T, story func(t *testing.T, w *world.World)) {
	t.Parallel()
	for name, prepare := range map[string]func(*world.World){
		"batches":      func(*world.World) {},
		"multicall":    func(w *world.World) { w.Do(w.Node.InstallMulticall3()); w.Mine(1) },
		"no old state": func(w *world.World) { w.Proxy.Add(proxy.PruneState(0)) },
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
				prepare(w)
				story(t, w)
			})
		})
	}
}

func TestLogsThatAreAlwaysOmittedAreRecoveredFromReceipts(t *testing.T) {
	eachWayToReadState(t, func(t *testing.T, w *world.World) {
		served, dropped, alone, rejected := w.Submit("a"), w.Submit("b"), w.Submit("c"), w.Submit("d")
		w.Do(w.Node.InOneBlock(func() error { w.Pay(served); w.Pay(dropped); return nil }))
		w.Pay(alone)
		w.Reject(rejected)
		unsubmitted := w.SubmitAndPay("e")
		newest := w.Submit("f")
		w.Mine(20)
		w.Proxy.Add(
			proxy.OmitLogs(logOf(t, lineage.DatasetPaid, dropped)), proxy.OmitLogs(logOf(t, lineage.DatasetPaid, alone)),
			proxy.OmitLogs(logOf(t, lineage.DatasetRejected, rejected)), proxy.OmitLogs(logOf(t, lineage.BountyCreated, w.Bounty)),
			proxy.OmitLogs(logOf(t, lineage.DatasetSubmitted, unsubmitted)), proxy.OmitLogs(logOf(t, lineage.DatasetSubmitted, newest)),
		)
		w.Sync()
		for _, id := range []uint64{served, dropped, alone, unsubmitted} {
			w.WantStatus(id, lineage.StatusFinal)
		}
		w.WantStatus(rejected, lineage.StatusRejected)
		w.WantStatus(newest, lineage.StatusPending)
		wantComplete(t, w.Indexer)
		var reward string
		if w.Do(w.SQL().Get(&reward, `SELECT reward FROM bounty_totals`)); reward != world.Reward.String() {
			t.Fatalf("the bounty's reward is %s", reward)
		}
	})
}

func TestALaggingBackendLosesNoPayment(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]func(before uint64) proxy.Fault{
		"stops short":   proxy.StopLogsAt,
		"once":          func(before uint64) proxy.Fault { return proxy.StopLogsAt(before).Once() },
		"not available": func(uint64) proxy.Fault { return proxy.NotAvailable().On("eth_getLogs").Times(2) },
	} {
		t.Run(name, func(t *testing.T) {
			world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
				id := w.Submit("tides.csv")
				w.Proxy.Add(fault(w.Head()))
				w.Pay(id)
				w.Mine(30)
				w.Sync()
				w.WantStatus(id, lineage.StatusFinal)
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestARunningIndexerRepairsAnOmittedPayment(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetPaid, 1)))
		w.Follow()
		w.AwaitStatus(w.SubmitAndPay("tides.csv"), lineage.StatusFinal)
		world.Eventually(t, "the finding has resolved itself", func() bool {
			all := w.Findings(true)
			return len(all) > 0 && all[len(all)-1].ResolvedAt != nil
		})
	})
}

func TestAlteredLogsAreCorrectedAndKeptInTheHistory(t *testing.T) {
	eachWayToReadState(t, func(t *testing.T, w *world.World) {
		amount, digest, contributor := w.SubmitAndPay("a"), w.SubmitAndPay("b"), w.Submit("c")
		w.Proxy.Add(
			proxy.AlterLogs(logOf(t, lineage.DatasetPaid, amount), func(log *types.Log) { log.Data[31] ^= 1 }),
			proxy.AlterLogs(logOf(t, lineage.DatasetSubmitted, digest), func(log *types.Log) { log.Data[0] ^= 1 }),
			proxy.AlterLogs(logOf(t, lineage.DatasetSubmitted, contributor), func(log *types.Log) { log.Topics[3][31] ^= 1 }),
		)
		// The second sync hears the same lies again, in the overlap.
		for range 2 {
			w.Sync()
			paid := w.WantStatus(amount, lineage.StatusFinal)
			if wantHistory(t, paid, "submitted canonical", "paid canonical", "paid refuted"); paid.Amount.Big().Cmp(world.Reward) != 0 {
				t.Fatalf("the amount is %s", paid.Amount)
			}
			wantHistory(t, w.WantStatus(digest, lineage.StatusFinal), "submitted canonical", "submitted refuted", "paid canonical")
			if got := *w.WantStatus(contributor, lineage.StatusPending).Contributor; got != w.Contributor {
				t.Fatalf("the contributor is %s", got)
			}
			wantComplete(t, w.Indexer)
			w.Mine(1)
		}
	})
}

func TestAnInventedPaymentIsRefuted(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		unpaid, paid := w.Submit("unpaid"), w.SubmitAndPay("paid")
		nameUnpaid := func(log *types.Log) { log.Topics[1] = lineage.NewUint256(unpaid).Bytes32() }
		w.Proxy.Add(proxy.AlterLogs(logOf(t, lineage.DatasetPaid, paid), nameUnpaid))
		w.Sync()
		wantHistory(t, w.WantStatus(unpaid, lineage.StatusPending), "submitted canonical", "paid refuted")
		w.WantStatus(paid, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestALogWithTwoContentsIsAFindingUntilReceiptsSettleIt(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		w.Proxy.Add(proxy.AlterLogs(logOf(t, lineage.DatasetPaid, id), func(log *types.Log) { log.Data[31] ^= 1 }).Once())
		w.Sync()
		w.Mine(1)
		w.Sync()
		wantHistory(t, w.Dataset(id), "submitted canonical", "paid canonical", "paid conflicting")
		w.WantFindings(lineage.FindingConflictingLog)

		w.Finalize()
		w.Sync()
		if amount := w.WantStatus(id, lineage.StatusFinal).Amount; amount.Big().Cmp(world.Reward) != 0 {
			t.Fatalf("the amount is %s", amount)
		}
		wantComplete(t, w.Indexer)
	})
}

func TestPrunedHistoryIsNeverReportedComplete(t *testing.T) {
	t.Parallel()
	for name, prune := range map[string]func(first uint64) proxy.Fault{
		"as empty": func(first uint64) proxy.Fault {
			return proxy.All(proxy.PruneLogsSilently(first), proxy.PruneReceipts(first))
		},
		"as an error": proxy.PruneHistory,
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				old := w.SubmitAndPay("old")
				first := w.Chain.MineEmpty(300).Number
				recent := w.SubmitAndPay("recent")
				heal := w.Proxy.Add(prune(first))
				w.Sync()
				w.WantStatus(recent, lineage.StatusFinal)
				// The old payment's money has left, and nothing shows where to.
				w.WantFindings(lineage.FindingHistoryUnavailable, lineage.FindingUnexplainedOutflow)
				if complete := w.Status().CompleteThrough; complete != nil {
					t.Fatalf("complete through %d", *complete)
				}

				heal()
				w.Sync()
				w.WantStatus(old, lineage.StatusFinal)
				wantComplete(t, w.Indexer)

				w.Proxy.Add(prune(first))
				w.CLI("rescan").Want(0)
				w.WantStatus(old, lineage.StatusFinal)
			})
		})
	}
}

func TestADatasetThatStateCallsPaidIsVerifyingUntilItsLogIsFound(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		emptyReceipts := proxy.AlterReceipts(func(r *types.Receipt) { r.Logs = []*types.Log{} })
		heal := w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetPaid, id)), emptyReceipts)
		w.Sync()
		w.WantHeldBack(id, lineage.StatusVerifying, lineage.ReasonPaymentLogMissing)
		w.WantFindings(lineage.FindingLogsMissing, lineage.FindingUnexplainedOutflow)

		heal()
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestAnotherEndpointFillsAGap(t *testing.T) {
	world.OnBoth(t, world.Options{}, func(t *testing.T, w *world.World) {
		id := w.SubmitAndPay("tides.csv")
		w.Proxy.Add(proxy.OmitLogs(proxy.AnyLog), proxy.PruneReceipts(w.Head()+1))
		w.Config.RPC.URLs = append(w.Config.RPC.URLs, w.Node.HTTP)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestLoweringFromBlockBackfills(t *testing.T) {
	eachWayToReadState(t, func(t *testing.T, w *world.World) {
		early := w.SubmitAndPay("early")
		w.Mine(3)
		w.Config.FromBlock = new(w.Head())
		late := w.SubmitAndPay("late")
		w.Sync()
		w.WantStatus(late, lineage.StatusFinal)
		if finding := w.WantFindings(lineage.FindingHistoryUnavailable)[0]; !strings.Contains(finding.Detail, "--from-block") {
			t.Fatal(finding.Detail)
		}

		w.Config.FromBlock = new(uint64(0))
		w.Sync()
		w.WantStatus(early, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestTheAuditWaitsForItsBlockWhereOldStateIsRefused(t *testing.T) {
	world.OnBoth(t, slowFinality, func(t *testing.T, w *world.World) {
		w.Proxy.Add(proxy.PruneState(2))
		id := w.SubmitAndPay("tides.csv")
		w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetPaid, id)))
		w.Finalize()
		w.Sync()
		if complete := w.Status().CompleteThrough; complete != nil {
			t.Fatalf("complete through %d", *complete)
		}
		read := w.Head()
		w.Finalize()
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		if complete := w.Status().CompleteThrough; complete == nil || *complete != read {
			t.Fatalf("complete through %v, want %d", complete, read)
		}
	})
}

func TestDeploymentsWithAnotherABISettleAndAreAudited(t *testing.T) {
	t.Parallel()
	for _, variant := range anvil.Variants {
		t.Run(variant.Name, func(t *testing.T) {
			world.OnBoth(t, world.Options{Variant: variant}, func(t *testing.T, w *world.World) {
				var ids []uint64
				for i := range 4 {
					ids = append(ids, w.Submit(fmt.Sprint("dataset ", i)))
				}
				w.Proxy.Add(proxy.OmitLogs(proxy.InBlock(w.Head())))
				w.Pay(ids[0])
				w.Proxy.Add(proxy.OmitLogs(proxy.InTransaction(w.Pay(ids[1]))))
				w.Reject(ids[2])
				w.Sync()
				statuses := []lineage.Status{lineage.StatusFinal, lineage.StatusFinal, lineage.StatusRejected, lineage.StatusPending}
				for i, want := range statuses {
					w.WantStatus(ids[i], want)
				}
				if pending := w.Dataset(ids[3]); pending.Checks.Artifact.Result != lineage.Pass {
					t.Fatalf("dataset: %+v", pending)
				}
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestOldGapsAreFoundWithoutOldStateWhileTheChainGrows(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		always := w.Submit("always omitted")
		w.Chain.MineEmpty(10)
		w.Mine(genchain.Pay{Dataset: always})
		// This is more than one audit's search by bloom, and than its ranges of logs.
		w.Chain.MineEmpty(5000)
		once := w.SubmitAndPay("omitted once")
		w.Chain.MineEmpty(5000)
		w.Proxy.Add(
			proxy.PruneState(2),
			proxy.CapRangeNamingIt(200),
			proxy.OmitLogs(logOf(t, lineage.DatasetPaid, always)),
			proxy.OmitLogs(logOf(t, lineage.DatasetPaid, once)).Once(),
		)
		w.Sync()
		w.WantStatus(always, lineage.StatusFinal)
		w.WantStatus(once, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestSyncAuditsBeyondStateThatAnEarlierOneRead(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.Chain.MineEmpty(20)
		w.Chain.SetFinalityLag(10)
		w.Proxy.Add(proxy.PruneState(2), proxy.OmitLogs(logOf(t, lineage.DatasetPaid, 1)))
		w.Sync()

		id := w.SubmitAndPay("tides.csv")
		w.Chain.SetFinalityLag(0)
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}
