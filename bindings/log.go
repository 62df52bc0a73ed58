package bindings

import (
	"fmt"

	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/finality"
	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// Decode reads a registry log. ours is false for a topic0 that is no version of our four events; a log
// that has one and is not its exact encoding is ErrWrongABI. The caller checks who emitted the
// log and whether it was removed.
func (c *Contract) Decode(log *types.Log) (event lineage.Event, ours bool, err error) {
	candidates := c.eventsOf(log)
	if len(candidates) == 0 {
		return lineage.Event{}, false, nil
	}
	decode := func(b *binding) (lineage.Event, error) { return c.decodeFields(b, log) }
	event, err = decodeWithAny(candidates, c.periodOf(log.BlockNumber), decode, equal)
	if err != nil {
		subject := fmt.Sprintf("log %d of block %d is %s but does not decode", log.Index, log.BlockNumber, candidates[0].signature)
		return lineage.Event{}, true, c.wrongABI(subject, err)
	}
	event.Kind = candidates[0].role.kind
	return placed(event, log), true, nil
}

func equal[T comparable](a, b T) bool { return a == b }

// Read keeps any log of the registry with its bytes. One that does not decode as one of our four events has
// the kind OtherEvent, so that a later ABI can read it.
func (c *Contract) Read(log *types.Log) lineage.Log {
	event, ours, err := c.Decode(log)
	if !ours || err != nil {
		event = placed(lineage.Event{Kind: lineage.OtherEvent}, log)
	}
	return lineage.Log{Event: event, Content: &lineage.LogContent{Topics: log.Topics, Data: log.Data}}
}

// ReadAgain is Read for a log that was kept, perhaps under another ABI. One without its bytes stays as it is.
func (c *Contract) ReadAgain(log *lineage.Log) lineage.Log {
	if log.Content == nil {
		return *log
	}
	return c.Read(asEmitted(log))
}

// Misfit returns Decode's error for a log that Read has taken for an OtherEvent though it has the topic0 of one of ours.
func (c *Contract) Misfit(log *lineage.Log) error {
	if log.Kind != lineage.OtherEvent || log.Content == nil {
		return nil
	}
	_, _, err := c.Decode(asEmitted(log))
	return err
}

func asEmitted(log *lineage.Log) *types.Log {
	return &types.Log{
		Topics: log.Content.Topics, Data: log.Content.Data,
		BlockNumber: log.Block.Number, BlockHash: log.Block.Hash, BlockTimestamp: uint64(log.Timestamp),
		TxHash: log.TxHash, TxIndex: uint(log.TxIndex), Index: uint(log.LogIndex),
	}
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

// eventsOf lists the versions of the event that has a log's topic0.
func (c *Contract) eventsOf(log *types.Log) (versions []*binding) {
	for _, event := range c.events {
		if len(log.Topics) > 0 && event.hash == log.Topics[0] {
			versions = append(versions, event)
		}
	}
	return versions
}

// decodeFields decodes a log into its generated type, and converts that.
func (c *Contract) decodeFields(b *binding, log *types.Log) (lineage.Event, error) {
	switch b.role {
	case createdRole:
		created, err := c.decoder.bountyCreated(b, log)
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
		submitted, err := c.decoder.datasetSubmitted(b, log)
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
		paid, err := c.decoder.datasetPaid(b, log)
		if err != nil {
			return lineage.Event{}, err
		}
		return lineage.Event{DatasetID: toUint256(paid.DatasetId), Account: paid.Contributor, Amount: toUint256(paid.Amount)}, nil
	default:
		rejected, err := c.decoder.datasetRejected(b, log)
		if err != nil {
			return lineage.Event{}, err
		}
		return lineage.Event{DatasetID: toUint256(rejected.DatasetId)}, nil
	}
}
