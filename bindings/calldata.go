package bindings

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"github.com/arcv-indexer/arcv-indexer/lineage"
)

// call encodes calldata from one encoded argument for each input leaf.
func (b *binding) call(arguments ...[]byte) []byte {
	encoded, _ := encode(b.in.data, arguments)
	return slices.Concat(b.hash[:4], encoded)
}

func encode(s *shape, arguments [][]byte) (encoded []byte, rest [][]byte) {
	if s.form != tupleForm {
		return arguments[0], arguments[1:]
	}
	var head, tail, value []byte
	for _, member := range s.members {
		if value, arguments = encode(member, arguments); member.dynamic {
			head, tail = append(head, encodeSize(s.head+len(tail))...), append(tail, value...)
		} else {
			head = append(head, value...)
		}
	}
	return append(head, tail...), arguments
}

func encodeText(text string) []byte {
	return append(encodeSize(len(text)), common.RightPadBytes([]byte(text), padded(len(text)))...)
}

func encodeSize(size int) []byte {
	value := lineage.NewUint256(uint64(size)).Bytes32()
	return value[:]
}
