package bindings

import (
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

// call packs calldata from a value for each input leaf: a *big.Int that fits, a hash, an address or a string.
func (b *binding) call(leaves ...any) []byte {
	arguments := make([]any, len(b.in.parameters))
	for i, p := range b.in.parameters {
		argument := reflect.New(p.typ.GetType()).Elem()
		leaves = setLeaves(argument, p.typ, leaves)
		arguments[i] = argument.Interface()
	}
	packed, err := b.in.data.Pack(arguments...)
	if err != nil {
		// Fit checked the type of every leaf, and the arguments were built from those types.
		panic(fmt.Sprintf("bindings: packing %s: %v", b.signature, err))
	}
	return slices.Concat(b.hash[:4], packed)
}

// setLeaves fills a value of the Go type that accounts/abi wants, and returns the leaves that are left.
func setLeaves(target reflect.Value, t *abi.Type, leaves []any) []any {
	switch {
	case t.T == abi.TupleTy:
		for i, member := range t.TupleElems {
			leaves = setLeaves(target.Field(i), member, leaves)
		}
		return leaves
	case target.CanUint():
		target.SetUint(leaves[0].(*big.Int).Uint64())
	default:
		target.Set(reflect.ValueOf(leaves[0]).Convert(target.Type()))
	}
	return leaves[1:]
}
