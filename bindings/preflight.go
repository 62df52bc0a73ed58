package bindings

import (
	"errors"
	"fmt"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// SubmitCall is the calldata of submitDataset.
func (c *Contract) SubmitCall(bounty lineage.Uint256, digest common.Hash, arweaveID string, recipient common.Address) ([]byte, error) {
	b := c.newest().playing(submitRole)
	if b == nil {
		return nil, noFunction(submitRole)
	}
	if typ := b.parameter(bountyID).typ; !integerFits(typ, bounty.Big()) {
		return nil, fmt.Errorf("bounty id %s does not fit the contract's %s", bounty, typ)
	}
	arguments := make([]any, len(b.in.leaves))
	arguments[b.positions[bountyID]] = bounty.Big()
	arguments[b.positions[dataSHA256]] = digest
	arguments[b.positions[arweaveTxID]] = arweaveID
	arguments[b.positions[contributor]] = recipient
	return b.call(arguments...), nil
}

// PayCall is the calldata of validateAndDisburse.
func (c *Contract) PayCall(dataset lineage.Uint256) ([]byte, error) {
	b := c.newest().playing(payRole)
	if b == nil {
		return nil, noFunction(payRole)
	}
	if typ := b.in.leaves[0].typ; !integerFits(typ, dataset.Big()) {
		return nil, fmt.Errorf("dataset id %s does not fit the contract's %s", dataset, typ)
	}
	return b.call(dataset.Big()), nil
}

// UsedHashCall is the calldata of usedHashes(digest), or nil if the ABI lacks it.
func (c *Contract) UsedHashCall(digest common.Hash) []byte {
	if b := c.newest().playing(usedHashesRole); b != nil {
		return b.call(digest)
	}
	return nil
}

// UsedArweaveTxIDCall is the calldata of usedArweaveTxIds for an id, or nil if the ABI lacks it.
// The key is the id's Keccak-256, or the id itself where the getter takes a string.
func (c *Contract) UsedArweaveTxIDCall(arweaveID string) []byte {
	switch b := c.newest().playing(usedIDsRole); {
	case b == nil:
		return nil
	case b.in.isOnly(arweaveTxID):
		return b.call(arweaveID)
	default:
		return b.call(crypto.Keccak256Hash([]byte(arweaveID)))
	}
}

// DecodeBool reads what usedHashes or usedArweaveTxIds returned.
func (c *Contract) DecodeBool(ret []byte) (bool, error) {
	values, err := unpackExactly(abi.Arguments{{Type: abi.Type{T: abi.BoolTy}}}, ret)
	if err != nil {
		return false, c.wrongABI("the answer about a reservation", errors.New("it is not a bool"))
	}
	return values[0].(bool), nil
}

// RevertName names the error in revert data: a custom error of the ABI by its name, a require's
// reason or a panic in quotes, anything else by its selector. It is empty if there is no selector.
func (c *Contract) RevertName(data []byte) string {
	if len(data) < 4 {
		return ""
	}
	if name, ok := c.reverts[[4]byte(data)]; ok {
		return name
	}
	if reason, err := abi.UnpackRevert(data); err == nil {
		return fmt.Sprintf("%.200q", reason)
	}
	return fmt.Sprintf("%#x", data[:4])
}
