package bindings

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"reflect"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

var (
	errShort = errors.New("the data ends too early")
	// errMisfit stands for the errors of accounts/abi, which speak of Go's types.
	errMisfit  = errors.New("the data does not fit the declared types, which may be wrong or in another order")
	errTooWide = errors.New("an integer has bits set beyond its type")
)

// unpackExactly unpacks data that is the one canonical encoding of its values.
// Alone, accounts/abi accepts trailing bytes, stray bits in padding and offsets that point anywhere.
func unpackExactly(arguments abi.Arguments, data []byte) ([]any, error) {
	if err := checkUnpackedSize(arguments, data); err != nil {
		return nil, err
	}
	values, err := arguments.UnpackValues(data)
	if err != nil {
		return nil, errMisfit
	}
	for i, value := range values {
		if !integersFit(&arguments[i].Type, value) {
			return nil, errTooWide
		}
	}
	return values, checkPacksTo(data, arguments, values...)
}

// checkPacksTo packs values again, and fails unless that gives the data that they came from.
func checkPacksTo(data []byte, arguments abi.Arguments, values ...any) error {
	packed, err := arguments.Pack(values...)
	switch {
	case err != nil:
		return err
	case bytes.Equal(data, packed):
		return nil
	case bytes.HasPrefix(data, packed):
		return fmt.Errorf("%d bytes are left over", len(data)-len(packed))
	case bytes.HasPrefix(packed, data):
		return errShort
	}
	first := 0
	for data[first] == packed[first] {
		first++
	}
	return fmt.Errorf("word %d of the data has stray bits in its padding, or is an offset that points to the wrong place", first/word)
}

// integersFit reports whether every integer in a value is within its type.
// accounts/abi checks only the widths that Go has, so a uint128 may come back with 256 bits.
func integersFit(t *abi.Type, value any) bool {
	switch t.T {
	case abi.UintTy, abi.IntTy:
		n, isBig := value.(*big.Int)
		return !isBig || integerFits(t, n)
	case abi.ArrayTy, abi.SliceTy:
		elements := reflect.ValueOf(value)
		for i := range elements.Len() {
			if !integersFit(t.Elem, elements.Index(i).Interface()) {
				return false
			}
		}
	case abi.TupleTy:
		for i, member := range membersOf(value) {
			if !integersFit(t.TupleElems[i], member) {
				return false
			}
		}
	}
	return true
}

func integerFits(t *abi.Type, n *big.Int) bool {
	if t.T == abi.UintTy {
		return n.BitLen() <= t.Size
	}
	if n.Sign() < 0 {
		n = new(big.Int).Not(n)
	}
	return n.BitLen() < t.Size
}

// membersOf lists the members of a struct that accounts/abi unpacked.
func membersOf(tuple any) []any {
	value := reflect.ValueOf(tuple)
	members := make([]any, value.NumField())
	for i := range members {
		members[i] = value.Field(i).Interface()
	}
	return members
}

// toBig widens an integer that accounts/abi unpacked.
func toBig(integer any) *big.Int {
	if n, isBig := integer.(*big.Int); isBig {
		return n
	}
	value := reflect.ValueOf(integer)
	if value.CanUint() {
		return new(big.Int).SetUint64(value.Uint())
	}
	return big.NewInt(value.Int())
}
