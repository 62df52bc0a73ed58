package scenarios

import (
	"math/big"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func setMaxFee(t *testing.T, w *world.World, percentage string) {
	t.Helper()
	w.Config.MaxFee = new(world.Must(lineage.ParseFee(percentage))(t))
}

func TestARegistryThatTakesAFeeSettlesOnlyWithinTheLimit(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		database world.Database
		chainID  uint64
		payout   anvil.Payout
	}{
		"net, by traces":            {world.SQLite, 0, anvil.Payout{}},
		"gross, by traces":          {world.SQLite, 0, anvil.Payout{Gross: true, KeepsFees: true}},
		"net, on Arc":               {world.Postgres, anvil.ArcChainID, anvil.Payout{KeepsFees: true}},
		"gross, on Arc, in a token": {world.SQLite, anvil.ArcChainID, anvil.Payout{Gross: true, Token: anvil.ArcUSDC}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.payout.FeeBasisPoints = 250
			w := payingWorld(t, test.database, test.chainID, test.payout)
			id := w.SubmitAndPay("tides")
			w.SubmitAndPay("winds")
			world.Must(w.Registry.Transact(nil, "collectFees"))(t)
			if test.payout.Token == "" {
				wantSuggested(t, w, "--max-fee 2.5%")
			} else {
				wantSuggested(t, w, "--token "+tokenOf(w), "--max-fee 2.5%")
			}
			w.Config.Token = &w.Registry.Token.Address
			w.Sync()
			w.WantStatus(id, lineage.StatusDisputed)

			setMaxFee(t, w, "2.5%")
			wantSuggested(t, w)
			w.Sync()
			w.WantStatus(id, lineage.StatusFinal)
			wantEscrow(t, wantStatement(t, w.Indexer, "0, funding 2500, payments 48.75, fees 1.25 = 2450"), "1: 2450")
			wantComplete(t, w.Indexer)

			// The ledger keeps the limit, and all that was withheld has left.
			w.Config.MaxFee = nil
			world.Must(w.Registry.SweepSilently(anvil.Treasury, big.NewInt(1e17)))(t)
			w.Sync()
			wantStatement(t, w.Indexer, "0, funding 2500, payments 48.75, fees 1.25, unexplained 0.1 = 2449.9")
			wantRecipient(t, wantTheft(t, w.Indexer), anvil.Treasury)

			setMaxFee(t, w, "2.4%")
			w.Sync()
			w.WantStatus(id, lineage.StatusDisputed)
			if statement := statementOf(t, w.Indexer, ledger.StatementQuery{}); statement.Fees.Sign() != 0 {
				t.Fatalf("the statement is %s", sumOf(statement))
			}
		})
	}
}

func TestAFeeThatIsRoundedUpFollowsAChangedRewardToEverySurface(t *testing.T) {
	t.Parallel()
	w := payingWorld(t, world.SQLite, 0, anvil.Payout{Token: anvil.PlainToken, FeeBasisPoints: 250, RoundsUp: true})
	w.Bounty = world.Must(w.Registry.CreateBounty(big.NewInt(1_000_001), 10))(t)
	for _, reward := range []int64{2_000_000, 3_000_000} {
		w.SubmitAndPay(big.NewInt(reward).String())
		world.Must(w.Registry.SetReward(w.Bounty, big.NewInt(reward)))(t)
	}
	w.Env["ARCV_TOKEN"] = tokenOf(w)
	w.CLI("sync", "--max-fee", "2.5").Want(2, "such as 2.5%")
	w.CLI("sync", "--max-fee", "2.5%").Want(0, "2 final")
	w.CLI("statement").Want(0, "2.925 USDX", "0.075001 USDX")
	w.CLI("journal", "--fees-account", "Expenses:Platform").Want(0, "Expenses:Platform,0.025001,,Fee of bounty 2")
	w.WantConsistent()
	var fees string
	if w.Do(w.SQL().Get(&fees, `SELECT fees FROM bounty_escrow WHERE bounty_id = '2'`)); fees != "75001" {
		t.Errorf("the view has fees of %s", fees)
	}
	wantServed(t, w.Start("serve").URL(), map[string]string{
		"/v1/movements?kind=fee": `"amount":"25001"`,
		"/money":                 `data-label="Fees"`,
		"/bounties/2":            "0.075001",
	})

	file := savedProof(t, w, "1")
	w.CLI("proof", "check", file).Want(1, "give --max-fee 2.5%")
	w.CLI("proof", "check", file, "--max-fee", "2.5%").Want(0, "less a fee")
	w.CLI("proof", "check", file, "--max-fee", "1%").Want(3, "reward was 1000001")
}

func TestAFeeIsOfTheRewardThatWasInForce(t *testing.T) {
	t.Parallel()
	w := payingWorld(t, world.Postgres, 0, anvil.Payout{Token: anvil.PlainToken, FeeBasisPoints: 250})
	w.Config.Token = &w.Registry.Token.Address
	setMaxFee(t, w, "2.5%")
	w.Bounty = world.Must(w.Registry.CreateBounty(big.NewInt(1_000_000), 10))(t)
	w.SubmitAndPay("first")
	w.Sync()
	// The first is above the created reward by less than the fee, and the second is what that one left a contributor.
	for _, reward := range []int64{1_010_000, 975_000, 1_000_000} {
		world.Must(w.Registry.SetReward(w.Bounty, big.NewInt(reward)))(t)
		w.SubmitAndPay(big.NewInt(reward).String())
	}
	w.Sync()
	w.WantFindings()
	if fees := statementOf(t, w.Indexer, ledger.StatementQuery{}).Fees.String(); fees != "99625" {
		t.Errorf("the fees are %s", fees)
	}
	w.WantConsistent()
}

func TestWithoutTracesAFeeIsNotToldFromOtherMoney(t *testing.T) {
	t.Parallel()
	w := payingWorld(t, world.SQLite, 0, anvil.Payout{FeeBasisPoints: 250})
	w.Sync()
	id := w.SubmitAndPay("tides")
	heal := w.Proxy.Add(proxy.NoTraces())
	wantSuggested(t, w, "--max-fee 2.5%")
	setMaxFee(t, w, "2.5%")
	w.Sync()
	w.WantStatus(id, lineage.StatusFinal)
	wantStatement(t, w.Indexer, "0, funding 2500, payments 24.375, unplaced -0.625 = 2475, not reconciled")

	heal()
	w.Sync()
	wantStatement(t, w.Indexer, "0, funding 2500, payments 24.375, fees 0.625 = 2475")
	wantComplete(t, w.Indexer)
}

func TestDoctorSuggestsNoFeeForOneShortPaymentAmongOthers(t *testing.T) {
	t.Parallel()
	w := world.New(t, faulty)
	w.SubmitAndPay("tides")
	short := anvil.Mispayment{
		DatasetID: w.Submit("winds"), Recipient: w.Contributor, Amount: coins(20), MarkPaid: true, Send: true, Announce: true,
	}
	world.Must(w.Registry.Mispay(short))(t)
	wantSuggested(t, w)
}
