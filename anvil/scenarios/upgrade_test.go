package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// wantClosable checks whether a report and a statement up to the head's time can be relied on.
func wantClosable(t *testing.T, w *world.World, want bool) {
	t.Helper()
	var head struct{ Timestamp hexutil.Uint64 }
	w.Do(w.Node.Call(&head, "eth_getBlockByNumber", "latest", false))
	end := time.Unix(int64(head.Timestamp), 0)
	w.Do(w.Ledger().View(t.Context(), func(s *ledger.Snapshot) error {
		report := world.Must(s.Report(ledger.ReportQuery{From: time.Unix(0, 0), To: end}))(t)
		statement := world.Must(s.Statement(ledger.StatementQuery{}))(t)
		if report.Complete != want || statement.Reconciled != want {
			t.Errorf("the report is complete: %t, and the statement reconciled: %t; want %t", report.Complete, statement.Reconciled, want)
		}
		return nil
	}))
}

// wantUpgradeFinding allows for findings about the money that unknown payments have moved, and for no other.
func wantUpgradeFinding(t *testing.T, w *world.World, upgrade lineage.Upgrade) {
	t.Helper()
	var details []string
	for _, finding := range w.Findings(false) {
		if finding.Kind != lineage.FindingUnexplainedOutflow && finding.Kind != lineage.FindingEscrowShort {
			details = append(details, fmt.Sprint(finding.Kind, ": ", finding.Detail))
		}
	}
	want := fmt.Sprintf("contract_upgraded: the registry was upgraded in block %d to the implementation %s",
		upgrade.Block, hexutil.Encode(upgrade.Implementation[:]))
	if len(details) != 1 || !strings.HasPrefix(details[0], want) || !strings.Contains(details[0], "--abi") {
		t.Fatalf("the findings are %q, want %q", details, want)
	}
}

// changesOf lists what the feed, and so a webhook, has said of a dataset.
func changesOf(t *testing.T, w *world.World, id uint64) (types []lineage.ChangeType) {
	t.Helper()
	feed := func(s *ledger.Snapshot) ([]ledger.Change, error) { return s.Feed(ledger.FeedCursor{}, 1000) }
	for _, change := range world.Must(ledger.Get(t.Context(), w.Ledger(), feed))(t) {
		if change.DatasetID != nil && *change.DatasetID == lineage.NewUint256(id) {
			types = append(types, change.Type)
		}
	}
	return types
}

func TestAnUpgradeIsReportedUntilItsABIIsAdded(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		to       anvil.Variant
		database world.Database
		// latestOnly has the node refuse old state, as Arc's public one does.
		latestOnly bool
	}{
		{to: anvil.AddedField, database: world.Postgres},
		{to: anvil.AddedField, latestOnly: true},
		{to: anvil.IndexedAmount},
		{to: anvil.GrownRecord, latestOnly: true},
		{to: anvil.Rewritten},
	} {
		t.Run(test.to.Name, func(t *testing.T) {
			t.Parallel()
			w := world.New(t, world.Options{Variant: anvil.Proxied, Database: test.database})
			if test.latestOnly {
				w.Proxy.Add(proxy.OnlyLatestState())
			}
			before, across := w.SubmitAndPay("before"), w.Submit("across")
			w.Sync()
			announced := len(changesOf(t, w, before))

			upgrade := w.Upgrade(test.to)
			w.Pay(across)
			after := w.SubmitAndPay("after")
			w.Sync()
			wantUpgradeFinding(t, w, upgrade)
			wantClosable(t, w, false)
			if complete := w.Status().CompleteThrough; complete == nil || *complete >= upgrade.Block {
				t.Errorf("the ledger must stay complete below block %d, and no further", upgrade.Block)
			}
			if status := w.Dataset(after).Status; status != lineage.StatusPending && status != lineage.StatusVerifying {
				t.Errorf("a payment that no ABI fits is %s", status)
			}

			w.AddABI(test.to, 0)
			w.Sync()
			w.WantFindings()
			wantClosable(t, w, true)
			for _, id := range []uint64{before, across, after} {
				if w.WantStatus(id, lineage.StatusFinal); !hasWholeProof(t, w.Indexer, id) {
					t.Errorf("the ledger lacks the proof of dataset %d", id)
				}
			}
			if changes := changesOf(t, w, before); len(changes) != announced {
				t.Errorf("an untouched dataset was announced again: %v", changes)
			}
		})
	}
}

func TestAHarmlessUpgradeLeavesTheLedgerComplete(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	id := w.Submit("reviewed")
	w.Sync()
	w.Upgrade(anvil.Expiring)
	world.Must(w.Registry.Transact(nil, "review", lineage.NewUint256(id).Big()))(t)
	w.Pay(id)
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)
	w.WantFindings()
	wantClosable(t, w, true)
}

func TestAnUpgradeThatGrowsTheEnumStopsNothing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	paid, expired := w.SubmitAndPay("paid"), w.Submit("expired")
	upgrade := w.Upgrade(anvil.Expiring)
	world.Must(w.Registry.Expire(expired))(t)
	w.Sync()
	wantUpgradeFinding(t, w, upgrade)
	wantClosable(t, w, false)

	w.AddABI(anvil.Expiring, 0)
	w.Sync()
	w.WantStatus(paid, lineage.StatusFinal)
	w.WantStatus(expired, lineage.StatusRejected)
	w.WantFindings()
	wantClosable(t, w, true)
}

func TestABlockTellsApartVersionsThatLookAlike(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Proxied}, func(t *testing.T, w *world.World) {
		before := w.SubmitAndPay("before")
		w.Sync()
		upgrade := w.Upgrade(anvil.Swapped)
		after := w.SubmitAndPay("after")
		w.Sync()
		wantClosable(t, w, false)

		w.AddABI(anvil.Swapped, 0)
		if err := w.TrySync(); !errors.Is(err, bindings.ErrAmbiguous) {
			t.Fatal(err)
		}
		w.Config.Spec.Upgrades[0].FromBlock = upgrade.Block
		w.Sync()
		w.WantStatus(before, lineage.StatusFinal)
		w.WantStatus(after, lineage.StatusFinal)
		w.WantFindings()
		wantClosable(t, w, true)
	})
}

func TestTheNewestABIAloneRefutesNothing(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	before := w.SubmitAndPay("before")
	w.Sync()
	upgrade := w.Upgrade(anvil.AddedField)
	after := w.SubmitAndPay("after")

	w.Config.Spec = anvil.AddedField.Spec()
	if err := w.TrySync(); !errors.Is(err, lineage.ErrScopeChanged) {
		t.Fatal(err)
	}
	w.Config.Rescope = true
	w.Sync()
	w.WantStatus(after, lineage.StatusFinal)
	wantUpgradeFinding(t, w, upgrade)
	var refuted int
	w.Do(w.SQL().Get(&refuted, `SELECT count(*) FROM ledger_events WHERE standing = 'refuted'`))
	if refuted > 0 {
		t.Errorf("%d real logs are refuted", refuted)
	}

	w.Config.Rescope, w.Config.Spec = false, anvil.Proxied.Spec()
	w.AddABI(anvil.AddedField, 0)
	w.Sync()
	w.WantStatus(before, lineage.StatusFinal)
	w.WantFindings()
}

func TestAnABIThatWasAddedByMistakeCanBeReplaced(t *testing.T) {
	t.Parallel()
	w := world.New(t, world.Options{Variant: anvil.Proxied})
	w.SubmitAndPay("before")
	w.Upgrade(anvil.AddedField)
	after := w.SubmitAndPay("after")
	w.AddABI(anvil.IndexedAmount, 0)
	w.Sync()

	w.Config.Spec.Upgrades[0].ABI = anvil.AddedField.ABI()
	w.Sync()
	w.WantStatus(after, lineage.StatusFinal)
	w.Config.Spec.Upgrades = nil
	if err := w.TrySync(); !errors.Is(err, lineage.ErrScopeChanged) {
		t.Fatalf("an ABI that a payment needs was dropped: %v", err)
	}
}

func TestCodeThatChangesUnannouncedStopsNothing(t *testing.T) {
	world.OnBoth(t, world.Options{Variant: anvil.Expiring}, func(t *testing.T, w *world.World) {
		w.SubmitAndPay("before")
		// A beacon's upgrade looks like this from the registry's address.
		var code hexutil.Bytes
		w.Do(w.Node.Call(&code, "eth_getCode", world.Must(w.Node.Deploy(anvil.IndexedAmount))(t).Address, "latest"))
		w.Do(w.Node.Call(nil, "anvil_setCode", w.Registry.Address, code))
		after := w.SubmitAndPay("after")
		w.Sync()
		isReported := func(f lineage.Finding) bool { return strings.Contains(f.Detail, "announced no upgrade") }
		if findings := w.Findings(false); !slices.ContainsFunc(findings, isReported) {
			t.Fatalf("the findings are %+v", findings)
		}

		w.AddABI(anvil.IndexedAmount, 0)
		w.Sync()
		w.WantStatus(after, lineage.StatusFinal)
		w.WantFindings()
	})
}
