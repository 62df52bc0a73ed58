package scenarios

import (
	"fmt"
	"math/big"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// The words of datasets(id) and bounties(id) in the reference ABI.
const (
	digestWord, statusWord            = 1, 4
	rewardWord, pendingWord, paidWord = 1, 3, 4
)

var (
	bountyGetter = proxy.Getter("bounties(uint256)")
	countGetter  = proxy.Getter("datasetCount()")
)

func falseStatus(id uint64, status genchain.Status) proxy.Fault {
	return proxy.SetWord(proxy.Getter("datasets(uint256)", id), statusWord, uint64(status))
}

func oneMore(n uint64) uint64 { return n + 1 }

// addOnCall lets a fault strike only the eth_call of that number, and counts them all.
func addOnCall(w *world.Arc, turn int64, fault proxy.Fault) *atomic.Int64 {
	var made atomic.Int64
	w.Proxy.Add(fault.When(func(proxy.Call) bool { return made.Add(1) == turn }).On("eth_call"))
	return &made
}

// silentRejections is a world whose contract has no rejection event, and none of these getters.
func silentRejections(t *testing.T, database world.Database, lacks ...string) *world.Arc {
	w := world.NewArc(t, database, genchain.Config{NoRejectionEvent: true})
	w.Config.Spec.ABI = anvil.Reference.ABIWithout(append(lacks, "DatasetRejected")...)
	return w
}

// holdFalseRejection leaves a dataset as the first release left it after one false answer.
func holdFalseRejection(w *world.Arc, id uint64, bookmark any) {
	w.Update(func(tx *ledger.Tx) error {
		decision, err := tx.Decision(lineage.NewUint256(id))
		if err != nil {
			return err
		}
		tx.PublishAudit(&decision.Submission.Event, lineage.AuditEvidence{Status: lineage.RecordRejected, Block: *tx.Horizon.Final})
		if bookmark == nil {
			return nil
		}
		return tx.SetBookmark(ledger.BookmarkAudit, bookmark)
	})
	w.WantStatus(id, lineage.StatusRejected)
}

// rejectMany adds so many datasets that the contract rejects.
func rejectMany(w *world.Arc, count int) {
	first := w.Chain.Head().DatasetCount() + 1
	var transactions []genchain.Tx
	for id := first; id < first+uint64(count); id++ {
		transactions = append(transactions, w.Submission(fmt.Sprint("rejected ", id)), genchain.Reject{Dataset: id})
	}
	w.Mine(transactions...)
}

func TestOneFalseAnswerNeverReachesTheLedger(t *testing.T) {
	t.Parallel()
	const paid, pending, rejected = 1, 2, 3
	lies := map[string]proxy.Fault{
		"pending as rejected": falseStatus(pending, genchain.StatusRejected),
		"pending as paid":     falseStatus(pending, genchain.StatusPaid),
		"paid as rejected":    falseStatus(paid, genchain.StatusRejected),
		"rejected as paid":    falseStatus(rejected, genchain.StatusPaid),
		"another digest":      proxy.AlterWord(proxy.Getter("datasets(uint256)", paid), digestWord, oneMore),
		"a counter":           proxy.AlterWord(bountyGetter, paidWord, oneMore),
		"a higher count":      proxy.SetWord(countGetter, 0, 1_000_000),
		"a lower count":       proxy.SetWord(countGetter, 0, 1),
	}
	for name, lie := range lies {
		for _, lacks := range [][]string{nil, {"bounties"}} {
			t.Run(fmt.Sprint(name, " without ", lacks), func(t *testing.T) {
				t.Parallel()
				// Each call of a sync is the false one in turn.
				for turn, calls := int64(1), int64(1); turn <= calls; turn++ {
					w := silentRejections(t, world.SQLite, lacks...)
					w.Mine(w.Submission("paid"), w.Submission("pending"), w.Submission("rejected"))
					w.Mine(genchain.Pay{Dataset: paid}, genchain.Reject{Dataset: rejected})
					made := addOnCall(w, turn, lie)
					w.Sync()
					calls = made.Load()

					w.WantStatus(paid, lineage.StatusFinal)
					w.WantStatus(pending, lineage.StatusPending)
					w.WantStatus(rejected, lineage.StatusRejected)
					wantComplete(t, w.Indexer)
					if findings := w.Findings(true); len(findings) > 0 {
						t.Fatalf("call %d opened %+v", turn, findings)
					}
				}
			})
		}
	}
}

func TestOneFalseRewardSettlesNoWrongAmount(t *testing.T) {
	t.Parallel()
	const paid = 99
	lie := proxy.AlterReads(bountyGetter, func(returned []byte) []byte {
		big.NewInt(paid).FillBytes(returned[rewardWord*common.HashLength:][:common.HashLength])
		return returned
	})
	for turn, calls := int64(1), int64(1); turn <= calls; turn++ {
		w := world.NewArc(t, world.SQLite, genchain.Config{})
		id := w.Submit("tides.csv")
		w.Mine(genchain.Pay{Dataset: id, Amount: big.NewInt(paid)})
		made := addOnCall(w, turn, lie)
		// The second sync tries the disputed payment again.
		for range 2 {
			w.Sync()
			w.WantStatus(id, lineage.StatusDisputed)
		}
		calls = made.Load()
	}
}

func TestAFalseRejectionHealsAndALaterDroppedPaymentIsNoticed(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Minimal}, func(t *testing.T, w *world.World) {
		// Its enum is pending, paid, rejected.
		healed, paidLater := w.Submit("healed"), w.Submit("paid later")
		heal := w.Proxy.Add(
			proxy.SetWord(proxy.Getter("datasets(uint256)", healed), statusWord, 2),
			proxy.SetWord(proxy.Getter("datasets(uint256)", paidLater), statusWord, 2),
		)
		w.Sync()
		w.WantStatus(healed, lineage.StatusRejected)
		w.WantStatus(paidLater, lineage.StatusRejected)

		heal()
		w.Proxy.Add(proxy.OmitLogs(proxy.InTransaction(w.Pay(paidLater))))
		w.Sync()
		w.WantStatus(healed, lineage.StatusPending)
		w.WantStatus(paidLater, lineage.StatusFinal)
		wantComplete(t, w.Indexer)
	})
}

func TestARunningIndexerHealsOnAChainThatHasStopped(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := silentRejections(t, database, "bounties")
		open, dropped := w.Submit("open"), w.SubmitAndPay("dropped")
		w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetPaid, dropped)))
		heal := w.Proxy.Add(falseStatus(open, genchain.StatusRejected), falseStatus(dropped, genchain.StatusPending))
		w.Follow()
		w.AwaitStatus(open, lineage.StatusRejected)
		heal()
		w.AwaitStatus(open, lineage.StatusPending)
		w.AwaitStatus(dropped, lineage.StatusFinal)
	})
}

func TestAnOldFalseRejectionAmongManyTrueOnesHeals(t *testing.T) {
	t.Parallel()
	for name, heal := range map[string]func(w *world.Arc, id uint64){
		"in a format 1 ledger": func(w *world.Arc, id uint64) {
			holdFalseRejection(w, id, struct{}{})
			w.Sync()
		},
		"after reverify": func(w *world.Arc, id uint64) {
			holdFalseRejection(w, id, nil)
			w.Update(func(tx *ledger.Tx) error { return tx.Reverify(lineage.NewUint256(id)) })
			w.Sync()
		},
		"in its turn": func(w *world.Arc, id uint64) {
			holdFalseRejection(w, id, nil)
			for range 3 {
				w.Sync()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := silentRejections(t, database, "bounties")
				id := w.Submit("open")
				rejectMany(w, 160)
				w.Sync()
				heal(w, id)
				w.WantStatus(id, lineage.StatusPending)
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestCountersThatDifferLeadToAnOldFalseRejection(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := silentRejections(t, database)
		id := w.Submit("open")
		rejectMany(w, 300)
		w.Sync()
		holdFalseRejection(w, id, nil)
		w.Submit("another")
		w.Sync()
		w.WantStatus(id, lineage.StatusPending)
		wantComplete(t, w.Indexer)
	})
}

func TestASteadyAuditReadsNoMoreOfALongerHistory(t *testing.T) {
	t.Parallel()
	readsAfter := func(rejections int) int64 {
		w := silentRejections(t, world.SQLite, "bounties")
		rejectMany(w, rejections)
		w.Sync()
		var reads atomic.Int64
		w.Proxy.Add(proxy.AlterReads(nil, func(returned []byte) []byte { reads.Add(1); return returned }))
		w.Sync()
		return reads.Load()
	}
	if short, long := readsAfter(150), readsAfter(600); long != short {
		t.Fatalf("%d reads after 150 rejections, and %d after 600", short, long)
	}
}

func TestACountThatNothingExplainsIsAFinding(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		lie    proxy.Fault
		detail string
	}{
		"paid":    {proxy.AlterWord(bountyGetter, paidWord, oneMore), "bounty 1 counts 0 pending and 2 paid"},
		"pending": {proxy.AlterWord(bountyGetter, pendingWord, oneMore), "bounty 1 counts 1 pending and 1 paid"},
		"count":   {proxy.SetWord(countGetter, 0, 0), "counts 0 datasets and the ledger 1"},
	} {
		t.Run(name, func(t *testing.T) {
			world.EachDatabase(t, func(t *testing.T, database world.Database) {
				w := world.NewArc(t, database, genchain.Config{})
				id := w.Submit("tides.csv")
				w.Sync()
				// The bounty has no open dataset left, and no new submission.
				paidIn := w.Mine(genchain.Pay{Dataset: id}).Number
				heal := w.Proxy.Add(test.lie)
				for range 2 {
					w.Sync()
					if finding := w.WantFindings(lineage.FindingLogsMissing)[0]; !strings.Contains(finding.Detail, test.detail) {
						t.Fatal(finding.Detail)
					}
					if complete := *w.Status().CompleteThrough; complete >= paidIn {
						t.Fatalf("complete through %d", complete)
					}
				}
				heal()
				w.Sync()
				wantComplete(t, w.Indexer)
			})
		})
	}
}

func TestCountersExposeARecordThatWasMisreadAsPaid(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		id := w.Submit("tides.csv")
		w.Mine(genchain.Pay{Dataset: id, LeavePending: true})
		w.Proxy.Add(falseStatus(id, genchain.StatusPaid).Once())
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineage.Reason(lineage.FindingStateMismatch))
		w.WantFindings(lineage.FindingStateMismatch)
	})
}

func TestAReportedFaultDoesNotKeepTheLedgerIncomplete(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		twice, unrecorded := w.SubmitAndPay("paid twice"), w.Submit("left pending")
		for _, id := range []uint64{twice, unrecorded} {
			mispayment := anvil.Mispayment{DatasetID: id, Recipient: w.Contributor, Amount: world.Reward, Send: true, Announce: true}
			world.Must(w.Registry.Mispay(mispayment))(t)
		}
		arweaveID, _ := w.Upload("never stored")
		phantom := anvil.Submission{BountyID: w.Bounty, DataSHA256: common.Hash{1}, ArweaveTxID: arweaveID, Contributor: w.Contributor}
		world.Must(w.Registry.AnnounceSubmission(big.NewInt(99), phantom))(t)
		// This contract counts its second payment.
		w.Proxy.Add(proxy.AlterWord(bountyGetter, paidWord, oneMore))
		dropped := w.SubmitAndPay("dropped")
		w.Proxy.Add(proxy.OmitLogs(logOf(t, lineage.DatasetSubmitted, dropped)), proxy.OmitLogs(logOf(t, lineage.DatasetPaid, dropped)))
		w.Sync()

		w.WantStatus(dropped, lineage.StatusFinal)
		if status := w.Status(); status.CompleteThrough == nil || *status.CompleteThrough != *status.FinalBlock {
			t.Fatalf("status: %+v, findings: %+v", status, w.Findings(false))
		}
	})
}
