package ledger_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/google/go-cmp/cmp"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// referenceLogs are packed by go-ethereum. Only the first four are standard.
func referenceLogs(t *testing.T) (logs []*types.Log) {
	t.Helper()
	events := world.Must(bindings.RegistryMetaData.ParseABI())(t).Events
	account := common.HexToHash("0x00000000000000000000000000ab00000000000000000000000000000000cd00")
	add := func(name string, topics []common.Hash, values ...any) {
		log := rawLog(uint(len(logs)), "")
		log.Topics = append([]common.Hash{events[name].ID}, topics...)
		log.Data = world.Must(events[name].Inputs.NonIndexed().Pack(values...))(t)
		logs = append(logs, log)
	}
	submit := func(dataset, bounty uint64, arweaveID string) {
		ids := []common.Hash{lineage.NewUint256(dataset).Bytes32(), lineage.NewUint256(bounty).Bytes32(), account}
		add("DatasetSubmitted", ids, common.Hash{0, 0xef, byte(len(logs))}, arweaveID)
	}
	pay := func(dataset uint64, amount common.Hash) {
		add("DatasetPaid", []common.Hash{lineage.NewUint256(dataset).Bytes32(), account}, amount.Big())
	}
	plainID := "Az09-_" + strings.Repeat("x", 37)
	submit(0, 255, plainID)
	submit(math.MaxInt64, math.MaxInt64, strings.ToUpper(plainID))
	pay(0, common.Hash{})
	pay(math.MaxInt64, common.MaxHash)
	submit(math.MaxInt64+1, 1, plainID)
	submit(2, math.MaxInt64+1, plainID)
	submit(3, 1, plainID[1:])
	submit(4, 1, plainID[3:]+`"\`+"\xff")
	pay(math.MaxInt64+1, common.Hash{31: 1})
	return logs
}

// wantWhole compares the view and the ledger's own reading with the logs, and with what the ABI says of their bytes.
func (d *testLedger) wantWhole(logs []*types.Log) {
	d.t.Helper()
	contract := world.Must(bindings.Fit(d.binding.Spec))(d.t)
	line := func(name string, fields []byte, topics []common.Hash, data []byte) string {
		parts := []string{name, string(fields)}
		for _, topic := range topics {
			parts = append(parts, topic.Hex())
		}
		return strings.Join(append(parts, hexutil.Encode(data)), " ")
	}
	var want, got, view []string
	for _, log := range logs {
		described := contract.Describe(log.Topics, log.Data)
		want = append(want, line(described.Name, described.Fields, log.Topics, log.Data))
	}
	for _, event := range d.events(ledger.EventQuery{Limit: 100}) {
		got = append(got, line(*event.Name, event.Fields, event.Topics, *event.Data))
	}
	world.Must(0, d.sql().Select(&view, `
		SELECT name || ' ' || CAST(fields AS text) || ' ' ||
		       topic0 || ' ' || topic1 || ' ' || topic2 || coalesce(' ' || topic3, '') || ' ' || data
		FROM events ORDER BY log_index`))(d.t)
	if diff := cmp.Diff(want, got) + cmp.Diff(want, view); diff != "" {
		d.t.Error(diff)
	}
}

func (d *testLedger) wantStandard(want int) {
	d.t.Helper()
	var got int
	world.Must(0, d.sql().Get(&got, `SELECT count(*) FROM ledger_events WHERE standard AND topics IS NULL AND fields IS NULL`))(d.t)
	if got != want {
		d.t.Errorf("%d logs are stored as standard, want %d", got, want)
	}
}

func TestALogThatIsStoredWithoutItsBytesReadsAsItWasEmitted(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		logs := referenceLogs(t)
		d.advance(1)
		d.observe(logs...)
		d.wantStandard(4)
		d.wantWhole(logs)
		if d.observe(logs...) {
			t.Error("a second reading differs from what was stored")
		}
		misfit := lineage.Log{Content: &lineage.LogContent{Topics: logs[0].Topics[:1]}}
		d.sql().MustExec(`DELETE FROM ledger_events WHERE NOT standard`)
		if !read(d, func(s *ledger.Snapshot) (bool, error) { return s.HasEventWithTopicOf(&misfit) }) {
			t.Error("a standard log is not found by its topic")
		}
	})
}

func TestAnABIWithOtherNamesGetsThemAlsoForLogsThatWereStandard(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		logs := referenceLogs(t)
		d.advance(1)
		d.observe(logs...)

		d.binding.Spec.ABI = []byte(strings.ReplaceAll(bindings.RegistryMetaData.ABI, `"arweaveTxId"`, `"_arweaveTxId"`))
		d.binding.Rescope = true
		d.Ledger = world.Must(d.Store().Bind(t.Context(), d.binding))(t)
		if world.Must(d.Deployment(t.Context()))(t).Cursor == nil {
			d.advance(1)
			d.observe(logs...)
		}
		d.wantStandard(2)
		d.wantWhole(logs)
	})
}
