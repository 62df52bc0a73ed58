package bindings

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DatasetCall is the calldata of datasets(id). It is false for an id too wide for the ABI.
func (c *Contract) DatasetCall(id lineage.Uint256) ([]byte, bool) {
	return c.callByID(datasetsRole, id)
}

// DecodeDataset reads what datasets(id) returned. An empty record is RecordNone under any enum.
func (c *Contract) DecodeDataset(ret []byte) (lineage.Record, error) {
	record, value, err := c.RawDataset(ret)
	if wide, ok := errors.AsType[*wideStatusError](err); ok {
		return lineage.Record{}, c.wrongEnum(wide.status, "does not reach")
	}
	if err != nil {
		return lineage.Record{}, err
	}
	blank := record == lineage.Record{}
	switch {
	case blank && value == 0:
		record.Status = lineage.RecordNone
	case int(value) >= len(c.enum):
		return lineage.Record{}, c.wrongEnum(lineage.NewUint256(uint64(value)), "does not reach")
	case c.enum[value] == lineage.RecordNone && !blank:
		return lineage.Record{}, c.wrongEnum(lineage.NewUint256(uint64(value)), "takes for none")
	default:
		record.Status = c.enum[value]
	}
	return record, nil
}

// RawDataset reads what datasets(id) returned without the enum: the record has no Status, and the status is a number.
func (c *Contract) RawDataset(ret []byte) (lineage.Record, uint8, error) {
	out, err := decodeAnswer(c, datasetsRole, ret, c.decoder.datasets)
	if err != nil {
		return lineage.Record{}, 0, err
	}
	record := lineage.Record{
		BountyID:    toUint256(out.BountyId),
		DataSHA256:  out.DataSha256,
		ArweaveTxID: out.ArweaveTxId,
		Contributor: out.Contributor,
	}
	return record, out.Status, nil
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
	count, err := decodeAnswer(c, countRole, ret, c.decoder.datasetCount)
	if err != nil {
		return lineage.Uint256{}, err
	}
	return toUint256(count), nil
}

// BountyCall is the calldata of bounties(id). It is false if the ABI lacks it or the id is too wide.
func (c *Contract) BountyCall(id lineage.Uint256) ([]byte, bool) { return c.callByID(bountiesRole, id) }

// DecodeBounty reads what bounties(id) returned. A part that the ABI lacks is nil.
func (c *Contract) DecodeBounty(ret []byte) (lineage.BountyRecord, error) {
	out, err := decodeAnswer(c, bountiesRole, ret, c.decoder.bounties)
	if err != nil {
		return lineage.BountyRecord{}, err
	}
	bounty := lineage.BountyRecord{
		Reward:       toOptionalUint256(out.Reward),
		TargetCount:  toOptionalUint256(out.TargetCount),
		PendingCount: toOptionalUint256(out.PendingCount),
		PaidCount:    toOptionalUint256(out.PaidCount),
	}
	if c.bound[bountiesRole].has(sponsor) {
		bounty.Sponsor = new(out.Sponsor)
	}
	return bounty, nil
}

func (c *Contract) callByID(r *role, id lineage.Uint256) ([]byte, bool) {
	b, key := c.bound[r], id.Big()
	if b == nil || !integerFits(b.in.leaves[0].typ, key) {
		return nil, false
	}
	return b.call(key), true
}

var errEmptyAnswer = errors.New("it is empty, as when no contract is at the address")

// decodeAnswer decodes what a role's function returned, and names the function in any error.
func decodeAnswer[Output any](c *Contract, r *role, ret []byte, decode func([]byte) (Output, error)) (Output, error) {
	var none Output
	b := c.bound[r]
	if b == nil {
		return none, noFunction(r)
	}
	out, err := decode(ret)
	if len(ret) == 0 {
		err = errEmptyAnswer
	}
	if err != nil {
		return none, c.wrongABI(fmt.Sprintf("the answer to %s does not decode", b.signature), err)
	}
	return out, nil
}

func noFunction(r *role) error {
	return entryError(r, EntryMissing, "the ABI has no function that fits %s", r.name)
}

// toUint256 converts an unsigned integer that was unpacked, and so has at most 256 bits.
func toUint256(n *big.Int) lineage.Uint256 {
	var buffer [word]byte
	return lineage.Uint256FromBytes(n.FillBytes(buffer[:]))
}

func toOptionalUint256(n *big.Int) *lineage.Uint256 {
	if n == nil {
		return nil
	}
	return new(toUint256(n))
}
