package geth_test

import (
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/geth"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/escrow"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

var (
	plain = geth.Options{ChainID: 1337}
	// likeArc has the id of Arc's development network, on which the indexer expects transfer logs.
	likeArc = geth.Options{ChainID: 5042001, LogsTransfers: true}
	thief   = common.Address{0x7e}
)

func coins(n int64) *big.Int { return new(big.Int).Mul(big.NewInt(n), big.NewInt(1e18)) }

// onEachChain tells a story on a chain with traces, and on one with transfer logs.
func onEachChain(t *testing.T, story func(t *testing.T, w *world.World, chain geth.Options)) {
	t.Parallel()
	for name, chain := range map[string]geth.Options{"traces": plain, "transfer logs": likeArc} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, world.On(t, world.Must(geth.Start(chain))(t), world.Options{Variant: anvil.Faulty}), chain)
		})
	}
}

func statementOf(t *testing.T, w *world.World) (escrow.Statement, string) {
	statement := world.Must(ledger.Get(t.Context(), w.Ledger(), func(s *ledger.Snapshot) (escrow.Statement, error) {
		return s.Statement(ledger.StatementQuery{})
	}))(t)
	var figures []string
	sums := []lineage.Amount{statement.Funding, statement.Payments, statement.Refunds, statement.Unexplained, statement.Unplaced}
	for _, amount := range sums {
		figures = append(figures, new(big.Int).Quo(amount.Big(), coins(1)).String())
	}
	if balance := world.Must(w.Node.Balance(w.Registry.Address))(t); statement.Closing.Big().Cmp(balance) != 0 {
		t.Errorf("the books close with %s, and the registry holds %s", statement.Closing, balance)
	}
	return statement, fmt.Sprint(figures)
}

func TestAPaymentSettlesAndAnOrphanedOneDoesNot(t *testing.T) {
	onEachChain(t, func(t *testing.T, w *world.World, chain geth.Options) {
		settled, orphaned := w.SubmitAndPay("tides"), w.Submit("winds")
		fork := w.Snapshot()
		w.Pay(orphaned)
		w.Sync()
		w.WantStatus(settled, lineage.StatusConfirming)
		w.WantStatus(orphaned, lineage.StatusConfirming)

		w.ReorgTo(fork)
		w.Finalize()
		w.Sync()
		w.WantStatus(orphaned, lineage.StatusPending)
		checks := w.WantStatus(settled, lineage.StatusFinal).Checks
		if checks.Inclusion.Result != lineage.Pass || (checks.Transfer.Result == lineage.Pass) != chain.LogsTransfers {
			t.Errorf("the checks are %+v", checks)
		}
		w.WantFindings()
		w.WantConsistent()

		file := filepath.Join(t.TempDir(), "proof.json")
		w.Do(os.WriteFile(file, []byte(w.CLI("proof", "export", fmt.Sprint(settled)).Want(0).Stdout), 0o600))
		w.CLI("proof", "check", file).Want(0, "proved")
	})
}

func TestAPaymentSettlesOverWebSocket(t *testing.T) {
	t.Parallel()
	w := world.On(t, world.Must(geth.Start(plain))(t), world.Options{Database: world.Postgres})
	w.Config.RPC.URLs = []string{w.Node.WS}
	defer w.Follow()()
	id := w.SubmitAndPay("tides")
	w.AwaitStatus(id, lineage.StatusConfirming)
	w.Finalize()
	w.AwaitStatus(id, lineage.StatusFinal)
}

func TestTheStatementFindsASweepAndAPaymentThatDidNotMove(t *testing.T) {
	onEachChain(t, func(t *testing.T, w *world.World, chain geth.Options) {
		w.SubmitAndPay("tides")
		unmoved := w.Submit("winds")
		payment := anvil.Mispayment{DatasetID: unmoved, Recipient: w.Contributor, Amount: world.Reward, MarkPaid: true, Announce: true}
		world.Must(w.Registry.Mispay(payment))(t)
		second := world.Must(w.Registry.CreateBounty(coins(10), 9))(t)
		world.Must(w.Registry.TopUp(second, coins(10)))(t)
		world.Must(w.Registry.Refund(second))(t)
		world.Must(w.Node.ForceValue(w.Registry.Address, coins(7)))(t)
		sweep := world.Must(w.Registry.SweepSilently(thief, coins(625)))(t)
		w.Finalize()
		w.Sync()

		statement, figures := statementOf(t, w)
		if figures != "[2607 25 100 625 0]" || !statement.Reconciled {
			t.Fatalf("funding, payments, refunds, unexplained and unplaced are %s in %+v", figures, statement)
		}
		wantSource := map[bool]escrow.Source{false: escrow.FromTrace, true: escrow.FromReceipt}[chain.LogsTransfers]
		if outflow := statement.Outflows[0]; *outflow.TxHash != sweep || *outflow.Counterparty != thief || outflow.Source != wantSource {
			t.Errorf("the outflow is %+v", outflow)
		}
		w.WantStatus(unmoved, lineage.StatusDisputed)
		w.WantFindings(lineage.FindingTransferMissing, lineage.FindingUnexplainedOutflow, lineage.FindingEscrowShort)
		w.WantConsistent()
	})
}

func TestPaymentsSettleThoughTheirStateIsPruned(t *testing.T) {
	onEachChain(t, func(t *testing.T, w *world.World, chain geth.Options) {
		id := w.SubmitAndPay("tides")
		paidAt := hexutil.Uint64(w.Head())
		w.Mine(geth.KeptStates + 2)
		err := w.Node.Call(nil, "eth_getBalance", w.Registry.Address, paidAt)
		if err == nil || !strings.Contains(err.Error(), "available") {
			t.Fatalf("the payment's state is not refused as pruned: %v", err)
		}
		w.Sync()
		w.WantStatus(id, lineage.StatusFinal)
		w.WantFindings()

		// A trace needs state, so the funding is known only where it is logged.
		want := map[bool]string{false: "[0 25 0 0 2500]", true: "[2500 25 0 0 0]"}[chain.LogsTransfers]
		if _, figures := statementOf(t, w); figures != want {
			t.Errorf("funding, payments, refunds, unexplained and unplaced are %s, want %s", figures, want)
		}
	})
}
