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
	b := c.eventOf(log)
	if b == nil {
		return lineage.Event{}, false, nil
	}
	event, err = c.decodeFields(b, log)
	if err != nil {
		subject := fmt.Sprintf("log %d of block %d is %s but does not decode", log.Index, log.BlockNumber, b.signature)
		return lineage.Event{}, true, c.wrongABI(subject, err)
	}
	event.Kind = b.role.kind
	return placed(event, log), true, nil
}

// Read keeps any log of the registry with its bytes. One that is none of our four events has the kind OtherEvent.
func (c *Contract) Read(log *types.Log) (lineage.Log, error) {
	event, ours, err := c.Decode(log)
	if err != nil {
		return lineage.Log{}, err
	}
	if !ours {
		event = placed(lineage.Event{Kind: lineage.OtherEvent}, log)
	}
	return lineage.Log{Event: event, Content: &lineage.LogContent{Topics: log.Topics, Data: log.Data}}, nil
}

// placed gives an event its log's position, transaction and time.
func placed(event lineage.Event, log *types.Log) lineage.Event {
	event.Position = lineage.Position{
		Block:    finality.BlockRef{Number: log.BlockNumber, Hash: log.BlockHash},
		TxIndex:  uint64(log.TxIndex),
		LogIndex: uint64(log.Index),
	}
	event.TxHash = log.TxHash
	event.Timestamp = int64(log.BlockTimestamp)
	return event
}

func (c *Contract) eventOf(log *types.Log) *binding {
	if len(log.Topics) == 0 {
		return nil
	}
	for _, event := range c.events {
		if event.hash == log.Topics[0] {
			return event
		}
	}
	return nil
}

// decodeFields decodes a log into its generated type, and converts that.
func (c *Contract) decodeFields(b *binding, log *types.Log) (lineage.Event, error) {
	switch b.role {
	case createdRole:
		created, err := c.decoder.bountyCreated(log)
		if err != nil {
			return lineage.Event{}, err
		}
		return lineage.Event{
			BountyID:    toUint256(created.BountyId),
			Account:     created.Sponsor,
			Amount:      toUint256(created.Reward),
			TargetCount: toUint256(created.TargetCount),
		}, nil
	case submittedRole:
		submitted, err := c.decoder.datasetSubmitted(log)
		if err != nil {
			return lineage.Event{}, err
		}
		event := lineage.Event{
			DatasetID:   toUint256(submitted.DatasetId),
			BountyID:    toUint256(submitted.BountyId),
			Account:     submitted.Contributor,
			DataSHA256:  submitted.DataSha256,
			ArweaveTxID: submitted.ArweaveTxId,
		}
		// The generated type has no place for the hash that an indexed id leaves.
		if topic, indexed := b.codec.topicOf(b.parameter(arweaveTxID)); indexed {
			event.ArweaveTxIDHash = log.Topics[topic]
		}
		return event, nil
	case paidRole:
		paid, err := c.decoder.datasetPaid(log)
		if err != nil {
			return lineage.Event{}, err
		}
		return lineage.Event{DatasetID: toUint256(paid.DatasetId), Account: paid.Contributor, Amount: toUint256(paid.Amount)}, nil
	default:
		rejected, err := c.decoder.datasetRejected(log)
		if err != nil {
			return lineage.Event{}, err
		}
		return lineage.Event{DatasetID: toUint256(rejected.DatasetId)}, nil
	}
}
