package bindings

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// DatasetCalls has the calldata of datasets(id): one for each selector that its versions have, newest first.
// It leaves out a version for which the id is too wide.
func (c *Contract) DatasetCalls(id lineage.Uint256) [][]byte { return c.calls(datasetsRole, id.Big()) }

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
	out, err := decodeAnswer(c, datasetsRole, ret, c.decoder.datasets, sameDataset)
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

func sameDataset(a, b DatasetsOutput) bool {
	sameBounty := sameInteger(a.BountyId, b.BountyId)
	a.BountyId, b.BountyId = nil, nil
	return sameBounty && a == b
}

func sameInteger(a, b *big.Int) bool { return a.Cmp(b) == 0 }

// CountCalls is DatasetCalls for datasetCount(). It is empty if no version has that.
func (c *Contract) CountCalls() [][]byte { return c.calls(countRole, nil) }

// DecodeCount reads what datasetCount() returned.
func (c *Contract) DecodeCount(ret []byte) (lineage.Uint256, error) {
	count, err := decodeAnswer(c, countRole, ret, c.decoder.datasetCount, sameInteger)
	if err != nil {
		return lineage.Uint256{}, err
	}
	return toUint256(count), nil
}

// BountyCalls is DatasetCalls for bounties(id). It is empty if no version has that.
func (c *Contract) BountyCalls(id lineage.Uint256) [][]byte { return c.calls(bountiesRole, id.Big()) }

// DecodeBounty reads what bounties(id) returned. A part that the ABI lacks is nil.
func (c *Contract) DecodeBounty(ret []byte) (lineage.BountyRecord, error) {
	return decodeAnswer(c, bountiesRole, ret, c.decodeBounty, lineage.BountyRecord.Agrees)
}

func (c *Contract) decodeBounty(b *binding, ret []byte) (lineage.BountyRecord, error) {
	out, err := c.decoder.bounties(b, ret)
	if err != nil {
		return lineage.BountyRecord{}, err
	}
	bounty := lineage.BountyRecord{
		Reward:       toOptionalUint256(out.Reward),
		TargetCount:  toOptionalUint256(out.TargetCount),
		PendingCount: toOptionalUint256(out.PendingCount),
		PaidCount:    toOptionalUint256(out.PaidCount),
	}
	if b.has(sponsor) {
		bounty.Sponsor = new(out.Sponsor)
	}
	return bounty, nil
}

// calls packs a getter's calldata. id is nil for one that takes nothing.
func (c *Contract) calls(r *role, id *big.Int) (calls [][]byte) {
	for i, b := range c.bound[r] {
		isRepeat := slices.ContainsFunc(c.bound[r][:i], func(newer *binding) bool { return newer.hash == b.hash })
		switch {
		case isRepeat:
		case id == nil:
			calls = append(calls, b.call())
		case integerFits(b.in.leaves[0].typ, id):
			calls = append(calls, b.call(id))
		}
	}
	return calls
}

var errEmptyAnswer = errors.New("it is empty, as when no contract is at the address")

// decodeAnswer decodes what a role's function returned, and names the function in any error.
func decodeAnswer[Output any](
	c *Contract, r *role, ret []byte, decode func(*binding, []byte) (Output, error), same func(a, b Output) bool,
) (Output, error) {
	var none Output
	candidates := c.bound[r]
	if len(candidates) == 0 {
		return none, noFunction(r)
	}
	out, err := decodeWithAny(candidates, c.period, func(b *binding) (Output, error) { return decode(b, ret) }, same)
	if len(ret) == 0 {
		err = errEmptyAnswer
	}
	if err != nil {
		return none, c.wrongABI(fmt.Sprintf("the answer to %s does not decode", candidates[0].signature), err)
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
