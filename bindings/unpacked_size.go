package bindings

import (
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/holiman/uint256"
)

var errOversized = errors.New("its offsets and lengths describe more than the data holds")

// checkUnpackedSize fails if the data would unpack to more than its own size, as no exact encoding does.
// accounts/abi follows every offset, so nested arrays whose offsets all point at one value
// would make it build gigabytes from a few kilobytes.
func checkUnpackedSize(arguments abi.Arguments, data []byte) error {
	left := byteBudget(len(data))
	position := 0
	for i := range arguments {
		t := &arguments[i].Type
		if hasArray(t) && !left.spendOnValue(t, data, position) {
			return errOversized
		}
		position += headSize(t)
	}
	return nil
}

func hasArray(t *abi.Type) bool { return isArray(t) || slices.ContainsFunc(t.TupleElems, hasArray) }

// byteBudget is how many bytes may still be read. Every value costs a word or more, which bounds the count itself.
type byteBudget int

func (b *byteBudget) spend(size int) bool {
	*b -= byteBudget(size)
	return *b >= 0
}

// spendOnValue pays for the value whose head is at a position in data.
func (b *byteBudget) spendOnValue(t *abi.Type, data []byte, position int) bool {
	if !b.spend(headSize(t)) {
		return false
	}
	if !isDynamic(t) {
		return true
	}
	offset, ok := readSize(data, position)
	if !ok {
		return false
	}
	content := data[offset:]
	switch t.T {
	case abi.TupleTy:
		return b.spendOnMembers(t.TupleElems, content)
	case abi.ArrayTy:
		return b.spendOnElements(t.Elem, t.Size, content)
	}
	length, ok := readSize(content, 0)
	if !ok || !b.spend(word) {
		return false
	}
	if t.T == abi.SliceTy {
		return b.spendOnElements(t.Elem, length, content[word:])
	}
	return b.spend(length)
}

func (b *byteBudget) spendOnMembers(members []*abi.Type, data []byte) bool {
	position := 0
	for _, member := range members {
		if !b.spendOnValue(member, data, position) {
			return false
		}
		position += headSize(member)
	}
	return true
}

func (b *byteBudget) spendOnElements(element *abi.Type, count int, data []byte) bool {
	stride := headSize(element)
	for i := range count {
		if !b.spendOnValue(element, data, i*stride) {
			return false
		}
	}
	return true
}

// readSize reads an offset or a length, which cannot be larger than the data.
func readSize(data []byte, position int) (int, bool) {
	if position+word > len(data) {
		return 0, false
	}
	var size uint256.Int
	size.SetBytes32(data[position:])
	if size.GtUint64(uint64(len(data))) {
		return 0, false
	}
	return int(size.Uint64()), true
}
