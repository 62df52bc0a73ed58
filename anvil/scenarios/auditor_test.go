package scenarios

import (
	"maps"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

// This is how docs/proofs.md audits a whole period. The two ledgers share no node, no database and no history of syncs.
func TestAnAuditorsOwnSyncGivesTheOperatorsFigures(t *testing.T) {
	t.Parallel()
	w := world.NewArc(t, world.Postgres, genchain.Config{})
	w.Chain.SetFinalityLag(2)
	w.SubmitAndPay("tides.csv")
	unpaid := w.Submit("winds.csv")
	fork := w.Chain.Head().Number
	w.Mine(genchain.Pay{Dataset: unpaid})
	w.Sync()
	w.Chain.Reorg(fork)
	w.Mine(genchain.Reject{Dataset: unpaid})
	w.Mine(genchain.TopUp{Bounty: 1, Amount: world.Reward})
	mismatched := w.Submission("rain.csv")
	mismatched.Digest = common.Hash{1}
	w.Mine(genchain.Pay{Dataset: w.Mine(mismatched).DatasetCount()})
	w.SubmitAndPay("waves.csv")
	w.Proxy.Add(proxy.OmitLogs(proxy.InBlock(w.Chain.Head().Number)))
	w.Chain.MineEmpty(60)
	w.Sync()

	node := proxy.New(w.Chain)
	t.Cleanup(node.Close)
	auditor := maps.Clone(w.Env)
	auditor["ARCV_RPC"], auditor["ARCV_DB"] = node.URL(), world.SQLite.Location(t)
	w.Chain.MineEmpty(10)
	world.Start(t, auditor, "sync").Wait().Want(3)

	for command, want := range map[string]struct{ verdict, field, value string }{
		"report":    {"complete", "final_amount", "50000000000000000000"},
		"statement": {"reconciled", "payments", "75000000000000000000"},
	} {
		figures := func(env map[string]string) (members map[string]any) {
			world.Start(t, env, command, "--from", "2026-01-01", "--to", "2026-01-01T00:00:20Z", "--json").Wait().JSON(&members)
			for _, ledgersOwn := range []string{"as_of", "as_of_time", "as_of_cursor", "audited_block", "unacknowledged"} {
				delete(members, ledgersOwn)
			}
			return members
		}
		operators := figures(w.Env)
		if operators[want.verdict] != true || operators[want.field] != want.value {
			t.Errorf("the operator's %s is %v", command, operators)
		}
		if diff := cmp.Diff(operators, figures(auditor)); diff != "" {
			t.Errorf("the auditor's %s differs:\n%s", command, diff)
		}
	}
}
