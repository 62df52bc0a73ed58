package receiptproof

import (
	"github.com/ethereum/go-ethereum/rlp"
	"github.com/golang/snappy"
)

// KeptSome is a Kept that also says which transactions it proves, for a reader that holds no logs of the block.
type KeptSome struct {
	Kept      Kept
	TxIndexes []uint64
}

// Encode compresses it as a Kept is.
func (k KeptSome) Encode() []byte {
	// Numbers and byte strings always encode.
	encoded, _ := rlp.EncodeToBytes(&k)
	return snappy.Encode(nil, encoded)
}

// DecodeKeptSome reads what Encode wrote.
func DecodeKeptSome(stored []byte) (kept KeptSome, err error) {
	encoded, err := snappy.Decode(nil, stored)
	if err == nil {
		err = rlp.DecodeBytes(encoded, &kept)
	}
	return kept, err
}
