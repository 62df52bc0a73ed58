package bindings

import (
	"fmt"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Decode reads a registry log. ours is false for a topic0 that is none of our four events; a log
// that has one and is not its exact encoding is ErrWrongABI. The caller checks who emitted the
// log and whether it was removed.
func (c *Contract) Decode(log *types.Log) (event lineage.Event, ours bool, err error) {
	if len(log.Topics) == 0 {
		return lineage.Event{}, false, nil
	}
	for _, e := range c.events {
		if e.hash != log.Topics[0] {
			continue
		}
		if event, err = e.decode(log); err != nil {
			subject := fmt.Sprintf("log %d of block %d is %s but does not decode", log.Index, log.BlockNumber, e.signature)
			return lineage.Event{}, true, c.wrongABI(subject, err)
		}
		return event, true, nil
	}
	return lineage.Event{}, false, nil
}

func (e event) decode(log *types.Log) (lineage.Event, error) {
	if got, want := len(log.Topics)-1, len(e.in.topics); got != want {
		return lineage.Event{}, fmt.Errorf("it has %d indexed fields, and the ABI %d", got, want)
	}
	v, err := e.in.check(log.Topics, log.Data)
	if err != nil {
		return lineage.Event{}, err
	}
	account, value := contributor, amount
	if e.kind == lineage.BountyCreated {
		account, value = sponsor, reward
	}
	decoded := lineage.Event{
		Position: lineage.Position{
			Block:    finality.BlockRef{Number: log.BlockNumber, Hash: log.BlockHash},
			TxIndex:  uint64(log.TxIndex),
			LogIndex: uint64(log.Index),
		},
		Kind:        e.kind,
		TxHash:      log.TxHash,
		Timestamp:   int64(log.BlockTimestamp),
		DatasetID:   v.number(datasetID),
		BountyID:    v.number(bountyID),
		Account:     v.address(account),
		Amount:      v.number(value),
		TargetCount: v.number(targetCount),
		DataSHA256:  v.hash(dataSHA256),
	}
	decoded.ArweaveTxID, decoded.ArweaveTxIDHash = v.text(arweaveTxID)
	return decoded, nil
}
