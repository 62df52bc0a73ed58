package bindings

import (
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DescribeEvent names a settlement event whose log's bytes were not kept. Its fields are those that the event holds,
// under the ABI's names. It is zero if the ABI has no event of that kind.
func (c *Contract) DescribeEvent(event *lineage.Event) Description {
	i := slices.IndexFunc(c.events, func(b *binding) bool { return b.role.kind == event.Kind })
	if i < 0 {
		return Description{}
	}
	b := c.events[i]
	var parameters []*parameter
	var values []any
	for position, leaf := range b.codec.leaves {
		if f, isMapped := b.fieldAt(position); isMapped {
			parameters = append(parameters, leaf)
			values = append(values, valueOf(event, f, leaf.typ))
		}
	}
	description := Description{Name: b.Name, Fields: appendObject(nil, jsonFields(parameters), values)}
	if event.Kind.OfDataset() {
		description.DatasetID = new(event.DatasetID)
	}
	if event.Kind.OfBounty() {
		description.BountyID = new(event.BountyID)
	}
	return description
}

// valueOf is one of an event's fields, as unpacking a parameter of that type gives it.
func valueOf(event *lineage.Event, f field, t *abi.Type) any {
	switch f {
	case datasetID:
		return event.DatasetID.Big()
	case bountyID:
		return event.BountyID.Big()
	case amount, reward:
		return event.Amount.Big()
	case targetCount:
		return event.TargetCount.Big()
	case contributor, sponsor:
		return event.Account
	case dataSHA256:
		return event.DataSHA256
	}
	if event.ArweaveTxIDHash != (common.Hash{}) {
		return event.ArweaveTxIDHash
	}
	if t.T == abi.BytesTy {
		return []byte(event.ArweaveTxID)
	}
	return event.ArweaveTxID
}
