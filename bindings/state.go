package bindings

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DatasetCall is the calldata of datasets(id). It is false for an id too wide for the ABI.
func (c *Contract) DatasetCall(id lineage.Uint256) ([]byte, bool) { return c.byID(datasetsRole, id) }

// DecodeDataset reads what datasets(id) returned. An empty record is RecordNone under any enum.
func (c *Contract) DecodeDataset(ret []byte) (lineage.Record, error) {
	v, err := c.returned(datasetsRole, ret)
	if err != nil {
		return lineage.Record{}, err
	}
	record := v.record()
	blank := record == lineage.Record{}

	value := v.number(status)
	switch index, small := value.Uint64(); {
	case blank && value.IsZero():
		record.Status = lineage.RecordNone
	case !small || index >= uint64(len(c.enum)):
		return lineage.Record{}, c.wrongEnum(value, "does not reach")
	case c.enum[index] == lineage.RecordNone && !blank:
		return lineage.Record{}, c.wrongEnum(value, "takes for none")
	default:
		record.Status = c.enum[index]
	}
	return record, nil
}

// RawDataset reads what datasets(id) returned without the enum: the record has no Status, and the status is a number.
func (c *Contract) RawDataset(ret []byte) (lineage.Record, uint8, error) {
	v, err := c.returned(datasetsRole, ret)
	if err != nil {
		return lineage.Record{}, 0, err
	}
	value, small := v.number(status).Uint64()
	if !small || value > math.MaxUint8 {
		return lineage.Record{}, 0, c.wrongABI("the status of a dataset", errors.New("it is too large for an enum"))
	}
	return v.record(), uint8(value), nil
}

func (v values) record() lineage.Record {
	record := lineage.Record{BountyID: v.number(bountyID), DataSHA256: v.hash(dataSHA256), Contributor: v.address(contributor)}
	record.ArweaveTxID, _ = v.text(arweaveTxID)
	return record
}

// CountCall is the calldata of datasetCount(), or nil if the ABI lacks it.
func (c *Contract) CountCall() []byte {
	if b := c.bound[countRole]; b != nil {
		return b.call()
	}
	return nil
}

// DecodeCount reads what datasetCount() returned.
func (c *Contract) DecodeCount(ret []byte) (lineage.Uint256, error) {
	if _, err := c.returned(countRole, ret); err != nil {
		return lineage.Uint256{}, err
	}
	return lineage.Uint256FromBytes(ret), nil
}

// BountyCall is the calldata of bounties(id). It is false if the ABI lacks it or the id is too wide.
func (c *Contract) BountyCall(id lineage.Uint256) ([]byte, bool) { return c.byID(bountiesRole, id) }

// DecodeBounty reads what bounties(id) returned.
func (c *Contract) DecodeBounty(ret []byte) (lineage.BountyRecord, error) {
	v, err := c.returned(bountiesRole, ret)
	if err != nil {
		return lineage.BountyRecord{}, err
	}
	number := func(f field) *lineage.Uint256 {
		if v.layout.fields[f] == nil {
			return nil
		}
		return new(v.number(f))
	}
	bounty := lineage.BountyRecord{
		Reward:       number(reward),
		TargetCount:  number(targetCount),
		PendingCount: number(pendingCount),
		PaidCount:    number(paidCount),
	}
	if v.layout.fields[sponsor] != nil {
		bounty.Sponsor = new(v.address(sponsor))
	}
	return bounty, nil
}

func (c *Contract) byID(r *role, id lineage.Uint256) ([]byte, bool) {
	b, key := c.bound[r], id.Bytes32()
	if b == nil || !b.in.leaves[0].holds(key[:]) {
		return nil, false
	}
	return slices.Concat(b.hash[:4], key[:]), true
}

var errNothing = errors.New("it is empty, as when no contract is at the address")

func (c *Contract) returned(r *role, ret []byte) (values, error) {
	b := c.bound[r]
	if b == nil {
		return values{}, absent(r)
	}
	v, err := b.out.check(nil, ret)
	if len(ret) == 0 {
		err = errNothing
	}
	if err != nil {
		return values{}, c.wrongABI(fmt.Sprintf("the answer to %s does not decode", b.signature), err)
	}
	return v, nil
}

func absent(r *role) error {
	return fmt.Errorf("--abi has no function that fits %s: name it with --abi-field %[1]s=NAME", r.name)
}
