package scenarios

import (
	"testing"

	"github.com/arcv-indexer/arcv-indexer/anvil/genchain"
	"github.com/arcv-indexer/arcv-indexer/anvil/proxy"
	"github.com/arcv-indexer/arcv-indexer/anvil/world"
)

func TestACheckThatAnEndpointHoldsUpSaysWhatToDo(t *testing.T) {
	world.EachDatabase(t, func(t *testing.T, database world.Database) {
		w := world.NewArc(t, database, genchain.Config{})
		w.SubmitAndPay("tides")
		w.Proxy.Add(proxy.Respond(proxy.Refusal(4444, "gone")).On("eth_getBlockReceipts"))
		w.Sync()
		w.CLI("show", "1").Want(0, "add an --rpc that keeps full history")
	})
}
