package ledger_test

import (
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/anvil/world"
	"github.com/arcv-indexer/arcv-indexer/bindings"
	"github.com/arcv-indexer/arcv-indexer/ledger"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// abiNamingDatasets has two events that name a dataset and are no part of its settlement.
const abiNamingDatasets = `[
	{"type": "event", "name": "BountyCreated", "inputs": [
		{"name": "bountyId", "type": "uint256"}, {"name": "sponsor", "type": "address"}, {"name": "reward", "type": "uint256"},
		{"name": "targetCount", "type": "uint256"}, {"name": "datasetId", "type": "uint256"}]},
	{"type": "event", "name": "Flagged", "inputs": [{"name": "datasetId", "type": "uint256"}]},
	{"type": "event", "name": "DatasetSubmitted", "inputs": [
		{"name": "datasetId", "type": "uint256"}, {"name": "bountyId", "type": "uint256"}, {"name": "contributor", "type": "address"},
		{"name": "dataSha256", "type": "bytes32"}, {"name": "arweaveTxId", "type": "string"}]},
	{"type": "event", "name": "DatasetPaid", "inputs": [
		{"name": "datasetId", "type": "uint256"}, {"name": "contributor", "type": "address"}, {"name": "amount", "type": "uint256"}]},
	{"type": "function", "name": "datasets", "stateMutability": "view", "inputs": [{"name": "", "type": "uint256"}], "outputs": [
		{"name": "bountyId", "type": "uint256"}, {"name": "contributor", "type": "address"}, {"name": "dataSha256", "type": "bytes32"},
		{"name": "arweaveTxId", "type": "string"}, {"name": "status", "type": "uint8"}]}
]`

// rawLog is a log of block 1 whose data is some small numbers.
func rawLog(index uint, signature string, numbers ...byte) *types.Log {
	log := &types.Log{BlockNumber: 1, BlockHash: blockAt(1).Hash, Index: index, BlockTimestamp: 1}
	if signature != "" {
		log.Topics = []common.Hash{crypto.Keccak256Hash([]byte(signature))}
	}
	for _, number := range numbers {
		log.Data = append(log.Data, common.BytesToHash([]byte{number}).Bytes()...)
	}
	return log
}

// observe takes a reading of block 1, and reports whether it bore on a settlement.
func (d *testLedger) observe(logs ...*types.Log) (corrected bool) {
	d.t.Helper()
	contract := world.Must(bindings.Fit(d.binding.Spec))(d.t)
	sighting := ledger.Sighting{Scan: lineage.Scan{FirstBlock: 1}, LastBlock: 1}
	for _, log := range logs {
		sighting.Logs = append(sighting.Logs, contract.Read(log))
	}
	d.update(func(tx *ledger.Tx) (err error) {
		corrected, err = tx.Reobserve(tx.Epoch, sighting)
		return err
	})
	return corrected
}

func (d *testLedger) events(query ledger.EventQuery) []lineage.RegistryEvent {
	d.t.Helper()
	return read(d, func(s *ledger.Snapshot) ([]lineage.RegistryEvent, error) {
		events, _, err := s.Events(query)
		return events, err
	})
}

func TestALogThatOnlyNamesADatasetIsNoPartOfItsSettlement(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		d.binding.Spec.ABI = []byte(abiNamingDatasets)
		d.Ledger = world.Must(d.Store().Bind(t.Context(), d.binding))(t)
		id := lineage.NewUint256(7)
		d.advance(1)
		d.observe(rawLog(0, "BountyCreated(uint256,address,uint256,uint256,uint256)", 7, 1, 25, 10, 7), rawLog(1, "Flagged(uint256)", 7))
		d.advanceFinal(2, submissionAt(2, id))

		dataset := d.dataset(7)
		if dataset.Status != lineage.StatusPending || len(dataset.History) != 1 {
			t.Errorf("the dataset is %s, with the history %+v", dataset.Status, dataset.History)
		}
		if checked := read(d, (*ledger.Snapshot).Check); checked.Datasets != 1 || len(checked.Differences) > 0 {
			t.Errorf("check: %+v", checked)
		}
		var names []string
		for _, event := range d.events(ledger.EventQuery{DatasetID: &id, Limit: 10}) {
			names = append(names, *event.Name)
		}
		if want := []string{"BountyCreated", "Flagged", "DatasetSubmitted"}; !slices.Equal(names, want) {
			t.Errorf("the logs that name it are %v, want %v", names, want)
		}
	})
}

func TestALogWithoutTopicsOrDataIsKeptAsEmpty(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, d *testLedger) {
		d.advance(1)
		for range 2 {
			if d.observe(rawLog(0, "")) {
				t.Error("it bears on a settlement")
			}
		}
		events := d.events(ledger.EventQuery{Limit: 10})
		if len(events) != 1 || events[0].Data == nil || len(*events[0].Data) > 0 || len(events[0].Topics) > 0 {
			t.Errorf("events: %+v", events)
		}
	})
}
