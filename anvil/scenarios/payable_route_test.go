package scenarios

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil"
	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/internal/payable"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

func wantServedReason(t *testing.T, server string, id uint64, want lineage.PayableReason) {
	t.Helper()
	address := fmt.Sprintf("%s/v1/datasets/%d/payable", server, id)
	reply := world.Must(http.Get(address))(t) //nolint:bodyclose // The next line does.
	defer reply.Body.Close()
	var got payable.Result
	if err := json.NewDecoder(reply.Body).Decode(&got); err != nil || reply.StatusCode != http.StatusOK || got.Reason != want {
		t.Fatalf("dataset %d gave %d, %q (%s), want %q: %v", id, reply.StatusCode, got.Reason, got.Detail, want, err)
	}
}

func TestThePayableRouteGoesByMostEndpoints(t *testing.T) {
	t.Parallel()
	w := newForkedWorld(t, world.SQLite)
	w.useFork(2, 0)
	w.Sync()
	server := w.Start("serve", "--payable-rate", "10000").URL()
	wantServedReason(t, server, w.open, "")
	w.fork.Mine(genchain.Pay{Dataset: w.open})
	wantServedReason(t, server, w.open, "endpoints_disagree")
	w.Chain.MineEmpty(2)
	wantServedReason(t, server, w.open, "")
	w.Mine(genchain.Pay{Dataset: w.open})
	wantServedReason(t, server, w.open, "paid")
}

func TestThePayableRouteReadsTheBalanceInTheLedgersToken(t *testing.T) {
	t.Parallel()
	w := payingWorld(t, world.SQLite, 0, anvil.Payout{Token: anvil.PlainToken})
	w.Bounty = world.Must(w.Registry.CreateBounty(big.NewInt(50_500_000), 2))(t)
	id := w.Submit("tides")
	w.CLI("sync", "--token", tokenOf(w)).Want(0)
	wantServedReason(t, w.Start("serve").URL(), id, "")
}
