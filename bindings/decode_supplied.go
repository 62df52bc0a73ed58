package bindings

import (
	"fmt"
	"math"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// suppliedDecoder decodes with accounts/abi, and fills the generated types from the fields that Fit found.
type suppliedDecoder struct{}

func (suppliedDecoder) bountyCreated(b *binding, log *types.Log) (*RegistryBountyCreated, error) {
	v, err := b.unpack(log.Topics[1:], log.Data)
	if err != nil {
		return nil, err
	}
	return &RegistryBountyCreated{
		BountyId:    v.integer(bountyID),
		Sponsor:     v.address(sponsor),
		Reward:      v.integer(reward),
		TargetCount: v.integer(targetCount),
		Raw:         log,
	}, nil
}

func (suppliedDecoder) datasetSubmitted(b *binding, log *types.Log) (*RegistryDatasetSubmitted, error) {
	v, err := b.unpack(log.Topics[1:], log.Data)
	if err != nil {
		return nil, err
	}
	return &RegistryDatasetSubmitted{
		DatasetId:   v.integer(datasetID),
		BountyId:    v.integer(bountyID),
		DataSha256:  v.digest(dataSHA256),
		ArweaveTxId: v.text(arweaveTxID),
		Contributor: v.address(contributor),
		Raw:         log,
	}, nil
}

func (suppliedDecoder) datasetPaid(b *binding, log *types.Log) (*RegistryDatasetPaid, error) {
	v, err := b.unpack(log.Topics[1:], log.Data)
	if err != nil {
		return nil, err
	}
	return &RegistryDatasetPaid{
		DatasetId:   v.integer(datasetID),
		Contributor: v.address(contributor),
		Amount:      v.integer(amount),
		Raw:         log,
	}, nil
}

func (suppliedDecoder) datasetRejected(b *binding, log *types.Log) (*RegistryDatasetRejected, error) {
	v, err := b.unpack(log.Topics[1:], log.Data)
	if err != nil {
		return nil, err
	}
	return &RegistryDatasetRejected{DatasetId: v.integer(datasetID), Raw: log}, nil
}

// wideStatusError is a status that the ABI's integer type allows, and that no Solidity enum can have.
type wideStatusError struct{ status lineage.Uint256 }

func (e *wideStatusError) Error() string {
	return fmt.Sprintf("its status %s is too large for an enum", e.status)
}

func (suppliedDecoder) datasets(b *binding, ret []byte) (DatasetsOutput, error) {
	v, err := b.unpack(nil, ret)
	if err != nil {
		return DatasetsOutput{}, err
	}
	value := v.integer(status)
	if !value.IsUint64() || value.Uint64() > math.MaxUint8 {
		return DatasetsOutput{}, &wideStatusError{toUint256(value)}
	}
	return DatasetsOutput{
		BountyId:    v.integer(bountyID),
		DataSha256:  v.digest(dataSHA256),
		ArweaveTxId: v.text(arweaveTxID),
		Contributor: v.address(contributor),
		Status:      uint8(value.Uint64()),
	}, nil
}

func (suppliedDecoder) bounties(b *binding, ret []byte) (BountiesOutput, error) {
	v, err := b.unpack(nil, ret)
	if err != nil {
		return BountiesOutput{}, err
	}
	return BountiesOutput{
		Sponsor:      v.address(sponsor),
		Reward:       v.integer(reward),
		TargetCount:  v.integer(targetCount),
		PendingCount: v.integer(pendingCount),
		PaidCount:    v.integer(paidCount),
	}, nil
}

func (suppliedDecoder) datasetCount(b *binding, ret []byte) (*big.Int, error) {
	leaves, err := b.out.unpackLeaves(nil, ret)
	if err != nil {
		return nil, err
	}
	return toBig(leaves[0]), nil
}

func (b *binding) unpack(indexed []common.Hash, data []byte) (fieldValues, error) {
	var values fieldValues
	leaves, err := b.codec.unpackLeaves(indexed, data)
	if err != nil {
		return values, err
	}
	for _, f := range b.role.fields {
		if position, ok := b.positions[f]; ok {
			values[f] = leaves[position]
		}
	}
	return values, nil
}

// fieldValues holds what accounts/abi unpacked for each field. One that the ABI lacks reads as nil or zero.
type fieldValues [fieldCount]any

func (v *fieldValues) integer(f field) *big.Int {
	if v[f] == nil {
		return nil
	}
	return toBig(v[f])
}

func (v *fieldValues) address(f field) common.Address {
	address, _ := v[f].(common.Address)
	return address
}

func (v *fieldValues) digest(f field) [word]byte {
	digest, _ := v[f].([word]byte)
	return digest
}

// text is empty where the log holds only the text's hash.
func (v *fieldValues) text(f field) string {
	if content, isBytes := v[f].([]byte); isBytes {
		return string(content)
	}
	text, _ := v[f].(string)
	return text
}
