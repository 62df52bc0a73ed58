package upgrade

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
)

// statement has the members of `statement --json` that an upgrade bears on.
type statement struct {
	Reconciled     bool
	ExactFromBlock uint64 `json:"exact_from_block"`

	Funding, Payments, Unexplained, Unplaced, Closing string
}

func (r *released) statement() (s statement) {
	r.t.Helper()
	r.cli("statement", "--json").JSON(&s)
	return s
}

func TestAnOldLedgerGainsItsMovementsAsFarAsTheNodeKeepsThem(t *testing.T) {
	const firstKept = 14
	onReleased(t, "sound", func(t *testing.T, r *released) {
		r.cli("migrate").Want(0)
		r.cli("statement").Want(3)

		node := r.startChain()
		r.startGateway()
		r.env["ARCV_RPC"] = r.through(node, proxy.All(proxy.PruneHistory(firstKept), proxy.PruneState(5)))
		r.cli("sync")
		pruned := r.statement()
		if pruned.Reconciled || pruned.Unplaced == "0" || pruned.ExactFromBlock < firstKept || pruned.Unexplained != "0" {
			t.Errorf("with the history pruned, the statement is %+v", pruned)
		}

		r.env["ARCV_RPC"] = node.HTTP
		r.cli("sync")
		whole := r.statement()
		if !whole.Reconciled || whole.Funding == "0" || whole.Unplaced != "0" || whole.ExactFromBlock >= firstKept {
			t.Errorf("with all of it, the statement is %+v", whole)
		}
		if whole.Payments != pruned.Payments || whole.Closing != pruned.Closing {
			t.Errorf("the statement went from %+v to %+v", pruned, whole)
		}
		r.cli("check").Want(0)
	})
}
