package proxy

import (
	"bytes"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
)

var aggregate3 = func() abi.Method {
	parsed, err := abi.JSON(strings.NewReader(`[{"type": "function", "name": "aggregate3",
		"inputs": [{"type": "tuple[]", "components": [
			{"name": "target", "type": "address"}, {"name": "allowFailure", "type": "bool"}, {"name": "callData", "type": "bytes"}]}],
		"outputs": [{"type": "tuple[]", "components": [{"name": "success", "type": "bool"}, {"name": "returnData", "type": "bytes"}]}]}]`))
	if err != nil {
		panic(err)
	}
	return parsed.Methods["aggregate3"]
}()

// Getter is the start of the calldata of a read: a function's selector, and any arguments that are given.
func Getter(signature string, arguments ...uint64) []byte {
	calldata := crypto.Keccak256([]byte(signature))[:4]
	for _, argument := range arguments {
		calldata = append(calldata, common.BigToHash(new(big.Int).SetUint64(argument)).Bytes()...)
	}
	return calldata
}

// AlterWord changes the last eight bytes of one word in what a getter returns.
func AlterWord(getter []byte, index int, change func(uint64) uint64) Fault {
	return AlterReads(getter, func(returned []byte) []byte {
		if end := (index + 1) * common.HashLength; end <= len(returned) {
			low := returned[end-8 : end]
			new(big.Int).SetUint64(change(new(big.Int).SetBytes(low).Uint64())).FillBytes(low)
		}
		return returned
	})
}

// SetWord is AlterWord with one value.
func SetWord(getter []byte, index int, value uint64) Fault {
	return AlterWord(getter, index, func(uint64) uint64 { return value })
}

// AlterReads changes what a getter returns, in a plain eth_call and inside a call to Multicall3.
func AlterReads(getter []byte, change func(returned []byte) []byte) Fault {
	alter := func(calldata, returned []byte) []byte {
		if bytes.HasPrefix(calldata, getter) {
			return change(slices.Clone(returned))
		}
		return returned
	}
	return editResult(func(c Call, result json.RawMessage) json.RawMessage {
		var calldata, returned hexutil.Bytes
		if json.Unmarshal(objectOf(c.param(0))["data"], &calldata) != nil || json.Unmarshal(result, &returned) != nil {
			return result
		}
		if bytes.HasPrefix(calldata, aggregate3.ID) {
			return mustJSON(hexutil.Bytes(alterAggregate(calldata, returned, alter)))
		}
		return mustJSON(hexutil.Bytes(alter(calldata, returned)))
	}).On("eth_call")
}

func alterAggregate(calldata, returned []byte, alter func(calldata, returned []byte) []byte) []byte {
	type call struct {
		Target       common.Address
		AllowFailure bool
		CallData     []byte
	}
	type result struct {
		Success    bool
		ReturnData []byte
	}
	inputs, badCall := aggregate3.Inputs.Unpack(calldata[len(aggregate3.ID):])
	outputs, badAnswer := aggregate3.Outputs.Unpack(returned)
	if badCall != nil || badAnswer != nil {
		return returned
	}
	var calls []call
	var results []result
	abi.ConvertType(inputs[0], &calls)
	abi.ConvertType(outputs[0], &results)
	for i := range results {
		results[i].ReturnData = alter(calls[i].CallData, results[i].ReturnData)
	}
	altered, err := aggregate3.Outputs.Pack(results)
	if err != nil {
		panic(err)
	}
	return altered
}
