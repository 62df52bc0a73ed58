package bindings

import (
	"math/big"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
)

var referenceRegistry = sync.OnceValue(NewRegistry)

// referenceDecoder decodes with the generated code. That code accepts empty data, leaves amounts nil and ignores
// stray bits, so each method checks the lengths first, and afterwards packs the result again and compares.
type referenceDecoder struct {
	registry *Registry
}

func (d referenceDecoder) bountyCreated(b *binding, log *types.Log) (*RegistryBountyCreated, error) {
	event, err := unpackLog(b.codec, log, d.registry.UnpackBountyCreatedEvent)
	if err != nil {
		return nil, err
	}
	indexed := []common.Hash{integerTopic(event.BountyId), addressTopic(event.Sponsor)}
	return event, checkLogPacksTo(b.codec, log, indexed, event.Reward, event.TargetCount)
}

func (d referenceDecoder) datasetSubmitted(b *binding, log *types.Log) (*RegistryDatasetSubmitted, error) {
	event, err := unpackLog(b.codec, log, d.registry.UnpackDatasetSubmittedEvent)
	if err != nil {
		return nil, err
	}
	indexed := []common.Hash{integerTopic(event.DatasetId), integerTopic(event.BountyId), addressTopic(event.Contributor)}
	return event, checkLogPacksTo(b.codec, log, indexed, event.DataSha256, event.ArweaveTxId)
}

func (d referenceDecoder) datasetPaid(b *binding, log *types.Log) (*RegistryDatasetPaid, error) {
	event, err := unpackLog(b.codec, log, d.registry.UnpackDatasetPaidEvent)
	if err != nil {
		return nil, err
	}
	indexed := []common.Hash{integerTopic(event.DatasetId), addressTopic(event.Contributor)}
	return event, checkLogPacksTo(b.codec, log, indexed, event.Amount)
}

func (d referenceDecoder) datasetRejected(b *binding, log *types.Log) (*RegistryDatasetRejected, error) {
	event, err := unpackLog(b.codec, log, d.registry.UnpackDatasetRejectedEvent)
	if err != nil {
		return nil, err
	}
	return event, checkLogPacksTo(b.codec, log, []common.Hash{integerTopic(event.DatasetId)})
}

func (d referenceDecoder) datasets(b *binding, ret []byte) (DatasetsOutput, error) {
	out, err := d.registry.UnpackDatasets(ret)
	if err != nil {
		return DatasetsOutput{}, errMisfit
	}
	return out, checkPacksTo(ret, b.out.data, out.BountyId, out.DataSha256, out.ArweaveTxId, out.Contributor, out.Status)
}

func (d referenceDecoder) bounties(b *binding, ret []byte) (BountiesOutput, error) {
	out, err := d.registry.UnpackBounties(ret)
	if err != nil {
		return BountiesOutput{}, errMisfit
	}
	return out, checkPacksTo(ret, b.out.data, out.Sponsor, out.Reward, out.TargetCount, out.PendingCount, out.PaidCount)
}

func (d referenceDecoder) datasetCount(b *binding, ret []byte) (*big.Int, error) {
	count, err := d.registry.UnpackDatasetCount(ret)
	if err != nil {
		return nil, errMisfit
	}
	return count, checkPacksTo(ret, b.out.data, count)
}

// unpackLog calls a generated decoder on a log from which it will fill every field.
func unpackLog[Event any](c *codec, log *types.Log, unpack func(*types.Log) (*Event, error)) (*Event, error) {
	if err := c.checkLengths(log.Topics[1:], log.Data); err != nil {
		return nil, err
	}
	event, err := unpack(log)
	if err != nil {
		return nil, errMisfit
	}
	return event, nil
}

// checkLogPacksTo fails unless the log has these topics after its first, and these values as its data.
func checkLogPacksTo(c *codec, log *types.Log, indexed []common.Hash, values ...any) error {
	for i, topic := range indexed {
		if topic != log.Topics[i+1] {
			return c.dirtyTopic(i)
		}
	}
	return checkPacksTo(log.Data, c.data, values...)
}

func integerTopic(n *big.Int) common.Hash {
	var topic common.Hash
	n.FillBytes(topic[:])
	return topic
}

func addressTopic(address common.Address) common.Hash { return common.BytesToHash(address[:]) }
