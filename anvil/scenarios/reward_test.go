package scenarios

import (
	"bytes"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var lineageConflict = lineage.Reason(lineage.FindingLineageConflict)

func wholeCoins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

func setReward(t *testing.T, w *world.World, coins int64) {
	t.Helper()
	world.Must(w.Registry.SetReward(w.Bounty, wholeCoins(coins)))(t)
}

// submitAndOverpay pays ten times the reward with which the world's bounty was created.
func submitAndOverpay(t *testing.T, w *world.World) uint64 {
	t.Helper()
	id := w.Submit("overpaid")
	world.Must(w.Registry.Mispay(anvil.Mispayment{
		DatasetID: id, Recipient: w.Contributor, Amount: wholeCoins(250), MarkPaid: true, Send: true, Announce: true,
	}))(t)
	return id
}

func wantAmountCheck(t *testing.T, dataset lineage.Dataset, want lineage.Result) {
	t.Helper()
	if got := dataset.Checks.Amount; got.Result != want {
		t.Fatalf("the amount of dataset %s is %s (%s), want %s", dataset.DatasetID, got.Result, got.Detail, want)
	}
}

func timesFinal(t *testing.T, w *world.World, id uint64) (times int) {
	t.Helper()
	feed := world.Must(ledger.Get(t.Context(), w.Ledger(), func(s *ledger.Snapshot) ([]ledger.Change, error) {
		return s.Feed(ledger.FeedCursor{}, 1000)
	}))(t)
	for _, change := range feed {
		if change.Type == lineage.ChangeSettlementFinal && *change.DatasetID == lineage.NewUint256(id) {
			times++
		}
	}
	return times
}

// payAcrossTwoRaises pays at 25, at 30 and at 35, and once ten times too much.
func payAcrossTwoRaises(t *testing.T, w *world.World) (created, between, present, overpaid uint64) {
	t.Helper()
	created = w.SubmitAndPay("at the created reward")
	setReward(t, w, 30)
	between = w.SubmitAndPay("at a reward in between")
	overpaid = submitAndOverpay(t, w)
	setReward(t, w, 35)
	present = w.SubmitAndPay("at the present reward")
	w.Mine(5)
	return created, between, present, overpaid
}

func TestAChangedRewardDisputesNoHonestPayment(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		created, between, present, overpaid := payAcrossTwoRaises(t, w)
		w.Sync()
		for _, id := range []uint64{created, between, present} {
			wantAmountCheck(t, w.WantStatus(id, lineage.StatusFinal), lineage.Pass)
		}
		wantAmountCheck(t, w.WantHeldBack(overpaid, lineage.StatusDisputed, lineageConflict), lineage.Fail)
		w.WantFindings(lineage.FindingLineageConflict)
		if all := w.Findings(true); len(all) != 1 {
			t.Errorf("findings came and went: %+v", all)
		}
	})
}

func TestAnAmountThatNoNodeCanTellWaitsForOldStateOrAPerson(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		created, between, present, overpaid := payAcrossTwoRaises(t, w)
		restoreOldState := w.Proxy.Add(proxy.PruneState(2))
		w.Sync()
		w.WantStatus(created, lineage.StatusFinal)
		w.WantStatus(present, lineage.StatusFinal)
		w.WantHeldBack(between, lineage.StatusVerifying, lineage.ReasonAmountUnknown)
		w.WantHeldBack(overpaid, lineage.StatusVerifying, lineage.ReasonAmountUnknown)
		var finding string
		for _, f := range w.WantFindings(lineage.FindingAmountUnknown, lineage.FindingAmountUnknown) {
			if *f.DatasetID == lineage.NewUint256(between) {
				finding = fmt.Sprint(f.ID)
			}
		}

		w.CLI("acknowledge", finding, "--reason", "asked the sponsor").Want(0)
		w.WantStatus(between, lineage.StatusVerifying)
		w.CLI("acknowledge", finding, "--waive", "--by", "treasury", "--reason", "=raised in March").Want(0, "waived by treasury")
		w.CLI("acknowledge", finding, "--waive", "--reason", "again").Want(2, "already waived")
		wantWaiverEverywhere(t, w, between)

		restoreOldState()
		w.Sync()
		w.WantHeldBack(overpaid, lineage.StatusDisputed, lineageConflict)
		conflict := w.WantFindings(lineage.FindingAmountUnknown, lineage.FindingLineageConflict)[1]
		w.CLI("acknowledge", fmt.Sprint(conflict.ID), "--waive", "--reason", "fine").Want(2, "only amount_unknown and manifest_unsupported")
		w.WantStatus(overpaid, lineage.StatusDisputed)
	})
}

func wantWaiverEverywhere(t *testing.T, w *world.World, id uint64) {
	t.Helper()
	w.WantConsistent()
	dataset := w.WantStatus(id, lineage.StatusFinal)
	wantAmountCheck(t, dataset, lineage.Skipped)
	w.CLI("show", fmt.Sprint(id)).Want(0, "skipped", "waived by treasury: =raised in March", "Waived by treasury")
	w.CLI("show", fmt.Sprint(id), "--json").Want(0, `"by":"treasury","reason":"=raised in March"`)
	w.CLI("export").Want(0, `"transfer,amount"`, "amount waived by treasury: '=raised in March")

	var check, waivers string
	var waived bool
	db := w.SQL()
	w.Do(db.QueryRow(`SELECT amount_check, waivers FROM final_settlements WHERE dataset_id = $1`, fmt.Sprint(id)).Scan(&check, &waivers))
	w.Do(db.Get(&waived, `SELECT waived FROM findings WHERE dataset_id = $1`, fmt.Sprint(id)))
	if check != "skipped" || !strings.Contains(waivers, `"by":"treasury"`) || !waived {
		t.Errorf("the views have %s, %s and %t", check, waivers, waived)
	}
}

func TestAnAlteredBountyLogPassesNoWrongAmount(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		creation := w.Head()
		id := submitAndOverpay(t, w)
		w.Proxy.Add(proxy.AlterLogs(proxy.InBlock(creation), func(log *types.Log) { wholeCoins(250).FillBytes(log.Data[:32]) }))
		w.Sync()
		w.WantHeldBack(id, lineage.StatusDisputed, lineageConflict)
		if times := timesFinal(t, w, id); times != 0 {
			t.Errorf("it was final %d times", times)
		}
	})
}

func TestARewardUnderAnotherNameMustBeNamed(t *testing.T) {
	world.OnBoth(t, faulty, func(t *testing.T, w *world.World) {
		honest := w.SubmitAndPay("honest")
		overpaid := submitAndOverpay(t, w)
		abi := filepath.Join(t.TempDir(), "abi.json")
		w.Do(os.WriteFile(abi, bytes.ReplaceAll(anvil.Faulty.ABI(), []byte(`"reward"`), []byte(`"rewardPerDataset"`)), 0o600))

		w.CLI("sync", "--abi", abi).Want(2, "--abi-field reward=rewardPerDataset", "--abi-field reward=none")
		w.CLI("doctor", "--abi", abi).Want(3, "--abi-field reward=rewardPerDataset")

		w.CLI("sync", "--abi", abi, "--abi-field", "reward=none").Want(0)
		wantAmountCheck(t, w.WantStatus(overpaid, lineage.StatusFinal), lineage.Skipped)
		w.CLI("status", "--json").Want(0, "the amount check is skipped")

		// Naming it later needs no --rescope, and tells nobody twice of what was rightly final.
		w.CLI("sync", "--abi", abi, "--abi-field", "reward=rewardPerDataset").Want(3)
		w.WantConsistent()
		wantAmountCheck(t, w.WantStatus(honest, lineage.StatusFinal), lineage.Pass)
		w.WantHeldBack(overpaid, lineage.StatusDisputed, lineageConflict)
		if times := timesFinal(t, w, honest); times != 1 {
			t.Errorf("the honest payment turned final %d times", times)
		}
		var reward string
		if w.Do(w.SQL().Get(&reward, `SELECT reward FROM bounty_totals`)); reward != world.Reward.String() {
			t.Errorf("the bounty's reward is %s", reward)
		}
	})
}

// claimsTenfoldReward makes every reading of the first bounty give the reward that submitAndOverpay pays.
func claimsTenfoldReward() proxy.Fault {
	return proxy.AlterReads(proxy.Getter("bounties(uint256)", 1), func(returned []byte) []byte {
		wholeCoins(250).FillBytes(returned[32:64])
		return returned
	})
}

func TestOneEndpointsFalseRewardPassesNoWrongAmount(t *testing.T) {
	for honest, want := range map[int]lineage.Status{1: lineage.StatusVerifying, 2: lineage.StatusDisputed} {
		t.Run(fmt.Sprint(honest, " honest"), func(t *testing.T) {
			t.Parallel()
			w := world.New(t, faulty)
			id := submitAndOverpay(t, w)
			w.Proxy.Add(claimsTenfoldReward())
			for range honest {
				other := proxy.To(w.Node.HTTP)
				t.Cleanup(other.Close)
				w.Config.RPC.URLs = append(w.Config.RPC.URLs, other.URL())
			}
			w.Sync()
			w.WantStatus(id, want)
			if times := timesFinal(t, w, id); times != 0 {
				t.Errorf("it was final %d times", times)
			}
		})
	}
}

func TestALoneEndpointsFalseRewardHeals(t *testing.T) {
	t.Parallel()
	w := world.New(t, faulty)
	id := submitAndOverpay(t, w)
	endLie := w.Proxy.Add(claimsTenfoldReward())
	w.Sync()
	if next := w.Dataset(id).NextTryAt; next == nil {
		t.Fatal("no second look is due")
	}
	endLie()
	w.Sync()
	w.WantHeldBack(id, lineage.StatusDisputed, lineageConflict)
}

func TestEvidenceOutranksAWaiver(t *testing.T) {
	t.Parallel()
	w := world.New(t, faulty)
	id := submitAndOverpay(t, w)
	w.Mine(5)
	restoreOldState := w.Proxy.Add(proxy.PruneState(2))
	w.Sync()
	w.CLI("acknowledge", "1", "--waive", "--reason", "a mistake").Want(0)
	w.WantStatus(id, lineage.StatusFinal)

	restoreOldState()
	w.CLI("reverify", fmt.Sprint(id)).Want(3)
	w.WantHeldBack(id, lineage.StatusDisputed, lineageConflict)
}
