package bindings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// SubmitCall is the calldata of submitDataset.
func (c *Contract) SubmitCall(bounty lineage.Uint256, digest common.Hash, arweaveID string, recipient common.Address) ([]byte, error) {
	b := c.bound[submitRole]
	if b == nil {
		return nil, absent(submitRole)
	}
	id := bounty.Bytes32()
	if p := b.in.fields[bountyID]; !p.holds(id[:]) {
		return nil, fmt.Errorf("bounty id %s does not fit the contract's %s", bounty, p.canonical)
	}
	arguments := make([][]byte, len(b.in.leaves))
	for f, value := range map[field][]byte{
		bountyID:    id[:],
		dataSHA256:  digest[:],
		arweaveTxID: encodeText(arweaveID),
		contributor: common.LeftPadBytes(recipient[:], word),
	} {
		arguments[slices.Index(b.in.leaves, b.in.fields[f])] = value
	}
	return b.call(arguments...), nil
}

// UsedHashCall is the calldata of usedHashes(digest), or nil if the ABI lacks it.
func (c *Contract) UsedHashCall(digest common.Hash) []byte {
	if b := c.bound[usedHashesRole]; b != nil {
		return b.call(digest[:])
	}
	return nil
}

// UsedArweaveTxIDCall is the calldata of usedArweaveTxIds for an id, or nil if the ABI lacks it.
// The key is the id's Keccak-256, or the id itself where the getter takes a string.
func (c *Contract) UsedArweaveTxIDCall(arweaveID string) []byte {
	switch b := c.bound[usedIDsRole]; {
	case b == nil:
		return nil
	case b.in.isOnly(arweaveTxID):
		return b.call(encodeText(arweaveID))
	default:
		return b.call(crypto.Keccak256([]byte(arweaveID)))
	}
}

// DecodeBool reads what usedHashes or usedArweaveTxIds returned.
func (c *Contract) DecodeBool(ret []byte) (bool, error) {
	if (&shape{form: boolForm}).exactly(ret) != nil {
		return false, c.wrongABI("the answer about a reservation", errors.New("it is not a bool"))
	}
	return ret[word-1] == 1, nil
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
